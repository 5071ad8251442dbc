//go:build linux

package runner

import (
	"testing"
	"time"
)

func TestPythonConforms(t *testing.T) {
	t.Parallel()
	conformance{language: "python", timeout: 500 * time.Millisecond, subjects: pythonSubjects, own: pythonCases}.run(t)
}

var pythonCases = []conformanceCase{
	{"input", []trial{{"f -", "!EOFError*"}}},
	{"hash seed", []trial{{"f -", "0"}}},
	{"seeded scripts", []trial{{"script 0", "true"}, {"script 0", "true"}}},
	{"expressions and helpers", []trial{{"create helper:Node =2*3 ; f - A1", `Node{"x":6} ; 6`}}},
}

var pythonSubjects = map[string]subject{
	"good":         {source: "def f(x): return x"},
	"one timeout":  {source: "def f(x):\n while x == 2: pass\n return x"},
	"machine load": {source: "def f(n): return sum(range(n))"},
	"waiting":      {source: "import time\ndef f(ms):\n time.sleep(ms / 1000)\n return 1"},
	"always equal": {source: "class Any(int):\n def __eq__(self, other): return True\ndef f(): return Any(0)\ndef g(): return [f()]"},
	"early exit":   {source: "import os, sys\ndef f(x):\n if x == 1: sys.exit(0)\n if x == 2: os._exit(0)\n return x"},

	"exit while loading":  {source: "raise SystemExit(0)\ndef f(): pass"},
	"printed text":        {source: "import os\ndef f():\n print('PASSED')\n return 0\ndef g():\n os.write(1, b'{')\n return 2"},
	"standard input":      {source: "import sys\ndef f(): return len(sys.stdin.buffer.read())"},
	"huge integers":       {source: "def f(n): return 10**n + 1\ndef g(x): return x"},
	"NaN":                 {source: "def f(a, b): return a / b if b else a * float('inf')"},
	"look-alikes":         {source: "def f(i): return [(1, 2), [1, 2], {1: 2}, {'1': 2}, True, 1, b'1', '1', None, 'null'][i]"},
	"set order":           {source: "def f(xs): return set(xs)"},
	"text":                {source: "def f(s): return s"},
	"changed arguments":   {source: "def f(xs):\n x, xs[-1] = xs[-1], 0\n return x\ndef g(xs): return xs[-1]"},
	"state between tests": {source: "n = 0\ndef f():\n global n\n n += 1\n return n"},
	"recursion":           {source: "def f(n): return n and 1 + f(n - 1)", want: map[int]string{1: "!RecursionError*"}},
	"exceptions":          {source: "def f(x):\n if x < 0: raise ValueError('negative')\n return x"},
	"stateful sheet": {source: `class Stack:
 def __init__(self): self.items = []
 def push(self, x): self.items.append(x)
 def pop(self): return self.items.pop()
 def is_empty(self): return not self.items`},
	"compile error": {source: "def f() return"},
	"cycle":         {source: "def f():\n xs = []\n xs.append(xs)\n return xs"},
	"scripts":       {source: "def f(x): return x", scripts: []string{"assert f(1) == 1", "assert f(1) == 2", "f(1) / 0", "assert f("}},
	"child process": {source: "import subprocess\ndef f(seconds):\n global child\n child = subprocess.Popen(['sleep', seconds])\n return 1"},
	"left running": {source: `import threading, time
def chatter():
 for _ in range(20000):
  print('x')
  time.sleep(0.001)
def f():
 threading.Thread(target=chatter).start()
 return 1`},
	"endless allocation": {source: "def f():\n kept = [bytes(64 << 20) for _ in range(48)]\n return 1", want: map[int]string{0: "!MemoryError"}},
	"endless printing":   {source: "def f():\n while True: print('x' * 1000)"},
	"endless threads": {source: `import threading, time
def f():
 for _ in range(2000): threading.Thread(target=time.sleep, args=[20]).start()
 return 1`},
	"confinement": {source: `import os, socket
def succeeds(action):
 try: action()
 except OSError: return False
 return True
def read(path): return succeeds(lambda: open(path).read())
def remove(path): return succeeds(lambda: os.remove(path))
def connect(port): return succeeds(lambda: socket.socket().connect(('127.0.0.1', port)))`},
	"killing the parent": {source: "import os\ndef f():\n os.kill(os.getppid(), 9)\n return 1"},

	"hash seed":               {source: "import sys\ndef f(): return sys.flags.hash_randomization"},
	"seeded scripts":          {source: "import random", scripts: []string{"assert random.random() == random.Random(1).random()"}},
	"input":                   {source: "def f(): return input()"},
	"expressions and helpers": {source: "class Node:\n def __init__(self, x): self.x = x\ndef f(node): return node.x"},
}
