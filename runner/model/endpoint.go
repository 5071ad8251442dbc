// Package model asks a language model for tests and systems, through any OpenAI-compatible chat endpoint.
//
// An Endpoint holds the address and the credentials, and keeps the credentials out of every text that
// leaves this package. A Client asks it and retries. Prompts are made from templates, and Vet tries
// the tests of a reply on the system that they were written for. Nothing here is stored.
package model

import (
	"encoding/base64"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"srmlab/cube/lazy"
)

const (
	chatPath = "/chat/completions"
	hidden   = "***"
	// A secret this long is no word by chance, and is hidden even within one.
	longSecret = 12
)

var (
	secretName = lazy.Regexp(`(?i)key|token|secret|sig|auth|pass|code`)
	// Local servers take any key, and their manuals suggest these. Hiding them would only damage code.
	standIn = lazy.Regexp(`(?i)^(.{0,3}|none|null|empty|dummy|test|ollama|lm-studio)$`)
)

// Endpoint is a server that the user named. There is no default one.
type Endpoint struct {
	base    url.URL
	key     string
	secrets *regexp.Regexp
}

// NewEndpoint reads an address such as http://localhost:11434/v1. Its errors do not repeat the address, which may hold a secret.
func NewEndpoint(address, key string) (*Endpoint, error) {
	base, err := url.Parse(strings.TrimSpace(address))
	key = strings.TrimSpace(key)
	switch {
	case err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Hostname() == "":
		return nil, errors.New("the endpoint must be a URL that starts with http:// or https://, such as http://localhost:11434/v1")
	case strings.Contains(base.Path+base.Fragment+base.RawQuery, "@"):
		return nil, errors.New("the endpoint has an @ after its host; in a password, write / as %2F, ? as %3F and # as %23")
	case strings.ContainsFunc(key, func(r rune) bool { return unicode.IsControl(r) || r > unicode.MaxASCII }):
		return nil, errors.New("the key must be one line of ASCII")
	}
	base.Path, base.RawPath, base.Fragment = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), chatPath), "", ""
	if base.Path == "" {
		base.Path = "/v1"
	}
	return &Endpoint{base: *base, key: key, secrets: secretsOf(base, key)}, nil
}

// secretsOf matches the credentials in each spelling that a server may echo. It is nil if there are none.
func secretsOf(base *url.URL, key string) *regexp.Regexp {
	secrets := []string{key}
	if base.User != nil {
		password, _ := base.User.Password()
		secrets = append(secrets, password, base64.StdEncoding.EncodeToString([]byte(base.User.Username()+":"+password)))
		if password == "" || len(base.User.Username()) >= longSecret {
			secrets = append(secrets, base.User.Username())
		}
	}
	for pair := range strings.SplitSeq(base.RawQuery, "&") {
		if name, text, _ := strings.Cut(pair, "="); secretName().MatchString(name) || len(pair) >= 2*longSecret {
			plain, _ := url.QueryUnescape(text) // what does not decode is hidden as it was typed
			secrets = append(secrets, text, plain)
		}
	}
	var patterns []string
	for _, secret := range slices.DeleteFunc(secrets, standIn().MatchString) {
		for _, spelled := range []string{secret, url.QueryEscape(secret), url.PathEscape(secret), strings.ReplaceAll(secret, "/", `\/`)} {
			pattern := regexp.QuoteMeta(strings.ToValidUTF8(spelled, ""))
			if len(secret) < longSecret && !strings.ContainsFunc(secret, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) }) {
				pattern = `\b` + pattern + `\b`
			}
			if pattern != "" {
				patterns = append(patterns, pattern)
			}
		}
	}
	if patterns == nil {
		return nil
	}
	all := regexp.MustCompile(strings.Join(patterns, "|"))
	all.Longest()
	return all
}

// Hide takes the endpoint's credentials out of a text, and makes it valid UTF-8.
func (e *Endpoint) Hide(text string) string {
	if text = strings.ToValidUTF8(text, "\uFFFD"); e.secrets == nil {
		return text
	}
	return e.secrets.ReplaceAllLiteralString(text, hidden)
}

// String is the address without its user, password and query.
func (e *Endpoint) String() string { return e.Hide(e.base.Scheme + "://" + e.base.Host + e.base.Path) }
