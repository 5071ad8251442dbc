package ui_test

import (
	"strings"
	"testing"
)

func TestEvalWarnsOnlyOfACubeThatExists(t *testing.T) {
	l := studyLab(t)
	for _, exists := range []bool{false, true} {
		if _, stderr := l.run("eval", "gcd"); strings.Contains(stderr, "gcd.srh exists") != exists {
			t.Errorf("the cube existed: %t, and eval said\n%s", exists, stderr)
		}
	}
}

func TestImportSaysThatTheCubeComesFirst(t *testing.T) {
	l := studyLab(t)
	_, stderr, _ := l.try("import", "gcd", "new.srh")
	l.wantText("the error", stderr, "the cube comes first: srmlab import new.srh gcd")
}
