package tui

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"srmlab/ui/internal/action"
)

// spare has, by path, a session that its last test left as it was. Opening one costs more than most tests.
var spare = map[string]*action.Session{}

// borrow opens the samples, or a file that no test changes, unless that has been done.
func borrow(t testing.TB, path string) *action.Session {
	session, ctx := spare[path], context.Background()
	if delete(spare, path); session == nil {
		session = openSession(t, path)
	}
	changes := func() int {
		log, err := session.Log(ctx)
		check(t, err)
		return len(log.Rows)
	}
	before := changes()
	t.Cleanup(func() {
		if spare[path] == nil && !session.Stored() && !session.Unsaved() && changes() == before {
			spare[path] = session
		} else {
			check(t, session.Close())
		}
	})
	return session
}

func openSession(t testing.TB, path string) (session *action.Session) {
	var err error
	if path == "" {
		session, err = action.OpenSamples(context.Background())
	} else {
		session, _, err = new(action.Caller).Open(context.Background(), []string{path}, action.Browse)
	}
	check(t, err)
	return session
}

func onSamples(t testing.TB, width, height int) *user {
	return attend(t, borrow(t, ""), usual, width, height)
}

func samplesWith(t testing.TB, options Options) *user {
	return attend(t, borrow(t, ""), options, 100, 40)
}

func onFile(t testing.TB, path string, width, height int) *user {
	if strings.HasPrefix(path, sharedData) {
		return attend(t, borrow(t, path), usual, width, height)
	}
	return start(t, openSession(t, path), width, height)
}

var sharedData = filepath.Join("..", "..", "..", "..", "shared", "data")

// onStudy opens a study folder f, made of files given as name and content in turn.
func onStudy(t testing.TB, width, height int, files ...string) *user {
	dir := filepath.Join(t.TempDir(), "f")
	for i := 0; i < len(files); i += 2 {
		write(t, filepath.Join(dir, files[i]), files[i+1])
	}
	return onFile(t, dir, width, height)
}

func write(t testing.TB, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func need(t testing.TB, what string, err error) {
	t.Helper()
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatalf("CI needs %s", what)
	}
	if err != nil {
		t.Skipf("this test needs %s", what)
	}
}

func needPython(t testing.TB) {
	t.Helper()
	_, err := exec.LookPath("python3")
	need(t, "python3", err)
}

func lassoFile(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(sharedData, "lasso", name)
	_, err := os.Stat(path)
	need(t, "the shared data in ../shared/data", err)
	return path
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
