package ui_test

import (
	"fmt"
	"strings"
	"testing"
)

// asks runs s.star, and compares its exit status and the seeds of the requests that it sends.
func (l *lab) asks(m *modelServer, what string, wantStatus int, want string, flags ...string) string {
	l.Helper()
	before := len(m.calls())
	_, stderr, status := l.try(append([]string{"study", "s.star", "--endpoint", m.URL, "--retries", "0"}, flags...)...)
	var seeds []string
	for _, call := range m.calls()[before:] {
		seeds = append(seeds, fmt.Sprint(call.Seed))
	}
	if got := strings.Join(seeds, " "); got != want || status != wantStatus {
		l.Errorf("%s: exit %d after the seeds %q, want %d after %q\n%s", what, status, got, wantStatus, want, stderr)
	}
	return stderr
}

func (l *lab) wantExchanges(step, want string) {
	l.Helper()
	got, _ := l.run("sql", "s.study/"+step+".srh", "--format", "csv", "SELECT string_agg(status, ' ' ORDER BY exchange) AS statuses FROM exchanges")
	if got != "statuses\n"+want+"\n" {
		l.Errorf("step %s has the exchanges %q, want %q", step, got, want)
	}
}

func TestARerunAsksAModelOnlyWhatIsNew(t *testing.T) {
	l, m := studyLab(t), newModelServer(t, "system", "null", "system")
	l.write("s.star", "import_('gcd')\nsample(model='replay', samples=2, describe='gcd')\n")
	l.asks(m, "at first", 0, "1 2")
	l.write("gcd/systems/more.py", "def gcd(a, b): return 1\n")
	l.wantText("the rerun", l.asks(m, "with another system", 0, ""), "had the answer to 2 requests", `--redo "sample"`)
	l.wantExchanges("sample", "complete empty")
	l.replace("s.star", "samples=2", "samples=3")
	l.asks(m, "with one more", 0, "3")
	l.asks(m, "with --redo", 0, "1 2 3", "--redo", "sample")
	l.replace("s.star", "samples=3", "samples=1, temperature=0")
	l.asks(m, "with another temperature", 0, "1")
	l.replace("s.star", "describe='gcd'", "describe='the divisor'")
	l.asks(m, "with another prompt", 0, "1")
}

func TestARerunMakesUpForRequestsThatFailed(t *testing.T) {
	l, m := studyLab(t), newModelServer(t, "system", "500 overloaded", "500 overloaded", "500 overloaded", "system", "500 overloaded", "system")
	l.write("s.star", "import_('gcd')\nsample(model='replay', samples=4, describe='gcd')\n")
	l.wantText("the error", l.asks(m, "until it stops", 1, "1 2 2 2"), "3 of 4 requests", "3 requests in a row")
	l.asks(m, "with one failure", 0, "2 3 3")
	l.asks(m, "without any", 0, "4")
	l.wantExchanges("sample", "complete complete complete complete")
	l.wantText("the rerun", l.asks(m, "once it is whole", 0, ""), "step sample: kept")
}

func TestNoReplyServesTwoCallsOrBranches(t *testing.T) {
	l, m := studyLab(t), newModelServer(t, "null", "refusal", "filtered")
	const ask = "generate(strategy='llm', model='replay', repeats=1)\n"
	l.write("s.star", "step('base')\nimport_('gcd')\n"+ask+"step('a')\n"+ask+"step('b', after='base')\n"+ask)
	l.asks(m, "at first", 0, "1 1 1")
	l.write("gcd/systems/more.py", "def gcd(a, b): return 1\n")
	l.asks(m, "with another system", 0, "")
	l.wantExchanges("a", "empty refused")
	l.wantExchanges("b", "empty filtered")
	// Both branches have the reply that their base no longer asks for.
	l.replace("s.star", "import_('gcd')\n"+ask, "import_('gcd')\n")
	l.asks(m, "without the base's", 0, "")
	l.wantExchanges("a", "empty")
	l.wantExchanges("b", "filtered")
}

func TestARecordingSaysHowToAskTheModelAnew(t *testing.T) {
	l, m := recordLab(t), newModelServer(t, "system", "401 key", "system")
	l.run("import", "c.srh", "sign")
	l.run("sample", "c.srh", "-n", "1", "--endpoint", m.URL, "--model", "replay", "--temperature", "0.5", "--max-tokens", "99")
	l.run("run", "c.srh")
	l.fails(m.generate("--repeats", "1"), "401")
	script, _ := l.run("script", "c.srh")
	l.wantText("the script", strings.ReplaceAll(script, "\n#", ""), `with model="replay", temperature=0.5, max_tokens=99`)
	if strings.Contains(script, "stopped before its end") {
		t.Errorf("a request that failed has marked a whole run:\n%s", script)
	}
	l.write("s.star", script)
	l.asks(m, "in a replay", 0, "")
	got, _ := l.run("model", "show", "s.study", "1")
	l.wantText("the exchange", got, "replay, from given replies, seed 1, temperature 0.5, at most 99 tokens")
	l.write("s.star", "import_('sign')\nsample(samples=1, model='replay', temperature=0.5, max_tokens=99)\n")
	l.asks(m, "without the replies", 0, "1")
	l.replace("s.star", "model='replay', ", "")
	l.wantText("the error", l.asks(m, "without a model", 1, ""), "give model=NAME, since a script does not read SRMLAB_MODEL")
}
