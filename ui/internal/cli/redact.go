package cli

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"srmlab/cube/lazy"
)

// The tag secret marks a flag whose value is a credential, and secret:"url" an address that may hold one.

type secrecy int

const (
	plain secrecy = iota + 1
	inURL
	whole
)

// secrets has the secrecy of each flag, of each variable, and of each command's arguments.
type secrets map[string]secrecy

func secretsOf(app *kong.Application) secrets {
	all := secrets{}
	note := func(v *kong.Value, names ...string) {
		kind := plain
		if v.Tag.Get("secret") == "url" {
			kind = inURL
		} else if v.Tag.Has("secret") {
			kind = whole
		}
		for _, name := range names {
			all[name] = max(all[name], kind)
		}
	}
	for _, command := range app.Leaves(false) {
		for _, flag := range slices.Concat(command.AllFlags(false)...) {
			note(flag.Value, append([]string{"--" + flag.Name}, flag.Tag.Envs...)...)
		}
		for _, argument := range command.Positional {
			note(argument, command.Name)
		}
	}
	return all
}

const redacted = "***"

var (
	// A password may hold any character, so all up to the last @ goes.
	afterScheme = lazy.Regexp(`(?s)(://).*@`)
	beforeHost  = lazy.Regexp(`(?s)^(\w+://)?.*@`)
	longFlag    = lazy.Regexp(`^(--[A-Za-z]|-[A-Za-z]{2})[\w-]*$`)
)

// redact takes the credentials out of a command line, which need not parse.
// A flag that no command has may be a secret one mistyped, and counts as that.
func (s secrets) redact(line string) string {
	words, quote := splitLine(line)
	if quote != 0 {
		return "a command with a quote that is not closed"
	}
	var next, arguments secrecy
	for i, word := range words {
		kind := max(next, arguments)
		name, text, joined := strings.Cut(word, "=")
		own, known := s[name]
		if !known && longFlag().MatchString(name) {
			own = whole
		}
		switch next = 0; {
		case kind == whole:
			word = redacted
		case joined && own != 0:
			word = name + "=" + own.hide(text)
		default:
			word = kind.hide(word)
		}
		if !joined && strings.HasPrefix(name, "-") {
			next = own
		} else if !joined {
			arguments = max(arguments, own)
		}
		if words[i] = word; strings.ContainsAny(word, " \t\n'\"") {
			words[i] = "'" + quoteRest(word, '\'') + "'"
		}
	}
	return strings.TrimSpace(strings.Join(words, " "))
}

func (kind secrecy) hide(text string) string {
	switch kind {
	case whole:
		return redacted
	case inURL:
		return beforeHost().ReplaceAllString(text, "${1}"+redacted+"@")
	}
	return afterScheme().ReplaceAllString(text, "${1}"+redacted+"@")
}
