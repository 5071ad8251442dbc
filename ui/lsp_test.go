package ui_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"

	"srmlab/ui/internal/lsp"
)

const (
	ageCalls = "# ages\nadult(17) -> false\nadult(18) -> true\nadult(40) -> true\n"
	ageJS    = "function adult(age) {\n  return age > 18;\n}\n"
	agePy    = "def adult(age):\n    return age > 18\n"
)

func TestAFixIsOfferedOnlyForTheTextThatWasAnalysed(t *testing.T) {
	t.Parallel()
	needProgram(t, "node")
	l := newLab(t)
	const file, source = "my studies/adult é/systems/a b.js", "\ufefffunction adult(age) { /* 😀é */ return age > 18;\r\n}\r\n"
	l.write("my studies/adult é/calls.txt", ageCalls, file, source, "game/systems/physics.js", "syntax error (")
	e := l.editorHere().initialize(true)
	e.open("game/systems/physics.js", "syntax error (")
	buffer := strings.TrimPrefix(source, "\ufeff")
	e.open(file, buffer)
	e.settled("1 fail")
	d := e.marked(file, "Replace age > 18 with age >= 18")
	if want := (lspRange{lspPosition{0, 39}, lspPosition{0, 47}}); d.Range != want || d.Severity != 1 {
		t.Errorf("the diagnostic is %+v, want it at %v", d, want)
	}
	if r := d.RelatedInformation; len(r) != 1 || r[0].Message != "adult(18) gives false; expected true" ||
		r[0].Location.URI != e.uri("my studies/adult é/calls.txt") || r[0].Location.Range.Start.Line != 2 {
		t.Errorf("the failing tests are %+v", r)
	}
	fixes := e.fixes(file, 0)
	if len(fixes) < 2 || !fixes[0].IsPreferred || fixes[1].IsPreferred {
		t.Fatalf("the fixes are %+v", fixes)
	}
	at := lspPosition{0, 44}
	if c := fixes[0].Edit.DocumentChanges[0]; c.TextDocument.Version != e.version || c.Edits[0] != (lspEdit{lspRange{at, at}, "="}) {
		t.Errorf("the best fix is %+v", c)
	}
	if fixes := e.fixes(file, 1); len(fixes) > 0 {
		t.Errorf("another line has the fixes %+v", fixes)
	}

	e.edit(file, " "+buffer)
	if e.cleared(file); len(e.fixes(file, 0)) > 0 {
		t.Error("a fix is offered for a buffer that has changed")
	}
	// An undo brings it back, here in an editor that counts the mark and sends other line ends.
	e.edit(file, strings.ReplaceAll(source, "\r", ""))
	if d := e.marked(file, "Replace"); d.Range.Start.Character != 40 || e.fixes(file, 0)[0].Edit.DocumentChanges[0].TextDocument.Version != e.version {
		t.Errorf("after the undo the diagnostic is %+v", d)
	}

	e.save(file, "function adult(age) {\n  let a = 1;\n  return age >= ) 18;\n}\n")
	if d := e.marked(file, "SyntaxError"); d.Range.Start.Line != 2 {
		t.Errorf("the compile error is %+v", d)
	}
	e.save(file, strings.Replace(ageJS, ">", ">=", 1))
	if e.settled("1 pass"); len(e.shown[e.uri(file)]) > 0 || len(e.shown) != 1 {
		t.Errorf("a passing system and a file outside any study have %+v", e.shown)
	}
}

func TestAStudysTestsJudgeItsOpenSystemsAgain(t *testing.T) {
	t.Parallel()
	needProgram(t, "python3")
	l := newLab(t)
	const file, source = "f/systems/a.py", "def f(n):\n    if n == 5:\n        return 'five'\n    return n\n"
	l.write("f/calls.txt", "f(1) -> 1\n", file, source, "f/systems/closed.py", "def f(n): pass")
	e := l.editorHere().initialize(false)
	e.open(file, source)
	e.settled("1 pass")

	// The editor need not have the tests open.
	l.write("f/calls.txt", "f(1) -> 1\nf(5 ->\n")
	if d := e.marked("f/calls.txt", "line 2"); d.Range.Start.Line != 1 || e.marked(file, "Not judged").Severity != 2 {
		t.Errorf("the broken file has %+v", d)
	}
	l.write("f/calls.txt", "f(1) -> 1\nf(5) -> [7, 8]\n")
	if d := e.marked(file, "No patch"); d.Range.Start != (lspPosition{2, 8}) || !strings.Contains(d.Message, `f(5) gives "five"; expected [7,8]`) {
		t.Errorf("the system without a fix has %+v", d)
	}
	if left := e.shown[e.uri("f/calls.txt")]; len(left) > 0 {
		t.Errorf("the mended file has %+v", left)
	}

	e.save(file, "def f(n):\n    return n + 2\n")
	l.write("f/calls.txt", "f(2) -> 0\n")
	e.marked(file, "The tests do not settle it")
	if fixes := e.fixes(file, 1); len(fixes[0].Edit.Changes[e.uri(file)]) != 1 {
		t.Errorf("an editor without versions gets %+v", fixes[0])
	}
	e.save(file, "x = 1\n\ndef f(n:\n")
	if d := e.marked(file, "SyntaxError"); d.Range.Start.Line != 2 {
		t.Errorf("the compile error is %+v", d)
	}
	e.notify("textDocument/didClose", fields{"textDocument": fields{"uri": e.uri(file)}})
	e.cleared(file)
}

