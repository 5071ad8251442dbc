package action

import (
	"cmp"
	"strconv"
	"strings"

	"srmlab/cube"
	"srmlab/cube/lazy"
)

// Flags are the arguments of a command line after its source.
type Flags []string

// With adds a flag once for each value that is not empty.
func (f Flags) With(flag string, values ...string) Flags {
	for _, v := range values {
		if v != "" {
			f = f.always(flag, v)
		}
	}
	return f
}

// If adds a switch that is on.
func (f Flags) If(on bool, flag string) Flags {
	if on {
		return append(f[:len(f):len(f)], flag)
	}
	return f
}

// Flags returns those that select the scope.
func (sc Scope) Flags() Flags {
	f := Flags{}.With("-a", sc.Abstraction).With("--environment", sc.Environment).With("--tests", sc.Tests).With("--only", sc.Only...).With("--derived", sc.Derived)
	if sc.Repetition > 0 {
		f = f.With("--repetition", strconv.Itoa(sc.Repetition))
	}
	if sc.oracle() != cube.DefaultOracle {
		f = f.With("--oracle", sc.Oracle)
	}
	if !sc.Equality.IsDefault() {
		f = f.With("--equality", sc.Equality.String())
	}
	return f
}

var plainWord = lazy.Regexp(`^[\w@%+=:,./-]+$`)

// Command spells a command on the session's source for a POSIX shell. Where no
// one file holds what the session has, the source is the word CUBE.
func (s *Session) Command(name string, flags Flags) string {
	if s.IsGuest() {
		// The words pass through the guest's shell, and then through the server's own splitting.
		return "ssh HOST " + strings.TrimSpace(name+" "+twice(flags))
	}
	source := s.cube.Path()
	if source == "" && len(s.sources) == 1 && !s.Unsaved() {
		source = s.sources[0]
	}
	return CommandOn(cmp.Or(source, "CUBE"), name, flags)
}

// CommandOn spells a command on any source.
func CommandOn(source, name string, flags Flags) string {
	words := append([]string{source}, flags...)
	for i, word := range words {
		words[i] = quoted(word)
	}
	return "srmlab " + name + " " + strings.Join(words, " ")
}

func quoted(word string) string {
	if plainWord().MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func twice(flags Flags) string {
	words := make([]string, len(flags))
	for i, word := range flags {
		if words[i] = quoted(word); strings.Contains(word, "!") {
			words[i] = quoted(words[i]) // within double quotes, bash would search its history
		} else if words[i] != word {
			words[i] = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`").Replace(words[i]) + `"`
		}
	}
	return strings.Join(words, " ")
}
