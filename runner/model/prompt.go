package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/format"
	"srmlab/cube/lazy"
	"srmlab/runner/generate"
)

const (
	testsTemplate = "Generate {{framework}} tests for the following {{language}} code.\n\n```\n{{source}}\n```\n\n" +
		"Call only the operations of this interface:\n\n{{interface}}\n{{preconditions}}\n" +
		"Keep each test straight-line: literal arguments, results compared with literals, and no loops, mocks or helper functions. " +
		"Answer with one block of code.\n"
	completionTemplate = "Complete the following {{language}} code.\n\n```\n{{prompt}}\n```\n{{description}}\n" +
		"Answer with the whole function in one block of code, without tests or examples.\n"
	interfaceTemplate = "Implement {{name}} in {{language}}, with this interface:\n\n{{interface}}\n{{description}}\n" +
		"Use only the standard library. Answer with one block of code, without tests or examples.\n"
)

var (
	placeholder = lazy.Regexp(`\{\{\s*([A-Za-z_]\w*)\s*\}\}`)
	// A prompt for a system has no placeholder for a solution or a test.
	placeholders = map[cube.Purpose][]string{
		cube.ForTests:  {"source", "interface", "name", "language", "framework", "preconditions"},
		cube.ForSystem: {"prompt", "interface", "name", "description", "language"},
	}
	titles     = map[string]string{"python": "Python", "java": "Java", "javascript": "JavaScript", "go": "Go"}
	frameworks = map[string]string{"python": "pytest", "java": "JUnit 4", "javascript": "node:test", "go": "table-driven"}
	// The note of a benchmark's language is for srmlab, and would contradict a request for another.
	languageNote = lazy.Regexp(`\n// language: \w+`)
)

// CheckTemplate refuses a user's template that has a placeholder with no value, or that says nothing of the abstraction.
func CheckTemplate(template string, purpose cube.Purpose) error {
	known, specific := placeholders[purpose], false
	list := "{{" + strings.Join(known, "}}, {{") + "}}"
	for _, at := range placeholder().FindAllStringSubmatchIndex(template, -1) {
		name := template[at[2]:at[3]]
		if !slices.Contains(known, name) {
			return fmt.Errorf("line %d: there is no placeholder {{%s}} here; there are %s", 1+strings.Count(template[:at[0]], "\n"), name, list)
		}
		specific = specific || name != "language" && name != "framework"
	}
	if !specific {
		return errors.New("it says nothing of the abstraction; put in some of " + list)
	}
	return nil
}

func fill(template string, a cube.Abstraction, language string, values map[string]string) string {
	values["name"], values["language"], values["interface"] = a.Name, titles[language], languageNote().ReplaceAllString(a.LQL, "")
	return placeholder().ReplaceAllStringFunc(template, func(found string) string { return values[strings.Trim(found, "{} \t\r\n")] })
}

// TestsPrompt asks for tests of a problem's first system. The template may be empty.
func TestsPrompt(template string, p *generate.Problem) string {
	subject, conditions := p.Systems[0], ""
	for _, c := range p.Preconditions {
		conditions += "\nThe arguments of " + c.Operation + " must satisfy:\n\n" + strings.TrimSpace(c.Code) + "\n"
	}
	if template == "" && p.LQL == "" {
		template = strings.Replace(testsTemplate, "Call only the operations of this interface:\n\n{{interface}}\n", "", 1)
	}
	return fill(cmp.Or(template, testsTemplate), p.Abstraction, subject.Language, map[string]string{
		"source": strings.Trim(subject.Source, "\r\n"), "framework": frameworks[subject.Language], "preconditions": conditions,
	})
}

// SystemPrompt asks for a system. The template and the description may be empty.
func SystemPrompt(template string, t format.Task, description string) string {
	if template == "" {
		if template = completionTemplate; t.Prompt == "" {
			template = interfaceTemplate
		}
		if description != "" {
			description = "\n" + description + "\n"
		}
	}
	given := cmp.Or(strings.Trim(t.Prompt, "\r\n"), languageNote().ReplaceAllString(t.LQL, ""))
	return fill(template, t.Abstraction, t.Language, map[string]string{"prompt": given, "description": description})
}
