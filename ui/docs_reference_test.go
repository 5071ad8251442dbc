package ui_test

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// The fields that an example prints go into the reference under its title. The title's
// first words are the command, and the rest of the line makes it print at least one row.
type fieldExample struct{ title, rest string }

// fieldExamples are run in order.
var fieldExamples = []fieldExample{
	{"run", "c.srh --repetitions 2"},
	{"passk", "c.srh"},
	{"passk --before", "expected c.srh"},
	{"abstractions", "c.srh"},
	{"systems", "c.srh"},
	{"systems --clones", "c.srh"},
	{"clusters", "c.srh"},
	{"matrix", "c.srh"},
	{"matrix --clusters", "c.srh"},
	{"pivot --rows system --cols test", "c.srh --save v"},
	{"views", "c.srh"},
	{"tree", "c.srh"},
	{"minimal", "c.srh"},
	{"makeup", "c.srh --by language"},
	{"note list", "c.srh"},
	{"diff", "c.srh C1 C2"},
	{"diff --values", "c.srh C1 C2"},
	{"diff --repetitions 1,2", "c.srh"},
	{"diff --repetitions 1,2 --summary", "c.srh"},
	{"flaky", "c.srh"},
	{"stats", "c.srh"},
	{"compare", "scores.csv --a a --b b"},
	{"rank", "c.srh"},
	{"clones", "c.srh"},
	{"oracle list", "c.srh"},
	{"oracle list SRC expected", ""},
	{"oracle review", "c.srh"},
	{"oracle vote", "c.srh voted"},
	{"oracle vote --rows", "c.srh voted"},
	{"precondition list", "c.srh"},
	{"log", "c.srh"},
}

// slowFieldExamples follow them with -long or -update. Otherwise the page is taken at its word.
var slowFieldExamples = []fieldExample{
	{"eval", "samples.jsonl --problems problems.jsonl --cube e.srh"},
	{"cover", "c.srh"},
	{"coverage", "c.srh"},
	{"coverage --by test", "c.srh"},
	{"coverage --by line", "c.srh"},
	{"suspects", "c.srh"},
	{"mutate", "c.srh --limit 2"},
	{"mutants", "c.srh"},
	{"mutants --by system", "c.srh"},
	{"strength", "c.srh"},
	{"repair", "c.srh --system wrong.py --operators basic"},
	{"generate --strategy llm", "c.srh --repeats 1 --model m --endpoint URL"},
	{"generate", "c.srh --evaluations 10"},
	{"sample", "c.srh -n 1 --model m --endpoint URL"},
	{"model report", "c.srh"},
	{"model exchanges", "c.srh"},
	{"index", "corpus sign/systems"},
	{"index --list", "corpus"},
	{"index --find", "sign corpus"},
	{"search", "corpus c.srh"},
	{"matches", "c.srh"},
	{"matches --funnel", "c.srh"},
	{"doctor", ""},
	{"study", "s.star"},
	{"study --list", "s.star"},
	{"select", "c.srh --distinct"},
	{"bundle", "e.srh e.zip"},
	{"verify", "e.zip"},
	{"verify --summary", "e.zip"},
}

// withoutExample are the commands with --format whose fields no line above can show.
var withoutExample = map[string]string{
	"jobs":       "`job by abstraction state done planned`",
	"sql":        "The query's columns",
	"model show": "None: it prints text",
}

// firstFields returns the keys of the first object in a JSON text, in their order.
func firstFields(text string) (fields []string) {
	decoder := json.NewDecoder(strings.NewReader(strings.TrimLeft(text, "[\n")))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		key, _ := decoder.Token()
		fields, err = append(fields, fmt.Sprint(key)), decoder.Decode(new(json.RawMessage))
	}
	return fields
}

func fieldTable(t *testing.T, l *lab, old string) string {
	l.write("sign/interface.lql", "Sign { sign(n=int)->int }", "sign/calls.txt", "sign(5) -> 1\nsign(0) -> 0\nsign(-5)\n", "sign/precondition.py", "n < 100\n",
		"sign/systems/right.py", "def sign(n):\n    return (n > 0) - (n < 0)\n", "sign/systems/wrong.py", "def sign(n):\n    return int(n >= 0)\n",
		"sign/systems/random_one.py", "import random\ndef sign(n):\n    return random.random()\n",
		"problems.jsonl", doubleProblem("D/0"), "samples.jsonl", completed("D/0", "    import os\n    return os.urandom(8).hex()\n"),
		"scores.csv", "a,b\n1,2\n2,4\n", "s.star", `import_("sign")`)
	l.run("import", "c.srh", "sign")
	l.run("note", "set", "c.srh", "--system", "right.py", "--label", "first")
	words := strings.NewReplacer("SRC", "c.srh", "URL", newModelServer(t, "pytest").URL)
	var rows []string
	for i, example := range slices.Concat(fieldExamples, slowFieldExamples) {
		if i >= len(fieldExamples) && !*long && !*update {
			rows = append(rows, regexp.MustCompile("(?m)^\\| `"+regexp.QuoteMeta(example.title)+"` .*\n").FindString(old))
			continue
		}
		stdout, _ := l.run(strings.Fields(words.Replace(example.title + " " + example.rest + " --format json"))...)
		fields := firstFields(stdout)
		if len(fields) == 0 {
			t.Errorf("%s prints no row: %.200q", example.title, stdout)
		}
		rows = append(rows, fmt.Sprintf("| `%s` | `%s` |\n", example.title, strings.Join(fields, " ")))
	}
	for command, fields := range withoutExample {
		rows = append(rows, fmt.Sprintf("| `%s` | %s |\n", command, fields))
	}
	slices.SortFunc(rows, func(a, b string) int {
		return strings.Compare(strings.ReplaceAll(a, "`", "\x00"), strings.ReplaceAll(b, "`", "\x00"))
	})
	return "| Command | Fields |\n|---|---|\n" + strings.Join(rows, "")
}

func TestTheCommandReferenceIsCurrent(t *testing.T) {
	t.Parallel()
	needProgram(t, "python3")
	needLandlock(t)
	const page = "docs/reference/commands.md"
	l := newLab(t).frugal()
	commands, _ := l.run("man", "--markdown")
	old := readPage(t, page)
	fields := fieldTable(t, l, old)
	for _, section := range strings.Split(commands, "\n### ")[1:] {
		name, _, _ := strings.Cut(section, "\n")
		if regexp.MustCompile("Common options: .*`--format`").MatchString(section) && !strings.Contains(fields, "| `"+name+"`") && !strings.Contains(fields, "| `"+name+" -") {
			t.Errorf("%s prints rows, so it needs a line in fieldExamples", name)
		}
	}
	text := old
	for name, part := range map[string]string{"commands": commands, "fields": fields} {
		before, rest, _ := strings.Cut(text, "<!-- generated "+name+" -->\n")
		_, after, found := strings.Cut(rest, "<!-- end of "+name+" -->\n")
		if !found {
			t.Fatalf("%s has no place for the %s", page, name)
		}
		text = fmt.Sprintf("%s<!-- generated %s -->\n\n%s\n<!-- end of %[2]s -->\n%[4]s", before, name, part, after)
	}
	if *update {
		if err := os.WriteFile("../"+page, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if text != old {
		t.Errorf("%s is out of date; run: go test ./ui -run CommandReference -update", page)
	}
}
