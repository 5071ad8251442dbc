package action

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/ui/internal/paths"
	"srmlab/ui/internal/show"
	"srmlab/ui/internal/study"
)

// ScriptRequest asks for the study script that makes the cube again.
type ScriptRequest struct {
	// Folder is where the script will be, from which it names its inputs. By default it is the working folder.
	Folder string
	// Discreet names each input without its folder, and does not look at it. A guest gets nothing else.
	Discreet bool
	// anonymous names neither the cube's file nor its guests, for a bundle.
	anonymous bool
}

// Recording is the history of a cube as a study script.
type Recording struct {
	Text string
	// Calls counts the commands in it.
	Calls int
	// Inputs are the files and folders that it reads, spelled as in it.
	Inputs []string
	// Warnings say where a replay may give another result. Each is a comment in it too.
	Warnings []string
}

// Script spells the cube's history, without what was undone.
func (s *Session) Script(ctx context.Context, req ScriptRequest) (Recording, error) {
	calls, err := s.history(ctx)
	if err != nil {
		return Recording{}, err
	}
	w := scriptWriter{steps: map[string]int{}, stamps: map[string]string{}, discreet: req.Discreet || s.IsGuest()}
	w.folder, w.home = paths.Resolved(s.Caller.Path(cmp.Or(req.Folder, "."))), paths.Resolved(filepath.Dir(s.cube.Path()))
	title := s.Title()
	if req.anonymous {
		title = "the cube"
	}
	w.text.WriteString(comment("How " + title + " was made. srmlab study runs this script."))
	if len(calls) == 0 {
		w.text.WriteString(comment("Nothing has been done to it yet."))
	}
	for _, c := range calls {
		if req.anonymous {
			c.By = ""
		}
		w.write(c)
	}
	w.Text = w.text.String()
	return w.Recording, ctx.Err()
}

// WriteScript writes the script to a file, whose folder its inputs are named from.
func (s *Session) WriteScript(ctx context.Context, path string) (r Recording, err error) {
	if err := s.May("WriteScript"); err != nil {
		return r, err
	}
	if filepath.Ext(path) != study.ScriptExtension {
		return r, fmt.Errorf("%s: the name of a study script ends in %s", path, study.ScriptExtension)
	}
	if r, err = s.Script(ctx, ScriptRequest{Folder: filepath.Dir(path)}); err != nil {
		return r, err
	}
	return r, s.WriteFile(ctx, path, func(w io.Writer) error {
		_, err := io.WriteString(w, r.Text)
		return err
	})
}

const beforeJournal = `the cube's first changes were not recorded, as before format 6; if you have a copy of the cube from then, start with step("start", after="COPY.srh")`

func (s *Session) history(ctx context.Context) (calls []call, err error) {
	s.exports.Lock()
	defer s.exports.Unlock()
	err = s.cube.View(ctx, func(tx *cube.Tx) error {
		journal := tx.Journal()
		if journal == nil && tx.Abstractions() != nil {
			journal = []cube.Entry{{}}
		}
		entries := make([]entry, len(journal))
		for i, e := range journal {
			entries[i].turn = turn{e.Edit, e.Turn}
			if e.Calls == "" {
				entries[i].calls = []call{{Caveat: beforeJournal}}
			} else if json.Unmarshal([]byte(e.Calls), &entries[i].calls) != nil || entries[i].has(call.isDamaged) {
				entries[i].calls = []call{{Caveat: "the record of a change is damaged"}}
			}
		}
		calls = withoutRepeats(flattened(withoutUndone(append(entries, entry{calls: slices.Clone(s.exports.waiting)}))))
		for i, c := range calls {
			if c.Exchanges != nil {
				calls[i].Input = repliesOf(tx, c.Exchanges)
			}
		}
		return nil
	})
	return calls, err
}

var plainName = strings.NewReplacer("-", "", " ", "")

// isDamaged guards against a cube from elsewhere, whose journal must not put code into a script.
func (c call) isDamaged() bool {
	odd := func(name string) bool {
		return strings.Trim(plainName.Replace(name), "abcdefghijklmnopqrstuvwxyz") != ""
	}
	return c.Arguments < 0 || c.Arguments > len(c.Flags) || odd(c.Command) || slices.ContainsFunc(c.options(), func(o option) bool { return odd(o.flag) })
}

