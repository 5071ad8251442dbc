package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"srmlab/cube"
	"srmlab/cube/value"
	"srmlab/query"
	"srmlab/runner"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

// Bounds of --candidates and --adapters.
const (
	maxCandidates = 100_000
	maxAdapters   = 10_000
)

type searchCommands struct {
	Search  searchCommand  `cmd:"" help:"Find code in a corpus that passes an abstraction's tests, and list the matches, best first."`
	Matches matchesCommand `cmd:"" help:"List what the last search found, or its funnel, by any oracle. It executes nothing."`
}

// matchFlags say how to judge and list what a search found.
type matchFlags struct {
	abstractionFlag
	Oracle      string         `placeholder:"NAME" default:"expected" help:"The oracle of a strict match (${default})."`
	Relaxed     string         `placeholder:"NAME" help:"A second oracle, which accepts more. It gives the verdicts, and the funnel's gain in recall."`
	Equality    value.Rule     `placeholder:"RULE" help:"Options of equality, separated by commas: ${equality}."`
	Rank        query.Criteria `placeholder:"CRITERIA" help:"${criteria}"`
	AllAdapters bool           `help:"List every adapter of a class, and not only its best."`
	Failing     bool           `help:"Also list those that do not match, the nearest first."`
	Funnel      bool           `help:"Print the funnel instead, a row an abstraction."`
	formatFlag
}

func (f matchFlags) matches() action.MatchesRequest {
	return action.MatchesRequest{
		Scope:   action.Scope{Abstraction: f.Abstraction, Oracle: f.Oracle, Equality: f.Equality},
		Relaxed: f.Relaxed, Rank: f.Rank, AllAdapters: f.AllAdapters, Failing: f.Failing,
	}
}

// report prints the rows, and tells each funnel with what to do next.
func (f matchFlags) report(e *env, s *action.Session, req action.MatchesRequest) error {
	all, err := s.Matches(e, req)
	if err != nil {
		return err
	}
	t := all.Rows()
	switch {
	case f.Funnel && f.Format == "table":
		t = all.BriefFunnels()
	case f.Funnel:
		t = all.Funnels()
	case f.Format == "table":
		t = all.Brief()
	}
	if err := f.print(e, t); err != nil {
		return err
	}
	if all.List == nil {
		e.tell("nothing here has been searched for; srmlab search does that")
	}
	for _, found := range all.List {
		if !f.Funnel {
			e.tell("%s: %s", found.Name, found)
		}
		if dry := found.Dry(); dry != "" && found.Nearest != nil && !f.Failing && !f.Funnel {
			e.tell("%s: %s; --failing lists the others", found.Name, dry)
		} else if dry != "" {
			e.tell("%s: %s", found.Name, dry)
		}
		if found.IsCutShort() {
			e.tell("%s: retrieval stopped at %d classes; raise --candidates, or narrow it with --filter", found.Name, found.Last.Candidates)
		}
		if found.LacksCoverage() {
			e.tell("%s: no match has a coverage; srmlab cover measures that of Java libraries, but not of the JDK or of other languages", found.Name)
		}
		if n := len(found.Undecided); n > 0 && s.Stored() {
			again := action.MatchesRequest{Scope: req.Scope, Relaxed: req.Relaxed}
			again.Abstraction = found.Name
			e.tell("%s: %s undecided, for lack of rows: %s", found.Name, show.Count(n, "adapter"), s.Command("search", again.Flags().If(true, "--complete")))
		}
	}
	return nil
}

type matchesCommand struct {
	Cube string `arg:"" file:"" help:"The cube."`
	matchFlags
	Source string `placeholder:"SYSTEM" help:"Print the source of the class that this adapter calls instead, if the corpus has it."`
}

func (c matchesCommand) Run(e *env) error {
	return e.with(c.Cube, action.Read, func(s *action.Session) error {
		if c.Source == "" {
			return c.report(e, s, c.matches())
		}
		source, err := s.ClassSource(e, action.Scope{Abstraction: c.Abstraction}, c.Source)
		if err != nil {
			return err
		}
		if c.Output == "" && isTerminal(e.stdout) {
			source = strings.Join(show.Lines(source), "\n")
		}
		return c.printText(e, source)
	})
}

