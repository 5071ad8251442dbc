package tui

func (s *matrixScreen) oracleBindings() []binding { return nil }

func (s *overview) oracleBindings() []binding {
	return []binding{{"O", "oracles", "choose the oracle", func() { s.offer("Oracles", s.oracleChoices()...) }}}
}
