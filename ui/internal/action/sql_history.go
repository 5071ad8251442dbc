package action

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// History keeps one user's queries between sessions.
type History interface {
	// Load returns the queries, the oldest first.
	Load() ([]string, error)
	Add(query string) error
}

// maxHistory bounds the queries that are kept.
const maxHistory = 500

// StateFolder returns where the user's history and host key are kept, or "" if they have no home.
func StateFolder() string {
	state := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(state) {
		home, err := os.UserHomeDir()
		if err != nil {
			return ""
		}
		state = filepath.Join(home, ".local", "state")
	}
	return filepath.Join(state, "srmlab")
}

// LocalHistory returns the history in the user's state folder, or nil if there is no such folder.
func LocalHistory() History {
	if StateFolder() == "" {
		return nil
	}
	return historyFile(filepath.Join(StateFolder(), "sql-history.jsonl"))
}

// historyFile has a JSON string a line. Workbenches append to it, so that several can share it.
type historyFile string

func (h historyFile) Load() (queries []string, err error) {
	data, err := os.ReadFile(string(h))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	lines := slices.Collect(strings.Lines(string(data)))
	kept := lines[max(0, len(lines)-maxHistory):]
	if len(lines) > 2*maxHistory {
		err = os.WriteFile(string(h), []byte(strings.Join(kept, "")), 0o600)
	}
	for _, line := range kept {
		var query string
		if json.Unmarshal([]byte(line), &query) == nil {
			queries = Remembering(queries, query)
		}
	}
	return queries, err
}

func (h historyFile) Add(query string) error {
	if err := os.MkdirAll(filepath.Dir(string(h)), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(string(h), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(f).Encode(query), f.Close())
}

// Remembering returns queries with one more at the end, and nowhere else.
func Remembering(queries []string, query string) []string {
	return append(slices.DeleteFunc(queries, func(old string) bool { return old == query }), query)
}