type searchCommand struct {
	Corpus string `arg:"" file:"" optional:"" help:"The corpus, which index makes. With --remove or --complete it can be left out."`
	Src    string `arg:"" file:"" optional:"" help:"A study folder, a folder of them or anything importable; or a cube, which then grows."`
	Into   string `file:"" placeholder:"CUBE" help:"Import SRC into this cube, which may be new, and keep what is found there."`

	Interface  string   `placeholder:"LQL" help:"What to search for, such as 'Gcd { gcd(long, long)->long }'."`
	Call       []string `sep:"none" placeholder:"CALLS" help:"A test, such as 'gcd(12, 18) -> 6' or 'push(1); pop() -> 1'. May be repeated."`
	Sheet      []string `sep:"none" placeholder:"CSV" help:"A test as the text of its sheet, without a header. May be repeated."`
	New        bool     `help:"Make a new abstraction of tests and keywords, rather than adding to the cube's only one."`
	Like       string   `file:"" xor:"like" placeholder:"FILE" help:"Search for code like this: take its interface, generate tests, and expect what it returns."`
	LikeSystem string   `xor:"like" placeholder:"NAME" help:"The same for a system of SRC."`

	Keywords   string `placeholder:"WORDS" help:"Words to retrieve by, beside the interface."`
	Filter     string `placeholder:"FILTERS" help:"Narrow what is retrieved, as with 'language:java extends:java.util.Collection -package:sun.*'."`
	Candidates int    `placeholder:"N" default:"1000" help:"The most classes to retrieve (${default})."`
	Adapters   int    `placeholder:"N" default:"100" help:"The most adapters of a class (${default})."`
	Clones     int    `placeholder:"TYPE" enum:"0,1,2" default:"2" help:"Remove clones of type 2 or 1, or with 0 none (${default})."`
	Full       bool   `help:"Run every row on every adapter, where the first failing row would end it."`
	Complete   bool   `xor:"instead" help:"Search no further, but run the rows that undecided adapters lack."`
	Remove     bool   `xor:"instead" help:"Remove what searches found instead."`
	matchFlags
	executionFlags
	remoteFlags
}

func (c searchCommand) request() (req action.SearchRequest, err error) {
	req = action.SearchRequest{
		Scope: action.Scope{Abstraction: c.Abstraction, Oracle: c.Oracle, Equality: c.Equality}, Relaxed: c.Relaxed,
		SearchSettings: action.SearchSettings{
			Corpus: c.Corpus, Keywords: c.Keywords, Filters: c.Filter, Candidates: c.Candidates, Adapters: c.Adapters, Clones: c.Clones, Full: c.Full,
		},
		Draft: action.SearchDraft{Interface: c.Interface, Calls: strings.Join(c.Call, "\n"), Like: c.Like, LikeSystem: c.LikeSystem, New: c.New},
	}
	for _, text := range c.Sheet {
		cells, err := action.SheetCells(text)
		if err != nil {
			return req, usageError{err}
		}
		req.Draft.Sheets = append(req.Draft.Sheets, cells)
	}
	switch {
	case c.Candidates < 1 || c.Candidates > maxCandidates || c.Adapters < 1 || c.Adapters > maxAdapters:
		return req, usageError{fmt.Errorf("--candidates is from 1 to %d, and --adapters from 1 to %d", maxCandidates, maxAdapters)}
	case c.Format == "svg" || c.Format == "html":
		return req, usageError{errors.New("the matches have no chart; choose a format of rows")}
	}
	req.Run, err = runFlags{Repetitions: 1, executionFlags: c.executionFlags, remoteFlags: c.remoteFlags}.request()
	return req, err
}

