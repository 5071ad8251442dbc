package ui_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/nats-io/nkeys"
)

const anyPort = "127.0.0.1:0"

var oneSystem = pythonSystems{"plain": "def f(x): return x"}

func TestWorkersObserveWhatALocalRunDoes(t *testing.T) {
	t.Parallel()
	// The large source, argument and results are each too much for a message.
	f := newFarm(t, "f(1)\nf(2)\nf(3)\nf(4)\nf(\""+strings.Repeat("ab", 600_000)+"\")\n", pythonSystems{
		"plain": "def f(x): return x", "copy": "def f(x): return x",
		"large":   "def f(x): return [x, {2, 1}]\n" + strings.Repeat("# padding to make it large\n", 38_800),
		"raises":  "def f(x):\n    print('said', str(x)[:3])\n    raise ValueError('no')",
		"endless": "def f(x):\n    while True: pass",
		"broken":  "def f(x:",
		"reads":   "def f(x): return open(" + fmt.Sprintf("%q", writeSecretFile(t)) + ").read()",
	}, "systems/other.js", "function f(x) { return x }")
	needProgram(t, "node")
	flags := []string{"--timeout", "300ms"}
	want := f.execute(append([]string{"local.srh"}, flags...)...)
	if want.Reused == 0 || want.Skipped == 0 {
		t.Fatalf("the study should have reused and skipped cells: %+v", want)
	}

	// This coordinator has no runtime, and its --no-sandbox is not the workers'.
	bare := f.with("SRMLAB_PYTHON=/absent", "SRMLAB_NODE=/absent")
	run := bare.coordinate(arenaCube, append(flags, "--listen", anyPort, "--no-sandbox")...)
	first := f.worker(run.url(), "--name", "first")
	run.says("waiting for a worker that runs javascript")
	f.worker(run.url(), "--name", "second", "--languages", "javascript")
	if got := run.counts(); got != want {
		t.Errorf("workers filled %+v, and a local run %+v", got, want)
	}
	f.equalsLocal(arenaCube)
	bare.fills(runCounts{}, "--listen", anyPort)
	f.fills(runCounts{})

	settings, _ := f.run("sql", arenaCube, "--format", "csv", "SELECT value FROM srm_setting WHERE name LIKE 'hosts of Node%'")
	if !strings.Contains(settings, "second") {
		t.Errorf("the hosts of Node.js are %q", settings)
	}

	// The worker outlives the coordinator, and serves the next one.
	f.grow("systems/later.py", "def f(x): return 7")
	bare.fills(runCounts{Executed: 5}, "--listen", strings.TrimPrefix(run.url(), "nats://"))
	if status := first.end(syscall.SIGINT); status != 0 {
		t.Errorf("an interrupted worker ended with %d", status)
	}
	cube, _ := os.ReadFile(f.path(arenaCube))
	if strings.Contains(string(cube)+run.said()+first.said(), farmToken) {
		t.Error("the token was printed or stored")
	}
}

