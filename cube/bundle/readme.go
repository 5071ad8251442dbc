package bundle

import (
	"bytes"
	_ "embed" // for the template
	"text/template"

	"srmlab/cube/lazy"
)

//go:embed readme.md.tmpl
var readmeTemplate string

var notInCode = lazy.Regexp("[`|\\pC]")

type readmeData struct {
	Manifest
	sums map[string][]byte
}

// Has reports whether the bundle has a file.
func (d readmeData) Has(name string) bool { return d.sums[name] != nil }

func (w *writer) readme() []byte {
	code := func(text string) string { return "`" + notInCode().ReplaceAllString(text, "?") + "`" }
	page := template.Must(template.New(readmeFile).Funcs(template.FuncMap{"code": code}).Parse(readmeTemplate))
	var text bytes.Buffer
	w.sql.Fail(page.Execute(&text, readmeData{w.manifest, w.sums}))
	return text.Bytes()
}
