package cli

type clusterCommands struct{}
