package tui

func (s *matrixScreen) diffBindings() []binding { return nil }

func (s *overview) diffBindings() []binding { return nil }
