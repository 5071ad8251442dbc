package format

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/lazy"
	"srmlab/cube/sheet"
	"srmlab/cube/syntax"
)

// A study folder has one file if it has one operation, and otherwise a folder with a file for each.
const (
	preconditionFile   = "precondition.py"
	preconditionFolder = "preconditions"
)

// maxPrecondition bounds the code of a precondition, in bytes.
const maxPrecondition = 64 << 10

// ReadPrecondition returns code without its common indentation, or "" if it has no statement.
// It refuses what is not Python, and the slips that would let every input through.
func ReadPrecondition(text string) (string, error) {
	if len(text) > maxPrecondition {
		return "", fmt.Errorf("the precondition is longer than the limit of %d KiB", maxPrecondition>>10)
	}
	code := dedented(text)
	root, err := syntax.Parse("python", code+"\n")
	if err != nil || len(root.Children) == 0 && !root.Broken {
		return "", err
	}
	first := text[:strings.Index(text, strings.TrimSpace(text))]
	refuse := func(n syntax.Node, cause string) error {
		line := strings.Count(code[:min(n.Start, len(code))], "\n")
		return fmt.Errorf("line %d of the precondition, %.60q, %s",
			line+1+strings.Count(first, "\n"), strings.TrimSpace(strings.Split(code, "\n")[line]), cause)
	}
	if root.Broken {
		at := root
		for i := 0; i >= 0; {
			if i = slices.IndexFunc(at.Children, func(n syntax.Node) bool { return n.Broken }); i >= 0 {
				at = at.Children[i]
			}
		}
		return "", refuse(at, "is not valid Python; write a condition such as n > 0 and len(xs) < 9, or assert statements")
	}
	for _, n := range root.Children {
		switch inner := n.Child(0).Bare(); {
		case n.Kind != "expression_statement":
		case len(root.Children) == 1 && inner.Kind == "assignment":
			return "", refuse(n, "only assigns; compare with ==")
		case len(root.Children) > 1 && slices.Contains([]string{"comparison_operator", "boolean_operator", "not_operator"}, inner.Kind):
			return "", refuse(n, "would not be checked; where there are several lines, put assert before each condition")
		}
	}
	return code, nil
}

// dedented takes away blank lines at both ends, white space at the ends of lines, and the indentation of the first statement.
func dedented(text string) string {
	lines := strings.Split(lineEnds.Replace(strings.ToValidUTF8(text, "\uFFFD")), "\n")
	margin := ""
	for _, line := range lines {
		if rest := strings.TrimLeft(line, " \t"); rest != "" && rest[0] != '#' {
			margin = line[:len(line)-len(rest)]
			break
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimRight(strings.TrimPrefix(line, margin), " \t")
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}

// Operations lists those of an abstraction that can have a precondition: the interface's or, without one, those that sheets call.
func Operations(in sheet.Interface, sheets []sheet.Sheet) (names []string) {
	add := func(name string) {
		if !slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(name, other) }) {
			names = append(names, name)
		}
	}
	for _, o := range in.Operations {
		add(o.Name)
	}
	if names != nil {
		return names
	}
	for _, s := range sheets {
		for _, row := range s {
			if row.Operation != sheet.Create && row.Target.Kind != sheet.Script && sheet.IsName(row.Operation) {
				add(row.Operation)
			}
		}
	}
	return names
}

// FindOperation returns the one of some operations that has a name in any letter case, or the only one if the name is empty.
func FindOperation(names []string, name string) (string, error) {
	at := slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(name, other) })
	switch {
	case at >= 0:
		return names[at], nil
	case len(names) == 0:
		return "", errors.New("no operation is known; add an interface or a test first")
	case name != "":
		return "", fmt.Errorf("there is no operation %q; there are: %.200s", name, strings.Join(names, ", "))
	case len(names) > 1:
		return "", fmt.Errorf("%w: %.200s", ErrWhichOperation, strings.Join(names, ", "))
	}
	return names[0], nil
}

// ErrWhichOperation is wrapped by the error of a precondition that does not say which operation it is for.
var ErrWhichOperation = errors.New("there are several operations")

type conditionFile struct {
	file            file
	operation, code string
}

func (p *parts) addPrecondition(f file, operation string) error {
	text, err := f.text()
	if err != nil {
		return err
	}
	code, err := ReadPrecondition(text)
	if code != "" {
		p.conditions = append(p.conditions, conditionFile{f, operation, code})
	}
	return f.fault(err)
}

// folderPreconditions stores those of a study folder, and removes those that it no longer has.
func (im *importer) folderPreconditions(study *cube.Study, files []conditionFile) error {
	wanted := map[string]cube.Precondition{}
	for _, old := range im.tx.Preconditions(study.ID) {
		if old.Folder != "" && old.Folder == study.Folder {
			wanted[old.Operation] = cube.Precondition{Abstraction: study.ID, Operation: old.Operation}
		}
	}
	for _, f := range files {
		name, err := FindOperation(Operations(study.Interface(), slices.Collect(maps.Values(im.tx.Sheets(study.ID)))), f.operation)
		if errors.Is(err, ErrWhichOperation) {
			err = fmt.Errorf("%w; give each its own file, as %s/NAME.py", err, preconditionFolder)
		} else if wanted[name].Code != "" {
			err = fmt.Errorf("%s has a precondition in another file too; keep one", name)
		}
		if err != nil {
			return f.file.fault(err)
		}
		wanted[name] = cube.Precondition{Abstraction: study.ID, Operation: name, Code: f.code, Origin: cube.Imported, Folder: study.Folder}
	}
	im.preconditions(slices.Collect(maps.Values(wanted)))
	return nil
}

var contractMark = lazy.Regexp(`[ \t]*#\s*\$_CONTRACT_\$.*`)

// contracts stores EvalPlus's contract as the precondition of each problem's entry point.
func (im *importer) contracts(tasks map[taskKey]*task) {
	var all []cube.Precondition
	for _, t := range tasks {
		var contract string
		if json.Unmarshal(t.fields["contract"], &contract) == nil && strings.TrimSpace(contract) != "" {
			code := dedented(contractMark().ReplaceAllString(contract, ""))
			all = append(all, cube.Precondition{Abstraction: t.study.ID, Operation: t.entry, Code: code, Origin: cube.Imported})
		}
	}
	im.preconditions(all)
}

// preconditions stores imported ones, except in the place of those that were typed.
func (im *importer) preconditions(all []cube.Precondition) {
	if len(all) == 0 {
		return
	}
	var ids []cube.ID
	names := map[cube.ID]string{}
	for _, a := range im.tx.Abstractions() {
		ids, names[a.ID] = append(ids, a.ID), a.Name
	}
	var kept []string
	for _, old := range im.tx.Preconditions(ids...) {
		same := func(p cube.Precondition) bool {
			return p.Abstraction == old.Abstraction && p.Operation == old.Operation
		}
		if at := slices.IndexFunc(all, same); at >= 0 && old.Origin == cube.Typed {
			if all[at].Code != old.Code {
				kept = append(kept, old.Operation+" in "+names[old.Abstraction])
			}
			all = slices.Delete(all, at, at+1)
		}
	}
	if kept != nil {
		im.warn("the typed precondition of %s is kept, and the imported one differs; to take that, remove the typed one and import again", some(kept))
	}
	im.report.Preconditions += len(im.tx.SetPreconditions(all...))
}
