package tui

func (s *matrixScreen) clusterBindings() []binding { return nil }

func (a *app) equalityBindings() []binding { return nil }
