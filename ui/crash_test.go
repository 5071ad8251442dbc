package ui_test

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"srmlab/cube"
	"srmlab/cube/format"
)

var (
	kills    = flag.Int("kills", 18, "how often the crash test kills srmlab; 18 is once for each kind of change and stage")
	killSeed = flag.Uint64("kill-seed", 1, "the seed of the crash test's moments")
)

// ordeal gives commands that change cubes in the folder disk, and keeps track of what those must hold.
type ordeal struct {
	*lab
	// must has the tally of each cube: the observations of each abstraction, and the cells of each oracle.
	must  map[string]map[string]int
	steps int
}

// change is a command that brings one entry of a cube's tally to a number.
type change struct {
	args        []string
	cube, entry string
	whole       int
	// gradual is set for a run, which commits as it goes.
	gradual bool
}

const mainCube = "disk/c.srh"

var changeKinds = []string{"create", "import", "edit", "merge", "run", "migrate"}

func (l *lab) ordeal() *ordeal {
	needProgram(l, "python3")
	l.write("f/calls.txt", "f(1)\nf(2)\nf(3)\nf(4)", "f/systems/a.py", "def f(x): return x", "f/systems/b.py", "def f(x): return -x", "tmp/keep", "", "disk/keep", "")
	l.env = append(l.env, "TMPDIR="+l.path("tmp"))
	l.run("import", mainCube, "f")
	return &ordeal{lab: l, must: map[string]map[string]int{mainCube: {}}}
}

func (o *ordeal) check(err error) {
	o.Helper()
	if err != nil {
		o.Fatalf("step %d: %v", o.steps, err)
	}
}

// export writes the observations of one abstraction, 100 for each system.
func (o *ordeal) export(name string, systems int) string {
	var text strings.Builder
	text.WriteString("ABSTRACTIONID,SHEETID,SYSTEMID,X,Y,TYPE,VALUE\n")
	for n := range systems * 100 {
		fmt.Fprintf(&text, "%s,t%d,s%d,0,%d,value,%d\n", name, n%10, n/100, n/10%10, n*7919%1009)
	}
	o.write("export.csv", text.String())
	return o.path("export.csv")
}

func (o *ordeal) prepare(kind string) change {
	o.steps++
	name := fmt.Sprint("n", o.steps)
	c := change{cube: mainCube, entry: name, whole: 2000}
	switch kind {
	case "create":
		c.cube = "disk/" + name + ".srh"
		c.args = []string{"import", c.cube, o.export(name, 20)}
	case "import":
		c.args = []string{"import", c.cube, o.export(name, 20)}
	case "large import":
		// Past one row group, DuckDB writes to the file before it commits.
		c.args, c.whole = []string{"import", c.cube, o.export(name, 1300)}, 130000
	case "merge":
		other, err := cube.Create(o.Context(), o.path(name+".srh"))
		o.check(err)
		o.check(errors.Join(other.Update(o.Context(), func(tx *cube.Tx) error {
			_, err := format.Import(tx, []string{o.export(name, 20)}, format.Options{})
			return err
		}), other.Close()))
		c.args = []string{"merge", c.cube, name + ".srh"}
	case "run":
		repetitions := o.must[mainCube]["f"]/8 + 5
		c.args, c.entry, c.whole, c.gradual = []string{"run", c.cube, "--repetitions", fmt.Sprint(repetitions)}, "f", 8*repetitions, true
	case "edit":
		c.args, c.whole = []string{"oracle", "set", c.cube, name, "-a", "f", "--test", "f(1)", "--value", "7"}, 1
	case "migrate":
		c.cube = "disk/" + name + ".srh"
		packed, err := gzip.NewReader(strings.NewReader(readTestdata(o, "../../cube/testdata/version1.srh.gz")))
		o.check(err)
		old, err := io.ReadAll(packed)
		o.check(err)
		o.write(c.cube, string(old))
		o.must[c.cube] = map[string]int{"expected": 3, "mine": 1, "gcd": 4, "Twice": 6}
		c.args, c.whole = []string{"oracle", "set", c.cube, name, "-a", "gcd", "--test", "gcd(0, 0)", "--value", "7"}, 1
	}
	return c
}

func (o *ordeal) tally(c *cube.Cube, err error) map[string]int {
	o.Helper()
	o.check(err)
	defer c.Close()
	all := map[string]int{}
	o.check(c.Ask(o.Context(), cube.Question{
		SQL:     "SELECT abstraction, count(value) FROM observations GROUP BY 1 UNION ALL SELECT oracle, count(*) FROM expectations GROUP BY 1",
		Columns: func([]string, bool) {},
		Row: func(row []any) error {
			all[row[0].(string)] = int(row[1].(int64))
			return nil
		},
	}))
	return all
}

