package format

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"srmlab/cube/lazy"
	"srmlab/cube/sheet"
)

// benchmark is the problems and samples of one import, read but not yet put together.
type benchmark struct {
	problems []posed
	batches  []*batch
	// chosen counts the leading problems, which Options.Problems gave.
	chosen int
}

// posed is a problem with the place where it was read.
type posed struct {
	*problem
	file file
	line int
}

// batch is the samples that one file has for one problem.
type batch struct {
	file  file
	lines []int // of the records
	// input is the file or, for a file a problem, its folder.
	input        file
	id, language string
	// problem is set where the record has its own.
	problem *problem
	// model is the one that the records name themselves, if any.
	model, temperature string
	// judged marks a harness's results, which repeat the samples of another file.
	judged  bool
	samples []sample
}

type sample struct {
	text  string
	whole bool // a program, and not a completion of the prompt
}

// dialects maps the names that benchmarks give to languages.
var dialects = map[string]string{
	"py": "python", "python": "python", "java": "java", "js": "javascript", "javascript": "javascript",
	"go": "go", "go_test.go": "go",
}

var resultsSuffix = lazy.Regexp(`(?i)(\.jsonl?_results|\.results)$`)

// label is the name of an input without its extensions.
func (f file) label() string {
	if f.dir {
		return f.base()
	}
	name := f.plain()
	if extension := f.extension(); extension == ".json" || extension == ".jsonl" || extension == ".ndjson" || extension == ".txt" {
		name = f.stem()
	}
	return resultsSuffix().ReplaceAllString(name, "")
}

func (f file) parent() file {
	return file{fsys: f.fsys, name: path.Dir(f.name), shown: filepath.Dir(f.shown), disk: filepath.Dir(f.disk), dir: true}
}

// read adds the records of a file: problems, samples, or problems with their samples.
func (b *benchmark) read(f file, in input) error {
	type key struct{ id, language, model string }
	batches, records := map[key]*batch{}, 0
	err := eachObject(in, func(o object) error {
		records++
		id, language, err := identify(o)
		if err != nil {
			return err
		}
		var p *problem
		if o.has("prompt") && (o.has("test") || o.has("tests") || o.has("base_input")) {
			if p, err = readProblem(o, id, language); err != nil {
				return err
			}
			b.problems = append(b.problems, posed{p, f, o.line})
		}
		samples, listed, err := readSamples(o, p)
		switch {
		case err != nil || len(samples) == 0 && (p != nil || listed):
			return err
		case len(samples) == 0:
			return fmt.Errorf("%s is neither a sample, which has a completion or a solution, nor a problem, which has a prompt and tests", id)
		}
		model, _ := o.text("model") // one of another type names no model
		to := batches[key{id, language, model}]
		if to == nil {
			to = &batch{file: f, input: f, id: id, language: language, model: model, problem: p, judged: resultsSuffix().MatchString(f.stem())}
			to.temperature, _ = o.text("temperature") // one of another type is only no tag
			batches[key{id, language, model}], b.batches = to, append(b.batches, to)
		}
		if listed && (f.depth > 0 || f.label() == id) {
			to.input = f.parent()
		}
		to.lines, to.samples = append(to.lines, o.line), append(to.samples, samples...)
		return nil
	})
	if records > 1 {
		for _, each := range batches {
			each.input = f
		}
	}
	return f.fault(err)
}

// identify returns the id of a record's problem and, if it names one, its language.
func identify(o object) (id, language string, err error) {
	id, err = o.text("task_id", "name")
	if id = strings.TrimSpace(id); id == "" {
		return "", "", cmp.Or(err, errors.New("this record has no task_id or name to say which problem it belongs to"))
	}
	spelled, err := o.text("language")
	if language = dialects[strings.ToLower(strings.TrimSpace(spelled))]; language == "" && spelled != "" {
		err = fmt.Errorf("%s is in the language %s; srmlab runs Python, Java, JavaScript and Go", id, spelled)
	}
	return id, language, err
}

func readProblem(o object, id, language string) (*problem, error) {
	family, _, _ := strings.Cut(id, "/")
	p := &problem{id: id, language: cmp.Or(language, dialects[strings.ToLower(family)], "python"), fields: o.fields}
	if err := refusePack(o, p, family); err != nil {
		return nil, err
	}
	var errs [4]error
	p.prompt, errs[0] = o.text("prompt")
	p.entry, errs[1] = o.text("entry_point")
	p.canonical, errs[2] = o.text("canonical_solution")
	p.tests, errs[3] = o.text("test", "tests")
	if p.entry = norm.NFKC.String(strings.TrimSpace(p.entry)); p.entry != "" && !sheet.IsName(p.entry) {
		return nil, fmt.Errorf("the entry_point of %s, %q, is not the name of a function", id, p.entry)
	}
	return p, cmp.Or(errs[:]...)
}

// readSamples also reports whether the record lists its samples, as MultiPL-E's do.
func readSamples(o object, p *problem) (samples []sample, listed bool, err error) {
	switch {
	case o.has("completions"):
		var texts []string
		if json.Unmarshal(o.fields["completions"], &texts) != nil {
			return nil, true, errors.New("completions must be a list of strings")
		}
		for _, text := range texts {
			samples = append(samples, sample{text: text})
		}
		delete(o.fields, "completions")
		return samples, true, nil
	case o.has("results") && p != nil:
		samples, err = readResults(o.fields["results"], p)
		delete(o.fields, "results")
		return samples, true, err
	case o.has("solution") || o.has("completion"):
		text, err := o.text("solution", "completion")
		return []sample{{text: text, whole: o.has("solution")}}, false, err
	case p == nil && (o.fields["completion"] != nil || o.fields["solution"] != nil):
		return []sample{{}}, false, nil // null: the model gave nothing, which still counts in n
	}
	return nil, false, nil
}

// readResults takes the completions back out of the programs that MultiPL-E ran.
func readResults(raw json.RawMessage, p *problem) (samples []sample, err error) {
	var results []struct{ Program string }
	if json.Unmarshal(raw, &results) != nil {
		return nil, errors.New("results must be a list of objects that have a program")
	}
	for i, result := range results {
		text, prompted := strings.CutPrefix(result.Program, p.prompt)
		text, tested := strings.CutSuffix(text, p.tests)
		if !prompted || !tested {
			return nil, fmt.Errorf("the program of result %d is not the prompt, a completion and the tests; import the file of completions instead", i+1)
		}
		samples = append(samples, sample{text: strings.TrimSuffix(text, "\n")})
	}
	return samples, nil
}

// readProblems reads the file or folder of Options.Problems, and leaves out any samples in it.
func (b *benchmark) readProblems(name string) error {
	root, err := onDisk(name)
	if err != nil {
		return err
	}
	read := func(f file, _ string) error {
		return f.with(func(in input) error {
			if head, _ := in.Peek(sniffSize); !isBenchmark(head) {
				return nil
			}
			return b.read(f, in)
		})
	}
	if root.dir {
		err = root.walk("", read)
	} else {
		err = read(root, "")
	}
	if b.batches, b.chosen = nil, len(b.problems); err == nil && b.chosen == 0 {
		return root.fault(errors.New("there is no problem in it; --problems takes JSON records that have a task_id or name, a prompt and tests"))
	}
	return err
}
