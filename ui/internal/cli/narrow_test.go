package cli

import (
	"slices"
	"testing"

	"github.com/alecthomas/kong"

	"srmlab/ui/internal/config"
)

func TestOnlyTheNamedCommandIsModelledUnlessMoreAreNeeded(t *testing.T) {
	modelled := func(e *env, args ...string) (names []string) {
		parser := kong.Must(&commands{}, e.narrowed(args), kong.Vars{"version": "", "equality": "", "criteria": ""})
		for _, command := range parser.Model.Children {
			names = append(names, command.Name)
		}
		return names
	}
	for _, name := range []string{"import", "oracle", "sql"} {
		if got := modelled(&env{}, name, "c.srh"); !slices.Equal(got, []string{name}) {
			t.Errorf("for %s the parser has %q", name, got)
		}
	}
	all := modelled(&env{})
	for _, first := range []string{"man", "serve", "complete-line", "help", "--help", "c.srh", "Import"} {
		if got := modelled(&env{}, first); !slices.Equal(got, all) || !slices.Contains(got, "run") {
			t.Errorf("for %s the parser has only %q", first, got)
		}
	}
	if got := modelled(&env{config: config.Config{Defaults: []config.Default{{Flag: "jobs"}}}}, "import"); !slices.Equal(got, all) {
		t.Errorf("with a default the parser has only %q", got)
	}
}
