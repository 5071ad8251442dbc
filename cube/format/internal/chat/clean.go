// Package chat takes the code out of a language model's reply.
//
// A reply is divided at its fences into Passages. For a Prompt to complete, Clean picks the code
// that answers it, drops prose and examples, and restores what only the prompt had.
package chat

import (
	"regexp"
	"strings"

	"srmlab/cube/format/internal/mask"
	"srmlab/cube/lazy"
)

// Prompt is code that a model was asked to complete, and the name of the function that it is to write.
type Prompt struct{ Language, Text, Entry string }

// Defines reports whether the prompt holds the head of its function.
func (p Prompt) Defines() bool {
	return definitionAt(p.Language, mask.Code(p.Language, p.Text), p.Entry) >= 0
}

// javaClosers ends the method and the class that a Java prompt opens.
const javaClosers = "\n    }\n}\n"

// Clean returns the program that a chat reply stands for, and whether that
// differs from taking the reply as a plain completion. It removes what is not
// the answer and restores what the prompt had; it never mends the answer.
func (p Prompt) Clean(reply string) (source string, changed bool) {
	code, fenced := replyCode(p, reply)
	masked := mask.Code(p.Language, code)
	code = code[:len(masked)]
	if at := definitionAt(p.Language, masked, p.Entry); at >= 0 && !continuesPrompt(p.Language, masked[:at]) {
		source = withPreamble(p, code, at)
	} else {
		source = continued(p, code, fenced)
	}
	source = withoutExamples(p.Language, source, p.Entry)
	plain := p.Text + reply
	if p.Language == "java" {
		plain += javaClosers
	}
	return source, source != plain
}

// Program is Clean for a prompt that may have no text. It returns false if the reply holds no code.
func (p Prompt) Program(reply string) (source string, ok bool) {
	code, _ := replyCode(p, reply)
	masked := mask.Code(p.Language, code)
	if strings.TrimSpace(masked) == "" {
		return "", false
	}
	if p.Text != "" {
		source, _ = p.Clean(reply)
		return source, true
	}
	at := definitionAt(p.Language, masked, p.Entry)
	if p.Language == "java" && !javaClassHead().MatchString(masked) {
		p.Text = "class Sample {\n"
	} else if at < 0 && p.Language == "java" {
		return code, true
	}
	return withoutExamples(p.Language, withPreamble(p, code[:len(masked)], max(at, 0)), p.Entry), true
}

// definitionAt finds the line of masked code on which a function is defined, or returns -1.
func definitionAt(language, masked, name string) int {
	pattern := `(?:async +)?def +NAME *\(|NAME *= *lambda\b`
	switch language {
	case "java":
		pattern = `(?:[^\n]*[{;] *)?(?:[\w<>\[\],.?]+ +)*[\w.]+(?:<[^\n(){};]*>)?(?:\[\])* +NAME *\([^(){};]*\)[\w\s,.]*\{`
	case "javascript":
		pattern = `(?:export +(?:default +)?)?(?:(?:async +)?function\*? +NAME *\(|(?:const|let|var) +NAME *=)`
	case "go":
		pattern = `func +NAME *[(\[]`
	}
	// Models respell names, and the drivers match them without regard to case and underscores.
	letters := strings.Split(strings.ReplaceAll(name, "_", ""), "")
	for i, letter := range letters {
		letters[i] = regexp.QuoteMeta(letter)
	}
	pattern = strings.ReplaceAll(pattern, "NAME", "(?i:"+strings.Join(letters, "_?")+")")
	if at := regexp.MustCompile(`(?m)^[ \t]*(?:` + pattern + `)`).FindStringIndex(masked); at != nil {
		return at[0]
	}
	return -1
}

// continuesPrompt reports whether the masked code before a definition is the
// body of the prompt's function, so that the definition is only a repetition.
func continuesPrompt(language, before string) bool {
	if language != "python" {
		return mask.OpenBraces(before) < 0
	}
	return mask.Margin(before) != "" && !declarationStart().MatchString(before)
}

// continued appends a function's body to the prompt, and closes what is open.
func continued(p Prompt, body string, fenced bool) string {
	source := p.Text + body
	switch open := mask.OpenBraces(mask.Code(p.Language, source)); {
	case p.Language == "python":
		if fenced && p.Defines() && mask.Margin(body) == "" {
			return p.Text + "    " + strings.ReplaceAll(strings.TrimRight(body, "\n"), "\n", "\n    ") + "\n"
		}
	case p.Language == "java" && open > 1:
		return source + javaClosers
	case open == 1 && (fenced || p.Language == "java"):
		return source + "\n}\n"
	}
	return source
}

var futureImport = lazy.Regexp(`(?m)^from __future__ import .*\n`)

// withPreamble completes code that defines the function itself, at the given
// offset, with the imports and helpers that only the prompt has.
func withPreamble(p Prompt, code string, at int) string {
	preamble := p.Text
	if end := definitionAt(p.Language, mask.Code(p.Language, preamble), p.Entry); end >= 0 {
		preamble = preamble[:end]
	}
	switch p.Language {
	case "java":
		return javaProgram(preamble, code, at)
	case "go":
		return goProgram(preamble, code)
	case "python":
		code = mask.Outdented(code, mask.Margin(mask.Code(p.Language, code)))
		future := strings.Join(futureImport().FindAllString(code, -1), "")
		return future + preamble + futureImport().ReplaceAllString(code, "")
	}
	return notRedeclared(p.Language, preamble, code) + code
}
