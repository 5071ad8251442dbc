package tui

func (a *app) exchangeBindings() []binding { return nil }
