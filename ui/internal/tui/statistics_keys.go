package tui

func (s *pivotScreen) statisticsBindings() []binding { return nil }

func (s *overview) statisticsBindings() []binding { return nil }
