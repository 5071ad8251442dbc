package action

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"srmlab/cube"
	"srmlab/query"
	"srmlab/runner"
	"srmlab/runner/mutate"
	"srmlab/runner/repair"
	"srmlab/ui/internal/show"
)

// RepairRequest searches for patches of the systems that fail an oracle.
type RepairRequest struct {
	// Scope says what is judged and how. Its abstraction and environment replace those of Run.
	Scope
	Run RunRequest
	// Systems are names, labels, clusters or patterns, and by default all.
	Systems []string
	// Operators, Patches and Budget are as in repair.Options, for each system.
	Operators []string
	Patches   int
	Budget    time.Duration
	// Found, if set, hears of each better patch at once, before it is stored or compared with others.
	Found func(Repair)
}

// Repair is the outcome for one failing system.
type Repair struct {
	Abstraction string
	// System has its Source.
	System cube.System
	repair.Result
	// Fault says why there was no search.
	Fault string
}

// Repairs has an entry for each failing system.
type Repairs struct {
	List []Repair
	// Unsearched counts the failing systems that a search which was cut short did not finish.
	Unsearched int
	Warnings   []string
}

// Repair runs what is missing, searches, and stores the patches, which replace each system's earlier ones.
// If it is cancelled, it returns the systems that are done.
func (s *Session) Repair(ctx context.Context, req RepairRequest) (Repairs, error) {
	req.Run.Abstraction, req.Run.Environment, req.Repetition, req.Derived = req.Abstraction, req.Environment, 0, ""
	return asJob(ctx, s, "Repair", req.Run, recorded(s, one(req.call), func(ctx context.Context, run RunRequest) (all Repairs, err error) {
		if err := mutate.CheckOperators(req.Operators); err != nil {
			return all, err
		}
		if s.IsGuest() {
			req.Budget = min(req.Budget, repair.DefaultBudget)
		}
		r := repairer{Session: s, req: req, matrices: map[cube.ID]*query.Matrix{}}
		if r.run, all.Warnings, err = s.prepare(ctx, run, req.Scope, req.Systems, r.choose); err != nil || len(r.run.Systems) == 0 {
			return all, err
		}
		r.progress, r.start = runner.Summary{Stage: "repairing", Unit: "system", Planned: len(r.run.Systems)}, time.Now()
		r.run.Progress(r.progress)
		for i := 0; i < len(r.run.Abstractions) && err == nil; i++ {
			err = r.abstraction(ctx, r.matrices[r.run.Abstractions[i]])
		}
		all.List, all.Unsearched = r.done, r.progress.Planned-len(r.done)
		return all, cmp.Or(err, r.store(ctx, err == nil))
	}))
}

func (req RepairRequest) call(run RunRequest) call {
	return newCall("repair", req.Scope.Flags().With("--system", req.Systems...).With("--operators", req.Operators...).
		number("--patches", req.Patches, repair.DefaultPatches).duration("--budget", req.Budget).duration("--timeout", run.Timeout))
}

type repairer struct {
	*Session
	req      RepairRequest
	run      RunRequest
	matrices map[cube.ID]*query.Matrix
	progress runner.Summary
	start    time.Time
	done     []Repair
	// patches are by abstraction and parent.
	patches []map[cube.ID][]cube.System
}

func (r *repairer) choose(_ *cube.Tx, m *query.Matrix, oracle *query.Oracle, named []int) []int {
	r.matrices[m.ID] = m
	return systemsOf(m, named, func(system int) bool {
		return (named != nil || m.Systems[system].Origin != cube.Found) && m.Score(oracle, system).Verdict == query.Fail
	})
}

func (r *repairer) abstraction(ctx context.Context, m *query.Matrix) error {
	var subjects []runner.Subject
	err := r.cube.View(ctx, func(tx *cube.Tx) (err error) {
		subjects, err = r.run.Subjects(tx, m.ID)
		return err
	})
	if err != nil {
		return err
	}
	patches, byDigest := map[cube.ID][]cube.System{}, map[string]Repair{}
	r.patches = append(r.patches, patches)
	for _, system := range m.Systems {
		if !slices.Contains(r.run.Systems, system.ID) {
			continue
		}
		one := Repair{Abstraction: m.Name, System: system, Fault: "it has no source to execute"}
		if at := slices.IndexFunc(subjects, func(s runner.Subject) bool { return s.ID == system.ID }); at >= 0 {
			var searched bool
			if one, searched = byDigest[system.Digest]; !searched {
				if one, err = r.search(ctx, m, subjects[at]); err != nil {
					return err
				}
				byDigest[system.Digest] = one
			}
			one.System, patches[system.ID] = subjects[at].System, nil
			for i, p := range one.Patches {
				patches[system.ID] = append(patches[system.ID], subjects[at].Derive(cube.Patch, patchSuffix(i), p.Source, p.Operator, p.Line, p.Change))
			}
		}
		r.done = append(r.done, one)
		r.progress.Executed, r.progress.Elapsed = len(r.done), time.Since(r.start)
		r.run.Progress(r.progress)
	}
	return nil
}

func patchSuffix(rank int) string { return "+" + strconv.Itoa(rank+1) }

