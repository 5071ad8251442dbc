package ui_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// use is a command line, with the first guest who may give it, or nobody. before makes what it removes.
type use struct{ least, args, before string }

const nobody = ""

var uses = map[string][]use{
	"open":         {{least: viewer}},
	"abstractions": {{least: viewer}},
	"systems":      {{least: viewer}},
	"clusters":     {{least: viewer}},
	"matrix":       {{least: viewer, args: "-a gcd"}},
	"tree":         {{least: viewer}},
	"minimal":      {{least: viewer}},
	"makeup":       {{least: viewer, args: "--by language"}},
	"rank":         {{least: viewer}},
	"clones":       {{least: viewer}},
	"flaky":        {{least: viewer}},
	"passk":        {{least: viewer, args: "-a gcd"}},
	"stats":        {{least: viewer}},
	"compare":      {{least: viewer, args: "-a gcd --between system --a euclid.py --b library.py --per test"}},
	"diff":         {{least: viewer, args: "-a gcd C1 C2"}},
	"report":       {{least: viewer, args: "-"}},
	"export":       {{least: viewer, args: "-"}, {least: viewer, args: "- --as pytest -a off"}},
	"sql":          {{least: viewer, args: "'FROM systems'"}},
	"log":          {{least: viewer}},
	"jobs":         {{least: viewer}},
	"pivot":        {{least: viewer, args: "--rows system"}, {least: editor, args: "--rows system --save mine --replace"}},
	"views":        {{least: viewer}, {editor, "--remove old --replace", "pivot --rows system --save old"}},

	"note list":   {{least: viewer}},
	"note set":    {{least: editor, args: "-a gcd --cluster C1 --label first"}},
	"note remove": {{editor, "-a gcd --cluster C2 --replace", "note set -a gcd --cluster C2 --label second"}},

	"sample":          {{least: runnerGuest, args: "-a slow -n 1 --describe idle"}},
	"model report":    {{least: viewer}},
	"model exchanges": {{least: viewer}},
	"model show":      {{viewer, "1", "sample -a slow -n 1 --describe idle"}},

	"precondition list":   {{least: viewer}},
	"precondition set":    {{least: runnerGuest, args: "-a off 'n > 0'"}},
	"precondition remove": {{runnerGuest, "-a off", "precondition set -a off 'n > 0'"}},

	"oracle list":        {{least: viewer}},
	"oracle review":      {{least: viewer}},
	"oracle set":         {{least: editor, args: "mine -a gcd --test 'gcd(0, 0)' --value 0"}},
	"oracle from-tests":  {{least: editor, args: "written"}},
	"oracle from-system": {{least: editor, args: "copied -a gcd --system C1"}},
	"oracle vote":        {{least: editor, args: "voted"}},
	"oracle accept":      {{editor, "wide -a gcd --system C2 --replace", "oracle from-system wide -a gcd --system C1 --replace"}},
	"oracle remove":      {{editor, "old", "oracle from-tests old"}},

	"run":        {{least: runnerGuest, args: "-a gcd"}, {least: runnerGuest, args: "--dry-run"}},
	"add":        {{least: runnerGuest, args: "-a slow 'slow(-1)'"}, {least: runnerGuest, args: "-a slow --system typed.py"}},
	"restore":    {{runnerGuest, "-a off --system off.py", "remove -a off --system off.py"}},
	"script":     {{least: viewer}},
	"oracle new": {{least: editor, args: "of-GUEST"}},
	"remove":     {{least: runnerGuest, args: "-a slow --test 'slow(0)'"}},

	"select":   {{least: runnerGuest, args: "-a gcd --distinct"}},
	"coverage": {{least: viewer, args: "-a off"}},
	"suspects": {{least: viewer, args: "-a off"}},
	"mutants":  {{least: viewer, args: "-a off"}},
	"strength": {{least: viewer, args: "-a off"}},
	"cover":    {{least: runnerGuest, args: "-a off"}},
	"mutate":   {{least: runnerGuest, args: "-a off --limit 2"}},
	"repair":   {{least: runnerGuest, args: "-a off"}},
	"generate": {{least: runnerGuest, args: "-a off --evaluations 5"}, {least: runnerGuest, args: "-a off --remove"}},
	"accept":   {{least: runnerGuest, args: "-a off off.py", before: "repair -a off"}},

	"study": {{}}, "index": {{}}, "import": {{}}, "eval": {{}}, "merge": {{}}, "attach": {{}}, "oracle import": {{}}, "oracle export": {{}},
	"matches": {{least: viewer}},
	"search":  {{least: runnerGuest, args: "-a off --remove"}},

	"bundle": {{}}, "verify": {{}},

	"serve": {{}}, "lsp": {{}}, "worker": {{}}, "config": {{}}, "doctor": {{}}, "completion": {{args: "bash"}}, "man": {{}},
}

