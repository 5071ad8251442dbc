package breed

import (
	"slices"
	"strings"

	"srmlab/cube/lazy"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
)

func (s sequence) Sheet() sheet.Sheet {
	b := s.breeder
	rows, places := make(sheet.Sheet, len(s.steps)), make(map[int]int, len(s.steps))
	subject := b.reader.Interface.Name
	for i, st := range s.steps {
		places[st.id] = i
		rows[i].Operation, rows[i].Target = st.Name, s.cell(st.inputs[0], places)
		if strings.EqualFold(st.Name, sheet.Create) {
			rows[i].Operation += "_" // harnesses disregard it, and the row makes no instance
		}
		if st.Form == constructor || st.Form == holder {
			// As a reader has it, the subject is the class that the interface names, or else the first without a package.
			class := sheet.Cell{Kind: sheet.Helper, Text: st.Owner}
			if st.Owner == b.Subject {
				class.Text = st.Owner[strings.LastIndexByte(st.Owner, '.')+1:]
			}
			if (subject == "" || subject == "$") && !strings.Contains(class.Text, ".") {
				subject = class.Text
			}
			if strings.EqualFold(class.Text, subject) {
				class = sheet.Cell{Kind: sheet.Subject, Text: subject}
			}
			rows[i].Operation, rows[i].Target = sheet.Create, class
		}
		for _, o := range st.inputs[1:] {
			rows[i].Arguments = append(rows[i].Arguments, s.cell(o, places))
		}
	}
	return rows
}

// cell writes an operand, with a cast if its own type would choose another overload.
func (s sequence) cell(o operand, places map[int]int) sheet.Cell {
	cell, has := o.cell, o.Cast
	switch {
	case o.row != 0:
		cell, has = sheet.Cell{Kind: sheet.Reference, Text: sheet.Address(0, places[o.row]+1)}, s.steps[places[o.row]].result.erased()
	case o.expression != nil:
		if cell = o.expression.cell; !strings.ContainsAny(o.expression.Name, "( ") {
			cell.Text, has = o.expression.Name, o.expression.Result.erased()
		}
		if o.Cast == "" || has == o.Cast {
			return o.expression.cell
		}
	case o.items != nil:
		items := make([]string, len(o.items))
		for i, item := range o.items {
			if items[i] = s.cell(item, places).Text; item.expression != nil {
				items[i] = item.expression.Name
			}
		}
		cell.Text, has = "new "+o.as.erased()+"{"+strings.Join(items, ", ")+"}", o.as.erased()
		cell = readCell(cell.Text)
	}
	if o.Cast == "" || has == o.Cast {
		return cell
	}
	if cell.Java != "" {
		cell.Text = cell.Java
	}
	return readCell("(" + o.Cast + ") " + cell.Text)
}

var addressPattern = lazy.Regexp(`\b[A-Z]\d+\b`)

// isSelfContained reports whether a cell is code that can move to another row or sheet.
func isSelfContained(cell sheet.Cell) bool {
	return (cell.Kind == sheet.Java || cell.Kind == sheet.Expression) && !addressPattern().MatchString(cell.Text)
}

func (b *sequencer) Adopt(rows sheet.Sheet) Test {
	d := sequence{breeder: b, theme: themes[0], grown: len(rows) > maxSteps}.edit(nil)
	ids, implicit := make([]int, len(rows)), 0
	for i, row := range rows {
		target, owner := operand{}, b.Subject
		forms := []form{method, static}
		switch column, number, _ := sheet.ParseAddress(row.Target.Text); {
		case row.Target.Kind == sheet.Subject:
			forms = []form{constructor}
		case row.Target.Kind == sheet.Helper:
			forms, owner = []form{constructor}, row.Target.Text
		case row.Target.Kind == sheet.Reference && column == 0:
			forms, owner = []form{method}, d.find(ids[number-1]).result.Name
			target = operand{parameter: parameter{Type: &typeRef{Name: owner}}, row: ids[number-1]}
		case row.Target.Kind != "":
			return nil
		}
		st, found := d.adopted(row, rows, ids, func(m *member) bool {
			return slices.Contains(forms, m.Form) && (m.Owner == owner || m.Owner == "") && (m.Form == constructor || m.Name == row.Operation)
		})
		if !found {
			return nil
		}
		// Calls with no target share an instance.
		if st.Form == method && target.row == 0 {
			plain := b.find(constructor, owner, "", 0)
			if plain == nil {
				return nil
			}
			if implicit == 0 {
				implicit = d.push(step{member: plain, inputs: []operand{{}}, result: plain.Result}).id
			}
			target = operand{parameter: parameter{Type: plain.Result}, row: implicit}
		}
		st.inputs[0] = target
		ids[i] = d.push(st).id
	}
	if len(rows) == 0 {
		return nil
	}
	return d.sequence
}

// adopted returns a row as a step of the first member that matches and takes its arguments.
func (d *draft) adopted(row sheet.Row, rows sheet.Sheet, ids []int, matches func(*member) bool) (step, bool) {
	for _, m := range d.breeder.Operations {
		if !matches(m) || len(m.Parameters) != len(row.Arguments) {
			continue
		}
		st := step{member: m, inputs: []operand{{}}, result: m.Result}
		for i, cell := range row.Arguments {
			if o, fits := d.adoptedCell(m.Parameters[i], cell, rows, ids); fits {
				st.inputs = append(st.inputs, o)
			}
		}
		if len(st.inputs) == 1+len(m.Parameters) {
			return st, true
		}
	}
	return step{}, false
}

func (d *draft) adoptedCell(p parameter, cell sheet.Cell, rows sheet.Sheet, ids []int) (operand, bool) {
	o := operand{parameter: p, cell: cell}
	switch column, number, _ := sheet.ParseAddress(cell.Text); {
	case cell.Kind == sheet.Reference && column == 0:
		return operand{parameter: p, row: ids[number-1]}, true
	case cell.Kind == sheet.Reference && column > 2:
		return d.adoptedCell(p, rows[number-1].Arguments[column-3], rows, ids)
	case cell.Kind != sheet.Literal:
		return o, isSelfContained(cell)
	}
	v, err := value.Parse(cell.Text)
	o.value, o.as, o.drawn = v, p.Type, p.shape
	// In Java a literal stays as it is, unless its kind is plainly the parameter's.
	kinds := map[string]value.Kind{"int": value.Int, "long": value.Int, "double": value.Float, "boolean": value.Bool, javaString: value.String}
	if kind, plain := kinds[p.Type.Name]; d.breeder.java && plain {
		o.drawn = d.breeder.shapeOf(p.Type)
		return o, v.Kind == kind
	}
	if o.drawn == nil {
		o.as = nil
	} else if err == nil && p.Type.Name == "" {
		o.drawn.Learn(v)
	}
	return o, err == nil
}
