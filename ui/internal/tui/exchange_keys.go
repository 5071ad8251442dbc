package tui

func (a *app) exchangeBindings() []binding {
	return []binding{
		{";", "", "open the SQL console", a.openConsole},
		{"I", "", "import files, merge a cube, or attach sources", a.offerImport},
	}
}
