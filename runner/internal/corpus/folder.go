package corpus

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// format is raised whenever documents or their terms change, and so with the way that words are split.
const format = 1

const (
	markName  = "corpus.json"
	indexName = "index"
)

// mark tells a corpus from any other folder.
type mark struct {
	Format int `json:"srmlab_corpus"`
	// Paths is a copy of the index's roots, from which an index that is lost can be made again.
	Paths []string `json:"paths,omitempty"`
}

func (m mark) write(path string) error {
	text, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(text, '\n'), 0o666)
}

// copyRoots is for the holder of the index's lock.
func copyRoots(folder string, roots []string) error {
	path := filepath.Join(folder, markName)
	if err := (mark{format, roots}).write(path + ".new"); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

// create makes a corpus where there is nothing, or an empty folder.
func create(folder string) error {
	entries, err := os.ReadDir(folder)
	if len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil //nolint:nilerr // recognize says what is there
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	return mark{Format: format}.write(filepath.Join(folder, markName))
}

func recognize(folder string) (m mark, err error) {
	if _, err := os.Stat(folder); errors.Is(err, fs.ErrNotExist) {
		return m, fmt.Errorf("%s: there is no such corpus; srmlab index CORPUS PATH makes one, where PATH may also be jdk or python", folder)
	}
	text, err := os.ReadFile(filepath.Join(folder, markName))
	switch {
	case errors.Is(err, fs.ErrPermission):
		return m, err
	case err != nil || json.Unmarshal(text, &m) != nil || m.Format < 1:
		return m, fmt.Errorf("%s is not a corpus, and was left as it is; name a corpus, or a new or empty folder to index into", folder)
	case m.Format > format:
		return m, fmt.Errorf("%s has corpus format %d, and this srmlab reads %d; upgrade srmlab, or index into a new folder", folder, m.Format, format)
	case m.Format < format:
		return m, fmt.Errorf("%s has corpus format %d, and this srmlab reads %d; remove it and index again", folder, m.Format, format)
	}
	return m, nil
}

func damaged(folder string, cause any) error {
	return fmt.Errorf("%s: the corpus is damaged (%v); to make it again, remove %s and run: srmlab index %[1]s", folder, cause, filepath.Join(folder, indexName))
}
