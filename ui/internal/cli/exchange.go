package cli

type exchangeCommands struct{}