func TestEachRoleIsHeldToItsRights(t *testing.T) {
	t.Parallel()
	l := sharedLab(t)
	l.makeKeys()
	l.write("off/calls.txt", "off(1) -> 2\n", "off/systems/off.py", "def off(n): return n - 1\n")
	l.run("import", "c.srh", "off")
	l.run("mutate", "c.srh", "-a", "off", "--limit", "2")
	s := l.serve("--endpoint", newModelServer(t, "null").URL, "--model", "replay")
	guests, help := []string{viewer, editor, runnerGuest}, s.does(viewer, "help")
	for _, command := range l.helpedCommands() {
		if uses[command] == nil {
			t.Errorf("say in uses which role %s takes", command)
			continue
		}
		if listed := strings.Contains(help, "\n  "+command+"  "); listed != (uses[command][0].least != nobody) {
			t.Errorf("%s is in a guest's help: %t", command, listed)
		}
		for _, u := range uses[command] {
			prepared := u.before == ""
			for rank, guest := range guests {
				// Roles are ordered, so the two at the boundary stand for the others.
				least := slices.Index(append(slices.Clone(guests), nobody), u.least)
				if !*long && rank != least && rank != least-1 {
					continue
				}
				allowed, line := u.least != nobody && rank >= slices.Index(guests, u.least), command+" "+strings.ReplaceAll(u.args, "GUEST", guest)
				if !prepared {
					s.does(runnerGuest, u.before)
				}
				prepared = u.before == "" || !allowed // a refusal uses nothing up
				// A guest's commands share a connection, which ends with the server. A handshake costs more than most of them.
				shared := []string{"-o", "ControlMaster=auto", "-o", "ControlPersist=60", "-o", "ControlPath=" + filepath.Join(binaryFolder, guest)}
				got := s.outcomeOf(s.client(guest, line, shared...), "def slow(n): return n\n")
				switch {
				case !allowed:
					s.wantRefusal(guest+": "+line, got, "not allowed")
				case command == "open":
					s.wantRefusal(guest+": "+line, got, "connect with ssh -t")
				case got.status != 0:
					t.Errorf("%s: %s: exit %d: %s", guest, line, got.status, got.stderr)
				}
				s.wantNoFolder(line, got)
			}
		}
	}
	if log := s.does(viewer, "log --format csv"); strings.Contains(log, ","+viewer+",") || strings.Contains(log, "eddie,new test") || !strings.Contains(log, "rune,new test") {
		t.Errorf("the log is:\n%s", log)
	}
}

func (s *served) wantNoFolder(what string, got outcome) {
	s.Helper()
	for _, path := range []string{s.dir, realPython()} {
		if at := strings.Index(got.stdout+got.stderr, path); at >= 0 {
			s.Errorf("%s names the server's %.200s", what, (got.stdout + got.stderr)[at:])
		}
	}
}

func (l *lab) wantAbsent(name string) {
	l.Helper()
	if _, err := os.Lstat(l.path(name)); err == nil {
		l.Errorf("%s was made", name)
	}
}