type scriptWriter struct {
	Recording
	text strings.Builder
	// folder is the script's, and home the cube's.
	folder, home string
	discreet     bool
	// stamps has that of each input as it is now.
	stamps map[string]string
	// steps counts those of each name. step is the kind of the current one, and by the guest who made the last call.
	steps    map[string]int
	step, by string
	// own has the names that a replay takes for its own cubes and files.
	own []string
}

func (w *scriptWriter) write(c call) {
	if kind := stepOf(c); kind != "" && kind != w.step {
		name := kind
		if w.steps[kind]++; w.steps[kind] > 1 {
			name = fmt.Sprint(kind, "-", w.steps[kind])
		}
		w.step, w.own = kind, append(w.own, name+cube.Extension)
		fmt.Fprintf(&w.text, "\nstep(%q)\n", name)
	}
	if c.By != w.by {
		w.by = c.By
		w.text.WriteString(comment("By " + cmp.Or(c.By, "the owner") + ":"))
	}
	if c.Remark != "" {
		w.text.WriteString(comment(c.Remark))
	}
	if c.Unfinished {
		w.warn(c, "this was stopped before its end, so a replay may do more")
	}
	w.warn(c, c.Caveat)
	c.Flags = slices.Clone(c.Flags)
	for _, f := range c.Files {
		name := w.input(c, f)
		if first, _, _ := strings.Cut(name, "/"); slices.Contains(w.own, first) {
			name = "./" + name
		}
		for i := range c.Flags {
			if c.Flags[i] == f.Path {
				c.Flags[i] = name
			}
		}
	}
	if c.Output != "" {
		w.own = append(w.own, c.Output)
	}
	if c.Command != "" {
		w.Calls++
		w.text.WriteString(c.String() + "\n")
	}
}

// stepOf names the kind of step that a call belongs in, or none if any will do. Each step keeps a cube, so edits share one.
func stepOf(c call) string {
	switch narrowed := c.values("--test") != nil || c.values("--system") != nil; {
	case c.Command == "" || c.Output != "":
		return ""
	case commandIn("import", "merge", "attach")(c):
		return "import"
	case c.Command == "run" && narrowed || slices.Contains(c.Flags, "--remove"):
	case commandIn("run", "cover", "mutate", "repair", "generate", "sample", "search", "select")(c):
		return c.Command
	}
	return "edit"
}

func (w *scriptWriter) warn(c call, text string) {
	if text == "" {
		return
	}
	w.text.WriteString(comment("Warning: " + text + "."))
	if c.Command != "" {
		text = fmt.Sprintf("line %d, %s: %s", strings.Count(w.text.String(), "\n")+1, c.Command, text)
	}
	w.Warnings = append(w.Warnings, show.Text(text))
}

// input returns the script's name for a file, and warns if that is not as it was.
func (w *scriptWriter) input(c call, f inputFile) (name string) {
	defer func() {
		if !slices.Contains(w.Inputs, name) {
			w.Inputs = append(w.Inputs, name)
		}
	}()
	if w.discreet {
		return filepath.Base(f.Path)
	}
	// A copy of the whole folder has its own.
	path := f.Path
	_, absent := os.Stat(path)
	if near := filepath.Join(w.home, f.Near); f.Near != "" && (absent != nil || filepath.IsLocal(f.Near)) {
		if _, err := os.Stat(near); err == nil {
			path, absent = near, nil
		}
	}
	if _, known := w.stamps[path]; !known && absent == nil && f.Stamp != "" {
		w.stamps[path] = stampOf(path)
	}
	switch name = relativeTo(w.folder, path); {
	case absent != nil:
		w.warn(c, name+" is no longer there")
	case f.Stamp != "" && f.Stamp != w.stamps[path]:
		w.warn(c, name+" has changed since it was read")
	}
	return name
}

// relativeTo names a file from a folder, unless the two have only the root in common.
func relativeTo(folder, path string) string {
	name, err := filepath.Rel(folder, filepath.Join(paths.Resolved(filepath.Dir(path)), filepath.Base(path)))
	if err != nil || strings.Count("/"+name, "/..") >= strings.Count(folder, "/") && folder != "/" {
		return path
	}
	if strings.HasPrefix(name, "-") {
		return "./" + name
	}
	return name
}
