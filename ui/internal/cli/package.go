package cli

type packageCommands struct{}
