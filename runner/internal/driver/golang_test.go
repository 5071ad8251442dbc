package driver

import (
	"strings"
	"testing"
)

func TestGoErrorsNameOnlyTheLine(t *testing.T) {
	shelf := newGoShelf(goToolchain{}, nil)
	if fault := newGoSystem("func f() {}\nfunc g( {", nil, shelf).fault; !strings.HasPrefix(fault, "line 2: expected") {
		t.Errorf("a syntax error is %q", fault)
	}
	s := newGoSystem("func f() int {\n\treturn x\n}", nil, shelf)
	if err := blameGo("# batch/"+s.key+"\n"+s.key+"/subject.go:2:9: undefined: x\n", []*goSystem{s}); err != nil || s.fault != "line 2: undefined: x" {
		t.Errorf("the compiler's error is %q (%v)", s.fault, err)
	}
}
