package format

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/language"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

const (
	// sniffSize is how much of a file decides its kind and its separator.
	sniffSize = 64 << 10
	// maxText bounds a file that is read whole, in bytes.
	maxText = 64 << 20
	// maxNesting stops a walk that a symbolic link leads in a circle.
	maxNesting = 32
)

// file is a file or folder, on disk or embedded.
type file struct {
	fsys  fs.FS
	name  string // within fsys
	shown string // as the user would name it
	disk  string // the absolute path, or "" if embedded
	dir   bool
	depth int
}

func (f file) base() string { return norm.NFC.String(path.Base(f.name)) }

// plain returns the file's name without a gzip extension.
func (f file) plain() string {
	if name := f.base(); strings.EqualFold(path.Ext(name), ".gz") {
		return name[:len(name)-len(".gz")]
	}
	return f.base()
}

func (f file) extension() string { return strings.ToLower(path.Ext(f.plain())) }

func (f file) stem() string { return strings.TrimSuffix(f.plain(), path.Ext(f.plain())) }

// fault names the file in err, if there is one.
func (f file) fault(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", f.shown, err)
}

// isHidden also holds for the lock files of office programs, the backups of editors, and a script's results.
func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || name == "__pycache__" || strings.HasSuffix(name, ".study") ||
		strings.HasSuffix(name, "~") || strings.HasPrefix(name, "#") && strings.HasSuffix(name, "#")
}

// entries lists a folder in natural order, without hidden files.
func (f file) entries() ([]file, error) {
	if f.depth > maxNesting {
		return nil, f.fault(fmt.Errorf("folders are nested more than %d deep", maxNesting))
	}
	list, err := fs.ReadDir(f.fsys, f.name)
	if err != nil {
		return nil, f.fault(err)
	}
	var entries []file
	for _, entry := range list {
		name := entry.Name()
		if isHidden(name) {
			continue
		}
		child := file{fsys: f.fsys, name: path.Join(f.name, name), shown: filepath.Join(f.shown, name), depth: f.depth + 1}
		if f.disk != "" {
			child.disk = filepath.Join(f.disk, name)
		}
		info, err := fs.Stat(f.fsys, child.name)
		if err != nil {
			return nil, child.fault(err)
		}
		child.dir = info.IsDir()
		entries = append(entries, child)
	}
	sortNaturally(entries, func(f file) string { return f.name })
	return entries, nil
}

// sortNaturally puts test2 before test10.
func sortNaturally[T any](items []T, name func(T) string) {
	natural := collate.New(language.Und, collate.Numeric)
	slices.SortStableFunc(items, func(a, b T) int {
		return cmp.Or(natural.CompareString(name(a), name(b)), strings.Compare(name(a), name(b)))
	})
}

// walk calls fn for every file below the folder, with its path from there.
func (f file) walk(prefix string, fn func(f file, relative string) error) error {
	entries, err := f.entries()
	for _, entry := range entries {
		switch {
		case err != nil:
		case entry.dir:
			err = entry.walk(prefix+entry.base()+"/", fn)
		default:
			err = fn(entry, prefix+entry.base())
		}
	}
	return err
}

// input is an open file, with any gzip compression undone.
type input struct {
	*bufio.Reader
	io.Closer
	gzipped bool
}

func (f file) open() (input, error) {
	raw, err := f.fsys.Open(f.name)
	if err != nil {
		return input{}, f.fault(err)
	}
	in := input{Reader: bufio.NewReaderSize(raw, sniffSize), Closer: raw}
	if magic, _ := in.Peek(2); bytes.Equal(magic, []byte{0x1f, 0x8b}) {
		unzipped, err := gzip.NewReader(in.Reader)
		if err != nil {
			return input{}, errors.Join(f.fault(err), raw.Close())
		}
		in.Reader, in.gzipped = bufio.NewReaderSize(unzipped, sniffSize), true
	}
	return in, nil
}

// decoded turns bytes into text.
func decoded(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(encoding.UTF8Validator))
}

// readFault words an error that was met while reading the given line.
func readFault(line int, err error) error {
	switch {
	case errors.Is(err, encoding.ErrInvalidUTF8):
		return fmt.Errorf("line %d: this is not UTF-8 text; save it as UTF-8", line)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("line %d: the compressed file is cut short", line)
	}
	return err
}

func readAll(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxText+1))
	if len(data) > maxText {
		return nil, fmt.Errorf("the file is larger than the limit of %d MiB", maxText>>20)
	}
	return data, readFault(bytes.Count(data, []byte("\n"))+1, err)
}

func (f file) text() (string, error) {
	in, err := f.open()
	if err != nil {
		return "", err
	}
	defer in.Close()
	data, err := readAll(decoded(in))
	return string(data), f.fault(err)
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// eachLine calls fn with the lines that are not blank, comments or the fence
// of a code block, and names the line in its error.
func eachLine(text string, fn func(line string, number int) error) error {
	for i, line := range strings.Split(lineEnds.Replace(text), "\n") {
		if line = strings.TrimSpace(line); line == "" || isRemark(line) {
			continue
		}
		if err := fn(line, i+1); err != nil {
			return fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	return nil
}

func isRemark(text string) bool {
	return strings.HasPrefix(text, "#") || strings.HasPrefix(text, "//") || strings.HasPrefix(text, "```")
}
