package ui_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

type suiteFramework struct {
	name, extension, program string
	// failed finds the tests that the framework reports as failing.
	failed *regexp.Regexp
}

var suiteFrameworks = []suiteFramework{
	{"pytest", ".py", "pytest-3", regexp.MustCompile(`(?m)^(?:FAILED|ERROR) \S+::test_(\w+)`)},
	{"node", ".js", "node", regexp.MustCompile(`(?m)^\s*(?:not ok \d+ -|✖) (\w+)`)},
	{"junit", ".java", "javac", regexp.MustCompile(`(?m)^\d+\) test_(\w+)`)},
	{"go", ".go", "go", regexp.MustCompile(`(?m)^--- FAIL: Test_(\w+)`)},
}

func (f suiteFramework) need(t testing.TB) {
	t.Helper()
	needProgram(t, f.program)
	if _, err := os.Stat("/usr/share/java/junit4.jar"); err != nil && f.name == "junit" {
		unavailable(t, "junit4")
	}
}

// exportSuite exports tests, and returns what it said and the command that it gave for them.
func (l *lab) exportSuite(args ...string) (said, command string) {
	l.Helper()
	_, said = l.run(append([]string{"export"}, args...)...)
	_, command, _ = strings.Cut(said, "run them with: ")
	return said, command
}

func (l *lab) runSuite(command string) (output string, passed bool) {
	cmd := exec.Command("sh", "-c", strings.Replace(command, "python3 -m pytest", "pytest-3 --tb=line", 1))
	// Code that runs once is not worth optimising.
	cmd.Dir, cmd.Env = l.dir, slices.Concat(ownEnvironment, l.env, []string{
		"JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData", "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1",
		"GOFLAGS=" + os.Getenv("GOFLAGS") + " -gcflags=-N -ldflags=-s", // with other flags, the standard library would be compiled again
	})
	out, err := cmd.CombinedOutput()
	return string(out), err == nil
}

// writeAwkwardStudy returns each test's rows, by its name.
func (l *lab) writeAwkwardStudy(f suiteFramework) map[string]string {
	sheets, oracle := map[string]string{}, [][]string{{"test", "value", "comparator"}}
	add := func(rows string) string {
		// Only Java limits the size of a method, and Go takes seconds to compile a long list.
		if f.name != "junit" && !*long {
			rows = strings.ReplaceAll(rows, strings.Repeat(suiteFiller, 3900), "")
		}
		name, lines := fmt.Sprintf("case%03d", len(sheets)), ""
		for y, row := range strings.Split(rows, "\n") {
			cells := map[string]string{}
			for x, text := range strings.Split(row, "¦") {
				cells[fmt.Sprintf("%c%d", 'A'+x, y+1)] = text
			}
			line, _ := json.Marshal(map[string]any{"cells": cells})
			lines += string(line) + "\n"
		}
		sheets[name] = rows
		l.write("box/sheets/"+name+".jsonl", lines)
		return name
	}
	for i, v := range suiteValues {
		add(v + "¦echo¦¦" + v)
		add(suiteValues[(i+1)%len(suiteValues)] + "¦echo¦¦" + v)
	}
	for _, c := range suiteComparisons {
		for _, given := range c[2:] {
			oracle = append(oracle, []string{add("¦echo¦¦" + given), c[1], c[0]})
			sheets[oracle[len(oracle)-1][0]] += " by " + c[0] + " " + c[1]
		}
	}
	for _, rows := range suiteSheets {
		add(rows)
	}
	var table strings.Builder
	_ = csv.NewWriter(&table).WriteAll(oracle)
	l.write("oracle.csv", table.String(), "box/interface.lql", "Box { echo(Object)->Object }", "box/systems/Box"+f.extension, suiteSystems[f.name],
		"box/sheets/a * \\u000a \"\"\" 'é😀\\.csv", "4,twice,,2\n", "box/sheets/1.csv", "4,twice,,2\n", "box/sheets/(1).csv", "4,twice,,2\n")
	return sheets
}

