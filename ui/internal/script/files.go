package script

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/lazy"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/paths"
	"srmlab/ui/internal/study"
)

// output is a file or folder that a call writes.
type output struct {
	study.File
	// Corpus is set for one, which is no result to publish.
	Corpus bool `json:"corpus,omitempty"`
	// Copy has the file of a call that changed the cube, so that losing it does not cost the step.
	Copy []byte `json:"copy,omitempty"`
}

func (r *run) beside(path string) string { return paths.From(r.home, path) }

// own finds a name among the script's files and cubes so far. The path is empty for any other, and for one that starts with ./.
func (p *pass) own(name string) (path, digest string, err error) {
	if strings.HasPrefix(name, "./") {
		return "", "", nil
	}
	clean := filepath.Clean(name)
	path = filepath.Join(p.Folder, clean)
	if digest, own := p.written[clean]; own {
		return path, digest, nil
	}
	if s, own := p.finished(strings.TrimSuffix(clean, cube.Extension)); own && filepath.Ext(clean) == cube.Extension {
		return p.study.Path(s.Cube), s.Cube.Digest, nil
	}
	_, absent := os.Stat(p.beside(name))
	for written := range p.written {
		if isBelow(clean, written) || isBelow(written, clean) && absent != nil {
			// What the last run wrote there, and this one has not, is no part of it.
			for old := range p.kept.files {
				if _, again := p.written[old]; !again && isBelow(old, clean) {
					err = errors.Join(err, p.kept.remove(old))
				}
			}
			digest, unreadable := study.Digest(p.ctx, path)
			return path, digest, errors.Join(err, unreadable)
		}
	}
	return "", "", nil
}

func isBelow(path, folder string) bool {
	return strings.HasPrefix(path, folder+string(filepath.Separator))
}

// input finds what a script reads: among its own files, or else beside it.
func (p *pass) input(name string) (path, digest string, err error) {
	if path, digest, err = p.own(name); path != "" {
		return path, digest, err
	}
	if path = p.beside(name); study.Is(path) {
		return "", "", fmt.Errorf("%s is a study; name the cube of one of its steps, or build on it with step(..., after=%[1]q)", name)
	}
	if p.digests[path] == "" {
		if p.digests[path], err = study.Digest(p.ctx, path); errors.Is(err, fs.ErrNotExist) {
			return "", "", fmt.Errorf("%s: no such file or folder; paths start at the script's folder", path)
		} else if err != nil {
			return "", "", err
		}
	}
	p.addInput(study.File{Path: filepath.ToSlash(name), Digest: p.digests[path]})
	// A cube that is open has its latest changes in a log.
	log, _ := study.Digest(p.ctx, cube.LogOf(path))
	return path, p.digests[path] + log, nil
}

func (p *pass) addInput(f study.File) {
	if !slices.Contains(p.study.Inputs, f) {
		p.study.Inputs = append(p.study.Inputs, f)
	}
}

// target checks the name of a file that a script writes.
func (p *pass) target(name string) (string, error) {
	clean := filepath.Clean(name)
	switch first, _, _ := strings.Cut(clean, string(filepath.Separator)); {
	case !filepath.IsLocal(clean) || !isWithin(p.Folder, filepath.Join(p.Folder, clean)):
		return "", fmt.Errorf("%s: a script writes only into its results folder, %s; give a name such as %s", name, p.Folder, filepath.Base(clean))
	case strings.HasPrefix(first, ".") || strings.EqualFold(first, study.ListName) || strings.EqualFold(filepath.Ext(first), cube.Extension):
		return "", fmt.Errorf("%s: that name is kept for the study's own files and cubes", name)
	}
	return clean, nil
}

// locate gives a call's words their paths. It returns a digest of all that decides the call, and what it will write.
func (p *pass) locate(c *call) (key string, outputs []output, err error) {
	hash := sha256.New()
	add := func(texts ...string) { _, _ = fmt.Fprintf(hash, "%q\n", texts) }
	if add(c.Name, c.input); c.usesCube() {
		add(p.state)
	}
	for _, words := range [][]word{c.flags, c.arguments} {
		for i := range words {
			w := &words[i]
			switch role := p.roleOf(*w, c); role {
			case Input:
				path, digest, err := p.input(w.text)
				if err != nil {
					return "", nil, err
				}
				// Names are taken from a file's own and from its nearest folders. A corpus has whole paths.
				parts := strings.Split(filepath.Clean(w.text), string(filepath.Separator))
				if add(w.flag, filepath.Join(parts[max(0, len(parts)-3):]...), digest); c.Name == "index" && len(c.arguments) > 1 {
					add(paths.Resolved(path))
				}
				w.text = path
			case Query:
				add(w.flag, w.text)
				if w.text, err = p.withFiles(w.text, add); err != nil {
					return "", nil, err
				}
			case Output, Corpus:
				name, err := p.target(w.text)
				if err != nil {
					return "", nil, err
				}
				if _, again := p.written[name]; again && role == Corpus {
					return "", nil, fmt.Errorf("%s is made already, and a script makes a corpus once; give all its paths in one call", name)
				}
				add(w.flag, name)
				w.text, outputs = filepath.Join(p.Folder, name), append(outputs, output{File: study.File{Path: name}, Corpus: role == Corpus})
			default:
				add(w.flag, w.text)
			}
		}
	}
	// A new version of the program answers questions afresh. A new corpus would have the searches run again.
	if !c.changes() && !slices.ContainsFunc(outputs, func(o output) bool { return o.Corpus }) {
		add(action.Version())
	}
	return hex.EncodeToString(hash.Sum(nil)), outputs, nil
}

