package ui_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// twoModels has two abstractions of two tests, with the systems of two models. Each system
// is spelled as its name, its two outputs and its coverage; both tests expect 1.
func twoModels(t *testing.T) *lab {
	l := newLab(t)
	for model, systems := range map[string][]string{
		"big":   {"add b1 1 1 0.5", "add b2 1 1 1", "sub b1 1 1 0.25", "sub b2 1 2 0.75"},
		"small": {"add s1 1 2 0.1", "add s2 3 $EXCEPTION@Oops@no 0.2", "sub s1 4 4 0.3", "sub s2 4 4 0.4"},
	} {
		text := "EXECUTIONID,ABSTRACTIONID,SHEETID,SYSTEMID,ADAPTERID,X,Y,TYPE,VALUE,EXECUTIONTIME\n"
		for _, system := range systems {
			f := strings.Fields(system)
			for i, test := range []string{"t1", "t2"} {
				text += fmt.Sprintf("e,%s,%s,%s,direct,0,0,value,%s,%d000000\ne,%[1]s,%[2]s,oracle,,0,0,value,1,\n", f[0], test, f[1], f[2+i], i+1)
			}
			text += fmt.Sprintf("e,%s,all,%s,direct,-1,-1,cover,%s,\ne,%[1]s,all,%[2]s,direct,-1,-1,maker,%[4]s,\n", f[0], f[1], f[4], model)
		}
		l.write(model+".csv", text)
	}
	l.run("import", "c.srh", "small.csv", "--tag", "model=small")
	l.run("import", "c.srh", "big.csv", "--tag", "model=big")
	return l
}

func (l *lab) pivot(flags string) string {
	l.Helper()
	stdout, _ := l.run(append([]string{"pivot", "c.srh"}, strings.Fields(flags)...)...)
	return strings.ReplaceAll(strings.TrimSpace(spaceRuns.ReplaceAllString(stdout, " ")), "\n ", "\n")
}

func TestPivotsNestSliceSortAndTotalEveryMeasure(t *testing.T) {
	t.Parallel()
	l := twoModels(t)
	for flags, want := range map[string]string{
		"--rows model --cols abstraction --totals":                      "model add sub total\nbig 4/4 3/4 7/8\nsmall 1/4 0/4 1/8\ntotal 5/8 3/8 8/16",
		"--rows model --measure pass@1":                                 "model pass@1\nbig 0.7500 (2)\nsmall 0.0000 (2)",
		"--rows model --cols test --measure pass@1":                     "model t1 t2\nbig 1.0000 (2) 0.7500 (2)\nsmall 0.2500 (2) 0.0000 (2)",
		"--rows abstraction --cols model --measure pass@3":              "abstraction big small\nadd undefined undefined\nsub undefined undefined",
		"--rows abstraction,model --measure clusters --totals":          "abstraction model clusters\nadd big 1\nadd small 2\nsub big 2\nsub small 1\ntotal 6",
		"--rows cluster --cols model,verdict --measure systems -a add":  "cluster big / pass small / fail\nC1 2\nC2 1\nC3 1",
		"--rows test --cols model --measure output -a add":              "test big small\nt1 1 2 differ\nt2 1 2 differ",
		"--rows model --measure output --where test=t1":                 "model output\nbig 1\nsmall 3 differ",
		"--rows model --measure outcomes":                               "model outcomes\nbig 8 value\nsmall 1 exception, 7 value",
		"--rows system --measure exception --sort exception":            "system exception\ns2 1\ns1 0\nb1 0\nb2 0",
		"--rows test --measure time --totals":                           "test time\nt1 1\nt2 2\ntotal 1.500",
		"--cols model --measure time --aggregate sum":                   "big small\n12 12",
		"--rows model --cols abstraction --measure cover --sort add":    "model add sub\nbig 0.7500 0.5000\nsmall 0.1500 0.3500",
		"--rows system --measure cover --aggregate max --sort total":    "system cover\nb2 1\nb1 0.5000\ns2 0.4000\ns1 0.3000",
		"--rows model --measure maker --totals":                         "model maker\nbig big\nsmall small\ntotal 2 differ",
		"--rows system --where system=b2 --where system=s1 --sort name": "system pass-rate\nb2 3/4\ns1 1/4",
		"--rows model --sort total --reverse --only t2":                 "model pass-rate\nsmall 0/4\nbig 3/4",
	} {
		if got := l.pivot(flags); got != want {
			t.Errorf("pivot %s prints\n%s\nwant\n%s", flags, got, want)
		}
	}
	cells := decode[[]struct {
		Model  *string
		Number float64
		Over   int
	}](l, "pivot", "c.srh", "--rows", "model", "--measure", "pass@1", "--totals")
	if total := cells[2]; len(cells) != 3 || total.Model != nil || total.Number != 0.375 || total.Over != 2 {
		t.Errorf("in JSON the cells are %+v", cells)
	}
	l.fails([]string{"pivot", "c.srh", "--rows", "vendor"}, `no dimension "vendor"`, "model")
	l.fails([]string{"pivot", "c.srh", "--measure", "speed"}, `no measure "speed"`, "cover")
	l.fails([]string{"pivot", "c.srh", "--rows", "test", "--cols", "model", "--sort", "tiny"}, `no column is called "tiny"`)
}

func TestASavedViewPrintsTheCommandThatReproducesIt(t *testing.T) {
	t.Parallel()
	l := twoModels(t)
	flags := []string{
		"--rows", "abstraction,system", "--cols", "test", "--measure", "output", "--where", "model=small", "--where", "model=it's $HOME",
		"--equality", "exceptions=alike,ignore-rows=x(1, 2)", "--totals", "--sort", "name", "--reverse",
	}
	want, _ := l.run(append([]string{"pivot", "c.srh", "--save", "my view"}, flags...)...)
	if got, _ := l.run("pivot", "c.srh", "--view", "my view"); got != want || !strings.Contains(want, "!Oops") {
		t.Errorf("the view prints\n%swant\n%s", got, want)
	}
	views := decode[[]struct{ View, Command string }](l, "views", "c.srh")
	shell := exec.Command("sh", "-c", filepath.Dir(binary(t))+"/"+views[0].Command)
	shell.Dir = l.dir
	if got, err := shell.Output(); string(got) != want {
		t.Errorf("%s prints\n%swant\n%s(%v)", views[0].Command, got, want, err)
	}
	if _, stderr, status := l.try("pivot", "c.srh", "--view", "my view", "--rows", "test"); status != 2 || !strings.Contains(stderr, "--rows") {
		t.Errorf("--view with --rows gives %d: %s", status, stderr)
	}
	l.run("views", "c.srh", "--remove", "my view")
	l.fails([]string{"pivot", "c.srh", "--view", "my view"}, `no view "my view"`)
}

func TestAClusterWhoseVerdictsDifferSaysSo(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.write("e.csv", "ABSTRACTIONID,SHEETID,SYSTEMID,X,Y,TYPE,VALUE\nf,t,oracle,0,0,value,1.0\nf,t,a,0,0,value,1.08\nf,t,b,0,0,value,1.16\n")
	if got := decode[[]struct{ Verdict string }](l, "clusters", "e.csv", "--equality", "tolerance=0.1"); len(got) != 1 || got[0].Verdict != "mixed" {
		t.Errorf("the clusters are %+v", got)
	}
}
