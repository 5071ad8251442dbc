package syntax

import (
	"strings"

	"srmlab/cube/lazy"
)

// javaClause is a comment, or a package or import clause, at the start of some Java.
var javaClause = lazy.Regexp(`^[\s;\x{FEFF}]*(?://.*|/\*(?s:.*?)\*/|(package|import\s+static|import)\s+([\pL\pN_$.*\s]+);)`)

// ImportedClass returns the class that a source stands for, as the source spells it, or else "".
// Such a source is Java that declares nothing and has exactly one single-type import.
func ImportedClass(language, source string) string {
	var classes []string
	for language == "java" {
		clause := javaClause().FindStringSubmatch(source)
		if clause == nil {
			break
		}
		if name := strings.Join(strings.Fields(clause[2]), ""); clause[1] == "import" && !strings.HasSuffix(name, "*") {
			classes = append(classes, name)
		}
		source = source[len(clause[0]):]
	}
	if len(classes) != 1 || strings.Trim(source, "; \t\r\n\f") != "" {
		return ""
	}
	return classes[0]
}
