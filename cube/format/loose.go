package format

import (
	"errors"
	"path"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/sheet"
)

// loose imports files that came without a study folder, each into the
// abstraction that it belongs to.
func (im *importer) loose(p parts) error {
	o := owners{known: im.tx.Abstractions(), named: im.Abstraction, groups: map[string]*parts{}}
	for _, in := range p.interfaces {
		group := o.group(o.find(in.file, in.name, ""), in.text)
		group.interfaces = append(group.interfaces, in)
	}
	// Classes come first, so that the other files choose among the same
	// abstractions now as in a later import.
	for _, d := range p.sheets {
		if class, operation := d.subject(); class != "" {
			o.group(o.find(d.file, class, operation), "")
		}
	}
	parameterised := map[string]*parts{}
	for _, d := range p.sheets {
		class, operation := d.subject()
		group := o.group(o.find(d.file, class, operation), "")
		if group.sheets = append(group.sheets, d); len(sheet.Parameters(d.table)) > 0 {
			parameterised[d.name] = group
		}
	}
	for _, line := range p.calls {
		group := parameterised[line.calls[0].Name]
		if group == nil {
			group = o.group(o.find(line.file, "", line.calls[0].Name), "")
		}
		group.calls = append(group.calls, line)
	}
	for _, s := range p.systems {
		name := o.find(s.file, "", "")
		if name == "" {
			return s.file.fault(errors.New("which abstraction does this implement? Name it with -a"))
		}
		if _, below, found := strings.Cut(s.file.name, "/"+name+"/systems/"); found {
			s.system.Name = below
		}
		group := o.group(name, "")
		group.systems = append(group.systems, s)
	}
	for _, name := range o.order {
		if err := im.assemble(name, "", *o.groups[name]); err != nil {
			return err
		}
	}
	return nil
}

// subject returns the first class without a package that the sheet creates, and
// its last operation.
func (d draft) subject() (class, operation string) {
	for _, fields := range d.table {
		row := record{fields: fields}
		operation = row.field(1)
		if name := row.field(2); class == "" && strings.EqualFold(operation, sheet.Create) && sheet.IsName(name) && !strings.Contains(name, ".") {
			class = name
		}
	}
	return class, operation
}

// owners sorts loose files by abstraction.
type owners struct {
	known  []cube.Abstraction
	named  string
	order  []string
	groups map[string]*parts
}

// find picks the abstraction for a file that creates class or calls operation:
// the one that the user named, that its study folder names, or whose interface
// fits; otherwise the only one, or a new one.
func (o *owners) find(f file, class, operation string) string {
	if o.named != "" {
		return o.named
	}
	var fitting []string
	for _, a := range o.known {
		in := a.Interface()
		_, declared := in.Lookup(operation, 0)
		switch {
		case path.Base(path.Dir(f.name)) == a.Name, strings.Contains(f.name, "/"+a.Name+"/systems/"), strings.Contains(f.name, "/"+a.Name+"/sheets/"):
			return a.Name
		case class != "" && strings.EqualFold(class, a.Name):
			return a.Name
		case (class == "" || strings.EqualFold(class, in.Name)) && (declared || operation == "" && class != ""):
			fitting = append(fitting, a.Name)
		}
	}
	switch {
	case len(fitting) == 1:
		return fitting[0]
	case class != "":
		return class
	case len(o.known) == 1:
		return o.known[0].Name
	}
	return operation
}

func (o *owners) group(name, lql string) *parts {
	if o.groups[name] == nil {
		o.groups[name] = &parts{}
		o.order = append(o.order, name)
	}
	if !slices.ContainsFunc(o.known, func(a cube.Abstraction) bool { return a.Name == name }) {
		o.known = append(o.known, cube.Abstraction{Name: name, LQL: lql})
	}
	return o.groups[name]
}
