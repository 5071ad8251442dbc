package chat

import (
	"strings"
	"testing"
)

var cleanPrompts = map[string]string{
	"python":     "import math\n\ndef half(x):\n    return x / 2\n\ndef do_it(x):\n    \"\"\"Doc.\"\"\"\n",
	"java":       "import java.util.*;\nclass Problem {\n    // >>> doIt(1)\n    public static long doIt(long x) {\n",
	"javascript": "const limit = 3;\n// >>> do_it(1)\nfunction do_it(x){\n",
	"go":         "package do_it_test\n\nimport (\n    \"testing\"\n    \"fmt\"\n)\n\n// Doc.\nfunc do_it(x int) int {\n",
}

// cleaned reads ~ as a backtick, which a raw string cannot hold.
func cleaned(language, reply string) (string, bool) {
	p := Prompt{language, cleanPrompts[language], "do_it"}
	if language == "java" {
		p.Entry = "doIt"
	}
	source, changed := p.Clean(strings.ReplaceAll(reply, "~", "`"))
	return strings.ReplaceAll(source, "`", "~"), changed
}

func TestAPlainCompletionStaysAsItIs(t *testing.T) {
	for language, completions := range map[string][]string{
		"python": {
			"", "    return x", "    return '</s>' + \"<|endoftext|>\"\n", "    return '''\n~~~\nIt is text.\n'''\n", "    return x  # ~~~\n",
			"    return do_it.memo[x]\ndo_it.memo = {}\n", "    pass\nif math.pi:\n    def do_it(x): return 1\n",
			"    return twice(x)\n\nLIMIT = 3\n@cache\ndef twice(x):\n    return do_it(x)\n", "    return (x +", "    return 1\n\ndef do_it(x):\n    return 2\n",
		},
		"java":       {"        return x;", "        if (x > 0) {\n", "        return \"}~~~\".length() + '{';", "return x;", "long y = x;\nreturn y;"},
		"javascript": {"  return /[~'{]/.test(x);\n}", "  return ~\nSome text }\n~;\n}\n", "  return x", "return x;\n}\nconst f = y => do_it(y);\n"},
		"go":         {"\treturn len(~\\~)\n}\n", "\treturn x\n}\n\nfunc helper() {}\n"},
	} {
		for _, completion := range completions {
			if source, changed := cleaned(language, completion); changed || !strings.HasPrefix(source, cleanPrompts[language]+completion) {
				t.Errorf("the %s completion %q became\n%s", language, completion, source)
			}
		}
	}
}

func TestCleaningKeepsTheAnswerAlone(t *testing.T) {
	const (
		python     = "import math def half(x): return x / 2 "
		pythonHead = python + `def do_it(x): """Doc.""" `
		java       = "import java.util.*; class Problem { "
		javaHead   = java + "// >>> doIt(1) public static long doIt(long x) { "
		script     = "const limit = 3; // >>> do_it(1) "
	)
	// The programs are compared word by word; ui's tests run some, which checks their layout.
	for _, c := range []struct{ language, reply, want string }{
		{"python", "Here's how:\n~~~python\ndef do_it(x):\n    return x\n~~~\nIt's done.", python + "def do_it(x): return x"},
		{"python", "Sure! Here it is:\n\ndef do_it(x):\n    return x\n\nThis returns (x.", python + "def do_it(x): return x"},
		{"python", "    return x\n<|endoftext|>import os", pythonHead + "return x"},
		{"python", "    return x\n~~~\nUse it so:\n~~~\ndo_it(1)\n~~~", pythonHead + "return x"},
		{"python", "~~~\ndef do_it(x):\n    return '''\n~~~\n'''\n~~~", python + "def do_it(x): return ''' ~~~ '''"},
		{"python", "<think>\n~~~\ndef do_it(x): 0\n~~~</think>\n~~~py\ndef do_it(x): return 1", python + "def do_it(x): return 1"},
		{"python", "Run:\n~~~sh\npip install a\n~~~\n~~~py\nimport re\n~~~\n~~~py\ndef do_it(x): return 1\n~~~\n~~~py\ndef do_it(x): return 2\n~~~",
			python + "import re def do_it(x): return 1"},
		{"python", "from __future__ import annotations\ndef do_it(x): return 1\n", "from __future__ import annotations " + python + "def do_it(x): return 1"},
		{"python", "def do_it(x): return N\nN = 2\ndef test(): do_it(1)\ntest()\nn = int(input())\nr = do_it(n)\nif r:\n  pass\nelse:\n  exit()\n" +
			"print(1)\nif __name__ == '__main__':\n    main()\n", python + "def do_it(x): return N N = 2 def test(): do_it(1)"},

		{"java", "~~~java\npackage a;\nimport java.io.*;\npublic class Main {\n static long doIt(long x) { return Main.n; }\n" +
			" public static void main(String[] a) { f(\"}\"); }\n}\n~~~",
			"import java.util.*; import java.io.*; class Problem { static long doIt(long x) { return Problem.n; } }"},
		{"java", "~~~java\nimport java.util.*;\npublic static Map<Long, List<Long>> doIt(long x) {\n return null;\n}\n~~~",
			java + "// >>> doIt(1) public static Map<Long, List<Long>> doIt(long x) { return null; } }"},
		{"java", "  return x;\n }\n public static void main(String[] a) {}\n}<|im_end|>", javaHead + "return x; } }"},
		{"java", "  return x;\n }\n~~~\nDone.", javaHead + "return x; } }"},

		{"javascript", "Use ~map~:\n~~~js\nexport function do_it(x) {\n return ~${x}~ + '~~~';\n}\nconsole.log(do_it(1));\nmodule.exports = do_it;\n~~~\nSee ~x~.",
			script + "function do_it(x) { return ~${x}~ + '~~~'; }"},
		{"javascript", "~~~js\nconst limit = 4;\nconst do_it = x => x;\nconst r = [1]\n  .map(do_it);\nshow(r);\n~~~", "const limit = 4; const do_it = x => x;"},
		{"javascript", "~~~js\nreturn x;\n~~~", script + "function do_it(x){ return x; }"},

		{"go", "~~~go\npackage main\n\nimport (\n\t\"os\"\n\tm \"math\"\n)\nimport \"sort\"\n\nfunc do_it(x int) int { sort.Ints(nil); return m.MaxInt }\n\n" +
			"func main() {\n\tos.Exit(do_it(1))\n}\n~~~",
			`package do_it_test import m "math" import "sort" // Doc. func do_it(x int) int { sort.Ints(nil); return m.MaxInt }`},
		{"go", "func do_it(x int) int { return len(fmt.Sprint(x)) }</s>",
			`package do_it_test import "fmt" // Doc. func do_it(x int) int { return len(fmt.Sprint(x)) }`},
	} {
		source, changed := cleaned(c.language, c.reply)
		if got := strings.Join(strings.Fields(source), " "); got != c.want || !changed {
			t.Errorf("the %s reply\n%s\n got %s\nwant %s", c.language, c.reply, got, c.want)
		}
	}
}

func FuzzCleanReply(f *testing.F) {
	for _, seed := range []string{"~~~\ndef do_it(x): '''", "class A { static long doIt(long x) {", "func main() { func main() {}}", "/* ~", "}}\\"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, reply string) {
		for language, prompt := range cleanPrompts {
			if source, changed := cleaned(language, reply); !changed && !strings.HasPrefix(source, prompt) {
				t.Errorf("an unchanged %s reply has lost its prompt: %q", language, source)
			}
		}
	})
}
