package ui_test

import (
	"context"
	"errors"
	"html"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"srmlab/cube"
)

// browse returns a page as headless Chromium holds it once its scripts have run.
func (l *lab) browse(page string) string {
	l.Helper()
	l.write("browsed.html", page)
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--user-data-dir=" + l.TempDir(), "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(l.Context(), 2*time.Minute)
	defer cancel()
	dom, err := exec.CommandContext(ctx, "chromium", append(args, "file://"+l.path("browsed.html"))...).Output()
	if err != nil {
		l.Fatal(err)
	}
	return string(dom)
}

// markup would put an attribute on the page if it ran.
func markup(place string) string {
	return "<script>document.body.id='ran'<!--" + place + "--><img src=x onerror=document.body.id='ran'>"
}

func TestAReportShowsMarkupAsTypedInABrowser(t *testing.T) {
	t.Parallel()
	needProgram(t, "chromium")
	l := newLab(t)
	const closed = "</script></pre></svg><script>document.body.id='ran'</script>"
	name := "<script>name"
	l.write("study/"+name+"/calls.txt", "f(\"<script>call\") -> 1", "study/"+name+"/systems/one.py", "def f(x): return 1 # "+markup("source"),
		"study/"+name+"/systems/<script>system.py", "def f(x): return \""+closed+"\"",
		"study/calm/calls.txt", "f() -> 1", "study/calm/systems/one.py", "def f(): return 1")
	l.run("import", "c.srh", "study", "--tag", "model=<script>model")
	l.execute("c.srh")
	l.run("pivot", "c.srh", "--rows", "abstraction", "--cols", "model", "--save", "<script>view")
	c, err := cube.Open(t.Context(), l.path("c.srh"))
	if err != nil {
		t.Fatal(err)
	}
	err = c.Update(t.Context(), func(tx *cube.Tx) error {
		for _, a := range tx.Abstractions() {
			tx.SetNote(cube.Note{Abstraction: a.ID, Kind: cube.OnCluster, Name: "one.py", Label: "<script>label", Text: markup("note")})
		}
		return nil
	})
	if err := errors.Join(err, c.Close()); err != nil {
		t.Fatal(err)
	}
	l.run("report", "c.srh", "r.html")
	data, _ := os.ReadFile(l.path("r.html"))
	with := func(page, script string) string {
		return strings.Replace(page, "</body>", "<script>"+script+"</script></body>", 1)
	}

	dom := l.browse(with(string(data), "document.body.id='ran'"))
	if !strings.Contains(dom, "<body>") || !strings.Contains(dom, `<p id="controls">`) {
		t.Errorf("the policy must admit the page's own script and no other:\n%s", dom)
	}

	// Without the policy, escaping alone must do. The added script reports what a reader sees.
	dom = l.browse(with(regexp.MustCompile(`<meta http-equiv[^>]*>`).ReplaceAllString(string(data), ""), `
		document.querySelectorAll("details").forEach(d => d.open = true);
		const seen = [document.body.innerText, document.scripts.length + " scripts", document.images.length + " images"];
		const names = () => [...document.querySelectorAll("#abstractions tbody tr:not([hidden])")].map(r => r.cells[0].innerText);
		const header = document.querySelectorAll("#abstractions th button")[1];
		header.click();
		header.click();
		seen.push("sorted " + names());
		const box = document.getElementById("filter");
		box.value = "CALM";
		box.dispatchEvent(new Event("input"));
		document.body.textContent = [...seen, "filtered " + names() + "."].join("\n");`))
	_, seen, calm := strings.Cut(dom, "<body>")
	if !calm {
		t.Fatalf("the markup ran:\n%s", dom)
	}
	for _, want := range []string{
		name, closed, markup("source"), markup("note"), "<script>call", "<script>system.py", "<script>model", "<script>view", "✓ <script>label",
		"CPython", "2 scripts", "0 images", "sorted calm," + name, "filtered calm.",
	} {
		if !strings.Contains(html.UnescapeString(seen), want) {
			t.Errorf("%q is not in:\n%s", want, seen)
		}
	}
}
