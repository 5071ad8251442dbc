package ui_test

import (
	"slices"
	"strings"
	"testing"
)

func TestChatRepliesRunWithClean(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ language, runtime, prompt, tests, answer, example string }{
		{
			"py", "python3", "import math\n\ndef size(x: int) -> int:\n    \"\"\"Add 3.\"\"\"\n", "def check(candidate):\n    assert candidate(1) == 4\n",
			"def size(x):\n    return math.floor(x) + len(TEXT)\n", "print(size(int(input())))\n",
		},
		{
			"js", "node", "// Add 3.\nfunction size(x){\n",
			"const assert = require('node:assert');\nfunction test() {\n  let candidate = size;\n  assert.deepEqual(candidate(1),4);\n}\ntest();",
			"function size(x) {\n  return x + TEXT.length;\n}\n", "console.log(size(missing));\n",
		},
		{
			"java", "javac", "import java.util.*;\nclass Problem {\n    // Add 3.\n    public static long size(long x) {\n",
			"    }\n    public static void main(String[] args) {\n    assert(size((1l)) == (4l));\n    }\n\n}\n",
			"public static long size(long x) {\n    return List.of(x).get(0) + TEXT.length();\n}\n",
			"public static void main(String[] args) {\n    size(missing);\n}\n",
		},
		{
			"go", "go", "package size_test\n\nimport (\n    \"testing\"\n    \"fmt\"\n)\n\n// Add 3.\nfunc size(x int) int {\n",
			"func TestSize(t *testing.T) {\n  candidate := size\n  tests := []test{\n     { actual: candidate(1), expected: 4 },\n   }\n}\n",
			"func size(x int) int {\n\treturn x + len(fmt.Sprint(TEXT))\n}\n", "func main() {\n\tsize(missing)\n}\n",
		},
	} {
		t.Run(c.language, func(t *testing.T) {
			needProgram(t, c.runtime)
			l := newLab(t)
			answer := strings.Replace(c.answer, "TEXT", `"abc"`, 1)
			replies := []string{
				"Here's the code:\n\n```" + c.language + "\n" + answer + c.example + "```\n\nIt adds 3.",
				answer + "<|endoftext|>Next question",
				"```\n" + strings.Replace(c.answer, "TEXT", "\"```\"", 1) + "```\n",
			}
			l.write("size.json", jsonLine("name", "size", "language", c.language, "prompt", c.prompt, "tests", c.tests, "completions", replies))
			l.imports("size.json --clean", "--clean changed 3 of 3 samples")
			l.wantRows("c.srh", "SELECT completion FROM systems ORDER BY sample", replies...)
			l.run("run", "c.srh")
			l.wantSampleVerdicts("pass pass pass")
		})
	}
}

func TestPublishedChatRepliesPassOnceCleaned(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		language, runtime string
		passes            int
	}{{"java", "javac", 17}, {"js", "node", 25}} {
		t.Run(c.language, func(t *testing.T) {
			needProgram(t, c.runtime)
			l := newLab(t)
			const ids = `_\d*[27]_`
			l.write("s.jsonl", l.sharedRecords("completions/llama3-chat-"+c.language+".jsonl.gz", ids))
			l.run("import", "c.srh", "s.jsonl", "--clean", "--problems", shared(t, "problems/multiple-"+c.language+".jsonl.gz"))
			l.run("run", "c.srh")
			if passed := slices.DeleteFunc(l.sampleVerdicts(), func(v string) bool { return v != "pass" }); len(passed) != c.passes {
				t.Errorf("%d replies pass, want %d", len(passed), c.passes)
			}
		})
	}
}
