package format

import (
	"strings"

	"srmlab/cube"
	"srmlab/cube/format/internal/chat"
)

// Task is what a model is told of a system that it is to write.
type Task struct {
	cube.Abstraction
	Language string
	// Prompt is the benchmark's, if the abstraction came from one in this language.
	Prompt string
}

// PromptOf recovers a benchmark's prompt that a cube does not hold from a system that completes it,
// given with its Source and Completion.
// It returns "" for one that was cleaned or given whole, since any part of that may be a solution.
func PromptOf(a cube.Abstraction, s cube.System) string {
	at := strings.LastIndex(s.Source, s.Completion)
	if at < 0 || strings.TrimSpace(s.Completion) == "" {
		return ""
	}
	prompt := s.Source[:at]
	if s.Origin != cube.Reference && !(chat.Prompt{Language: s.Language, Text: prompt, Entry: Task{Abstraction: a}.entry()}).Defines() {
		return ""
	}
	return prompt
}

// entry is the operation by which the answer is known among the code of a reply.
func (t Task) entry() string {
	if ops := t.Interface().Methods(); len(ops) > 0 {
		return ops[0].Name
	}
	return t.Name
}

// System makes a model's nth sample from its reply, with the reasoning taken out in answer.
// A reply without code is a sample too, whose source compiles in no language.
func (t Task) System(model string, n int, reply, answer string) cube.System {
	source, ok := chat.Prompt{Language: t.Language, Text: t.Prompt, Entry: t.entry()}.Program(answer)
	if !ok || len(source) > MaxSource {
		source = "<the reply holds no code>\n"
	}
	s := series{t.Name, model}
	return cube.System{
		Name: s.name(n), Label: s.short().name(n), Origin: cube.Generated, Sample: cube.AnySample, Tags: map[string]string{modelTag: model},
		Language: t.Language, Source: source, Completion: reply,
	}
}

// prompts keeps each problem's, for a model to complete later.
func (im *importer) prompts(tasks map[taskKey]*task) {
	all := map[cube.ID]cube.Prompt{}
	for _, t := range tasks {
		if t.study.ID != 0 && strings.TrimSpace(t.prompt) != "" {
			all[t.study.ID] = cube.Prompt{Language: t.language, Text: t.prompt}
		}
	}
	im.tx.SetPrompts(all)
}
