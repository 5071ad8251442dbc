package ui_test

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"

	"srmlab/ui"
)

// crowd is many guests' connections to one server. They keep no screen: a frame is known by a
// letter that only it has, since the renderer sends the cells that changed and no others.
type crowd struct {
	*lab
	port string
	key  ssh.Signer
}

const onOverview, onMatrix, onRunning = "Ω", "›", "ë"

// newCrowd writes the files of a cube with an executable abstraction, and a key.
func newCrowd(t testing.TB, systems, tests int) *crowd {
	needProgram(t, "python3")
	needLandlock(t)
	c := &crowd{lab: newLab(t)}
	var calls string
	for n := range tests {
		calls += fmt.Sprintf("f(%d) -> %[1]d\n", n)
	}
	for n := range systems {
		c.write(fmt.Sprintf("f/systems/s%d.py", n), fmt.Sprintf("import time\ndef f(n):\n    time.sleep(0.002)\n    return n %% %d\n", tests-n))
	}
	_, key, _ := ed25519.GenerateKey(nil)
	c.key, _ = ssh.NewSignerFromKey(key)
	c.write("f/calls.txt", calls, "other.csv", observed(onOverview+",t,s,1"),
		"keys", "role=runner "+strings.TrimSpace(string(ssh.MarshalAuthorizedKey(c.key.PublicKey())))+" Zo"+onRunning)
	for _, args := range [][]string{{"import", c.path("c.srh"), c.path("f"), c.path("other.csv")}, {"run", c.path("c.srh"), "--python", realPython()}} {
		if said := new(bytes.Buffer); ui.Main(t.Context(), args, io.Discard, said) != 0 {
			t.Fatal(said)
		}
	}
	return c
}

func (c *crowd) session() *ssh.Session {
	c.Helper()
	client, err := ssh.Dial("tcp", "127.0.0.1:"+c.port, &ssh.ClientConfig{Auth: []ssh.AuthMethod{ssh.PublicKeys(c.key)}, HostKeyCallback: ssh.InsecureIgnoreHostKey()})
	if err != nil {
		c.Fatal(err)
	}
	c.Cleanup(func() { _ = client.Close() })
	session, err := client.NewSession()
	if err != nil {
		c.Fatal(err)
	}
	return session
}

// done returns how many cells the job has done, or -1 if there is none.
func (c *crowd) done() int {
	var jobs []jobRow
	if out, err := c.session().Output("jobs --format json"); err != nil || json.Unmarshal(out, &jobs) != nil || len(jobs) == 0 {
		return -1
	}
	return jobs[0].Done
}

func (c *crowd) startRun() {
	if err := c.session().Start("run --repetitions 200"); err != nil {
		c.Fatal(err)
	}
	pollUntil(c, "the run's first cells", func() bool { return c.done() > 0 })
}

// browser is one guest's workbench.
type browser struct {
	session *ssh.Session
	keys    io.Writer

	mu      sync.Mutex
	drawn   []byte
	changed chan struct{}
}

func (b *browser) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.drawn = append(b.drawn, p...)
	select {
	case b.changed <- struct{}{}:
	default:
	}
	return len(p), nil
}

// step sends keys, if there are any, and waits for a mark in what is drawn from then on.
func (b *browser) step(keys, mark string) (time.Duration, error) {
	if keys != "" {
		b.mu.Lock()
		b.drawn = nil
		b.mu.Unlock()
	}
	start := time.Now()
	_, err := io.WriteString(b.keys, keys)
	for late := time.After(time.Minute); err == nil; {
		b.mu.Lock()
		drawn := string(b.drawn)
		b.mu.Unlock()
		if strings.Contains(drawn, mark) {
			break
		}
		select {
		case <-b.changed:
		case <-late:
			err = fmt.Errorf("after %q there is no %s in %.2000q", keys, mark, drawn)
		}
	}
	return time.Since(start), err
}

