package ui_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestALakehouseRoundTripKeepsResultsValuesSourcesAndNames(t *testing.T) {
	t.Parallel()
	l := labWithCube(t)
	const study = `it's a=b%2F [x]`
	l.write(study+"/calls.txt", "f(2) -> None\nf(1) -> (1, 2)\nf(\"a/b='c'\")\n",
		study+"/systems/sub/a_original_0.py", "def f(x): return {1: (1, 2), 2: None}.get(x, 10**5000)\n",
		study+"/systems/b=\"1\".py", "import os\ndef f(x): return [1, 2] if x == 1 else os._exit(3) if x == 2 else float('nan')\n",
		study+"/systems/broken.py", "def f(:\n",
		"problems.jsonl", `{"task_id":"Half/0","prompt":"def half(x):\n","entry_point":"half","canonical_solution":"    return x / 2\n",`+
			`"base_input":[[3]],"plus_input":[[5]],"atol":0.001,"test":""}`+"\n"+
			`{"task_id":"Odd/0","prompt":"def odd(x):\n","entry_point":"odd","canonical_solution":"    return x % 2 == 1\n",`+
			`"test":"def check(candidate):\n    assert candidate(1) == True\n    for i in range(3):\n        assert not candidate(2 * i)\n"}`+"\n",
		"m.jsonl", `{"task_id":"Half/0","completion":"    return x / 2 + 0.0001\n"}`+"\n"+`{"task_id":"Odd/0","completion":"    return x % 2\n"}`+"\n")
	l.run("import", "c.srh", study, "m.jsonl", "--problems", "problems.jsonl", "--tag", "model=m")
	l.execute("c.srh", "--repetitions", "2")
	l.run("export", "c.srh", "lake", "--as", "lakehouse")
	l.run("import", "back.srh", "lake")
	for _, query := range []string{
		"FROM abstractions", "SELECT abstraction, system, label, sample, language, tags::VARCHAR, source FROM systems", "SELECT abstraction, test, tags::VARCHAR FROM tests",
		`SELECT abstraction, environment, test, "row", system, repetition, outcome, value, nanoseconds FROM observations`,
		`SELECT abstraction, test, "row", outcome, value, comparator FROM expectations`, "FROM calls WHERE call NOT LIKE 'script%'",
	} {
		if a, b := l.selectRows("c.srh", query+" ORDER BY ALL"), l.selectRows("back.srh", query+" ORDER BY ALL"); !slices.Equal(a, b) {
			t.Errorf("%s:\n%.200q\n%.200q", query, a, b)
		}
	}
	byName := func(a, b systemRow) int { return cmp.Compare(a.Abstraction, b.Abstraction) }
	a, b := l.systems("c.srh"), l.systems("back.srh")
	slices.SortStableFunc(a, byName)
	if slices.SortStableFunc(b, byName); !slices.Equal(a, b) {
		t.Errorf("the systems differ:\n%v\n%v", a, b)
	}
	l.importChangesNothing("back.srh", "lake")
	l.wantSQL("c.srh", `SELECT implementation_id, step_id, operation, inputs, output FROM 'lake/observations/*/problem_id=Stack/*.parquet'
		WHERE step_id = 1 AND implementation_id LIKE '2%'`, `2_original_0,1,push,"""Zoë""",-1234.5`)
	l.fails([]string{"export", "c.srh", "lake", "--as", "lakehouse"}, "is not replaced")
}

func TestAnotherToolsLakehouse(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	write := func(folder, columns, rows string) {
		l.write(folder+"/_SUCCESS", "")
		l.alter("scratch.duckdb", fmt.Sprintf("COPY (FROM (VALUES %s) t(%s)) TO '%s' (FORMAT parquet, PARTITION_BY (data_set_id, problem_id), OVERWRITE_OR_IGNORE)",
			rows, columns, l.path(folder)))
	}
	const columns = "data_set_id, problem_id, Implementation_ID, test_id, run_id, environment_id, step_id, operation, inputs, output, execution_time_ms, specified_oracle"
	write("w/db/observations/data", columns, `
		('HE', 'p/1', 'x_original_0', 't', 'r1', 'jdk17', 0, 'public m1.Problem()', NULL, '$CUT@Problem@0', 0.5, false),
		('HE', 'p/1', 'x_original_0', 't', 'r1', 'jdk17', 1, 'public long m1.Problem.f(List,String)', '[1,2],"a,\"b"', '3', 2, false),
		('HE', 'p/1', 'x_original_0', 't', 'r2', 'jdk17', 1, 'public long m1.Problem.f(List,String)', '[1,2],"a,\"b"', '4', 2, false),
		('HE', 'p/1', 'x_original_0', 't', 'r1', 'jdk21', 1, 'public long m1.Problem.f(List,String)', '[1,2],"a,\"b"', '$EXCEPTION@E@no', 2, false),
		('HE', 'p/1', 'spec', 't', 'r1', 'jdk17', 1, NULL, NULL, '3', NULL, true),
		('HE', 'q', 'y', 'u', 'r1', '0b7c1a52-4f0e-4c55-9d1a-3e2f6a7b8c9d', 0, 'g', '1', 'true', NULL, NULL),
		('MBPP', 'q', 'y', 'u', 'r1', NULL, 0, 'g', '2', 'false', NULL, NULL)`)
	write("w/db/code_implementations/data", "data_set_id, problem_id, implementation_id, source_code, language",
		"('HE', 'p/1', 'x_original_0', 'class Problem {}', 'java'), ('HE', 'p/1', 'z_original_0', 'class Z {}', 'java')")
	write("w/db/tests/data", "data_set_id, problem_id, test_id, source_code, focal_interface",
		`('HE', 'q', 'u', '{"cells":{"B1":"h","D1":"7"}}', 'Q { h(long)->boolean }'), ('MBPP', 'q', 'u', 'assert not g(2)', '')`)
	if _, said := l.run("import", "c.srh", "w"); !strings.Contains(said, "no observation, for z_original_0") {
		t.Error(said)
	}
	l.wantRows("c.srh", `SELECT abstraction, environment, system, repetition, call, value, nanoseconds
		FROM observations JOIN calls USING (abstraction, test, "row") WHERE call NOT LIKE 'create%' ORDER BY ALL`,
		"HE/q|default|y|1|h(7)|true|<nil>", "MBPP/q|default|y|1|g(2)|false|<nil>", `p/1|jdk17|x/original/0|1|f([1, 2], "a,\"b")|3|2000000`,
		`p/1|jdk17|x/original/0|2|f([1, 2], "a,\"b")|4|2000000`, `p/1|jdk21|x/original/0|1|f([1, 2], "a,\"b")|E: no|2000000`)
	l.wantSQL("c.srh", "SELECT label, tags->>'data_set', source, verdict FROM systems JOIN verdicts USING (abstraction, system) WHERE abstraction = 'p/1'",
		"m1.Problem,HE,class Problem {},pass")
	l.wantRows("c.srh", "SELECT measurement, value FROM measurements", "test_source|assert not g(2)")
	l.importChangesNothing("c.srh", "w")
	write("bad", columns, `('D', 'a', 'x', 't', 'r', 'e', 0, 'f', '', '1', 0, false), ('D', 'b', 'x', 't', 'r', 'e', 0, 'f', '', '1', 0, false),
		('D', 'b', 'x', 't', 'r', 'e', 1, 'f', '', 'not JSON', 0, false)`)
	l.fails([]string{"import", "c.srh", "bad"}, "problem_id=b/data_0.parquet: row 2: ", "not JSON")
}
