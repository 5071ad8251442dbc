package testcode

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"srmlab/cube"
	"srmlab/cube/syntax"
)

func TestHumanEvalLosesNoAssertion(t *testing.T) {
	path := filepath.Join("..", "..", "..", "..", "..", "shared", "data", "problems", "HumanEval.jsonl.gz")
	file, err := os.Open(path)
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip("this test needs the shared data in ../shared/data")
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	counts := map[string]int{}
	for records := json.NewDecoder(text); records.More(); {
		var p map[string]string
		if err := records.Decode(&p); err != nil {
			t.Fatal(err)
		}
		suite, err := ReadSuite(Problem{Language: "python", Prompt: p["prompt"], Harness: p["test"]}, Signature{name: p["entry_point"]})
		if err != nil {
			t.Fatal(err)
		}
		root, _ := syntax.Parse("python", p["test"])
		for n := range root.All() {
			if n.Kind != "assert_statement" {
				continue
			}
			c, isSheet := pythonComparison(n, "candidate")
			kind, kept := "script", func(test cube.Test) bool { return strings.Contains(test.Sheet[0].Target.Text, n.Text) }
			if isSheet {
				kind, kept = "sheet", func(test cube.Test) bool {
					return slices.Equal(test.Sheet[0].Arguments, c.arguments) && test.Sheet[0].Expected.Text == c.expected.String()
				}
			}
			if n.Child(0).Kind == "true" {
				kind = "trivial"
			} else if !slices.ContainsFunc(suite.Tests, kept) {
				t.Errorf("%s has no %s for %s", p["task_id"], kind, n.Text)
			}
			counts[kind]++
		}
	}
	if got := fmt.Sprint(counts); got != "map[script:74 sheet:1059 trivial:48]" {
		t.Errorf("the 1,181 asserts became %s", got)
	}
}
