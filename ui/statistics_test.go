package ui_test

import (
	"encoding/xml"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

// wantFigures checks the fields of each row that a command prints, numbers to three digits.
func (l *lab) wantFigures(command, fields string, want ...string) {
	l.Helper()
	if got := l.figures(strings.Fields(command), fields); !slices.Equal(got, want) {
		l.Errorf("%s gave %q, want %q", command, got, want)
	}
}

func (l *lab) figures(args []string, fields string) (rows []string) {
	l.Helper()
	for _, row := range decode[[]map[string]any](l, args...) {
		var texts []string
		for field := range strings.FieldsSeq(fields) {
			switch v, present := row[field]; v.(type) {
			case float64:
				texts = append(texts, fmt.Sprintf("%.3g", v))
			case nil:
				texts = append(texts, map[bool]string{true: "null", false: "absent"}[present])
			default:
				texts = append(texts, fmt.Sprint(v))
			}
		}
		rows = append(rows, strings.Join(texts, " "))
	}
	return rows
}

func TestCompareReproducesThePublishedMutationScores(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	got := l.figures([]string{"compare", shared(t, "stats/mutation-scores.csv"), "--a", "baseline", "--b", "combined", "--by", "model,class"}, "model class t p a12")
	for _, want := range []string{"Util -3.16 0.025 0.833", "IlluminaUtil -4.58 0.00595 0.917", "DateTime -2.24 0.0756 0.75", "ArrayFill null null 0.5"} {
		if !slices.Contains(got, "deepseek-coder-6.7b "+want) {
			t.Errorf("%s is not among %q", want, got)
		}
	}
}

func TestCompareReadsAFileWithARowForEachValue(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.write("long.csv", "p;tool;score\nu;x;1\nu;y;4\nu;x;2\nu;y;6\nu;z;9\nu;x;3\nu;y;\nU;x;1\n")
	const command = "compare long.csv --between tool --a x --b y --value score --by p"
	l.wantFigures(command, "by_p n_a n_b difference t u u_p u_method", "u 3 2 -3 -2.6 0 0.2 exact", "U 1 0 null null null null null")
	if _, warnings := l.run(strings.Fields(command)...); !strings.Contains(warnings, "1 empty cell, on line 8") || !strings.Contains(warnings, `both "u" and "U"`) {
		t.Errorf("the warnings are %q", warnings)
	}
	l.fails(strings.Fields("compare long.csv --between tool --a x --b w --value score"), `there is no tool "w"; there are: x, y, z`)
}

func TestTablesAndChartsOfSeveralModels(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	for _, model := range []string{"large", "small"} {
		l.write(model+".csv", readTestdata(t, "models/"+model+".csv"))
		l.run("import", "c.srh", model+".csv", "--tag", "model="+model)
	}
	l.wantFigures("stats c.srh --measure clusters --by model", "model min q25 median q75 max mean sd n",
		"total 4 4 4 4.5 5 4.33 0.577 3", "large 1 1.5 2 2 2 1.67 0.577 3", "small 3 3.5 4 4 4 3.67 0.577 3")
	l.wantFigures("stats c.srh --per system --where model=large", "n min mean", "12 0.5 0.875")
	l.wantFigures("passk c.srh --by model", "model estimate low high", "large 0.75 0.5 1", "small 0.167 0 0.25")
	l.wantFigures("passk c.srh --by model --before first", "model before after loss loss_percent abstractions",
		"large 0.833 0.75 0.0833 10 3", "small 0.5 0.167 0.333 66.7 3")
	l.wantFigures("compare c.srh --a small --b large --measure pass@1", "mean_a mean_b t a12", "0.167 0.75 -3.5 1")
	l.fails(strings.Fields("compare c.srh --a small --b huge"), `there is no model "huge"; there are: large, small`)
	l.fails(strings.Fields("stats c.srh --measure output"), "an output is no number")

	// An oracle of one abstraction leaves the others out of both means.
	l.run("oracle", "set", "c.srh", "few", "-a", "A", "--test", "first", "--row", "1", "--value", "0")
	l.wantFigures("passk c.srh --by model --before few", "before after abstractions", "1 0.75 1", "0.5 0.25 1")

	if text, _ := l.run("passk", "c.srh", "--by", "model", "--chart"); !strings.Contains(text, " large │███") || strings.Contains(text, "\x1b") {
		t.Errorf("the chart is\n%s", text)
	}
	if text, _ := l.run("stats", "--chart", "histogram", "c.srh", "--measure", "clusters"); !strings.Contains(text, "count of each value") {
		t.Errorf("the chart is\n%s", text)
	}
	l.run("pivot", "c.srh", "--rows", "model", "--measure", "systems", "--output", "bars.svg")
	var svg struct {
		Texts []string `xml:"text"`
	}
	data, _ := os.ReadFile(l.path("bars.svg"))
	if err := xml.Unmarshal(data, &svg); err != nil || !strings.Contains(strings.Join(svg.Texts, " "), "large 12 small 12") {
		t.Errorf("%v in %s", err, data)
	}

	page, _ := l.run("report", "c.srh", "-", "--details", "1")
	if strings.Count(page, "<details") != 1 || !strings.Contains(page, "the 2 least disputed of the 3 abstractions") {
		t.Errorf("the report does not say what it left out:\n%s", page)
	}
}

func TestStatisticsLeaveTheReferenceOut(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.write("p.jsonl", `{"task_id":"P","prompt":"def f(x):\n","entry_point":"f","canonical_solution":"    return x\n","test":"def check(candidate):\n    assert candidate(1) == 1\n"}`,
		"s.jsonl", `{"task_id":"P","completion":"    return 0\n"}`)
	l.run("import", "c.srh", "s.jsonl", "--problems", "p.jsonl", "--tag", "model=m")
	l.wantFigures("stats c.srh --measure systems --by model", "model max", "total 1", "m 1")
	l.wantFigures("stats c.srh --measure systems --by origin", "origin max", "total 2", "imported 1", "reference 1")
	l.wantFigures("stats c.srh --measure clusters", "n mean", "0 null")
}
