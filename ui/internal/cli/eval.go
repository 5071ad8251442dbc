package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/lazy"
	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

// passkFlags are shared with eval.
type passkFlags struct {
	K  []int  `placeholder:"1,10" help:"The values of k. By default 1, and 10 and 100 where there are enough samples."`
	By string `placeholder:"TAG" help:"Group the samples by a tag such as model, or by language, environment or abstraction."`
}

func (f passkFlags) check() error {
	if slices.ContainsFunc(f.K, func(k int) bool { return k < 1 }) {
		return usageError{errors.New("--k takes whole numbers from 1")}
	}
	return nil
}

type evalCommand struct {
	Path []string `arg:"" file:"" help:"Completions: HumanEval or EvalPlus samples, or MultiPL-E files and folders. Anything else importable works too."`
	Cube string   `file:"" placeholder:"FILE" help:"The cube to create or grow. By default it is named after the first PATH, in the working folder."`
	importFlags
	runFlags
	passkFlags
	formatFlag
}

var dataSuffix = lazy.Regexp(`(?i)(\.(jsonl?|gz|parquet|csv))+$`)

func (c evalCommand) Run(e *env) error {
	req, err := c.request()
	if err := errors.Join(err, c.check()); err != nil {
		return err
	}
	if c.Cube == "" {
		first, err := filepath.Abs(c.Path[0])
		if err != nil {
			return err
		}
		c.Cube = dataSuffix().ReplaceAllString(filepath.Base(first), "") + cube.Extension
		c.Cube = e.caller.Path(c.Cube)
		if _, err := os.Stat(c.Cube); err == nil {
			e.tell("%s exists, so it grows and all its samples count; --cube names another", c.Cube)
		}
	}
	if err := (importCommand{Cube: c.Cube, Path: c.Path, importFlags: c.importFlags}).Run(e); err != nil {
		return err
	}
	return e.with(c.Cube, action.Write, func(s *action.Session) error {
		defer e.host(s)()
		summary, err := e.execute(s, req)
		if err != nil {
			return err
		}
		e.tell("executed %s and reused %d; explore them with: srmlab %s", show.Count(summary.Executed, "cell"), summary.Reused, c.Cube)
		t, err := c.estimates(e, s)
		if err != nil {
			return err
		}
		return c.print(e, t)
	})
}

// estimates returns pass@k by model where there are models, and for each set of
// tests where there are several.
func (c evalCommand) estimates(e *env, s *action.Session) (all action.Table, err error) {
	req := action.PassKRequest{Scope: action.Scope{Environment: c.Environment}, K: c.K, By: c.By}
	matrices, err := s.Matrices(e, req.Scope)
	if err != nil {
		return all, err
	}
	if err := checkJudged(e, matrices); err != nil {
		return all, err
	}
	if c.By == "" && action.Groupings(matrices)[0] == "model" {
		req.By = "model"
	}
	sets := action.TestTags(matrices)
	if c.Tests == "base" && slices.Contains(sets, "base") {
		sets = []string{"base"}
	}
	if len(sets) == 0 {
		sets = []string{""}
	}
	for _, req.Tests = range sets {
		t, err := s.PassK(e, req)
		if err != nil {
			return all, err
		}
		if e.warn(t.Warnings); req.Tests == "" {
			return t.Table, nil
		}
		all.Columns = append([]string{"tests"}, t.Columns...)
		for _, row := range t.Rows {
			all.Rows = append(all.Rows, append([]any{req.Tests}, row...))
		}
	}
	return all, nil
}

// checkJudged refuses an evaluation that judged nothing, and says how the
// references fared in one that has nothing else.
func checkJudged(e *env, matrices []*query.Matrix) error {
	samples, judged, references, passing := 0, 0, 0, 0
	for _, m := range matrices {
		for i, s := range m.Systems {
			verdict := m.Score(m.Oracle(cube.DefaultOracle), i).Verdict
			if verdict != query.Incomplete {
				judged++
			}
			if s.Origin != cube.Reference {
				samples++
			} else if references++; verdict == query.Pass {
				passing++
			}
		}
	}
	if judged == 0 {
		return errors.New("nothing could be evaluated; the warnings above say why, and srmlab doctor what can run")
	}
	if samples == 0 {
		e.tell("there is no sample; %d of %s pass", passing, show.Count(references, "reference"))
	}
	return nil
}

type doctorCommand struct{ formatFlag }

func (c doctorCommand) Run(e *env) error {
	t, text, err := e.caller.Doctor(e)
	if err != nil {
		return err
	}
	if c.Format != "table" || c.Output != "" {
		return c.print(e, t)
	}
	_, err = fmt.Fprintln(e.stdout, strings.Join(show.Lines(text), "\n"))
	return err
}
