package cli

type statisticsCommands struct{}
