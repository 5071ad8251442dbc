package ui_test

import (
	"debug/elf"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

var clone = flag.Bool("clone", false, "run TestGoInstallFromAClone, which compiles all of srmlab again")

func checkout(t *testing.T) string {
	t.Helper()
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	return root
}

// worksAlone tries an installed program as a new user would, in an empty folder that is also their home.
func worksAlone(t *testing.T, program string) {
	t.Helper()
	needProgram(t, "python3")
	l := newLab(t)
	l.env = []string{"XDG_CONFIG_HOME=" + l.dir, "XDG_STATE_HOME=" + l.dir, "XDG_CACHE_HOME=" + l.dir, "SRMLAB_CONFIG="}
	term := l.shell(fmt.Sprintf("HOME=%q %q", l.dir, program)).sees("4 abstractions")
	term.press("G", "Enter").sees("samples › gcd").press("=").sees("C1 vs C2", "def gcd")
	term.press("q", "q", "q").sees("exit 0")

	l.write("problems.jsonl", doubleProblem("D/0"),
		"model.jsonl", completed("D/0", doubles)+completed("D/0", squares)+completed("D/0", halves)+completed("D/0", "    return 3 * x - 2\n"))
	l.must(program, "eval", "model.jsonl", "--problems", "problems.jsonl", "--k", "1", "-o", "passk.json")
	var rows []struct{ Estimate float64 }
	if text := l.must("cat", "passk.json"); json.Unmarshal([]byte(text), &rows) != nil || len(rows) != 1 || rows[0].Estimate != 0.75 {
		t.Errorf("three of the four completions pass, but eval says %s", text)
	}
}

func wantIn(t *testing.T, what, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%s lacks %q:\n%.2000s", what, want, text)
		}
	}
}

func TestARelease(t *testing.T) {
	onlyIfLong(t)
	t.Parallel()
	needProgram(t, "dpkg-shlibdeps")
	l := newLab(t)
	l.env = []string{"DEBFULLNAME=", "DEBEMAIL="}
	script := filepath.Join(checkout(t), ".ci", "release")
	if out, err := exec.Command(script, "--version", "one", l.path("refused")).CombinedOutput(); err == nil || !strings.Contains(string(out), "one is not a version") {
		t.Errorf("a bad version gives %v: %s", err, out)
	}
	l.must(script, "--quick", "--version", "1.2.3-rc.1", ".")
	archive := "srmlab-1.2.3-rc.1-linux-" + runtime.GOARCH + ".tar.gz"
	deb := "srmlab_1.2.3~rc.1_" + strings.TrimSpace(l.must("dpkg", "--print-architecture")) + ".deb"
	wantIn(t, "the check of the sums", l.must("sha256sum", "-c", "SHA256SUMS"), archive, deb)

	installed := func(t *testing.T, l *lab, prefix, zsh, licences string) {
		program := filepath.Join(prefix, "bin", "srmlab")
		wantIn(t, "the version", l.must(program, "--version"), "srmlab 1.2.3-rc.1 (")
		share := func(name string) string { return l.must("zcat", "-f", filepath.Join(prefix, "share", name)) }
		wantIn(t, "the man page", share("man/man1/srmlab.1.gz"), ".TH SRMLAB 1", "1.2.3")
		wantIn(t, "bash's script", share("bash-completion/completions/srmlab"), "complete -F")
		wantIn(t, "zsh's script", share("zsh/"+zsh+"/_srmlab"), "#compdef srmlab")
		wantIn(t, "fish's script", share("fish/vendor_completions.d/srmlab.fish"), "complete -c srmlab")
		wantIn(t, "the sample", share("doc/srmlab/samples/gcd/calls.txt"), "gcd(")
		terms := share("doc/srmlab/" + licences)
		wantIn(t, licences, terms, "The Go Authors", "DuckDB Foundation", "NOTICE.txt")
		for line := range strings.Lines(l.must("go", "version", "-m", program)) {
			if words := strings.Fields(line); words[0] == "dep" {
				wantIn(t, licences, terms, words[1]+"@"+words[2])
			}
		}
		worksAlone(t, program)
	}
	t.Run("archive", func(t *testing.T) {
		own := newLab(t)
		own.must("tar", "-xf", l.path(archive), "--strip-components=1")
		installed(t, own, own.dir, "site-functions", "THIRD-PARTY-LICENSES")
		file, err := elf.Open(own.path("bin/srmlab"))
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		if file.Section(".symtab") != nil {
			t.Error("the binary is not stripped")
		}
	})
	t.Run("deb", func(t *testing.T) {
		own := newLab(t)
		wantIn(t, "the control file", own.must("dpkg-deb", "--field", l.path(deb)), "Depends: libc6 (>= ", "libstdc++6 (>= ", "Recommends: python3")
		own.write("root/var/lib/dpkg/status", "")
		own.env = []string{"PATH=" + os.Getenv("PATH") + ":/usr/sbin:/sbin"} // dpkg looks for ldconfig
		dpkg := []string{"--root", own.path("root"), "--log", os.DevNull, "--force-not-root,depends,unsafe-io"}
		own.must("dpkg", append(dpkg, "--install", l.path(deb))...)
		if faults := own.must("dpkg", append(dpkg, "--verify", "srmlab")...); faults != "" {
			t.Error(faults)
		}
		installed(t, own, own.path("root/usr"), "vendor-completions", "copyright")
		own.must("dpkg", append(dpkg, "--purge", "srmlab")...)
		if _, err := os.Stat(own.path("root/usr")); err == nil {
			t.Errorf("purging leaves %s", own.must("find", "root/usr"))
		}
	})
}

func TestGoInstallFromAClone(t *testing.T) {
	if !*clone {
		t.Skip("this test takes a minute; run it with -clone")
	}
	t.Parallel()
	needProgram(t, "git")
	l := newLab(t)
	l.env = []string{"GOBIN=" + l.path("bin"), "GIT_CONFIG_GLOBAL=" + os.DevNull}
	// The origin has what would be committed now, so that the test does not depend on the last commit.
	l.must("git", "init", "--bare", "origin.git")
	git := []string{"--git-dir", l.path("origin.git"), "--work-tree", checkout(t), "-c", "user.name=test", "-c", "user.email="}
	l.must("git", append(git, "add", "--all")...)
	l.must("git", append(git, "commit", "--message", "All")...)
	l.must("git", "clone", "file://"+l.path("origin.git"), "clone")
	l.must("go", "-C", "clone", "install", "-buildvcs=true", ".")
	commit := l.must("git", "-C", "clone", "rev-parse", "HEAD")[:12]
	if err := os.RemoveAll(l.path("clone")); err != nil {
		t.Fatal(err)
	}
	wantIn(t, "the version", l.must(l.path("bin/srmlab"), "--version"), "-dev.", commit)
	worksAlone(t, l.path("bin/srmlab"))
}
