package format

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"srmlab/cube"
	"srmlab/cube/format/internal/chat"
	"srmlab/cube/format/internal/mask"
)

const (
	modelTag = "model"
	// maxUnknown bounds the warnings about unknown ids that one import gives.
	maxUnknown = 20
	// fencedShare is the part of an input's samples, as one in so many, that
	// must hold a code fence before the import suggests cleaning.
	fencedShare = 10
)

// series names the samples that one model has for one abstraction.
type series struct{ abstraction, label string }

// tally counts the samples of one input.
type tally struct {
	input                  string
	total, fenced, cleaned int
}

// samples makes a study of each batch. Its Folder is the batch's input and
// model, so that importing them again also retires the samples that they have
// lost, while another model can come from the same path.
func (im *importer) samples(tasks map[taskKey]*task) (studies []*cube.Study, err error) {
	var batches []*batch
	for _, judged := range []bool{false, true} {
		for _, b := range im.benchmark.batches {
			if b.judged == judged {
				batches = append(batches, b)
			}
		}
	}
	taken, stored := map[series]*batch{}, im.storedSamples()
	var tallies []*tally
	var unknown []*batch
	for _, b := range batches {
		t, err := im.benchmark.taskOf(b, tasks)
		if err != nil {
			return nil, err
		}
		if t == nil {
			unknown = append(unknown, b)
			continue
		}
		s := series{t.study.Name, cmp.Or(im.Tags[modelTag], b.model, b.input.label())}
		if earlier := taken[s]; earlier != nil {
			if b.judged && earlier.input.disk == b.input.disk || slices.Equal(earlier.samples, b.samples) {
				continue
			}
			return nil, b.clash(s, earlier.file.shown)
		}
		taken[s] = b
		source := b.input.disk + " as " + s.label
		for i, each := range b.samples {
			if old, exists := stored[[2]string{s.abstraction, s.name(i)}]; exists && old.input != source && old.completion != each.text {
				return nil, b.clash(s, cmp.Or(old.input, "another import"))
			}
		}
		at := slices.IndexFunc(tallies, func(t *tally) bool { return t.input == b.input.shown })
		if at < 0 {
			at, tallies = len(tallies), append(tallies, &tally{input: b.input.shown})
		}
		study := &cube.Study{Abstraction: cube.Abstraction{Name: s.abstraction}, Folder: source}
		study.Systems = im.systems(b, t, s, tallies[at])
		studies = append(studies, study)
	}
	if b := cmp.Or(unknown...); b != nil && len(unknown) == len(batches) {
		return nil, b.file.fault(fmt.Errorf("line %d: there is no problem %s, nor one for any other sample; name the benchmark that they answer with --problems FILE", b.lines[0], b.id))
	}
	im.warnOfUnknown(unknown)
	for _, t := range tallies {
		switch {
		case im.Clean:
			im.warn("%s: --clean changed %d of %d samples", t.input, t.cleaned, t.total)
		case t.fenced*fencedShare >= t.total:
			im.warn("%s: %d of %d samples hold a code fence, and run as they are; if they are chat replies, import them with --clean", t.input, t.fenced, t.total)
		}
	}
	return studies, nil
}

func (s series) name(sample int) string { return s.label + "/" + strconv.Itoa(sample) }

// short keeps both ends of a long label, where models' names differ.
func (s series) short() series {
	s.label = path.Base(s.label)
	if letters := []rune(s.label); len(letters) > 16 {
		s.label = string(letters[:8]) + "…" + string(letters[len(letters)-7:])
	}
	return s
}

func (b *batch) clash(s series, other string) error {
	return b.file.fault(fmt.Errorf("line %d: %s already has different samples named %s, from %s; import each input with its own --tag model=NAME, or join them in one file",
		b.lines[0], s.abstraction, s.label+"/N", other))
}

func (im *importer) systems(b *batch, t *task, s series, count *tally) []cube.System {
	p := cmp.Or(b.problem, t.problem)
	tags := map[string]string{modelTag: s.label}
	if b.temperature != "" {
		tags["temperature"] = b.temperature
	}
	systems, short := make([]cube.System, len(b.samples)), s.short()
	for i, each := range b.samples {
		source := each.text
		if !each.whole {
			source = p.prompt + each.text + t.closing
		}
		if im.Clean {
			if cleaned, changed := (chat.Prompt{Language: p.language, Text: p.prompt, Entry: p.entry}).Clean(each.text); changed {
				source = cleaned
				count.cleaned++
			}
		}
		if count.total++; strings.Contains(each.text, mask.Fence) {
			count.fenced++
		}
		systems[i] = cube.System{
			Name: s.name(i), Label: short.name(i), Origin: cube.Imported, Sample: i, Tags: tags,
			Language: p.language, Source: source, Completion: each.text,
		}
	}
	return systems
}

// taskOf returns the problem that a batch answers, or nil if there is none.
// Among several languages, those of Options.Problems come first.
func (b *benchmark) taskOf(samples *batch, tasks map[taskKey]*task) (*task, error) {
	if samples.problem != nil {
		return tasks[taskKey{samples.id, samples.problem.language}], nil
	}
	if samples.language != "" {
		return tasks[taskKey{samples.id, samples.language}], nil
	}
	for _, problems := range [][]posed{b.problems[:b.chosen], b.problems[b.chosen:]} {
		language := ""
		for _, p := range problems {
			if p.id != samples.id {
				continue
			}
			if language != "" && language != p.language {
				return nil, samples.file.fault(fmt.Errorf("line %d: %s is a problem in both %s and %s; pass the one that these samples answer with --problems FILE",
					samples.lines[0], p.id, language, p.language))
			}
			language = p.language
		}
		if language != "" {
			return tasks[taskKey{samples.id, language}], nil
		}
	}
	return nil, nil
}

func (im *importer) warnOfUnknown(unknown []*batch) {
	for _, b := range unknown[:min(len(unknown), maxUnknown)] {
		left := "its sample is"
		if len(b.samples) > 1 {
			left = fmt.Sprintf("its %d samples are", len(b.samples))
		}
		im.warn("%s: line %d: there is no problem %s; %s left out", b.file.shown, b.lines[0], b.id, left)
	}
	if len(unknown) > maxUnknown {
		im.warn("%d more ids are unknown; check that --problems names the benchmark that the samples answer", len(unknown)-maxUnknown)
	}
}

type storedSample struct{ input, completion string }

// storedSamples returns the cube's systems, by abstraction and name, whose names this import may use.
func (im *importer) storedSamples() map[[2]string]storedSample {
	stored, asked := map[[2]string]storedSample{}, map[string]bool{}
	for _, b := range im.benchmark.batches {
		label := cmp.Or(im.Tags[modelTag], b.model, b.input.label())
		if asked[label] {
			continue
		}
		asked[label] = true
		var key [2]string
		var s storedSample
		im.tx.SQL().Each(`SELECT a.name, s.name, folder, coalesce(c.text, '')
			FROM srm_system s JOIN srm_abstraction a ON a.id = s.abstraction LEFT JOIN srm_source c ON c.digest = s.completion
			WHERE NOT retired AND starts_with(s.name, ?)`, []any{label + "/"},
			[]any{&key[0], &key[1], &s.input, &s.completion}, func() { stored[key] = s })
	}
	return stored
}
