package cli

type workerCommands struct{}

type remoteFlags struct{}
