package lsp

import (
	"cmp"
	"fmt"
	"strings"

	"srmlab/cube/format"
	"srmlab/query"
	"srmlab/runner/repair"
	"srmlab/ui/internal/action"
)

// document is an open file of a study.
type document struct {
	versioned
	path, text string
	study      *study
	// system is its name, or "" for a file of tests.
	system string
	// finding is about the file as it was last read, and tests says where its failing tests are written.
	finding *action.Finding
	tests   map[string]format.Place
}

// current returns the finding, unless the buffer differs from what was analysed.
func (d *document) current() *action.Finding {
	if d.finding == nil || !sameText(d.text, d.finding.System.Source) {
		return nil
	}
	return d.finding
}

// inBuffer moves a place in the plain text past a byte order mark that the editor counts.
func (d *document) inBuffer(s span) span {
	for _, p := range []*position{&s.Start, &s.End} {
		if p.Line == 0 && strings.HasPrefix(d.text, byteOrderMark) {
			p.Character++
		}
	}
	return s
}

func (d *document) diagnostics() []diagnostic {
	f := d.current()
	if f == nil || f.Verdict != query.Fail && f.CompileError == "" {
		return nil
	}
	one := diagnostic{Range: lineSpan(plain(f.System.Source), f.Line), Severity: severityError, Source: name}
	switch failing := "This system " + f.Outcome(); {
	case f.CompileError != "":
		one.Code, one.Message = "compile-error", f.CompileError
	case len(f.Patches) > 0:
		one.Code, one.Message, one.Range = "fix", title(f.Patches[0]), place(f.System.Source, f.Patches[0])
		if f.Disagreement != nil {
			one.Message += "\nThe tests do not settle it: " + disagreement(f)
		}
	case f.Searched:
		one.Code, one.Message = "fails", failing+"\nNo patch: "+f.Note()
	default:
		one.Code, one.Message = "fails", failing+"\nLooking for a patch"
	}
	one.Range = d.inBuffer(one.Range)
	for _, failure := range f.Failures {
		at := location{d.URI, one.Range}
		if p, known := d.tests[failure.Test]; known {
			at = location{uriOf(p.File), span{position{Line: p.Line - 1}, position{Line: p.Line - 1}}}
		}
		if f.CompileError == "" {
			one.Related = append(one.Related, related{at, failure.String()})
		}
	}
	return []diagnostic{one}
}

func disagreement(f *action.Finding) string {
	d := f.Disagreement
	other := f.Patches[d.Patches[1]]
	return fmt.Sprintf("%.200s gives %.100s with this patch, and %.100s with %s on line %d", d.Call(), d.Outputs[0], d.Outputs[1], other.Change, other.Line)
}

const arrow = " → "

func title(p repair.Patch) string {
	before, after, _ := strings.Cut(p.Change, arrow)
	if verb := map[string]string{"(nothing)": "Remove ", "(indented)": "Indent ", "(dedented)": "Dedent "}[after]; verb != "" {
		return verb + before
	}
	if before == "(nothing)" {
		return "Insert " + after
	}
	return "Replace " + before + " with " + after
}

// place returns what to underline for a patch: the code that its title names, or else its edit.
func place(source string, p repair.Patch) span {
	start, end := p.Start, p.End
	if before, _, replaces := strings.Cut(p.Change, arrow); replaces {
		from := max(0, end-len(before))
		if at := strings.Index(source[from:], before); at >= 0 && from+at <= start {
			start, end = from+at, from+at+len(before)
		}
	}
	if strings.TrimSpace(source[start:end]) == "" {
		return lineSpan(plain(source), p.Line)
	}
	return spanOf(plain(source), len(plain(source[:start])), len(plain(strings.TrimRight(source[:end], " \t\r\n"))))
}

// fixes returns every patch, if the diagnostic is on the lines asked about, and otherwise those that are.
func (d *document) fixes(asked span, withVersion bool) []codeAction {
	all, f := []codeAction{}, d.current()
	if f == nil {
		return all
	}
	near := func(p repair.Patch) bool {
		s := place(f.System.Source, p)
		return s.Start.Line <= asked.End.Line && asked.Start.Line <= s.End.Line
	}
	source, diagnostics := plain(f.System.Source), d.diagnostics()
	for i, p := range f.Patches {
		if !near(f.Patches[0]) && !near(p) {
			continue
		}
		start, end, text := difference(source, plain(p.Source))
		if strings.Contains(d.text, "\r\n") {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		edits := []textEdit{{d.inBuffer(spanOf(source, start, end)), text}}
		fix := codeAction{Title: title(p), Kind: quickFix, Diagnostics: diagnostics, IsPreferred: i == 0}
		if p.Line != f.Patches[0].Line {
			fix.Title += fmt.Sprintf(" (line %d)", p.Line)
		}
		if withVersion {
			fix.Edit.DocumentChanges = []documentEdit{{d.versioned, edits}}
		} else {
			fix.Edit.Changes = map[string][]textEdit{d.URI: edits}
		}
		all = append(all, fix)
	}
	return all
}

// faultIn returns what a study's fault means for one of its files.
func faultIn(path string, fault action.Fault, text string) diagnostic {
	if path == fault.File {
		return diagnostic{Range: lineSpan(plain(text), fault.Line), Severity: severityError, Source: name, Code: "study", Message: fault.Cause}
	}
	one := diagnostic{Range: lineSpan(plain(text), 1), Severity: severityWarning, Source: name, Code: "study", Message: "Not judged: " + fault.Err.Error()}
	if at := (position{Line: fault.Line - 1}); fault.File != "" {
		one.Related = []related{{location{uriOf(fault.File), span{at, at}}, cmp.Or(fault.Cause, one.Message)}}
	}
	return one
}