// queriedFile matches a function of SQL that reads a file, with its first argument if that is a string, and a file after FROM.
var queriedFile = lazy.Regexp(`(?i)(\bread_\w+\s*\(\s*)(?:'((?:[^']|'')*)')?|(\b(?:from|join)\s+)'((?:[^']|'')*\.(?:[ct]sv|parquet|jsonl?|ndjson|gz))'`)

// withFiles makes inputs of the files that a query reads, and gives it their paths.
func (p *pass) withFiles(query string, add func(...string)) (_ string, err error) {
	query = queriedFile().ReplaceAllStringFunc(query, func(found string) string {
		parts := queriedFile().FindStringSubmatch(found)
		name := strings.ReplaceAll(parts[2]+parts[4], "''", "'")
		if name == "" {
			err = errors.New("a script's query names each file in a string of its own, so that a rerun can tell when it has changed")
			return found
		}
		path, digest, absent := p.input(name)
		add(digest)
		err = cmp.Or(err, absent)
		return parts[1] + parts[3] + "'" + strings.ReplaceAll(path, "'", "''") + "'"
	})
	return query, err
}

// roleOf settles the roles that depend on the call.
func (p *pass) roleOf(w word, c *call) Role {
	switch {
	case w.text == "-" || w.role == Cube:
		return Plain
	case w.role == Corpus && len(c.arguments) == 1:
		return Input
	case w.role == Maybe:
		own, _, _ := p.own(w.text)
		if _, err := os.Stat(p.beside(w.text)); err != nil && own == "" && !strings.ContainsRune(w.text, '/') && filepath.Ext(w.text) != cube.Extension {
			return Plain
		}
		return Input
	}
	return w.role
}

// makeRoom takes away what an earlier run wrote under a name, since a command replaces no folder.
// A file is replaced as a command would do it, but a folder with anyone else's work is not.
func (p *pass) makeRoom(name string) error {
	path := filepath.Join(p.Folder, name)
	switch info, err := os.Lstat(path); {
	case err != nil:
	case info.IsDir() && !p.kept.made(name):
		if os.Remove(path) != nil {
			return p.kept.foreign(name)
		}
	case info.Mode().IsRegular() && !p.kept.made(name):
		if p.Tell("warning: " + path + " is not as this study left it, and is written afresh"); p.kept.files[name] == nil {
			return nil
		}
	}
	if err := os.RemoveAll(path); err != nil {
		return err
	}
	return errors.Join(p.kept.claim(name, unfinished), os.MkdirAll(filepath.Dir(path), 0o777))
}

// gather describes what a call has written.
func (p *pass) gather(outputs []output, copies bool) (made []output, err error) {
	for _, o := range outputs {
		path := p.study.Path(o.File)
		if o.Digest, err = study.Digest(p.ctx, path); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil && copies {
			o.Copy, err = os.ReadFile(path)
		}
		if err != nil {
			return nil, err
		}
		made = append(made, o)
	}
	return made, nil
}

// restore reports whether a kept call's output is as the call left it, or could be made so.
func (p *pass) restore(o output) bool {
	if _, err := p.target(o.Path); err != nil {
		return false
	}
	path := p.study.Path(o.File)
	if now, _ := study.Digest(p.ctx, path); now == o.Digest {
		return true
	}
	return o.Copy != nil && p.makeRoom(o.Path) == nil && os.WriteFile(path, o.Copy, 0o666) == nil
}

// wrote lists an output.
func (p *pass) wrote(o output) error {
	p.written[o.Path] = o.Digest
	p.study.Outputs = slices.DeleteFunc(p.study.Outputs, func(f study.File) bool { return f.Path == o.Path })
	if !o.Corpus {
		p.study.Outputs = append(p.study.Outputs, o.File)
	}
	return p.kept.claim(o.Path, o.Digest)
}
