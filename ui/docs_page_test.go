package ui_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A page of the manual is also the script that tests it:
//
//	```sh              each line is run; "# opens …" gets a terminal, and a final & leaves it running
//	```output          each line must be in what the block of commands above it printed
//	```python NAME     the block is written to the file NAME
//	<kbd>, <samp>      a key or a text to type; a text that the screen must then show
//	![…](img/X.svg)    the screen at that point, which -update takes again
//	<!-- not run: … -->  of the next block, only the flags of its srmlab commands are checked
type docStep struct{ kind, text, name string }

var (
	fencedBlock = regexp.MustCompile("(?ms)^(<!-- not run: [^\n]+ -->\n)?```(\\w*) ?(\\S*)\n(.*?)^```$")
	inlineStep  = regexp.MustCompile("(?s)<(kbd|samp)>(.*?)</(?:kbd|samp)>|!\\[[^]]*]\\(([^)]+)\\)|`([^`]*)`")
)

// manualPages returns the README and all pages of docs, by their paths from the top of the checkout.
func manualPages(t *testing.T) []string {
	t.Helper()
	pages := []string{"README.md"}
	for _, pattern := range []string{"../docs/*.md", "../docs/*/*.md"} {
		found, _ := filepath.Glob(pattern)
		for _, path := range found {
			pages = append(pages, strings.TrimPrefix(path, "../"))
		}
	}
	return pages
}

func readPage(t testing.TB, page string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("..", page))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func stepsOf(text string) (steps []docStep) {
	for {
		at := fencedBlock.FindStringIndex(text)
		if at == nil {
			return append(steps, proseSteps(text)...)
		}
		block := fencedBlock.FindStringSubmatch(text)
		steps = slices.Concat(steps, proseSteps(text[:at[0]]), blockSteps(block[1] != "", block[2], block[3], block[4]))
		text = text[at[1]:]
	}
}

func blockSteps(notRun bool, language, name, body string) (steps []docStep) {
	switch {
	case name != "":
		return []docStep{{"file", body, name}}
	case language == "output":
		return []docStep{{kind: "output", text: body}}
	case language != "sh":
		return []docStep{{kind: "illustration", text: body}}
	}
	kind := "command"
	if notRun {
		kind = "not run"
	}
	steps = []docStep{{kind: "block"}}
	for line := range strings.Lines(strings.ReplaceAll(body, "\\\n", "")) {
		if line = strings.TrimSpace(line); line != "" {
			steps = append(steps, docStep{kind: kind, text: line})
		}
	}
	return steps
}

func proseSteps(prose string) (steps []docStep) {
	for line := range strings.Lines(prose) {
		if strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t") || strings.Contains(line, "```") {
			steps = append(steps, docStep{kind: "stray", text: line})
		}
	}
	for _, found := range inlineStep.FindAllStringSubmatch(strings.ReplaceAll(prose, "\n", " "), -1) {
		switch {
		case found[1] != "":
			steps = append(steps, docStep{kind: found[1], text: found[2]})
		case found[3] != "":
			steps = append(steps, docStep{kind: "picture", name: found[3]})
		default:
			steps = append(steps, docStep{kind: "code", text: found[4]})
		}
	}
	return steps
}

var looksLikeACommand = regexp.MustCompile(`^(srmlab|go|ssh|sudo|\.ci/\w+)( |$)`)

// Whatever these two pages show must be run, so they have no other kind of block, and name in passing only commands that they run.
func TestNoCommandOfTheReadmeOrTheTutorialEscapes(t *testing.T) {
	t.Parallel()
	for _, page := range []string{"README.md", tutorial} {
		steps := stepsOf(readPage(t, page))
		for _, step := range steps {
			isRun := slices.ContainsFunc(steps, func(s docStep) bool { return s.kind == "command" && strings.HasPrefix(s.text, step.text) })
			if step.kind == "illustration" || step.kind == "not run" || step.kind == "code" && looksLikeACommand.MatchString(step.text) && !isRun {
				t.Errorf("%s shows %q, which no test runs", page, step.text)
			}
		}
	}
}