func TestAGuestDoesNotReachTheHost(t *testing.T) {
	t.Parallel()
	l := sharedLab(t)
	l.makeKeys()
	const private = "test,value\n\"gcd(0, 0)\",271828\n"
	l.write("private.csv", private, "kept.csv", "test,value\n\"gcd(0, 0)\",0\n", "program", "#!/bin/sh\ntouch "+l.path("new.csv")+"\n")
	l.must("chmod", "+x", l.path("program"))
	l.run("oracle", "import", "c.srh", "kept", l.path("kept.csv"), "-a", "gcd")
	l.env = append(l.env, "SRMLAB_NODE="+l.path("absent/node"))
	s := l.serve()

	s.wantRefusal("an unknown key", s.ssh("stranger", "systems"), "Permission denied (publickey).")
	s.wantRefusal("a password", s.ssh(viewer, "systems", "-o", "PreferredAuthentications=password,keyboard-interactive,none"), "Permission denied (publickey).")

	files := strings.NewReplacer("$old", l.path("private.csv"), "$new", l.path("new.csv"), "$program", l.path("program"), "$dir", l.dir)
	for want, lines := range map[string][]string{
		"a guest cannot use the server's": {
			"import x.srh $old", "eval $old", "merge x.srh $old", "attach x.srh $old", "export $old", "export $new", "export $dir/lake --as lakehouse",
			"report $new", "systems -o $old", "systems --output=$new", "sql 'SELECT 1' -o $new", "diff $old", "diff $dir/absent", "oracle import x mine $old",
			"oracle export x expected $new", "open --theme $old", "open --theme private.toml", "diff C1 C2 --sources --theme $old", "run --python $program",
			"run --no-sandbox", "run --timeout 1h", "run --jobs 64", "oracle from-tests mine --author owner", "config --init",
		},
		"as oracle export does": {"oracle export expected -"},
		"export --as parquet":   {"export --as lakehouse"},
		"and no file":           {`sql "FROM '$old'"`, `sql "FROM read_text('$old')"`, `sql "FROM glob('$dir/*')"`},
		"only reads":            {`sql "COPY (SELECT 1) TO '$old'"`, `sql "COPY (SELECT 1) TO '$new'"`, `sql "ATTACH '$new'"`, "sql 'DELETE FROM srm_oracle'"},
		"unexpected":            {"$old", "compare $old --a test --b value", "systems $old", "cat $old", "sh"},
		"not closed":            {"sql 'FROM systems"},
	} {
		for _, line := range lines {
			got := s.ssh(runnerGuest, files.Replace(line))
			if s.wantRefusal(line, got, want); strings.Contains(got.stdout+got.stderr, "271828") {
				t.Errorf("%s shows the file", line)
			}
		}
	}

	// A runner's code is in the sandbox.
	code := files.Replace("def gcd(a, b):\n    return open('$old').read() if a else open('$new', 'w').write('x')\n")
	s.outcomeOf(s.client(runnerGuest, "add -a gcd --system reader.py"), code)
	s.outcomeOf(s.client(runnerGuest, "add -a gcd --system other.js"), "function gcd(a, b) { return 1 }")
	ran := s.ssh(runnerGuest, "run -a gcd")
	s.wantText("the run", ran.stderr, "javascript systems are not run")
	s.wantNoFolder("the run", ran)
	if cells := s.does(viewer, "matrix -a gcd --system reader.py --format csv"); strings.Count(cells, ",exception,") != 3 {
		t.Errorf("a runner's code gives:\n%s", cells)
	}
	var dump []string
	for table := range strings.FieldsSeq(s.does(viewer, "sql 'SELECT table_name FROM duckdb_tables()' --format csv")) {
		// The first is the heading. The others hold what the runner's code itself named.
		if !slices.Contains([]string{"table_name", "srm_source", "srm_output", "srm_grid"}, table) {
			dump = append(dump, fmt.Sprintf("SELECT t::VARCHAR FROM %s t", table))
		}
	}
	s.wantNoFolder("a table", outcome{stdout: s.does(viewer, "sql --format csv '"+strings.Join(dump, " UNION ALL ")+"'")})

	s.refusesOtherUsesOfSSH()
	if l.wantAbsent("new.csv"); l.bytesOf("private.csv") != private {
		t.Error("the file has changed")
	}
}

func (s *served) refusesOtherUsesOfSSH() {
	for _, args := range [][]string{
		{"scp", "HOST:" + s.path("private.csv"), s.path("new.csv")}, {"scp", "-O", "HOST:" + s.path("private.csv"), s.path("new.csv")},
		{"scp", "-O", s.path("keys"), "HOST:" + s.path("new.csv")}, {"sftp", "HOST:" + s.path("private.csv"), s.path("new.csv")},
	} {
		s.wantRefusal(fmt.Sprint(args), s.outcomeOf(exec.Command(args[0], append(s.options(runnerGuest), args[1:]...)...), ""), "")
	}
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		s.Fatal(err)
	}
	defer listener.Close()
	s.wantRefusal("forwarding", s.ssh(runnerGuest, "", "-W", listener.Addr().String()), "stdio forwarding failed")
	s.wantRefusal("remote forwarding", s.ssh(runnerGuest, "jobs", "-o", "ExitOnForwardFailure=yes", "-R", "127.0.0.1:0:"+listener.Addr().String()), "forwarding failed")
	_ = listener.SetDeadline(time.Now().Add(20 * time.Millisecond))
	if _, err := listener.Accept(); err == nil {
		s.Error("a guest reached the listener")
	}
}
