package format

import (
	"regexp"
	"strings"
)

// javaClosers ends the method and the class that a Java prompt opens.
const javaClosers = "\n    }\n}\n"

// cleanReply returns the program that a chat reply stands for, and whether that
// differs from taking the reply as a plain completion. It removes what is not
// the answer and restores what the prompt had; it never mends the answer.
func cleanReply(p *problem, language, reply string) (source string, changed bool) {
	code, fenced := replyCode(p, language, reply)
	masked := maskCode(language, code)
	code = code[:len(masked)]
	if at := definitionAt(language, masked, p.entry); at >= 0 && !continuesPrompt(language, masked[:at]) {
		source = withPreamble(p, language, code, at)
	} else {
		source = continued(p, language, code, fenced)
	}
	source = withoutExamples(language, source, p.entry)
	plain := p.prompt + reply
	if language == "java" {
		plain += javaClosers
	}
	return source, source != plain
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
		return openBraces(before) < 0
	}
	return margin(before) != "" && !declarationStart.MatchString(before)
}

// margin returns the indentation of the first line that is not blank.
func margin(code string) string {
	first := len(code) - len(strings.TrimLeft(code, " \t\r\n"))
	if first == len(code) {
		return ""
	}
	return code[lineStart(code, first):first]
}

// continued appends a function's body to the prompt, and closes what is open.
func continued(p *problem, language, body string, fenced bool) string {
	source := p.prompt + body
	switch open := openBraces(maskCode(language, source)); {
	case language == "python":
		inFunction := definitionAt(language, maskCode(language, p.prompt), p.entry) >= 0
		if fenced && inFunction && margin(body) == "" {
			return p.prompt + "    " + strings.ReplaceAll(strings.TrimRight(body, "\n"), "\n", "\n    ") + "\n"
		}
	case language == "java" && open > 1:
		return source + javaClosers
	case open == 1 && (fenced || language == "java"):
		return source + "\n}\n"
	}
	return source
}

var futureImport = regexp.MustCompile(`(?m)^from __future__ import .*\n`)

// withPreamble completes code that defines the function itself, at the given
// offset, with the imports and helpers that only the prompt has.
func withPreamble(p *problem, language, code string, at int) string {
	preamble := p.prompt
	if end := definitionAt(language, maskCode(language, preamble), p.entry); end >= 0 {
		preamble = preamble[:end]
	}
	switch language {
	case "java":
		return javaProgram(preamble, code, at)
	case "go":
		return goProgram(preamble, code)
	case "python":
		code = outdented(code, margin(maskCode(language, code)))
		future := strings.Join(futureImport.FindAllString(code, -1), "")
		return future + preamble + futureImport.ReplaceAllString(code, "")
	}
	return notRedeclared(language, preamble, code) + code
}
