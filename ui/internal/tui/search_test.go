package tui

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"srmlab/cube"
	"srmlab/ui/internal/action"
)

func adapterOf(class, mapping string) cube.System {
	return cube.System{Origin: cube.Found, Tags: map[string]string{cube.ClassTag: class, cube.MappingTag: mapping}}
}

func TestASourceOpensAtTheCodeThatIsAdapted(t *testing.T) {
	for _, c := range []struct {
		class, mapping, source string
		want                   int
	}{
		{"a.Base64.Decoder", "f() = decode()", "/* the class Decoder */|public class Base64 {| class Decoders {}| public static class Decoder {", 3},
		{"m.栈", "create() = 栈()", "class 栈二:|class 栈:", 1},
		{"base64", "encode(p1) = b64encode(p1 as bytes)", "import re|def b64encode_all(s):|def b64encode(s):", 2},
		{"q.Ring", "f() = Len()", "package q|type Ring struct {", 1},
		{"m.\xff(", "", "nothing|here", 0},
	} {
		var listing []string
		for i, line := range strings.Split(c.source, "|") {
			listing = append(listing, fmt.Sprintf(" %2d %s", i+1, line))
		}
		if got := declarationOf(adapterOf(c.class, c.mapping))(listing); got != c.want {
			t.Errorf("%s opens at %d, want %d", c.class, got, c.want)
		}
	}
}

func TestCodeSearchYieldsItsKey(t *testing.T) {
	keys := keysOf(t, "[keys]\n'/' = ['/', 'ctrl+f']")
	if err := CheckKeys(keys); err != nil {
		t.Fatal(err)
	}
	samplesWith(t, Options{Keys: keys}).press("ctrl+f").sees("filter ›").press("esc", ":", "search a corpus for code,", "enter").sees("Search for code")
}

func TestMappingsAreShortenedInAnyScript(t *testing.T) {
	adapter := adapterOf("m.栈", "füge(p1) = 压入(p1); größe() = größe(); create() = 栈()")
	if short, heading := action.ShortMapping(adapter), calledBy(adapter); short != "füge→压入" || heading != "压入" {
		t.Errorf("the mapping is %q, and its heading %q", short, heading)
	}
}

func TestASearchKeepsTheWarningsOfItsIndexingAndTheKeysOfItsAdvice(t *testing.T) {
	needPython(t)
	dir := t.TempDir()
	t.Setenv("XDG_STATE_HOME", dir)
	write(t, filepath.Join(dir, "lib", "a_module_with_a_name_that_takes_up_room.py"), "def double(n):\n    return 'far more words than the line has room for, ' * n\n")
	write(t, filepath.Join(dir, "lib", "broken.jar"), "no archive")
	u := onStudy(t, 80, 24, "interface.lql", "Double { double(int)->String }", "calls.txt", `double(2) -> "a long expectation that nothing here will ever meet"`)
	u.press("ctrl+f", "ctrl+s").sees("There is no corpus there yet").press("i", filepath.Join(dir, "lib"), "enter")
	u.sees("warning", "broken.jar", "Nothing testable matched", "+ accepts a candidate's answers, and e changes the search.")
	u.walkHere(action.Editor)
}