func (c searchCommand) Run(e *env) error {
	if c.Remove || c.Complete {
		c.Corpus, c.Src = "", cmp.Or(c.Into, c.Src, c.Corpus)
	}
	req, err := c.request()
	switch {
	case err != nil:
		return err
	case c.Corpus+c.Src == "" && !e.caller.IsGuest():
		return usageError{errors.New("name a corpus, which srmlab index makes, and then what to search for")}
	case c.Remove || c.Complete:
		return e.with(c.Src, action.Write, func(s *action.Session) error { return c.tidy(e, s, req.Run) })
	case e.caller.IsGuest():
		return c.search(e, e.held, req)
	case action.IsCorpus(c.Src) && !action.IsCorpus(c.Corpus):
		return usageError{fmt.Errorf("the corpus comes first: srmlab search %s %s", c.Src, c.Corpus)}
	case cube.IsCube(c.Corpus):
		return usageError{fmt.Errorf("%s is a cube, and the corpus comes first: srmlab search CORPUS %[1]s", c.Corpus)}
	case c.Src == "" && req.Draft.IsEmpty():
		return usageError{errors.New("say what to search for: a study folder after the corpus, --call with --interface or --keywords, or --like")}
	case c.Into == "" && cube.IsCube(c.Src):
		return e.with(c.Src, action.Write, func(s *action.Session) error { return c.search(e, s, req) })
	}
	var sources []string
	if c.Src != "" {
		sources = []string{c.Src}
	}
	s, warnings, err := e.caller.Open(e, sources, action.Borrow)
	if err != nil {
		return err
	}
	e.warn(warnings)
	if err = narrowTo(e, s, &req); err != nil || c.Into == "" {
		if err == nil {
			err = c.search(e, s, req)
		}
		return errors.Join(err, s.Close())
	}
	// A mistake should not leave a new cube behind.
	_, absent := os.Lstat(c.Into)
	isNew := errors.Is(absent, fs.ErrNotExist)
	if isNew {
		_, err = s.CheckSearch(e, req)
	}
	if err = errors.Join(err, s.Close()); err != nil {
		return err
	}
	if _, err := e.importInto(action.ImportRequest{Cube: c.Into, Paths: sources}); err != nil {
		return err
	}
	var barren bool
	err = e.with(c.Into, action.Write, func(s *action.Session) error {
		err := c.search(e, s, req)
		if err != nil && isNew {
			found, fault := s.Matches(context.WithoutCancel(e), action.MatchesRequest{})
			barren = fault == nil && found.List == nil
		}
		return err
	})
	if barren && !errors.Is(err, context.Canceled) {
		return errors.Join(err, os.Remove(c.Into))
	}
	return err
}

// narrowTo keeps a request to the abstractions of a source, since the cube that it goes into may have others.
func narrowTo(ctx context.Context, source *action.Session, req *action.SearchRequest) error {
	all, err := source.Matrices(ctx, action.Scope{})
	for _, m := range all {
		req.Among = append(req.Among, m.Name)
	}
	if len(all) == 1 {
		req.Abstraction = cmp.Or(req.Abstraction, all[0].Name)
	}
	return err
}

func (c searchCommand) search(e *env, s *action.Session, req action.SearchRequest) error {
	defer e.host(s)()
	finish := e.follow(&req.Run)
	done, err := s.Search(e, req)
	listed := c.matches()
	if listed.Abstraction, listed.Among = "", done.Abstractions; err == nil && action.NeedsCoverage(c.Rank) {
		var covered runner.Summary
		covered, err = s.CompleteMatches(e, listed, req.Run)
		done.Warnings = append(done.Warnings, covered.Warnings...)
	}
	if errors.Is(err, context.Canceled) && !s.Stored() {
		return cmp.Or(finish(done.Warnings, nil), err)
	}
	if err := finish(done.Warnings, err); err != nil {
		return err
	}
	if err := c.report(e, s, listed); err != nil {
		return err
	}
	if c.Into != "" {
		e.tell("explore them with: srmlab %s", c.Into)
	}
	return nil
}

// tidy removes or completes what earlier searches found.
func (c searchCommand) tidy(e *env, s *action.Session, run action.RunRequest) error {
	if c.Remove {
		removed, err := s.RemoveFound(e, action.Scope{Abstraction: c.Abstraction})
		return e.confirm(err, "removed %s", show.Count(removed, "adapter"))
	}
	defer e.host(s)()
	finish := e.follow(&run)
	ran, err := s.CompleteMatches(e, c.matches(), run)
	if err := finish(ran.Warnings, err); err != nil {
		return err
	}
	return c.report(e, s, c.matches())
}

// adapters is the format of export that writes them.
const adapters = "adapters"

func (c exportCommand) runAdapters(e *env, scope action.Scope) error {
	req := action.AdaptersRequest{MatchesRequest: action.MatchesRequest{Scope: scope, Relaxed: c.Relaxed, Rank: c.Rank}, System: c.System, Path: c.Out}
	if c.Out == "-" {
		req.Stream = e.stdout
	}
	return e.with(c.Src, action.Read, func(s *action.Session) error {
		written, err := s.ExportAdapters(e, req)
		if err == nil && req.Stream == nil {
			e.tell("%s: wrote %s", c.Out, show.Count(written.Adapters, "adapter"))
		}
		for _, need := range written.Needs {
			e.tell("%s", need)
		}
		return err
	})
}
