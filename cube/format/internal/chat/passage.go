package chat

import (
	"strings"

	"srmlab/cube/format/internal/mask"
	"srmlab/cube/lazy"
)

// Passage is the content of a fence, or the text around those.
type Passage struct {
	Text, Label string
	// Cut is set where the reply ends in it, before its time.
	Cut bool
}

var fenceLine = lazy.Regexp("^([ \t]*)(?:[^`\n]*: *)?(`{3,}|~{3,}) *([\\w+#.-]*)[^`]*$")

// Passages divides a reply, whose lines end in line feeds, up to its end token.
func Passages(reply string, cutOff bool) (fenced []Passage, prose Passage) {
	var outside, inside strings.Builder
	var opening []string
	for line := range strings.Lines(codeTag().ReplaceAllString(withoutEndToken(reply), mask.Fence)) {
		switch bare := strings.TrimSpace(line); {
		case opening == nil:
			if opening = fenceLine().FindStringSubmatch(line); opening == nil {
				outside.WriteString(line)
			}
		case strings.HasPrefix(bare, opening[2][:3]) && strings.Trim(bare, "`~") == "":
			fenced, opening = append(fenced, Passage{Text: inside.String(), Label: strings.ToLower(opening[3])}), nil
			inside.Reset()
		default:
			inside.WriteString(strings.TrimPrefix(line, opening[1]))
		}
	}
	if opening != nil {
		fenced = append(fenced, Passage{inside.String(), strings.ToLower(opening[3]), cutOff})
	}
	return fenced, Passage{Text: outside.String(), Cut: cutOff && opening == nil}
}