func TestTheLanguageServerKeepsToTheProtocolsOrder(t *testing.T) {
	t.Parallel()
	e := newLab(t).editorHere()
	refuses := func(method string, params any, code int64) {
		t.Helper()
		if err, ok := errors.AsType[*jsonrpc2.Error](e.conn.Call(t.Context(), method, params, nil)); !ok || err.Code != code {
			t.Errorf("%s gives %v, want the code %d", method, err, code)
		}
	}
	refuses("shutdown", nil, -32002)
	e.initialize(true)
	refuses("initialize", fields{}, jsonrpc2.CodeInvalidRequest)
	refuses("textDocument/hover", fields{}, jsonrpc2.CodeMethodNotFound)
	refuses("textDocument/codeAction", fields{"range": 7}, jsonrpc2.CodeInvalidParams)
	e.notify("$/cancelRequest", fields{"id": 1})
	e.notify("textDocument/didOpen", fields{"textDocument": fields{"uri": "untitled:1"}})
	e.edit("never opened.py", "")
	if fixes := e.fixes("never opened.py", 0); fixes == nil || len(fixes) > 0 {
		t.Errorf("an unknown file has the fixes %#v", fixes)
	}
	e.call("shutdown", nil, nil)
	refuses("textDocument/codeAction", fields{}, jsonrpc2.CodeInvalidRequest)
	if e.notify("exit", nil); <-e.ended != nil {
		t.Error("shutdown and exit end in an error")
	}

	abrupt := newLab(t).editorHere().initialize(true)
	if abrupt.notify("exit", nil); !errors.Is(<-abrupt.ended, lsp.ErrNoShutdown) {
		t.Error("exit without shutdown is no error")
	}
}

func TestAnOpenedFileIsConfinedAndEndsWithTheEditor(t *testing.T) {
	t.Parallel()
	needProgram(t, "python3")
	l := newLab(t)
	source := "import time\ndef f(n):\n    print('noise')\n    return open('" + l.path("private") + "').read()\n"
	l.write("f/calls.txt", "f(1) -> 'mine'\n", "f/systems/a.py", source, "private", "mine", "scratch/.keep", "")
	l.env = []string{"TMPDIR=" + l.path("scratch")}
	e := l.editorOfBinary("--stdio").initialize(true)
	e.open("f/systems/a.py", source)
	if d := e.marked("f/systems/a.py", "f(1) throws"); !regexp.MustCompile(`PermissionError|FileNotFoundError`).MatchString(d.Message) {
		t.Errorf("reading a file gives %+v", d)
	}
	_ = e.conn.Close()
	if exit, ok := errors.AsType[*exec.ExitError](<-e.ended); !ok || exit.ExitCode() != 1 {
		t.Errorf("a closed input ends the server with %v", exit)
	}
	if left, _ := filepath.Glob(l.path("scratch/[^.]*")); left != nil {
		t.Errorf("the server left %v", left)
	}
}

// applyFix waits for the fix, takes the first code action as a user would, and saves.
const applyFix = `
local function message() return (vim.diagnostic.get(0)[1] or {}).message or '' end
local function await(what, holds)
  if not vim.wait(60000, holds, 20) then io.stderr:write('never ' .. what .. ': ' .. message()); vim.cmd('cquit') end
end
await('a fix', function() return message():find('^Replace') end)
local d = vim.diagnostic.get(0)[1]
io.stdout:write(string.format('%d:%d: %s\n', d.lnum + 1, d.col + 1, d.message))
vim.ui.select = function(items, _, choose) choose(items[1], 1) end
vim.api.nvim_win_set_cursor(0, { d.lnum + 1, 0 })
vim.lsp.buf.code_action()
await('an edit', function() return vim.bo.modified end)
await('withdrawn', function() return message() == '' end)
vim.cmd('wq')
`

func TestNeovimReceivesTheDiagnosticAndAppliesTheFix(t *testing.T) {
	t.Parallel()
	needProgram(t, "nvim")
	needProgram(t, "node")
	l := newLab(t)
	snippets := regexp.MustCompile("(?s)```lua\n(.*?)```").FindAllStringSubmatch(readTestdata(t, filepath.Join("..", "..", "docs", "reference", "configuration.md")), -1)
	const file = "my study/systems/adult.js"
	l.write("my study/calls.txt", ageCalls, file, strings.ReplaceAll(ageJS, "\n", "\r\n"), "fix.lua", applyFix,
		"init.lua", "if vim.fn.has('nvim-0.11') == 1 then\n"+snippets[0][1]+"else\n"+snippets[1][1]+"end")
	l.env = []string{"PATH=" + filepath.Dir(binary(t)) + ":" + os.Getenv("PATH")}
	for _, name := range []string{"CONFIG", "DATA", "STATE", "CACHE"} {
		l.env = append(l.env, "XDG_"+name+"_HOME="+l.path("nvim"))
	}
	out := l.must("nvim", "--headless", "-u", "init.lua", "-c", "luafile fix.lua", "-c", "cquit", file)
	saved, _ := os.ReadFile(l.path(file))
	if !strings.Contains(out, "2:10: Replace age > 18 with age >= 18") || string(saved) != "function adult(age) {\r\n  return age >= 18;\r\n}\r\n" {
		t.Errorf("Neovim printed %q and saved %q", out, saved)
	}
}