// verify opens a copy of the cube, so that the next command meets what the last one left.
func (o *ordeal) verify(c change, acknowledged bool) {
	o.Helper()
	files, _ := filepath.Glob(o.path(c.cube) + "*")
	if len(files) == 0 && !acknowledged && o.must[c.cube] == nil {
		return
	}
	o.check(os.RemoveAll(o.path("copy")))
	for _, file := range files {
		o.write("copy/"+filepath.Base(file), o.bytesOf("disk/"+filepath.Base(file)))
	}
	path := o.path("copy/" + filepath.Base(c.cube))
	got := o.tally(cube.OpenReadOnly(o.Context(), path))
	if written := o.tally(cube.Open(o.Context(), path)); !maps.Equal(got, written) {
		o.Fatalf("after %s a reader sees %v, and a writer %v", c.args, got, written)
	}
	before, now := o.must[c.cube][c.entry], got[c.entry]
	if now != c.whole && (acknowledged || now != before && (!c.gradual || now < before || now > c.whole)) {
		o.Fatalf("after %s (acknowledged: %t) %s has %d of %d, and had %d; all is %v, in %s", c.args, acknowledged, c.entry, now, c.whole, before, got, o.kept(files))
	}
	for entry, want := range o.must[c.cube] {
		if entry != c.entry && got[entry] != want {
			o.Fatalf("after %s, %s has %d in place of %d", c.args, entry, got[entry], want)
		}
	}
	if o.must[c.cube] = got; c.cube != mainCube {
		for _, file := range files {
			o.check(os.Remove(file))
		}
	}
}

// kept copies a failed cube's files to where they outlast the test.
func (o *ordeal) kept(files []string) string {
	folder, err := os.MkdirTemp("", "srmlab-failed-")
	o.check(err)
	for _, file := range files {
		o.check(os.WriteFile(filepath.Join(folder, filepath.Base(file)), []byte(o.bytesOf("disk/"+filepath.Base(file))), 0o600))
	}
	return folder
}

// The stages of a command, each known by a change to some files.
var stages = []struct{ name, files string }{
	{"opened", "tmp/.srmlab-scratch-*"}, {"committing", "CUBE.wal"}, {"checkpointing", "CUBE"},
}

func (o *ordeal) looks(pattern string) (state string) {
	files, _ := filepath.Glob(o.path(pattern))
	for _, file := range files {
		if info, err := os.Stat(file); err == nil {
			state += fmt.Sprint(file, info.Size(), info.ModTime())
		}
	}
	return state
}

// kill ends a command some time after a stage begins, unless it ends by itself.
// It returns how long before that end each stage began.
func (o *ordeal) kill(c change, stage int, delay time.Duration) (killed bool, spans []time.Duration) {
	var said bytes.Buffer
	cmd := o.command(c.args...)
	cmd.Stdout, cmd.Stderr = &said, &said
	look := func(stage int) string { return o.looks(strings.Replace(stages[stage].files, "CUBE", c.cube, 1)) }
	before, begun := []string{look(0), look(1), look(2)}, make([]time.Time, len(stages))
	o.check(cmd.Start())
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for ; len(ended) == 0; time.Sleep(time.Millisecond) {
		for i := range stages {
			if begun[i].IsZero() && look(i) != before[i] {
				if begun[i] = time.Now(); i == stage {
					defer time.AfterFunc(delay, func() { _ = cmd.Process.Kill() }).Stop()
				}
			}
		}
	}
	for _, start := range begun {
		spans = append(spans, time.Since(cmp.Or(start, time.Now())))
	}
	err := <-ended
	if killed = !cmd.ProcessState.Exited(); err != nil && !killed {
		o.Fatalf("%s: %v: %s", c.args, err, &said)
	}
	// An edit is reported before its cube is packed and closed. A run may only be telling its progress.
	o.verify(c, !killed || said.Len() > 0 && !c.gradual)
	return killed, spans
}

func TestKillsLoseNoAcknowledgedChange(t *testing.T) {
	t.Parallel()
	o := newLab(t).allCores().ordeal()
	random := rand.New(rand.NewPCG(*killSeed, 0))
	// How long the stages last on this machine is learnt from the commands that are not killed, as the first of a kind is.
	spans, hits := map[string][]time.Duration{}, map[string]int{}
	for killed := 0; killed < *kills; {
		round := killed / len(changeKinds)
		kind, stage, delay := changeKinds[killed%len(changeKinds)], round%len(stages), time.Hour
		if kind == "import" && round%4 == 1 {
			kind = "large import"
		}
		if spans[kind] != nil {
			delay = time.Duration(random.Float64() * float64(spans[kind][stage]))
		}
		hit, took := o.kill(o.prepare(kind), stage, delay)
		if hit {
			killed++
			hits[kind+" "+stages[stage].name]++
		} else if spans[kind] = took; o.steps > 10**kills {
			t.Fatalf("the commands end before they can be killed: %v", hits)
		}
	}
	t.Logf("%d commands, killed at %v", o.steps, hits)

	last := o.prepare("edit")
	o.run(last.args...)
	o.verify(last, true)
	if left := o.looks("disk/.*") + o.looks("tmp/.*") + o.looks("disk/*.wal*"); left != "" {
		t.Errorf("the kills left %s", left)
	}
}

func TestImportsThatCreateOneCubeAtOnceLoseNothing(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	var waits []func() error
	said := make([]bytes.Buffer, 3)
	for n := range said {
		l.write(fmt.Sprint("f", n, "/calls.txt"), "f(1)")
		cmd := l.command("import", "c.srh", fmt.Sprint("f", n))
		if cmd.Stderr = &said[n]; cmd.Start() != nil {
			t.Fatal("srmlab does not start")
		}
		waits = append(waits, cmd.Wait)
	}
	var want []string
	for n, wait := range waits {
		if wait() == nil {
			want = append(want, fmt.Sprint("f", n))
		} else if !strings.Contains(said[n].String(), "in use by another process") {
			t.Error(said[n].String())
		}
	}
	l.wantRows("c.srh", "SELECT abstraction FROM abstractions ORDER BY 1", want...)
}
