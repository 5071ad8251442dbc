package chat

import (
	"slices"
	"strings"

	"srmlab/cube/format/internal/mask"
	"srmlab/cube/lazy"
)

var (
	endToken = lazy.Regexp(`<\|(?:endoftext|end_of_text|eot_id|im_end|EOT|end|file_sep|endofmask)\|>|` +
		`</s>|<eos>|<end_of_turn>|<EOT>|<｜end▁of▁sentence｜>`)
	// Some models mark code with tags instead of a fence.
	codeTag   = lazy.Regexp(`(?m)^ *\[/?(?:PYTHON|JAVA|JAVASCRIPT|GO|CODE)\] *$`)
	reasoning = lazy.Regexp(`(?s)^\s*<think>.*?</think>\s*`)
	// Prose is two words in a row, a heading or a list item, at the margin.
	proseLine = lazy.Regexp("^(?:[\\pL][\\pL'’]*[,!.]? +[\\pL\\d`\"*]|\\p{Lu}\\pL*[:!.]\\s*$|\\*\\*\\pL|[-*] |\\d+\\. |`\\w)")
	codeWord  = lazy.Regexp(`^(?:import|from|package|def|class|async|await|if|elif|else|for|while|with|try|except|assert|return|raise|` +
		`del|global|function|const|let|var|export|new|throw|func|type|public|private|protected|static|final|abstract|` +
		`interface|enum|record|void|switch|case|do|defer)\b|^\w+ \w+ *[=;]|[;{}]\s*$`)
	declarationStart = lazy.Regexp(`^\s*(?:import|from|def|class|function|func|type)\b`)
)

// replyCode returns the part of a reply that is code, and whether it was in a fence.
func replyCode(p Prompt, reply string) (code string, fenced bool) {
	reply = withoutEndToken(reasoning().ReplaceAllString(reply, ""))
	blocks := fencedBlocks(p.Language, codeTag().ReplaceAllString(reply, mask.Fence))
	if len(blocks) == 0 {
		return WithoutProse(p.Language, reply), false
	}
	defines := func(block string) bool { return definitionAt(p.Language, mask.Code(p.Language, block), p.Entry) >= 0 }
	// A reply may quote the prompt before it answers.
	answer := slices.IndexFunc(blocks, func(block string) bool {
		return defines(block) && !strings.Contains(p.Text, strings.TrimSpace(block))
	})
	if answer < 0 {
		return blocks[max(0, slices.IndexFunc(blocks, func(block string) bool { return !defines(block) }))], true
	}
	for i, block := range blocks {
		if helper := p.Language != "java" && !defines(block) && declarationStart().MatchString(block); helper || i == answer {
			code += block
		}
	}
	return code, true
}

// withoutEndToken cuts a reply at the first end token that is not between quotes.
func withoutEndToken(reply string) string {
	for _, at := range endToken().FindAllStringIndex(reply, -1) {
		before := reply[mask.LineStart(reply, at[0]):at[0]]
		after, _, _ := strings.Cut(reply[at[1]:], "\n")
		quoted := func(quote string) bool { return strings.Count(before, quote)%2 == 1 && strings.Contains(after, quote) }
		if !quoted(`"`) && !quoted("'") {
			return reply[:at[0]]
		}
	}
	return reply
}

// fencedBlocks returns the code between fences. The first block may have been
// opened by the prompt, and the last may be cut short.
func fencedBlocks(language, reply string) (blocks []string) {
	at := len(mask.Code(language, reply))
	if at == len(reply) {
		return nil
	}
	if lead := reply[:at]; strings.TrimSpace(lead) != "" && !isProse(strings.TrimLeft(lead, "\r\n")) && !strings.HasPrefix(lead, "#") {
		if info, _, _ := strings.Cut(reply[at:], "\n"); strings.Trim(info, "` \r") == "" {
			reply = strings.TrimLeft(reply[at:], "`")
		}
		blocks = append(blocks, WithoutProse(language, lead))
	}
	for {
		before, rest, found := strings.Cut(reply, mask.Fence)
		_, rest, _ = strings.Cut(rest, "\n")
		if !found || rest == "" {
			return blocks
		}
		end := len(mask.Code(language, rest))
		block := strings.TrimRight(rest[:end], " \t\r\n") + "\n"
		if margin := before[mask.LineStart(before, len(before)):]; strings.TrimSpace(margin) == "" {
			block = mask.Outdented(block, margin)
		}
		blocks, reply = append(blocks, block), strings.TrimLeft(rest[end:], "`")
	}
}

func isProse(text string) bool {
	line, _, _ := strings.Cut(text, "\n")
	// A chat model's first token often begins with a space.
	line = strings.TrimPrefix(line, " ")
	return proseLine().MatchString(line) && !codeWord().MatchString(line)
}

// WithoutProse drops the sentences before and after code that has no fence.
func WithoutProse(language, text string) string {
	start, offset, depth := 0, 0, 0
	inCode := false
	for line := range strings.Lines(mask.Code(language, text)) {
		switch prose := depth <= 0 && isProse(line); {
		case prose && inCode:
			return text[start:offset]
		case prose:
			start = offset + len(line)
		case strings.TrimSpace(line) != "":
			inCode = true
			for i := range len(line) {
				depth += mask.Nesting(line[i])
			}
		}
		offset += len(line)
	}
	return text[start:]
}
