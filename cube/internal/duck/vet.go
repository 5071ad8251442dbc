package duck

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"srmlab/cube/lazy"
)

// DuckDB's own parser decides every question here, since a second lexer could
// disagree with it, and the driver executes all but the last of the statements
// that it is asked to prepare.

// stumble is harmless in a string, a quoted name or a comment, and a syntax
// error anywhere else. Put in the place of some text, it shows whether that is code.
const stumble = ",,"

var (
	// mayEnd matches a semicolon that may have nothing but comments after it.
	mayEnd    = lazy.Regexp(`^;\s*($|;|--|/\*)`)
	explained = lazy.Regexp(`(?is)^(?:\s|--[^\n]*\n|/\*.*?\*/)*(EXPLAIN\b\s*(?:ANALY[SZ]E\b|\(\s*(?:ANALY[SZ]E|FORMAT)\b[\w\s,]*\))?)`)
	// acting matches calls of the table functions that write files, change settings or run further SQL.
	acting = lazy.Regexp(`(?i)"?\b((?:en|dis)able_(?:logging|profiling|peg_parser)|(?:force_)?checkpoint|truncate_duckdb_logs|query|json_execute_serialized_sql)"?\s*(\(|--|/\*)`)
)

// vet returns the one query in text, without its semicolon, and any EXPLAIN before it.
func (tx *Tx) vet(text string) (explain, query string) {
	switch {
	case strings.ContainsRune(text, 0):
		tx.Fail(errors.New("the query holds a NUL character; write it as chr(0)"))
	case tx.isBlank(text):
		tx.Fail(errors.New("there is no query; try: FROM systems"))
	case !tx.parses(text):
		tx.Fail(tx.syntaxError(text))
	}
	query, single := tx.first(text)
	if !single {
		tx.Fail(errors.New("this is more than one statement; run one query at a time"))
	}
	if found := explained().FindStringSubmatch(query); found != nil {
		explain, query = found[1]+" ", query[len(found[0]):]
	}
	if !tx.parses(subquery(query)) {
		tx.Fail(errors.New("SQL here only reads: use SELECT, FROM, WITH, PIVOT, DESCRIBE, SUMMARIZE, SHOW or EXPLAIN"))
	}
	for _, at := range acting().FindAllStringSubmatchIndex(query, -1) {
		if !tx.parses(query[:at[0]] + stumble + query[at[4]:]) {
			tx.Fail(errors.New("SQL here only reads, and cannot call " + query[at[2]:at[3]]))
		}
	}
	return explain, query
}

// first returns the first statement of text, and reports whether it is the only one.
func (tx *Tx) first(text string) (string, bool) {
	single := func(text string) bool { return tx.parses(strings.ReplaceAll(text, ";", stumble)) }
	for at := 0; at < len(text) && tx.err == nil; at++ {
		if text[at] == ';' && mayEnd().MatchString(text[at:]) && tx.isBlank(text[at:]) && single(text[:at]) {
			return text[:at], true
		}
	}
	return text, single(text)
}

// syntaxError words what is wrong with a text that does not parse, and points at the place.
func (tx *Tx) syntaxError(text string) error {
	var message string
	var position int
	tx.Each("SELECT r->>'error_message', coalesce((r->>'position')::INTEGER, -1) FROM (SELECT json_serialize_sql(?::VARCHAR) AS r)",
		[]any{text}, []any{&message, &position}, func() {})
	if runes := []rune(text); position >= 0 && position <= len(runes) {
		lines := strings.Split(string(runes[:position]), "\n")
		before := []rune(lines[len(lines)-1])
		after, _, _ := strings.Cut(string(runes[position:]), "\n")
		quote := fmt.Sprintf("LINE %d: %s", len(lines), string(before[max(0, len(before)-quoted):]))
		message += fmt.Sprintf("\n\n%s%.*s\n%*s^", quote, quoted, after, utf8.RuneCountInString(quote), "")
	}
	return errors.New("Parser Error: " + message)
}

// quoted is how many characters an error shows on each side of its place.
const quoted = 32

func (tx *Tx) parses(text string) bool {
	return One[bool](tx, "SELECT (json_serialize_sql(?::VARCHAR)->>'error_type') IS DISTINCT FROM 'parser'", text)
}

func (tx *Tx) isBlank(text string) bool {
	return One[bool](tx, "SELECT coalesce(json_array_length(json_serialize_sql(?::VARCHAR), 'statements') = 0, false)", text)
}
