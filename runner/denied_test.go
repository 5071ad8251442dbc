//go:build linux

package runner

import (
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	"srmlab/cube/sheet"
	"srmlab/runner/internal/driver"
)

// refusedSubjects have, for each language, a source around its functions, one function, and bodies with what they are denied.
// FILE and PORT are the test's own file and listener.
var refusedSubjects = map[string]struct {
	source, function string
	bodies           [][2]string
}{
	"python": {"import os, socket, subprocess, threading, time, urllib.request\n%s", "def f%d():\n %s\n", [][2]string{
		{"open('FILE').read()", "file access"},
		{"open('FILE', 'w')", "file access"},
		{"os.remove('FILE')", "file access"},
		{"os.rename('FILE', 'mine')", "file write"},
		{"os.chmod('FILE', 0o666)", "file write"},
		{"open('big', 'wb').truncate(1 << 30)", "file write"},
		{"socket.create_connection(('127.0.0.1', PORT))", "network"},
		{"urllib.request.urlopen('http://127.0.0.1:PORT')", "network"},
		{"subprocess.run(['FILE'])", "file access"},
		{"for _ in range(99): subprocess.Popen(['sleep', '9'])", "process"},
		{"for _ in range(99): threading.Thread(target=time.sleep, args=[9], daemon=True).start()", "thread"},
		{"bytearray(1 << 31)", "memory"},
		{"open('absent')", ""},
		{"raise PermissionError('not your account')", ""},
		{"return 'MemoryError'", ""},
	}},
	"javascript": {"const fs = require('fs'), cp = require('child_process')\n%s", "function f%d() { %s }\n", [][2]string{
		{"fs.readFileSync('FILE')", "file access"},
		{"fs.readdirSync(require('path').dirname('FILE'))", "file read"},
		{"fs.unlinkSync('FILE')", "file write"},
		{"return new Promise((yes, no) => require('net').connect(PORT, '127.0.0.1', yes).on('error', no))", "network"},
		{"cp.execFileSync('FILE')", "process"},
		{"new ArrayBuffer(2 ** 31)", "memory"},
		{"fs.readFileSync('absent')", ""},
	}},
	"go": {"import (\"net\"; \"os\"; \"os/exec\"; \"path/filepath\")\nvar kept []byte\n%s", "func f%d() (err error) { %s; return }\n", [][2]string{
		{`_, err = os.ReadFile("FILE")`, "file access"},
		{`_, err = os.ReadDir(filepath.Dir("FILE"))`, "file access"},
		{`err = os.WriteFile("FILE", nil, 0o600)`, "file access"},
		{`err = os.Remove("FILE")`, "file write"},
		{`panic(os.Chmod("FILE", 0o666))`, "file write"},
		{`_, err = net.Dial("tcp", "127.0.0.1:PORT")`, "network"},
		{`err = exec.Command("FILE").Run()`, "process"},
		{`kept = make([]byte, 1<<31)`, "memory"},
		{`_, err = os.Open("absent")`, ""},
	}},
	"java": {"import java.io.*; import java.nio.file.*;\npublic class F {\n%s}", "public static void f%d() throws Exception { %s; }\n", [][2]string{
		{`new FileReader("FILE")`, "file access"},
		{`new FileWriter("FILE")`, "file access"},
		{`Files.readString(Path.of("FILE"))`, "file access"},
		{`Files.delete(Path.of("FILE"))`, "file access"},
		{`Files.setPosixFilePermissions(Path.of("FILE"), java.util.Set.of())`, "file write"},
		{`new java.net.Socket("127.0.0.1", PORT)`, "network"},
		{`new ProcessBuilder("FILE").start()`, "process"},
		{`for (int i = 0; i < 99; i++) new Thread(java.util.concurrent.locks.LockSupport::park).start()`, "thread"},
		{`long[] all = new long[1 << 29]`, "memory"},
		{`new FileReader("absent")`, ""},
	}},
}

func TestDenialsHaveTheirKinds(t *testing.T) {
	for language, d := range refusedSubjects {
		t.Run(language, func(t *testing.T) {
			runtime, box := needRuntime(t, language)
			listener, err := net.Listen("tcp", "127.0.0.1:0")
			if err != nil {
				t.Fatal(err)
			}
			defer listener.Close()
			_, file := openFolder(t)
			functions := ""
			for i, body := range d.bodies {
				functions += fmt.Sprintf(d.function, i, body[0])
			}
			own := strings.NewReplacer("FILE", file, "PORT", fmt.Sprint(listener.Addr().(*net.TCPAddr).Port))
			w := runtime.Worker(box)
			defer w.Close()
			for i, body := range d.bodies {
				stimulus, _ := driver.Prepare(sheet.Sheet{{Operation: fmt.Sprint("f", i)}}, language)
				rows, err := w.Run(t.Context(), driver.Job{Source: own.Replace(fmt.Sprintf(d.source, functions)), Stimulus: stimulus, Timeout: 5 * time.Second})
				if err != nil {
					t.Fatal(err)
				}
				if got := Denied(rows[0]); got != body[1] {
					t.Errorf("%s\ngave %s %s, which is %q, want %q", body[0], rows[0].Outcome, rows[0].Text, got, body[1])
				}
			}
		})
	}
}