func (r *repairer) search(ctx context.Context, m *query.Matrix, subject runner.Subject) (one Repair, err error) {
	one = Repair{Abstraction: m.Name, System: subject.System}
	options := repair.Options{Operators: r.req.Operators, Patches: r.req.Patches, Budget: r.req.Budget}
	if r.req.Found != nil {
		options.Improved = func(now repair.Result) { r.req.Found(Repair{Abstraction: m.Name, System: subject.System, Result: now}) }
	}
	if one.Result, err = repair.Search(ctx, subject, m, m.Oracle(r.req.oracle()), options); err != nil && ctx.Err() == nil {
		one.Fault, err = r.Discreet(err).Error(), nil
	}
	return one, err
}

// store makes the patches columns and, unless the search was cut short, runs them on every test.
func (r *repairer) store(ctx context.Context, run bool) error {
	if slices.ContainsFunc(r.done, func(one Repair) bool { return one.OutOfTime }) {
		amend(ctx, func(c *call) { c.Caveat = "time ran out for a system, so a replay may find other patches" })
	}
	var ids []cube.ID
	err := r.update(context.WithoutCancel(ctx), "repair", func(tx *cube.Tx) (altered bool, err error) {
		for i, patches := range r.patches {
			count, err := tx.SetDerived(r.matrices[r.run.Abstractions[i]].Name, cube.Patch, patches)
			if altered = altered || count != (cube.Count{}); err != nil {
				return false, err
			}
			for _, systems := range patches {
				for _, system := range systems {
					ids = append(ids, system.ID)
				}
			}
		}
		tx.Describe("%s: %s", cmp.Or(r.req.Abstraction, "every abstraction"), Repairs{List: r.done})
		return altered, nil
	})
	if err != nil || ids == nil || !run {
		return err
	}
	options := r.run.Options
	options.Derived, options.Systems = cube.Patch, ids
	_, err = runner.Run(ctx, r.cube, options)
	return err
}

// String counts the systems that were repaired.
func (all Repairs) String() string {
	if len(all.List) == 0 {
		return "no system fails the oracle, so there is nothing to repair"
	}
	repaired, disputed := 0, 0
	for _, r := range all.List {
		if repaired += min(len(r.Patches), 1); r.Disagreement != nil {
			disputed++
		}
	}
	text := fmt.Sprintf("repaired %d of %s", repaired, show.Count(len(all.List)+all.Unsearched, "failing system"))
	if all.Unsearched > 0 {
		text += fmt.Sprintf(", and stopped with %d still to search", all.Unsearched)
	}
	if disputed > 0 {
		text += fmt.Sprintf("; for %d, the patches disagree on other inputs", disputed)
	}
	return text
}

// Note says why there is no patch, or why the best may be wrong.
func (r Repair) Note() string {
	switch d := r.Disagreement; {
	case r.Fault != "":
		return r.Fault
	case d != nil:
		return fmt.Sprintf("patches %d and %d disagree on %.200s: %.100s against %.100s", d.Patches[0]+1, d.Patches[1]+1, d.Call(), d.Outputs[0], d.Outputs[1])
	case r.OutOfTime && r.Tried == r.Candidates:
		return "time ran out while the slow mutations were tried again"
	case r.OutOfTime:
		return fmt.Sprintf("time ran out after %d of %d mutations", r.Tried, r.Candidates)
	case r.Candidates == 0:
		return "no mutation applies where the failing tests go"
	case len(r.Patches) == 0:
		return fmt.Sprintf("none of %s passes", show.Count(r.Candidates, "mutation"))
	}
	return ""
}

// PatchName is that of a patch's column, by its index.
func (r Repair) PatchName(patch int) string { return r.System.Name + patchSuffix(patch) }

// Diff compares the system with one of its patches.
func (r Repair) Diff(patch int) SourceDiff {
	s := r.System
	return NewSourceDiff([2]query.Code{
		{Name: s.Label, Language: s.Language, Text: s.Source}, {Name: s.Label + patchSuffix(patch), Language: s.Language, Text: r.Patches[patch].Source},
	})
}

// Table lists a row a failing system with its best patch or, if each is set, a row a patch. With diffs, it has each as a unified diff too.
func (all Repairs) Table(each, diffs bool) Table {
	t := Table{Caption: all.String(), Columns: []string{"abstraction", "system", "repaired", "line", "patch", "operator", "rank", "patches", "agree", "note"}}
	if diffs {
		t.Columns = append(t.Columns, "diff")
	}
	for _, r := range all.List {
		if len(r.Patches) == 0 {
			t.add([]any{r.Abstraction, r.System.Name, false, nil, nil, nil, nil, 0, nil, r.Note(), nil}[:len(t.Columns)]...)
		}
		for i, p := range r.Patches {
			if i > 0 && !each {
				break
			}
			row := []any{r.Abstraction, r.System.Name, true, p.Line, p.Change, p.Operator, i + 1, len(r.Patches), r.Disagreement == nil, r.Note()}
			if diffs {
				row = append(row, Whole(r.Diff(i).Patch()))
			}
			t.add(row...)
		}
	}
	return t
}
