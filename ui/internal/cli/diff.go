package cli

type diffCommands struct{}
