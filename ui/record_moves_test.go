package ui_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"srmlab/cube"
	"srmlab/cube/format"
	"srmlab/cube/value"
	"srmlab/query"
	"srmlab/runner"
	"srmlab/runner/model"
	"srmlab/ui/internal/action"
)

// player does to a cube what the workbench can, with choices made at random.
type player struct {
	*lab
	*action.Session
	r     *rand.Rand
	ctx   context.Context
	model action.ModelRequest
	// m is the matrix of sign before the move, and removed has what was last taken out of it.
	m       *query.Matrix
	removed action.RemoveRequest
}

func pick[T any](p *player, all ...T) T { return all[p.r.IntN(len(all))] }

func (p *player) test() string { return pick(p, p.m.Tests...).Name }

func (p *player) system() string {
	return pick(p, pick(p, p.m.Systems...).Name, pick(p, p.m.Systems...).Label, "C1", "C2")
}

func (p *player) oracle() string { return pick(p, "expected", "mine", `"odd" \ one`) }

func (p *player) text() string {
	return pick(p, "plain", "--flag", "-a", `it's "so" \`, `'''"""`, "漢 {x} %s", "")
}

func (p *player) scope() action.Scope {
	sc := action.Scope{Abstraction: pick(p, "sign", "si*"), Oracle: p.oracle()}
	if p.r.IntN(4) == 0 {
		sc.Only = []string{p.test(), p.test()}
	}
	if p.r.IntN(4) == 0 {
		_ = sc.Equality.UnmarshalText([]byte("tolerance=1.5")) // a mistake would show as the default
	}
	return sc
}

func (p *player) note() action.NoteRequest {
	req := action.NoteRequest{Scope: p.scope(), Kind: pick(p, cube.OnTest, cube.OnSystem, cube.OnCluster), Subject: p.system(), Label: new(p.text())}
	if req.Kind == cube.OnTest {
		req.Subject, req.Text = p.test(), new(p.text())
	}
	return req
}

// grown runs a new row or column, as the workbench does.
func (p *player) grown(added action.Added, err error) error {
	if err != nil {
		return err
	}
	return only(p.Run(p.ctx, action.RunRequest{Abstraction: "sign", Options: runner.Options{Tests: added.Tests, Systems: added.Systems}}))
}

func only[T any](_ T, err error) error { return err }

var (
	onSign    = action.Scope{Abstraction: "sign"}
	runOnSign = action.RunRequest{Abstraction: "sign"}
	passing   = []string{"good.py"}
)

// A move is named after its action. In this order each can succeed.
type move struct {
	action string
	// weight is its share of random moves.
	weight int
	play   func(*player) error
}

var moves = []move{
	{"Import", 1, func(p *player) error {
		return only(p.Import(p.ctx, []string{p.path("sign")}, format.Options{Tags: map[string]string{"model": p.text() + "=1"}}))
	}},
	{"Run", 4, func(p *player) error {
		return only(p.Run(p.ctx, action.RunRequest{Abstraction: "sign", Options: runner.Options{Repetitions: 1 + p.r.IntN(2)}}))
	}},
	{"NewOracle", 2, func(p *player) error { return p.NewOracle(p.ctx, p.oracle()) }},
	{"Expect", 6, func(p *player) error {
		req := action.ExpectRequest{Scope: p.scope(), Test: p.test(), Value: pick(p, "1", "-1", "!ValueError", "0 | 1", ""), Comparator: pick(p, "", "", "any")}
		if req.Reviewed = p.r.IntN(3) == 0; req.Reviewed {
			req.Answers = []value.Output{value.Of(p.text()).Output(), value.Raised("KeyError", "a\nb")}[:1+p.r.IntN(2)]
		}
		return only(p.Expect(p.ctx, req))
	}},
	{"OracleFromSystem", 3, func(p *player) error { return only(p.OracleFromSystem(p.ctx, p.scope(), p.system())) }},
	{"OracleByVote", 3, func(p *player) error {
		return only(p.OracleByVote(p.ctx, action.VoteRequest{Scope: p.scope(), Minimum: action.Support{Votes: p.r.IntN(3)}, OnlyOpen: p.r.IntN(2) == 0}))
	}},
	{"Accept", 3, func(p *player) error {
		return only(p.Accept(p.ctx, action.AcceptRequest{Scope: p.scope(), Systems: []string{p.system()}, From: pick(p, "", "expected")}))
	}},
	{"ImportOracle", 1, func(p *player) error { return only(p.ImportOracle(p.ctx, p.scope(), p.path("oracle.csv"))) }},
	{"ImportOracleText", 1, func(p *player) error { return only(p.ImportOracleText(p.ctx, p.scope(), "test,value\nsign(5),7\n")) }},
	{"RemoveOracle", 2, func(p *player) error { return p.RemoveOracle(p.ctx, p.oracle()) }},
	{"SetNote", 4, func(p *player) error { return only(p.SetNote(p.ctx, p.note())) }},
	{"RemoveNote", 2, func(p *player) error { return p.RemoveNote(p.ctx, p.note()) }},
	{"SaveView", 2, func(p *player) error {
		req := action.PivotRequest{Scope: onSign, View: query.View{Rows: []query.Dimension{"system", "test"}[:1+p.r.IntN(2)], Totals: p.r.IntN(2) == 0}}
		return p.SaveView(p.ctx, pick(p, "first", "--second"), req)
	}},
	{"RemoveView", 1, func(p *player) error { return p.RemoveView(p.ctx, pick(p, "first", "--second")) }},
	{"AddTest", 5, func(p *player) error {
		n := fmt.Sprint(p.r.IntN(5) - 2)
		return p.grown(p.AddTest(p.ctx, pick(p, action.AddTestRequest{Scope: onSign, Calls: "sign(" + n + ") -> 1"},
			action.AddTestRequest{Scope: onSign, Name: p.text(), Cells: [][]string{{"", "sign", "", n, ""}, {}, {"1 | -1", "sign", "", "A1"}}})))
	}},
	{"AddSystem", 4, func(p *player) error {
		source := fmt.Sprintf("def sign(n):\n\t%s\n\treturn n // %d\n", pick(p, `"""'''"""`, `"\d\\"`, "# \x1b[31m\r"), p.r.IntN(3))
		return p.grown(p.AddSystem(p.ctx, action.AddSystemRequest{Scope: onSign, Name: pick(p, "", "good.py"), Source: source}))
	}},
	{"Remove", 3, func(p *player) error {
		if len(p.m.Tests) < 2 || len(p.m.Systems) < 4 {
			return errors.New("too little would be left")
		}
		p.removed = pick(p, action.RemoveRequest{Scope: onSign, Tests: []string{p.test()}}, action.RemoveRequest{Scope: onSign, Systems: []string{pick(p, p.m.Systems...).Name}})
		_, err := p.Remove(p.ctx, p.removed)
		return err
	}},
	{"Undo", 16, func(p *player) error { return only(p.Undo(p.ctx)) }},
	{"Redo", 10, func(p *player) error { return only(p.Redo(p.ctx)) }},
	{"Restore", 1, func(p *player) error { return p.Restore(p.ctx, p.removed) }},
	{"OracleFromTests", 2, func(p *player) error {
		return errors.Join(p.RemoveOracle(p.ctx, "expected"), only(p.OracleFromTests(p.ctx, action.Scope{})))
	}},
	{"Exported", 2, func(p *player) error {
		return p.Exported(p.ctx, "systems", p.scope().Flags()[:2], p.path("out/systems.csv"))
	}},
	{"SetPrecondition", 1, func(p *player) error {
		_, _, err := p.SetPrecondition(p.ctx, action.PreconditionRequest{Run: runOnSign, Code: pick(p, "-9 < n", "assert n < 9\nassert n != 7\n", "")})
		return err
	}},
	{"MeasureCoverage", 1, func(p *player) error { return only(p.MeasureCoverage(p.ctx, runOnSign, []string{p.system()})) }},
	{"Mutate", 1, func(p *player) error {
		return only(p.Mutate(p.ctx, action.MutateRequest{RunRequest: runOnSign, Systems: passing, Limit: 2}))
	}},
	{"Generate", 1, func(p *player) error {
		return only(p.Generate(p.ctx, action.GenerateRequest{Scope: onSign, Budget: 200 * time.Millisecond, Evaluations: 20 * p.r.IntN(2), Seed: p.r.Uint64()}))
	}},
	{"RemoveGenerated", 1, func(p *player) error { return only(p.RemoveGenerated(p.ctx, onSign)) }},
	{"RemoveDerived", 1, func(p *player) error {
		return only(p.RemoveDerived(p.ctx, action.Scope{Derived: action.Mutants}, nil))
	}},
	{"Repair", 1, func(p *player) error {
		return only(p.Repair(p.ctx, action.RepairRequest{Scope: action.Scope{Abstraction: "twice"}, Patches: 2, Operators: []string{"all"}}))
	}},
	{"AcceptPatch", 1, func(p *player) error {
		added, err := p.AcceptPatch(p.ctx, action.PatchRequest{Scope: action.Scope{Abstraction: "twice"}, Patch: "off.py"})
		if err != nil {
			return err
		}
		return only(p.Run(p.ctx, action.RunRequest{Abstraction: "twice", Options: runner.Options{Systems: added.Systems}}))
	}},
	{"Select", 1, func(p *player) error {
		return only(p.Select(p.ctx, action.SelectRequest{Scope: onSign, Sample: 3, Seed: p.r.Uint64()}))
	}},
	{"Sample", 1, func(p *player) error {
		return only(p.Sample(p.ctx, action.SampleRequest{Scope: onSign, Model: p.model, Seed: 1}))
	}},
	{"Search", 1, func(p *player) error {
		draft := action.SearchDraft{Interface: "Lesser { lesser(int, int)->int }", Calls: "lesser(1, 2) -> 1\n", Sheets: [][][]string{{{"2", "lesser", "", "3", "2"}}}}
		return only(p.Search(p.ctx, action.SearchRequest{SearchSettings: action.SearchSettings{Corpus: p.path("corpus")}, Draft: draft}))
	}},
	{"CompleteMatches", 1, func(p *player) error {
		sc := action.Scope{Abstraction: "lesser", Oracle: "expected"}
		return errors.Join(only(p.Expect(p.ctx, action.ExpectRequest{Scope: sc, Test: "lesser(1, 2)", Value: "1 | 2"})),
			only(p.CompleteMatches(p.ctx, action.MatchesRequest{Scope: sc}, action.RunRequest{})))
	}},
	{"RemoveFound", 1, func(p *player) error { return only(p.RemoveFound(p.ctx, action.Scope{})) }},
}

// recordedElsewhere are the actions that change a cube, with the test that replays each.
var recordedElsewhere = map[string]string{
	"ImportSamples": "TestTheSamplesReplay", "ImportInto": "TestARecordingSaysWhatItCannotRepeat", "Open": "TestARecordingSaysWhatItCannotRepeat",
	"Attach": "TestARecordingSaysWhatItCannotRepeat", "WritePatch": "TestWatchedSavesAndAWrittenPatchReplay", "Live": "TestWatchedSavesAndAWrittenPatchReplay",
}

// leaveTheCube are the actions beyond a viewer's rights that change nothing in a cube.
var leaveTheCube = []string{
	"Bundle", "BundleStudy", "CancelJob", "CheckModel", "CheckSearch", "ClassSource", "CompareFile", "Doctor", "FileColumns", "Holdings", "Index", "IndexedSource", "Lend",
	"OfferCorpus", "OfferModel", "Retrieve", "Save", "SearchDefaults", "Steps", "Verify", "WriteFile", "WriteScript",
}

func (p *player) askOnly(m *modelServer) {
	p.model = action.ModelRequest{Endpoint: m.URL, Key: func() (string, error) { return modelKey, nil }, Settings: model.Settings{Model: "m"}, Repeats: 2}
}
