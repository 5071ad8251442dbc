package tui

import (
	"context"

	"srmlab/runner"
	"srmlab/ui/internal/action"
)

type Options struct {
	Theme    string
	Run      runner.Options
	Warnings []string
}

func Run(context.Context, *action.Session, Options) (string, error) { return "", nil }
