package search

import (
	"cmp"
	"strings"

	"srmlab/cube/lazy"
	"srmlab/cube/sheet"
	"srmlab/runner/internal/code"
)

var (
	typeWord   = lazy.Regexp(`[\w.]+`)
	sliceType  = lazy.Regexp(`^((?:\[\])+)(.*)`)
	lqlOfWords = map[string]string{
		"str": "String", "string": "String", "bytes": "byte[]", "bool": "boolean", "None": "void", "any": "Object", "Any": "Object", "object": "Object",
		"list": "List", "Sequence": "List", "dict": "Map", "Dict": "Map", "set": "Set", "float64": "double", "int64": "long", "number": "double",
	}
)

// typeIn spells a type of any of the languages in LQL, or as any type if it cannot.
func typeIn(t code.Type) sheet.Type {
	text := typeWord().ReplaceAllStringFunc(sliceType().ReplaceAllString(string(t), "$2$1"), func(word string) string {
		word = word[strings.LastIndex(word, ".")+1:]
		return cmp.Or(lqlOfWords[word], word)
	})
	text = strings.NewReplacer("[]", "[]", "[", "<", "]", ">").Replace(text)
	if in, err := sheet.ParseLQL("T { f(" + text + ") }"); err == nil && len(in.Operations) == 1 && len(in.Operations[0].Parameters) == 1 && len(text) > 1 {
		return in.Operations[0].Parameters[0]
	}
	return anyType
}

// spell keeps the names of parameters, which help to retrieve and to bind.
func spell(in sheet.Interface) string {
	text := in.Name + " {\n"
	for _, op := range in.Operations {
		parameters := make([]string, len(op.Parameters))
		for i, t := range op.Parameters {
			if parameters[i] = string(t); op.Names != nil && sheet.IsName(op.Names[i]) {
				parameters[i] = op.Names[i] + "=" + parameters[i]
			}
		}
		text += strings.TrimSuffix("  "+op.Name+"("+strings.Join(parameters, ", ")+")->"+string(op.Result), "->") + "\n"
	}
	return text + "}"
}
