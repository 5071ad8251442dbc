package runner

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"srmlab/runner/internal/sandbox"
)

// entangled has every way in which one cell could leak into another.
func entangled() study {
	return study{
		"systems/last.py":    "def f(xs): return xs[-1]",
		"systems/twin.py":    "def f(xs): return xs[-1]",
		"systems/pop.py":     "def f(xs): return xs.pop()",
		"systems/counter.py": "n = 0\ndef f(xs):\n    global n\n    n += 1\n    return n",
		"systems/patch.py":   "import math\ndef f(xs):\n    math.pi += 1\n    return math.pi",
		"systems/file.py":    "def f(xs):\n    with open('log', 'a') as log:\n        log.write('x')\n        return log.tell()",
		"systems/random.py":  "import random\ndef f(xs): return random.random()",
		"systems/exit.py":    "import os\ndef f(xs): return len(xs) or os._exit(3)",
		"systems/broken.py":  "def f(xs) return",
		"sheets/a.csv":       `,f,,"[1, 2]"`,
		"sheets/same.csv":    `2,f,,"[1, 2]"`,
		"sheets/b.csv":       `,f,,[]`,
		"sheets/c.csv":       ",f,,\"[3, 4]\"\n,f,,D1",
		"sheets/d.csv":       ",f,,[]\n,f,,[5]",
		"sheets/e.csv":       `,f,,[6]`,
	}
}

func TestGrowingInAnyOrderEqualsRunningWhole(t *testing.T) {
	needArena(t)
	for _, complete := range []bool{false, true} {
		t.Run(fmt.Sprint("complete=", complete), func(t *testing.T) {
			t.Parallel()
			files, options := entangled(), Options{Repetitions: 2, Complete: complete}
			if complete {
				files["systems/loop.py"] = "def f(xs):\n    while xs != [6]: pass"
				options.Repetitions, options.Timeout = 1, 50*time.Millisecond
			}
			whole := newCube(t, files)
			executed := mustRun(t, whole, options).Executed
			want := outputs(t, whole)
			// The parts share their harnesses, which is cheaper, and shows what one run would leave to the next.
			options, done := options.WithBench()
			defer done()
			for seed := range uint64(2) {
				got, n := growAtRandom(t, files, options, rand.New(rand.NewPCG(seed, 0)))
				if !maps.Equal(got, want) || n != executed {
					t.Errorf("seed %d: %d executions gave\n%v\nbut the whole run's %d gave\n%v", seed, n, got, executed, want)
				}
			}
		})
	}
}

// growAtRandom adds files in a random order with lesser runs in between, and
// returns the final matrix and the number of executions.
func growAtRandom(t *testing.T, files study, final Options, random *rand.Rand) (map[string]string, int) {
	names := slices.Sorted(maps.Keys(files))
	random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	part, executed := study{names[0]: files[names[0]]}, 0
	c := newCube(t, part)
	for _, name := range names[1:] {
		if part[name] = files[name]; random.IntN(4) == 0 {
			grow(t, c, part)
			options := Options{Bench: final.Bench, Timeout: final.Timeout, Repetitions: 1 + random.IntN(final.Repetitions), Jobs: 1 + random.IntN(3)}
			executed += mustRun(t, c, options).Executed
		}
	}
	grow(t, c, part)
	executed += mustRun(t, c, final).Executed
	return outputs(t, c), executed
}

func TestLoadChangesNoResult(t *testing.T) {
	needArena(t)
	files := study{"calls.txt": "f(3000000)"}
	for i := range 20 {
		files[fmt.Sprintf("systems/s%d.py", i)] = fmt.Sprintln("def f(n): return sum(range(n)) #", i)
	}
	for _, jobs := range []int{1, 16} {
		c := newCube(t, files)
		mustRun(t, c, Options{Jobs: jobs})
		if got := outputs(t, c); !slices.Equal(slices.Collect(maps.Values(got)), slices.Repeat([]string{"4499998500000"}, 20)) {
			t.Errorf("%d jobs gave %v", jobs, got)
		}
	}
}

func TestCancellingKeepsWhatWasCounted(t *testing.T) {
	t.Parallel()
	needArena(t)
	c := newCube(t, study{"calls.txt": "f(0)\nf(60)", "systems/a.py": "import time\ndef f(s): time.sleep(s)"})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	summary, err := Run(ctx, c, Options{Timeout: time.Minute, Progress: func(s Summary) {
		if s.Executed > 0 {
			cancel()
		}
	}})
	want := map[string]string{"a.py f(0) 1 1": "null", "a.py f(60) 1 1": "missing"}
	if got := outputs(t, c); !errors.Is(err, context.Canceled) || summary.Executed != 1 || !maps.Equal(got, want) {
		t.Errorf("got %v with %+v and %v, want %v", got, summary, err, want)
	}
}

func TestWithoutASandboxNothingRunsUnlessAsked(t *testing.T) {
	needArena(t)
	strongest := sandbox.Strongest
	defer func() { sandbox.Strongest = strongest }()
	sandbox.Strongest = func() (sandbox.Sandbox, error) { return sandbox.Sandbox{}, errors.New("no Landlock") }

	const cell = "a.py f() 1 1"
	c := newCube(t, study{"calls.txt": "f()", "systems/a.py": "def f(): return 1"})
	_, err := Run(t.Context(), c, Options{})
	if text := fmt.Sprint(err); !strings.Contains(text, "no Landlock") || !strings.Contains(text, "--no-sandbox") {
		t.Errorf("the refusal is %v", err)
	}
	if got := outputs(t, c)[cell]; got != "missing" {
		t.Errorf("after the refusal the cell is %s", got)
	}
	mustRun(t, c, Options{NoSandbox: true})
	if got := outputs(t, c)[cell]; got != "1" {
		t.Errorf("without the sandbox the cell is %s", got)
	}
}
