package ui_test

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// exampleLab has one of the example scripts.
func exampleLab(t *testing.T, script string) *lab {
	t.Parallel()
	needLandlock(t)
	l := newLab(t).frugal()
	text, err := os.ReadFile(filepath.Join("../samples/studies", script))
	if err != nil {
		t.Fatal(err)
	}
	l.write(script, string(text))
	return l
}

// csvRows returns a CSV file's rows, by the joined values of some columns.
func (l *lab) csvRows(name string, keys ...string) map[string]map[string]string {
	l.Helper()
	records, err := csv.NewReader(strings.NewReader(l.bytesOf(name))).ReadAll()
	if err != nil {
		l.Fatal(err)
	}
	rows := map[string]map[string]string{}
	for _, record := range records[1:] {
		row, key := map[string]string{}, make([]string, len(keys))
		for i, column := range records[0] {
			row[column] = record[i]
		}
		for i, column := range keys {
			key[i] = row[column]
		}
		rows[strings.Join(key, " ")] = row
	}
	return rows
}

func figureOf(text string) float64 {
	n, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return math.NaN()
	}
	return n
}

func (l *lab) wantNothingRun(args ...string) {
	l.Helper()
	steps := decode[[]stepRow](l, append([]string{"study"}, args...)...)
	for _, s := range steps {
		if s.State != "kept" || s.Executed != 0 {
			l.Errorf("the second run did %+v", s)
		}
	}
	if len(steps) < 3 {
		l.Errorf("the steps are %v", steps)
	}
}

func TestTheThreeStudiesOfCompletions(t *testing.T) {
	l := exampleLab(t, "completions.star")
	needProgram(t, "javac")
	args := []string{"completions.star", "--set", "completions=" + shared(t, "completions"), "--set", "only=HumanEval_0_*"}
	printed, _ := l.run(append([]string{"study"}, args...)...)
	l.wantText("the tables", printed, "1. pass@1 by model", "loss_percent", "q25")

	// The recorded verdicts of this problem: javac and java pass 15 of the first model's 20, and MultiPL-E none of the second's 10.
	pass, loss := l.csvRows("completions.study/1-pass-at-1.csv", "model"), l.csvRows("completions.study/2-loss.csv", "model")
	for model, want := range map[string]float64{"codellama-7b-java": 0.75, "incoder-6b-java": 0, "qwen-7b-java": 1} {
		if figureOf(pass[model]["estimate"]) != want || figureOf(loss[model]["before"]) != want {
			t.Errorf("%s has %v and %v, want pass@1 %v", model, pass[model], loss[model], want)
		}
	}
	if after := figureOf(loss["codellama-7b-java"]["after"]); !(after < 0.75) {
		t.Errorf("generated tests leave pass@1 at %v", after)
	}
	total := l.csvRows("completions.study/3-clusters.csv", "model")["total"]
	if want := len(l.clusters("completions.study/replicate.srh")); figureOf(total["mean"]) != float64(want) || want < 2 {
		t.Errorf("the statistics are %v, of %d clusters", total, want)
	}
	for _, chart := range []string{"1-pass-at-1", "2-loss", "3-clusters"} {
		l.wantText(chart, l.bytesOf("completions.study/"+chart+".svg"), "<svg", "qwen-7b-java")
	}
	l.wantNothingRun(args...)

	l.run("bundle", "completions.star", "paper.zip")
	elsewhere := newLab(t).frugal()
	elsewhere.write("paper.zip", l.bytesOf("paper.zip"))
	elsewhere.run("verify", "paper.zip")
}

func TestTheSearchForAQueue(t *testing.T) {
	l := exampleLab(t, "queue.star")
	needProgram(t, "javac")
	class := func(name, take string) string {
		return "package pile;\npublic class " + name + " {\n private final java.util.LinkedList<Object> all = new java.util.LinkedList<>();\n" +
			" public boolean offer(Object o) { return all.add(o); }\n public Object poll() { return all.remove" + take + "(); }\n" +
			" public Object peek() { return all.get" + take + "(); }\n public int size() { return all.size(); }\n}\n"
	}
	l.write("code/pile/WaitingQueue.java", class("WaitingQueue", "First"), "code/pile/LastFirstQueue.java", class("LastFirstQueue", "Last"))
	l.run("study", "queue.star", "--set", "code=code")
	if found := l.csvRows("queue.study/matches.csv", "class"); len(found) != 1 || !strings.Contains(found["pile.WaitingQueue"]["mapping"], "dequeue() = poll()") {
		t.Errorf("the matches are %v", found)
	}
	failing := func(step string) (n int) {
		for _, s := range l.systems("queue.study/" + step + ".srh") {
			if s.Verdict != "pass" {
				n++
			}
		}
		return n
	}
	if before, after := failing("search"), failing("filter"); before == 0 || after != 0 {
		t.Errorf("%d adapters do not pass before the filter, and %d after it", before, after)
	}
	l.wantNothingRun("queue.star", "--set", "code=code")
}

func TestTheStudyOfMutationScores(t *testing.T) {
	l := exampleLab(t, "mutation.star")
	needProgram(t, "python3")
	args := []string{"mutation.star", "--set", "repeats=2", "--set", "evaluations=10", "--set", "published=" + shared(t, "stats/mutation-scores.csv")}
	l.run(append([]string{"study"}, args...)...)
	scores := l.csvRows("mutation.study/scores.csv", "abstraction", "repeat")
	for _, key := range []string{"triangle 1", "triangle 2", "days 1", "days 2"} {
		if row := scores[key]; !(figureOf(row["baseline"]) > 0 && figureOf(row["combined"]) >= figureOf(row["baseline"])) {
			t.Errorf("%s has the scores %v", key, row)
		}
	}
	if got := l.csvRows("mutation.study/welch.csv", "abstraction")["triangle"]; got["a12"] != "1" {
		t.Errorf("generated tests did not raise the score: %v", got)
	}
	util := l.csvRows("mutation.study/published.csv", "model", "class")["deepseek-coder-6.7b Util"]
	if !(math.Abs(figureOf(util["t"])+3.16) < 0.005 && math.Abs(figureOf(util["a12"])-0.83) < 0.005) {
		t.Errorf("the paper has t = -3.16 and 0.83, and this %v", util)
	}
	l.wantNothingRun(args...)
}