// writeSecretFile makes a file that anybody may read, but for the sandbox.
func writeSecretFile(t *testing.T) string {
	file, err := os.CreateTemp("", "srmlab-test-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.Remove(file.Name()) })
	_, _ = file.WriteString("secret")
	_ = file.Chmod(0o644)
	_ = file.Close()
	return file.Name()
}

func TestWorkersNeedCredentialsAndCheckCertificates(t *testing.T) {
	t.Parallel()
	f := newFarm(t, "f(1)", oneSystem)
	f.certify("ours")
	f.certify("theirs")
	f.write("token", "\uFEFF"+farmToken+"\r\n", "empty", "\n")
	anonymous := f.with("SRMLAB_NATS_TOKEN=")
	for _, args := range [][]string{{"run", arenaCube, "--listen", anyPort}, {"eval", "f", "--listen", anyPort}} {
		if _, stderr, status := anonymous.try(args...); status != 2 || !strings.Contains(stderr, "credentials are required") {
			t.Errorf("%s: exit %d with %q", args, status, stderr)
		}
	}
	anonymous.fails([]string{"run", arenaCube, "--listen", anyPort, "--token-file", "empty"}, "must hold the secret")

	identity := []string{"--tls-cert", "ours.pem", "--tls-key", "ours.key", "--tls-ca", "ours.pem"}
	run := anonymous.coordinate(arenaCube, append(identity, "--listen", anyPort, "--token-file", "token")...)
	url := run.url()
	if conn, err := nats.Connect(url, nats.RootCAs(f.path("ours.pem")), nats.ClientCert(f.path("ours.pem"), f.path("ours.key"))); err == nil {
		conn.Close()
		t.Error("a client with no token was let in")
	}
	for want, worker := range map[string]*daemon{
		"credentials are required": anonymous.worker(url, identity...),
		"refused the credentials":  anonymous.worker(strings.Replace(url, "://", "://wrong-secret@", 1), identity...),
		"name its authority":       f.worker(url, "--tls-ca", "theirs.pem"),
		"refused this side's cert": f.worker(url, "--tls-ca", "ours.pem"),
	} {
		if worker.says(want); worker.status() == 0 || strings.Contains(worker.said()+run.said(), "wrong-secret") {
			t.Errorf("a worker ended with %d, having said %q", worker.status(), worker.said())
		}
	}
	run.says("wrong credentials was refused")
	f.fails([]string{"run", "local.srh", "--listen", strings.TrimPrefix(url, "tls://")}, "address already in use")
	f.worker(url, identity...)
	if got := run.counts(); got.Executed != 1 {
		t.Errorf("over TLS the run filled %+v", got)
	}
}

func TestCoordinatorExecutesOnlyWithJobs(t *testing.T) {
	t.Parallel()
	f := newFarm(t, "f(1)", oneSystem)
	run := f.coordinate(arenaCube, "--listen", anyPort)
	run.says("waiting for a worker that runs python")
	if run.end(syscall.SIGINT) != 1 || !strings.Contains(run.said(), "interrupted after 0 of 1 cells") {
		t.Errorf("an interrupted coordinator said %q", run.said())
	}
	f.fills(runCounts{Executed: 1}, "--listen", anyPort, "--jobs", "1")
}

func TestRunsShareAClusterAndLeaveNothingOnIt(t *testing.T) {
	t.Parallel()
	cluster := startCluster(t, &server.Options{JetStream: true, Username: "lab", Password: "pass word", MaxPayload: 16 << 10})
	url := cluster.ClientURL()
	conn, err := nats.Connect(url, nats.UserInfo("lab", "pass word"))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	js, _ := jetstream.New(conn)
	streams := func() (names []string) {
		for name := range js.StreamNames(t.Context()).Name() {
			names = append(names, name)
		}
		slices.Sort(names)
		return names
	}
	if _, err := js.CreateStream(t.Context(), jetstream.StreamConfig{Name: "srmlab-of-somebody-else", Subjects: []string{"other"}}); err != nil {
		t.Fatal(err)
	}
	systems := pythonSystems{}
	for i := range 12 {
		systems[fmt.Sprint("s", i)] = fmt.Sprintf("def f(x): return str(x + %d) * 9000\n#%s", i, strings.Repeat("-", 2000*i))
	}
	f := newFarm(t, "f(1)\nf(2)", systems).with("SRMLAB_NATS_TOKEN=", "SRMLAB_NATS_USER=lab", "SRMLAB_NATS_PASSWORD=pass word")
	f.twin("second.srh")
	f.execute("local.srh")
	f.with("SRMLAB_NATS_PASSWORD=wrong").fails([]string{"run", arenaCube, "--nats", url}, "refused the credentials")

	killed := f.coordinate(arenaCube, "--nats", url)
	killed.says("waiting for a worker")
	killed.end(syscall.SIGKILL)
	// The server would drop the dead run's consumer after five minutes.
	if err := js.DeleteConsumer(t.Context(), streams()[1], "replies"); err != nil {
		t.Fatal(err)
	}
	one, other := f.coordinate(arenaCube, "--nats", url), f.coordinate("second.srh", "--nats", url)
	one.says("waiting for a worker")
	other.says("waiting for a worker")
	f.worker(url)
	if one.counts().Executed != 24 || other.counts().Executed != 24 {
		t.Errorf("the runs filled %+v and %+v", one.counts(), other.counts())
	}
	f.equalsLocal(arenaCube, "second.srh")
	if left := streams(); !slices.Equal(left, []string{"srmlab-of-somebody-else"}) {
		t.Errorf("the cluster is left with %s", left)
	}

	f.grow("systems/late.js", "function f(x) { return x }")
	lost := f.coordinate(arenaCube, "--nats", url, "--patience", "1s")
	lost.says("waiting for a worker")
	if err := js.DeleteStream(t.Context(), streams()[1]); err != nil {
		t.Fatal(err)
	}
	lost.says("lost this run's queue")

	plain := startCluster(t, &server.Options{Username: "lab", Password: "pass word"})
	f.fails([]string{"run", arenaCube, "--nats", plain.ClientURL()}, "needs JetStream")
}

func TestASystemThatKillsWorkersIsGivenUp(t *testing.T) {
	t.Parallel()
	// Out of the sandbox, a system can end the worker that started its harness.
	const killer = `import os, time
def f(x):
    while not os.path.exists(%[1]q): time.sleep(0.01)
    pid = int(open(%[1]q).read())
    os.remove(%[1]q)
    os.kill(pid, 9)`
	f := newFarm(t, "f(1)", oneSystem)
	f.grow("systems/killer.py", fmt.Sprintf(killer, f.path("pid")))
	run := f.coordinate(arenaCube, "--listen", anyPort, "--patience", "1s")
	deaths := 0
	for ; deaths < 10; deaths++ {
		worker := f.worker(run.url(), "--no-sandbox", "--jobs", "1")
		f.write("pid.new", fmt.Sprint(worker.cmd.Process.Pid))
		if err := os.Rename(f.path("pid.new"), f.path("pid")); err != nil {
			t.Fatal(err)
		}
		if pollUntil(t, "an end", func() bool { return run.isOver() || worker.isOver() }); run.isOver() {
			break
		}
	}
	run.says("killer.py is not run, and another run will try again: 3 workers in turn died")
	if got := run.counts(); got.Executed != 1 || deaths != 3 {
		t.Errorf("%d workers died, and the run filled %+v", deaths, got)
	}
}

func TestAClusterTakesACredsFile(t *testing.T) {
	t.Parallel()
	keys := func(pair nkeys.KeyPair, _ error) (nkeys.KeyPair, string) {
		public, _ := pair.PublicKey()
		return pair, public
	}
	operator, operatorID := keys(nkeys.CreateOperator())
	resolver := &server.MemAccResolver{}
	_, systemID := keys(nkeys.CreateAccount())
	account, accountID := keys(nkeys.CreateAccount())
	for id, disk := range map[string]int64{systemID: 0, accountID: jwt.NoLimit} {
		claims := jwt.NewAccountClaims(id)
		claims.Limits.DiskStorage = disk
		signed, _ := claims.Encode(operator)
		_ = resolver.Store(id, signed)
	}
	user, userID := keys(nkeys.CreateUser())
	signed, _ := jwt.NewUserClaims(userID).Encode(account)
	seed, _ := user.Seed()
	creds, _ := jwt.FormatUserConfig(signed, seed)
	url := startCluster(t, &server.Options{JetStream: true, TrustedKeys: []string{operatorID}, AccountResolver: resolver, SystemAccount: systemID}).ClientURL()

	f := newFarm(t, "f(1)", oneSystem).with("SRMLAB_NATS_TOKEN=")
	f.write("lab.creds", string(creds))
	f.worker(url, "--creds", "lab.creds")
	f.fills(runCounts{Executed: 1}, "--nats", url, "--creds", "lab.creds")
}

func TestABatchStaysWithALiveWorkerAndLeavesAnInterruptedOne(t *testing.T) {
	t.Parallel()
	// Out of the sandbox, a system can count its executions and wait for the test.
	const waits = `import os, time
def f(x):
    with open(%q, "a") as log: log.write("x")
    while not os.path.exists(%q): time.sleep(0.01)`
	f := newFarm(t, "f(1)", oneSystem)
	f.grow("systems/waits.py", fmt.Sprintf(waits, f.path("log"), f.path("go")))
	executions := func() int {
		log, _ := os.ReadFile(f.path("log"))
		return len(log)
	}
	run := f.coordinate(arenaCube, "--listen", anyPort, "--patience", "1s", "--timeout", "1m")
	first := f.worker(run.url(), "--no-sandbox", "--jobs", "2")
	pollUntil(t, "the first execution", func() bool { return executions() > 0 })
	time.Sleep(1600 * time.Millisecond) // past the patience
	if n := executions(); n != 1 {
		t.Errorf("a slow batch was executed %d times", n)
	}
	run.end(syscall.SIGINT)
	first.says("has ended")

	run = f.coordinate(arenaCube, "--listen", strings.TrimPrefix(run.url(), "nats://"), "--patience", "1h", "--timeout", "1m")
	pollUntil(t, "the second execution", func() bool { return executions() > 1 })
	first.end(syscall.SIGINT)
	run.says("has left")
	f.write("go", "")
	f.worker(run.url(), "--no-sandbox")
	if got := run.counts(); got.Executed != 1 || executions() != 3 {
		t.Errorf("the run filled %+v, after %d executions", got, executions())
	}
}
