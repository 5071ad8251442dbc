package testcode

import (
	"errors"
	"strconv"

	"srmlab/cube/format/internal/mask"
	"srmlab/cube/lazy"
	"srmlab/cube/syntax"
	"srmlab/cube/value"
)

// iteration is a loop over literals: a statement, or a call of forEach.
type iteration struct {
	// key and item name the variables, and either may be absent.
	key, item, body syntax.Node
	keys, items     []value.Value
}

func wholeNumber(n int) value.Value { return value.Value{Kind: value.Int, Text: strconv.Itoa(n)} }

func isLoop(n syntax.Node) bool {
	c, _ := invocationOf(n)
	return isKind(n, "for_statement", "enhanced_for_statement", "for_in_statement") || c.name == "forEach" && c.argument(0, "").Field("body").Kind != ""
}

// parametersOf returns those of a lambda, each a name or a pattern.
func parametersOf(lambda syntax.Node) syntax.Node {
	if lone := lambda.Field("parameter"); lone.Kind != "" {
		return syntax.Node{Children: []syntax.Node{lone}}
	} else if lone = lambda.Field("parameters"); lone.Kind == "identifier" {
		return syntax.Node{Children: []syntax.Node{lone}}
	}
	return lambda.Field("parameters")
}

func (s *script) iteration(n syntax.Node) (it iteration, err error) {
	it.item, it.body = n.Field("left"), n.Field("body")
	over, ranges := n.Field("right"), n.Child(0).Kind == "range_clause"
	if c, isCall := invocationOf(n); isCall {
		parameters := parametersOf(c.argument(0, ""))
		it.item, it.key, it.body, over = parameters.Child(0), parameters.Child(1), c.argument(0, "").Field("body"), c.receiver
	} else if n.Kind == "enhanced_for_statement" {
		it.item, over = n.Field("name"), n.Field("value")
	} else if names := n.Child(0).Field("left"); ranges {
		it.key, it.item, over = names.Child(0), names.Child(1), n.Child(0).Field("right")
	} else if counted, counts := s.counting(n); counts {
		return counted, nil
	}
	cases, err := s.literal(over)
	switch count, _ := strconv.Atoi(cases.Text); {
	case err != nil || n.Field("operator").Text == "in" || n.Field("alternative").Kind != "":
		return it, unreadable(n, "is a loop over more than a list of literals")
	case cases.isSequence():
		it.items = cases.Items
	case ranges && cases.Kind == value.Int && count <= maxWrittenRows:
		it.items = make([]value.Value, max(count, 0))
	case ranges && cases.Kind == value.Map:
		for i := 0; i+1 < len(cases.Items); i += 2 {
			it.keys, it.items = append(it.keys, cases.Items[i]), append(it.items, cases.Items[i+1])
		}
	default:
		return it, unreadable(n, "is a loop over more than a list of literals")
	}
	return it, nil
}

// enter sets the variables for one pass.
func (s *script) enter(it iteration, pass int) error {
	key, err := wholeNumber(pass), s.spend()
	if it.keys != nil {
		key = it.keys[pass]
	}
	if it.key.Kind != "" && err == nil {
		err = s.bind(it.key, term{Value: key})
	}
	if it.item.Kind != "" && err == nil {
		err = s.bind(it.item, term{Value: it.items[pass]})
	}
	return err
}

// loop unrolls a loop over literals, such as a table of cases.
func (s *script) loop(n syntax.Node) error {
	it, err := s.iteration(n)
	for pass := 0; pass < len(it.items) && err == nil; pass++ {
		if err = s.enter(it, pass); err == nil {
			if err = s.statement(it.body); errors.Is(err, errContinues) {
				err = nil
			}
		}
	}
	return err
}

var stride = lazy.Regexp(`^(?:(\+\+|--)(\w+)|(\w+) *(?:(\+\+|--)|([+-])= *([1-9]\d{0,8})))$`)