func TestExportedSuitesAgreeWithEveryVerdict(t *testing.T) {
	t.Parallel()
	for _, f := range suiteFrameworks {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			f.need(t)
			l := newLab(t).frugal()
			sheets := l.writeAwkwardStudy(f)
			l.run("import", "c.srh", "box")
			l.run("oracle", "import", "c.srh", "expected", "oracle.csv")
			l.execute("c.srh", "--complete", "--timeout", "400ms")
			rules := []string{"default", "tolerance=0.01,tuples-as-lists,ignore-order,ignore-space,exceptions=message", "strict-numbers,exceptions=alike,ignore-rows=nextCount*"}
			if !*long {
				rules = rules[:map[string]int{"node": 2, "pytest": 1, "junit": 1, "go": 1}[f.name]]
			}
			for i, rule := range rules {
				want := map[string]bool{}
				for _, cell := range l.matrix("c.srh", "--equality", rule) {
					want[cell.Test] = want[cell.Test] || cell.Verdict == "fail"
				}
				said, command := l.exportSuite("c.srh", fmt.Sprint("out ", i), "--as", f.name, "--equality", rule, "--system", "Box"+f.extension)
				output, _ := l.runSuite(command)
				got := map[string]bool{}
				for _, match := range f.failed.FindAllStringSubmatch(output, -1) {
					if got[match[1]] = true; sheets[match[1]] == "" {
						t.Errorf("%s: the test with an awkward name %s fails", rule, match[1])
					}
				}
				if len(got) == 0 {
					t.Fatalf("%s: no test failed: %s\n%.3000s", rule, said, output)
				}
				for name, rows := range sheets {
					excused := strings.Contains(said, "such as "+name+":") && f.name == "go" && strings.Contains(rows, "size")
					if got[name] != want[name] && !excused {
						t.Errorf("%s: %s fails in srmlab: %t, and when exported: %t\n%.300s\n%s", rule, name, want[name], got[name], rows,
							regexp.MustCompile(name+`(?s:.{0,300})`).FindString(output))
					}
				}
				if f.name != "junit" && !strings.Contains(said, "holds an expression that") {
					t.Errorf("no warning of the Java expression: %s", said)
				}
			}
		})
	}
}

func TestTheSamplesSuitesPassOnRightSystemsOnly(t *testing.T) {
	t.Parallel()
	samples, _ := filepath.Abs("../samples")
	for _, f := range suiteFrameworks {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			f.need(t)
			l := newLab(t).frugal()
			source := filepath.Join(samples, "gcd")
			if f.name != "pytest" {
				onlyIfLong(t)
				// One file, beside the source that it asks for.
				file := map[string]string{"node": "gcd.test.js", "junit": "GcdTest.java", "go": "gcd_test.go"}[f.name]
				said, command := l.exportSuite(source, file, "--as", f.name)
				asked := regexp.MustCompile(`save the source of (\S+) as (\S+),`).FindStringSubmatch(said)
				text, _ := os.ReadFile(filepath.Join(source, "systems", asked[1]))
				l.write(asked[2], string(text))
				if output, passed := l.runSuite(command); !passed {
					t.Errorf("%s fails: %s", asked[1], output)
				}
				return
			}
			studies := []string{samples}
			if !*long { // gcd needs three more runtimes
				studies = []string{filepath.Join(samples, "queue"), filepath.Join(samples, "slugify")}
			}
			l.run(append([]string{"import", "c.srh"}, studies...)...)
			l.execute("c.srh", "--timeout", "100ms")
			_, command := l.exportSuite("c.srh", "right", "--as", f.name)
			if output, passed := l.runSuite(command); !passed || !strings.Contains(output, "test_slugify.py") {
				t.Errorf("the systems that pass fail: %s", output)
			}
			seen := map[string]bool{}
			for _, s := range l.systems("c.srh") {
				if key := s.Abstraction + s.Verdict; strings.HasSuffix(s.System, ".py") && (*long || s.Verdict == "fail" && s.Abstraction == "queue" && !seen[key]) {
					seen[key] = true
					_, command := l.exportSuite("c.srh", s.Abstraction+"-"+s.System+"-tests", "--as", f.name, "-a", s.Abstraction, "--system", s.System)
					if output, passed := l.runSuite(command); passed != (s.Verdict == "pass") {
						t.Errorf("%s has the verdict %s, but: %s", s.System, s.Verdict, output)
					}
				}
			}
		})
	}
}

func TestASuiteWithoutASystemSaysWhatToSupply(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.write("s/stack/interface.lql", "Stack { push(long)->void pop()->long }", "s/stack/calls.txt", "push(1); pop() -> 1\npop()\n",
		"s/stack/systems/a.py", "class Stack: pass\n", "s/other/calls.txt", "f(1) -> 2\n")
	stdout, stderr := l.run("export", "s", "-", "--as", "go", "-a", "stack")
	for text, want := range map[string][]string{
		stdout: {"system.Push(1)", "got := system.Pop(); got != 1", `t.Skip("the oracle expects nothing")`},
		stderr: {"supply stack_system.go", "func (*Stack) Push(int64)", "skipped 1 test, such as pop()"},
	} {
		if at := slices.IndexFunc(want, func(part string) bool { return !strings.Contains(text, part) }); at >= 0 {
			t.Errorf("no %q in %s", want[at], text)
		}
	}
	if strings.Contains(stdout, "func plain") {
		t.Error("it has a helper that it does not use")
	}
	l.fails([]string{"export", "s", "t.py", "--as", "pytest"}, "there are 2", "-a")
	l.fails([]string{"export", "s", "t.go", "--as", "go", "-a", "stack"}, "ends in _test.go")
	l.fails([]string{"export", "s", "s", "--as", "node"}, "exists")
	l.fails([]string{"export", "s", "out", "--as", "junit", "-a", "stack", "--system", "a.py"}, "no source in java")
	if _, err := os.Stat(l.path("out")); err == nil {
		t.Error("a failed export left its folder")
	}
}
