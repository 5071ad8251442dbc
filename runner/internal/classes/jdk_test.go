package classes

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"srmlab/runner/internal/code"
	"srmlab/runner/internal/host"
)

func home(t testing.TB) string {
	t.Helper()
	home, err := JDK(t.Context())
	needs(t, err)
	return home
}

// module reads one module of a JDK, and returns its units by name and how many are public.
func module(t *testing.T, found []code.Artifact, name string) (byName map[string]code.Unit, public int) {
	t.Helper()
	i := slices.IndexFunc(found, func(a code.Artifact) bool { return strings.TrimSuffix(filepath.Base(a.Path), ".jmod") == name })
	if i < 0 {
		t.Fatalf("%s is not among %d modules", name, len(found))
	}
	units, warnings, err := found[i].Read(t.Context())
	equal(t, name, []any{warnings, err}, "[[] <nil>]")
	byName = map[string]code.Unit{}
	for _, u := range units {
		if byName[u.Name()] = u; u.Public {
			public++
		}
	}
	return byName, public
}

func TestTheJDK(t *testing.T) {
	found := find(t, home(t))
	units, _ := module(t, found, "java.base")
	for name, public := range map[string]bool{
		"java.util.Base64.Encoder": true, "java.lang.AbstractStringBuilder": false, "jdk.internal.misc.Unsafe": false, "sun.security.provider.SHA": false,
	} {
		equal(t, name, []any{units[name].Name(), units[name].Public, units[name].Libraries}, []any{name, public, "[]"})
	}
	mentions(t, members(units["java.lang.StringBuilder"]), "public method length()int", "public method reverse()java.lang.StringBuilder")
	if all := members(units["java.lang.StringBuilder"]); strings.Contains(all, "reverse()java.lang.AbstractStringBuilder") {
		t.Errorf("a bridge is among %s", all)
	}
	if incubating, public := module(t, found, "jdk.incubator.vector"); len(incubating) == 0 || public > 0 {
		t.Errorf("%d of an incubator's %d classes are public", public, len(incubating))
	}
}

func TestAJDKWithADamagedImageIsReadFromItsJmods(t *testing.T) {
	actual := home(t)
	if !isJDK(actual) || regular(actual+"/jmods/java.sql.jmod") == "" {
		t.Skip("this JDK has no jmods")
	}
	fake := files{"lib/modules": "damaged", "jmods/java.base.jmod": "", "lib/src.zip": files{"java.sql/java/sql/Date.java": "/** A day. */ class Date {}"}.zipped()}.written(t)
	must(t, os.Symlink(actual+"/jmods/java.sql.jmod", fake+"/jmods/java.sql.jmod"))
	got, gotPublic := module(t, find(t, fake), "java.sql")
	want, wantPublic := module(t, find(t, actual), "java.sql")
	_, alone := module(t, find(t, actual+"/jmods/java.sql.jmod"), "java.sql")
	equal(t, "units", []int{len(got), gotPublic, alone}, []int{len(want), wantPublic, wantPublic})
	date := got["java.sql.Date"]
	equal(t, "Date", []any{date.Clones, date.Doc, date.Source}, []any{want["java.sql.Date"].Clones, "A day.", fake + "/lib/src.zip!/java.sql/java/sql/Date.java"})
	_, said := read(t, fake)
	mentions(t, said, "modules is left out", "java.base.jmod cannot be read")
}

func TestFindingTheJDK(t *testing.T) {
	folder := files{"jdk/release": "", "jdk/lib/modules": "", "jdk/bin/java": "not a program", "other": "#!/bin/sh\n"}.written(t)
	files{"shim": "#!/bin/sh\necho '    java.home = " + folder + "/jdk' >&2\n"}.writeTo(t, folder)
	must(t, os.Symlink("jdk/bin/java", folder+"/link"))
	for command, want := range map[string]string{"link": folder + "/jdk <nil>", "shim": folder + "/jdk <nil>", "other": "does not belong to a JDK", "none": "no JDK was found"} {
		_ = os.Chmod(filepath.Join(folder, command), 0o755)
		t.Setenv("SRMLAB_JAVA", filepath.Join(folder, command))
		mentions(t, fmt.Sprintln(JDK(t.Context())), want)
	}
	t.Setenv("SRMLAB_JAVA", filepath.Join(folder, "none"))
	joined := map[string]string{"SRMLAB_JAVA": "link", "PATH": folder}
	mentions(t, fmt.Sprintln(JDK(host.WithShell(t.Context(), func(name string) string { return joined[name] }))), folder+"/jdk <nil>")
}

func BenchmarkJDK(b *testing.B) {
	for b.Loop() {
		for _, a := range find(b, home(b)) {
			_, _, err := a.Read(b.Context())
			must(b, err)
		}
	}
}