// counting reads for (int i = 0; i < n; i++), upward or downward, unless the body sets the counter or the bound.
func (s *script) counting(loop syntax.Node) (it iteration, ok bool) {
	head := loop
	if loop.Child(0).Kind == "for_clause" {
		head = loop.Child(0)
	}
	condition := head.Field("condition")
	if condition.Kind == "expression_statement" {
		condition = condition.Child(0)
	}
	it.item, it.body = condition.Field("left"), loop.Field("body")
	update := stride().FindStringSubmatch(head.Field("update").Text + head.Field("increment").Text)
	sets := func(n syntax.Node) bool {
		changed := n.Child(0).Text
		return isKind(n, "assignment_expression", "augmented_assignment_expression", "assignment_statement", "update_expression", "inc_statement", "dec_statement") && mentions(condition, changed)
	}
	trial := s.fork()
	if update == nil || update[2]+update[3] != it.item.Text || holds(it.body, sets) || trial.statement(head.Child(0)) != nil {
		return it, false
	}
	first, errFirst := trial.literal(it.item)
	bound, errBound := trial.literal(condition.Field("right"))
	from, errFrom := strconv.ParseInt(first.Text, 10, 32)
	to, errTo := strconv.ParseInt(bound.Text, 10, 32)
	step, err := strconv.ParseInt(update[6], 10, 32)
	if err != nil {
		step = 1
	}
	if (update[1] + update[4] + update[5])[0] == '-' {
		step = -step
	}
	ok = errors.Join(errFirst, errBound, errFrom, errTo) == nil && first.Kind == value.Int && bound.Kind == value.Int && len(trial.rows) == len(s.rows)
	for i := from; ok; i += step {
		goes, known := map[string]bool{"<": i < to, "<=": i <= to, ">": i > to, ">=": i >= to, "!=": i != to}[condition.Field("operator").Text]
		if ok = known && len(it.items) <= maxWrittenRows; !goes {
			break
		}
		it.items = append(it.items, wholeNumber(int(i)))
	}
	return it, ok
}

// element reads cases[i], where both are literals.
func (s *script) element(n syntax.Node) (term, error) {
	list, err := s.literal(n.Child(0))
	index, errIndex := s.literal(n.Child(1))
	at, errAt := strconv.Atoi(index.Text)
	if errors.Join(err, errIndex, errAt) != nil || len(n.Children) != 2 || !list.isSequence() || index.Kind != value.Int || at < 0 || at >= len(list.Items) {
		return term{}, unreadable(n, "is no item of a list of literals")
	}
	return term{Value: list.Items[at]}, nil
}

// declaresTests reports whether a statement is a loop in JavaScript that makes a test of each case.
func (p *program) declaresTests(n syntax.Node) bool {
	return p.language == "javascript" && (isLoop(n) || n.Kind == "expression_statement" && isLoop(n.Child(0))) && holds(n, func(n syntax.Node) bool {
		c, _ := invocationOf(n)
		return c.receiver.Kind == "" && (c.name == "test" || c.name == "it")
	})
}

// declared reads the tests of such a loop. The fault is that of their set-up.
func (p *program) declared(base *script, n syntax.Node, fault error) {
	if n.Kind == "expression_statement" {
		n = n.Child(0)
	}
	var it iteration
	if fault == nil {
		it, fault = base.fork().iteration(n)
	}
	members := it.body.Children
	if it.body.Kind == "expression_statement" {
		members = []syntax.Node{it.body}
	} else if it.body.Kind != "statement_block" {
		members = []syntax.Node{{Kind: "expression_statement", Text: it.body.Text, Children: []syntax.Node{it.body}}}
	}
	met := p.met + len(testHeads[p.language]().FindAllString(mask.Code(p.language, n.Text), -1))
	for pass := 0; pass < len(it.items) && fault == nil; pass++ {
		s := base.fork()
		if fault = s.enter(it, pass); fault == nil {
			p.scope(s, members)
		}
	}
	if p.met = met; fault != nil {
		base.fail(n.Text, fault)
	}
}

// eachOf returns the table of Jest's test.each(table)(name, function), if a call is one.
func eachOf(c invocation) (table syntax.Node, is bool) {
	inner, _ := invocationOf(c.Field("function"))
	return inner.argument(0, ""), inner.name == "each" && (inner.receiver.Text == "test" || inner.receiver.Text == "it")
}

// each returns the variables of each row of such a table.
func (s *script) each(table, callback syntax.Node) (cases []map[string]term, err error) {
	rows, err := s.literal(table)
	if err != nil || !rows.isSequence() || len(rows.Items) > maxWritten {
		return nil, unreadable(table, "is no short list of literals")
	}
	for _, row := range rows.Items {
		values, one := []value.Value{row}, s.newScript()
		if row.Kind == value.List {
			values = row.Items
		}
		for i, parameter := range parametersOf(callback).Children {
			if i >= len(values) {
				return nil, unreadable(table, "has a case of another length")
			} else if err := one.bind(parameter, term{Value: values[i]}); err != nil {
				return nil, err
			}
		}
		cases = append(cases, one.variables)
	}
	return cases, nil
}