// arrive opens workbenches, each of which must show the run.
func (c *crowd) arrive(count int) (all []*browser) {
	for range count {
		b := &browser{session: c.session(), changed: make(chan struct{}, 1)}
		b.keys, _ = b.session.StdinPipe()
		b.session.Stdout = b
		if err := errors.Join(b.session.RequestPty("xterm-256color", 40, 120, nil), b.session.Shell()); err != nil {
			c.Fatal(err)
		}
		all = append(all, b)
	}
	for _, b := range all {
		for _, mark := range []string{onOverview, onRunning} {
			if _, err := b.step("", mark); err != nil {
				c.Fatal(err)
			}
		}
	}
	return all
}

// browse has everyone open the matrix and go back, a key in each pause on average, and returns the sorted times from key to frame.
func (c *crowd) browse(all []*browser, rounds int, pause time.Duration, inMatrix func(*browser) error) (times []time.Duration) {
	var running sync.WaitGroup
	var mu sync.Mutex
	for _, b := range all {
		running.Go(func() {
			for step := range 2 * rounds {
				time.Sleep(rand.N(2 * pause))
				took, err := b.step([]string{"\r", "q"}[step%2], []string{onMatrix, onOverview}[step%2])
				if err == nil && step%2 == 0 && inMatrix != nil {
					err = inMatrix(b)
				}
				if err != nil {
					c.Error(err)
					return
				}
				mu.Lock()
				times = append(times, took)
				mu.Unlock()
			}
		})
	}
	running.Wait()
	slices.Sort(times)
	return times
}

// The server is in this process, where the race detector sees it.
func TestFiftyGuestsBrowseDuringARun(t *testing.T) {
	onlyIfLong(t)
	t.Parallel()
	c := newCrowd(t, 4, 20)
	log, err := os.Create(c.path("server.log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan int)
	go func() {
		ended <- ui.Main(ctx, []string{"serve", c.path("c.srh"), "--authorized-keys", c.path("keys"), "--host-key", c.path("host"), "--listen", "0", "--jobs", "1"}, log, log)
	}()
	defer func() {
		if stop(); <-ended != 0 {
			t.Error(c.bytesOf("server.log"))
		}
	}()
	c.port = c.awaitPort()
	c.startRun()
	all, before := c.arrive(50), c.done()
	c.browse(all, 2, 50*time.Millisecond, func(b *browser) error {
		_, err := io.WriteString(b.keys, "jlcjd")
		return errors.Join(err, b.session.WindowChange(24+rand.N(10), 80+rand.N(40)))
	})
	if out, err := c.session().CombinedOutput("oracle vote voted"); err != nil {
		t.Errorf("%v: %s", err, out)
	}
	pollUntil(c, "the run's progress", func() bool { return c.done() > before })
	for _, b := range all {
		_, _ = io.WriteString(b.keys, "q")
	}
	for _, b := range all {
		if err := b.session.Wait(); err != nil {
			t.Errorf("a workbench ends with %v", err)
		}
	}
}

// BenchmarkGuests measures the real program during a run, at 120×40 and two keys a second from each guest.
func BenchmarkGuests(b *testing.B) {
	const guests, pause = 50, 500 * time.Millisecond
	c := newCrowd(b, 40, 50)
	s := c.serve("--host-key", c.path("host"))
	c.port = s.port
	resident := func() float64 {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.process.Process.Pid))
		kib, _ := strconv.ParseFloat(regexp.MustCompile(`VmRSS:\s*(\d+)`).FindStringSubmatch(string(status))[1], 64)
		return kib / 1024
	}
	measure := func(all []*browser, rounds int) float64 {
		times := c.browse(all, rounds, pause, nil)
		if b.Failed() || c.done() < 0 {
			b.Fatal("a guest failed, or the run ended")
		}
		b.ReportMetric(times[len(times)/2].Seconds()*1000, fmt.Sprintf("median-ms/%d-guests", len(all)))
		b.ReportMetric(times[len(times)*95/100].Seconds()*1000, fmt.Sprintf("p95-ms/%d-guests", len(all)))
		mib := resident()
		b.ReportMetric(mib, fmt.Sprintf("MiB/%d-guests", len(all)))
		return mib
	}
	c.startRun()
	first := c.arrive(1)
	alone := measure(first, 20)
	b.ReportMetric((measure(append(first, c.arrive(guests-1)...), 15)-alone)/(guests-1), "MiB/connection")
	b.ReportMetric(0, "ns/op")
}
