package ui_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"srmlab/cube/format"
	"srmlab/runner"
	"srmlab/ui/internal/action"
)

func TestTheSamplesReplay(t *testing.T) {
	l := recordLab(t)
	s, err := action.OpenSamples(t.Context())
	l.check(err)
	l.check(only(s.OracleByVote(t.Context(), action.VoteRequest{Scope: action.Scope{Abstraction: "gcd", Oracle: "most"}})))
	l.check(s.Exported(t.Context(), "passk", action.PassKRequest{K: []int{1, 2}}.Flags(), "/somewhere/passk.csv"))
	l.check(only(s.Save(t.Context(), l.path("c.srh"))))
	l.check(s.Close())
	script, _ := l.wantReplay("c.srh")
	l.wantText("the script", script, "import_(samples=True)", `passk(k=[1, 2], output="passk.csv")`)
	if _, err := os.Stat(l.path("again/made.study/passk.csv")); err != nil {
		t.Error(err)
	}
}

func TestAModelsTestsReplayWithoutIt(t *testing.T) {
	l, m := recordLab(t), newModelServer(t, "pytest", "cut")
	l.env = append(l.env, "SRMLAB_API_KEY="+modelKey)
	l.run("import", "c.srh", "sign")
	l.run(m.generate("--repeats", "2")...)
	m.Close()
	if script, _ := l.wantReplay("c.srh"); strings.Contains(script, modelKey) || strings.Contains(script, m.URL) {
		t.Errorf("the script names the server:\n%s", script)
	}
}

func TestWatchedSavesAndAWrittenPatchReplay(t *testing.T) {
	p := newPlayer(t, 0, false)
	twice := action.Scope{Abstraction: "twice"}
	ctx, stop := context.WithTimeout(p.ctx, time.Minute)
	defer stop()
	saves := []string{"twice/systems/sum.py", "twice/systems/times.py"}
	p.check(p.Live(ctx, action.LiveRequest{RepairRequest: action.RepairRequest{Scope: twice}, Report: func(n action.News) {
		if n.Kind == action.Settled && len(saves) == 0 {
			stop()
		} else if n.Kind == action.Settled {
			p.write(saves[0], "def twice(n): return 2 * n\n")
			saves = saves[1:]
		}
	}}))
	p.check(only(p.Repair(p.ctx, action.RepairRequest{Scope: twice, Patches: 1})))
	p.check(only(p.WritePatch(p.ctx, action.PatchRequest{Scope: twice, Patch: "off.py"})))
	p.check(only(p.Run(p.ctx, action.RunRequest{Abstraction: "twice"})))
	if script := p.finish(); strings.Count(script, "import_(") != 2 || !strings.Contains(script, "../twice has changed since") {
		t.Errorf("the script is\n%s", script)
	}
}

func TestARecordingSaysWhatItCannotRepeat(t *testing.T) {
	l := recordLab(t)
	l.write("old.csv", "EXECUTIONID,ABSTRACTIONID,ACTIONID,ARENAID,SHEETID,SYSTEMID,VARIANTID,ADAPTERID,X,Y,TYPE,VALUE\n"+
		"e,Old,a,execute,t,s1,original,0,1,0,op,f\ne,Old,a,execute,t,s1,original,0,0,0,value,1\n", "sources/s1.py", "def f(): return 1\n")
	l.run("import", "c.srh", "sign", "old.csv")
	l.run("attach", "c.srh", "sources")
	if script, warnings := l.wantReplay("c.srh"); strings.Contains(warnings, "warning") || !strings.Contains(script, `attach("../sources")`) {
		t.Errorf("the script is\n%s\nwith %s", script, warnings)
	}

	s, _, err := action.Caller{}.Open(t.Context(), []string{l.path("c.srh")}, action.Write)
	l.check(err)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	l.check(only(s.AddSystem(ctx, action.AddSystemRequest{Scope: onSign, Source: "def sign(n):\n    while True: pass\n"})))
	_, _ = s.Run(ctx, action.RunRequest{Abstraction: "sign", Options: runner.Options{Timeout: time.Minute, Progress: func(now runner.Summary) {
		if now.Executed > 0 {
			cancel()
		}
	}}})
	guest := s.Admit(t.Context(), action.Caller{Name: "ann", Guest: action.Viewer, QueryTime: time.Minute, QueryMemory: 1 << 28})
	r, err := guest.Script(t.Context(), action.ScriptRequest{Folder: "/"})
	if err != nil || strings.Contains(r.Text, "/") || !strings.Contains(r.Text, `import_("sign", "old.csv")`) {
		t.Errorf("a guest's script is\n%s(%v)", r.Text, err)
	}
	if rows, err := guest.SQL(t.Context(), action.SQLRequest{Query: "FROM srm_journal"}); err == nil {
		t.Errorf("a guest reads %v", rows.Rows)
	}
	l.check(s.Close())

	// Looking and exporting change no file.
	before, _ := os.ReadFile(l.path("c.srh"))
	s, _, err = action.Caller{}.Open(t.Context(), []string{l.path("c.srh")}, action.Browse)
	l.check(err)
	l.check(only(s.Export(t.Context(), action.ExportRequest{Path: l.path("all.csv")})))
	l.check(only(s.Import(t.Context(), nil, format.Options{})))
	r, err = s.Script(t.Context(), action.ScriptRequest{})
	l.check(s.Close())
	if after, _ := os.ReadFile(l.path("c.srh")); err != nil || !bytes.Equal(before, after) || !strings.Contains(r.Text, `export("all.csv")`) {
		t.Errorf("the cube has changed, or the script lacks the export:\n%s(%v)", r.Text, err)
	}

	l.write("sign/calls.txt", "sign(6) -> 1\n")
	l.check(os.Remove(l.path("old.csv")))
	script, warnings := l.run("script", "c.srh")
	for _, want := range []string{"sign has changed since it was read", "old.csv is no longer there", "stopped before its end"} {
		l.wantText("the script", script, "# Warning: ", want)
		l.wantText("the warnings", warnings, "warning: line ", want)
	}
	script, _ = l.run("script", "twice")
	l.wantText("the script of a folder", script, fmt.Sprintf("import_(%q)", "twice"))
	l.fails([]string{"script", "c.srh", "-o", "sign/calls.txt"}, "ends in .star")
}
