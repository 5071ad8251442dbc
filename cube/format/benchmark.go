package format

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/format/internal/testcode"
)

// referenceName is the system that a problem's canonical solution becomes.
const referenceName = "reference"

// languageNote starts the comment in a problem's LQL that records its language,
// which a problem without any system would otherwise lose.
const languageNote = "// language: "

// task is a problem as an abstraction.
type task struct {
	posed
	study *cube.Study
	// closing follows a completion to make it a program.
	closing string
}

type taskKey struct{ id, language string }

// benchmarks merges the problems and samples that the import has read.
func (im *importer) benchmarks() error {
	b := &im.benchmark
	if len(b.problems)+len(b.batches) == 0 {
		return nil
	}
	if len(b.problems) == 0 {
		first := b.batches[0]
		return first.file.fault(fmt.Errorf("these are samples without their problems; pass the file that defines %s with --problems FILE", first.id))
	}
	tasks, studies, err := im.tasks()
	if err != nil {
		return err
	}
	samples, err := im.samples(tasks)
	if err != nil {
		return err
	}
	if err := im.merge(append(studies, samples...)); err != nil {
		return err
	}
	im.contracts(tasks)
	im.prompts(tasks)
	return nil
}

// tasks makes an abstraction of each distinct problem.
func (im *importer) tasks() (tasks map[taskKey]*task, studies []*cube.Study, err error) {
	tasks = map[taskKey]*task{}
	languages, stored := im.storedLanguages(), im.storedTests()
	var mixed []string
	for _, p := range im.benchmark.problems {
		key := taskKey{p.id, p.language}
		earlier := tasks[key]
		if earlier != nil && earlier.tests == p.tests && slices.Equal(earlier.fields["base_input"], p.fields["base_input"]) {
			p.entry = cmp.Or(p.entry, earlier.entry)
			continue
		}
		t, err := im.task(p)
		if err != nil {
			return nil, nil, p.file.fault(fmt.Errorf("line %d: %s: %w", p.line, p.id, err))
		}
		if language, taken := languages[p.id]; taken && language != p.language {
			t.study.Name = fmt.Sprintf("%s (%s)", p.id, p.language)
		}
		if earlier == nil {
			tasks[key] = t
		}
		name := t.study.Name
		if languages[name] = p.language; stored[name] != nil && !nested(stored[name], t.study.Tests) {
			mixed = append(mixed, name)
		}
		if earlier != nil {
			if err := disagreement(earlier, t); err != nil {
				return nil, nil, err
			}
			continue
		}
		studies = append(studies, t.study)
	}
	for _, p := range im.benchmark.problems[im.benchmark.chosen:] {
		tasks[taskKey{p.id, p.language}].addBuggy(p.problem)
	}
	if len(mixed) > 0 {
		im.warn("the cube had other tests for %s; it keeps both sets, and they judge every sample", some(mixed))
	}
	return tasks, studies, nil
}

// nested reports whether one set of tests holds the other, as plus holds base.
func nested(names map[string]bool, tests []cube.Test) bool {
	common := 0
	for _, t := range tests {
		if names[t.Name] {
			common++
		}
	}
	return common == min(len(names), len(tests))
}

// disagreement refuses two versions of a problem whose tests differ in more than their layout.
func disagreement(first, second *task) error {
	same := func(a, b cube.Test) bool {
		return a.Name == b.Name && a.Sheet.Digest() == b.Sheet.Digest() && *a.Sheet[0].Expected == *b.Sheet[0].Expected
	}
	if slices.EqualFunc(first.study.Tests, second.study.Tests, same) {
		return nil
	}
	return second.file.fault(fmt.Errorf("line %d: %s has other tests in %s, line %d; import the two versions into separate cubes, or one after the other to keep both sets",
		second.line, second.id, first.file.shown, first.line))
}

// some names the first of a list, and counts the others.
func some(names []string) string {
	if len(names) == 1 {
		return names[0]
	}
	return fmt.Sprintf("%s and %d more", names[0], len(names)-1)
}

func (im *importer) task(p posed) (*task, error) {
	code := testcode.Problem{Language: p.language, Prompt: p.prompt, Entry: p.entry, Canonical: p.canonical, Harness: p.tests}
	signature, err := testcode.ReadSignature(code)
	if err != nil {
		return nil, err
	}
	p.entry = signature.Name()
	t := &task{posed: p, study: &cube.Study{Abstraction: cube.Abstraction{Name: p.id, LQL: signature.LQL() + "\n" + languageNote + p.language}}}
	if p.fields["base_input"] != nil {
		t.study.Tests, err = evalPlusTests(p.problem, im.Options)
	} else {
		var s *testcode.Suite
		if s, err = testcode.ReadSuite(code, signature); err == nil {
			t.study.Tests, t.closing = s.Tests, s.Closing
			if s.Broken {
				im.warn("%s: line %d: the tests of %s have a syntax error, so they stay one script test, which no sample is likely to pass", p.file.shown, p.line, p.id)
			}
		}
	}
	if p.canonical != "" {
		t.study.Systems = []cube.System{{Name: referenceName, Origin: cube.Reference, Sample: cube.NoSample,
			Language: p.language, Completion: p.canonical, Source: p.prompt + p.canonical + t.closing}}
	}
	return t, err
}

// storedLanguages returns the language of each abstraction in the cube, or ""
// where it has none or several.
func (im *importer) storedLanguages() map[string]string {
	languages := map[string]string{}
	var name, lql, language string
	im.tx.SQL().Each(`SELECT a.name, interface, if(count(DISTINCT language) = 1, min(language), '')
		FROM srm_abstraction a LEFT JOIN srm_system s ON s.abstraction = a.id AND NOT retired GROUP BY a.name, interface`, nil,
		[]any{&name, &lql, &language}, func() {
			if _, noted, found := strings.Cut(lql, languageNote); found {
				language, _, _ = strings.Cut(noted, "\n")
			}
			languages[name] = language
		})
	return languages
}

// storedTests returns the names of each abstraction's imported tests.
func (im *importer) storedTests() map[string]map[string]bool {
	tests := map[string]map[string]bool{}
	var abstraction, name string
	im.tx.SQL().Each(`SELECT a.name, t.name FROM srm_test t JOIN srm_abstraction a ON a.id = t.abstraction WHERE NOT retired AND origin = ?`,
		[]any{string(cube.Imported)}, []any{&abstraction, &name}, func() {
			if tests[abstraction] == nil {
				tests[abstraction] = map[string]bool{}
			}
			tests[abstraction][name] = true
		})
	return tests
}
