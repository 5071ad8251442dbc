package sources

import (
	"strings"

	"srmlab/cube/lazy"
)

var (
	commentMargin = lazy.Regexp(`(?m)^[ \t]*\*+`)
	blockTag      = lazy.Regexp(`(?:^|\s)@[a-z]`)
	markup        = lazy.Regexp(`</?[a-zA-Z][^<>]*>|\{@\w+|\}`)
)

// docComment is the inside of a comment of Javadoc or JSDoc.
type docComment string

// commentBefore returns the one that ends just before an offset.
func commentBefore(text string, offset int) docComment {
	text, closed := strings.CutSuffix(strings.TrimRight(text[:offset], " \t\n"), "*/")
	if !closed {
		return ""
	}
	text = text[strings.LastIndex(text, "*/")+1:]
	start := strings.LastIndex(text, "/**")
	if start < 0 {
		return ""
	}
	return docComment(commentMargin().ReplaceAllString(text[start+len("/**"):], ""))
}

// prose returns what comes before the tags, without markup.
func (c docComment) prose() string {
	return markup().ReplaceAllString(blockTag().Split(string(c), 2)[0], "")
}

func (c docComment) has(tag string) bool { return strings.Contains(string(c), tag) }
