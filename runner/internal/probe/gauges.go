package probe

import (
	"fmt"
	"slices"
	"strings"

	"srmlab/cube/lazy"
)

// gauging spells gauges, which a traced program has inside its probes.
//
// A gauge yields the value that it measures, counts a step, and notes under a probe how far its
// operands were from the other outcome. One number serves both branches, since it is only asked for
// when every evaluation went the same way. So a negation needs no gauge of its own.
type gauging struct {
	// pass is a statement that sets a probe and counts a step, and elements does so for a comprehension.
	pass     string
	elements wrap
	// truth is for a condition whose parts are not measured.
	truth wrap
	// relations have the number by which the harness knows each operator or function.
	relations map[string]int
	// compare goes around two operands. In its end, %s is the operator, and in its start %[2]d is its relation.
	compare wrap
	// link goes around each operand of a chained comparison. Its %[2]d counts those that follow.
	link wrap
	// receiver goes around the object of a method, and arguments around those of a function, that is a relation.
	receiver, arguments wrap
	// cases goes around the value of a choice. Its %s is the probe and the constant of each case.
	cases wrap
	// constants are the kinds of node that a case may name once more without effect.
	constants string
}

var pythonGauges = gauging{
	pass:     "__srmlab_pass__(%d)",
	elements: wrap{python.elements[0], ")) if not __srmlab_pass__(%[1]d) "},
	truth:    wrap{" __srmlab_truth__(%[1]d,(", "))"},
	relations: map[string]int{
		"==": 0, "!=": 1, "<": 2, ">=": 3, ">": 4, "<=": 5, "in": 6, "not in": 7, ".startswith": 0, ".endswith": 0,
	},
	compare:   wrap{" __srmlab_compare__(%[1]d,%[2]d,", ")"},
	link:      wrap{" __srmlab_link__(%[1]d,%[2]d,", ")"},
	receiver:  wrap{" __srmlab_on__(%[1]d,", ")"},
	cases:     wrap{" __srmlab_cases__((", ")%s)"},
	constants: "integer float string",
}

// JavaScript's own operator follows the gauge, so that what it throws belongs to the subject's context.
var javaScriptGauges = gauging{
	pass:  "__srmlab_pass__(%d)",
	truth: wrap{" __srmlab_truth__(%[1]d,(", "))"},
	relations: map[string]int{
		"==": 0, "!=": 0, "===": 0, "!==": 0, "<": 1, ">=": 1, ">": 2, "<=": 2, ".startsWith": 0, ".endsWith": 1, ".includes": 2, ".has": 3,
	},
	compare:   wrap{" __srmlab_first__(%[1]d,%[2]d,", ")%s __srmlab_second__()"},
	receiver:  wrap{" __srmlab_on__(%[1]d,%[2]d,", ")"},
	cases:     wrap{" __srmlab_cases__((", ")%s)"},
	constants: "number string",
}

var goGauges = gauging{
	pass:  "__srmlab_pass(%d)",
	truth: wrap{"(__srmlab_pass(1)==0&&(", "))"},
	relations: map[string]int{
		"==": 0, "!=": 1, "<": 2, ">=": 3, ">": 4, "<=": 5, "strings.HasPrefix": 6, "strings.HasSuffix": 7, "strings.Contains": 8, "slices.Contains": 9,
	},
	compare:   wrap{"(__srmlab_relation%[2]d(%[1]d,", ")!=0)"},
	arguments: wrap{"__srmlab_relation%[2]d(%[1]d,", ")"},
	cases:     wrap{" __srmlab_cases(", "%s)"},
	constants: "int_literal float_literal rune_literal interpreted_string_literal identifier",
}

// with fills in a wrap's start.
func (w wrap) with(probe, number int) wrap { return wrap{fmt.Sprintf(w[0], probe, number), w[1]} }

// gauged returns the way to visit a condition that has a probe.
func (w *walker) gauged(probe int) func(node) {
	if w.gauges == nil {
		return w.visit
	}
	return func(n node) { w.gauge(n, probe) }
}

func (w *walker) gauge(n node, probe int) {
	switch n = n.Bare(); {
	case w.roleOf(n) == negation && !w.negatesLogic(n):
		w.gauge(lastChild(n), probe)
	case w.flat || !w.comparison(n, probe) && !w.relation(n, probe):
		w.around(n, w.gauges.truth, probe, w.visit)
	}
}

var pythonFiller = lazy.Regexp(`(#.*|[\\\s])+`)

// operators returns those of a comparison, unless one of them cannot be measured.
func (w *walker) operators(n node) (all []string) {
	if n.Kind != "comparison_operator" && n.Kind != "binary_expression" {
		return nil
	}
	for i, operand := range n.Children[1:] {
		operator := n.Field("operator").Text
		if w.indented {
			operator = strings.TrimSpace(pythonFiller().ReplaceAllString(w.source[n.Child(i).End:operand.Start], " "))
		}
		hidesNegation := operator == "not in" && len(n.Children) > 2 // a link is only asked whether it contains another
		if _, known := w.gauges.relations[operator]; !known || hidesNegation || operand.Bare().Kind == "nil" || n.Child(i).Bare().Kind == "nil" {
			return nil
		}
		all = append(all, operator)
	}
	return all
}

func (w *walker) comparison(n node, probe int) bool {
	operators := w.operators(n)
	switch len(operators) {
	case 0:
		return false
	case 1:
		left, right, call := n.Child(0), n.Child(1), w.gauges.compare.with(probe, w.gauges.relations[operators[0]])
		w.put(n.Start, call[0])
		w.visit(left)
		from := w.end(left)
		w.insertions = append(w.insertions, insertion{from, "," + strings.Repeat("\n", strings.Count(w.source[from:right.Start], "\n")), right.Start - from})
		w.visit(right)
		w.put(w.end(n), strings.Replace(call[1], "%s", operators[0], 1))
	default:
		for i, operand := range n.Children {
			w.around(operand, w.gauges.link.with(probe, len(operators)-i), probe, w.visit)
		}
	}
	return true
}

// relation measures a call such as s.startswith(t), and reports whether the node is one.
func (w *walker) relation(n node, probe int) bool {
	callee, arguments := n.Field("function"), n.Field("arguments")
	if len(callee.Children) != 2 || !strings.HasPrefix(arguments.Kind, "argument") || strings.Contains(n.Text, "?.") {
		return false
	}
	object := callee.Child(0)
	if number, known := w.gauges.relations[callee.Text]; known && len(arguments.Children) == 2 {
		w.around(n, w.gauges.truth, probe, func(node) {
			call := w.gauges.arguments.with(probe, number)
			w.put(arguments.Start+1, call[0])
			w.children(n)
			w.put(arguments.End-1, call[1])
		})
		return true
	}
	number, known := w.gauges.relations["."+callee.Child(1).Text]
	if !known || object.Kind == "super" || strings.HasPrefix(callee.Kind, "subscript") {
		return false
	}
	w.around(n, w.gauges.truth, loaded+1, func(node) {
		w.around(object, w.gauges.receiver.with(probe, number), probe, w.visit)
		w.visit(callee.Child(1))
		w.visit(arguments)
	})
	return true
}

// chosen visits a child of a choice that is no case, and measures it if it is the value.
func (w *walker) chosen(choice, child node, arms []node, first int) {
	isValue := same(child, choice.Field("value")) || same(child, choice.Field("subject")) && len(choice.Children) == 2
	if w.gauges == nil || w.flat || !isValue || choice.Kind == "type_switch_statement" || child.Kind == "list_splat" {
		w.visit(child)
		return
	}
	var cases strings.Builder
	for i, arm := range arms {
		if isCase, _, _ := w.arm(choice, arm); isCase {
			for _, constant := range w.constantsOf(arm.Child(0)) {
				fmt.Fprintf(&cases, ",%d,%s", first+i, constant)
			}
		}
	}
	child = child.Bare()
	w.put(child.Start, w.gauges.cases[0])
	w.visit(child)
	w.put(w.end(child), fmt.Sprintf(w.gauges.cases[1], cases.String()))
}

// constantsOf returns the text of the constants that a case lists.
func (w *walker) constantsOf(n node) (texts []string) {
	switch {
	case n.Kind == "case_pattern" || n.Kind == "union_pattern" || n.Kind == "expression_list" || n.Kind == "unary_expression" && n.Text[0] == '-':
		for _, child := range n.Children {
			texts = append(texts, w.constantsOf(child)...)
		}
	case !slices.Contains(strings.Fields(w.gauges.constants), n.Kind) || strings.Contains(n.Text, "\n"):
	case w.source[n.Start-1] == '-':
		return []string{"-" + n.Text}
	default:
		return []string{n.Text}
	}
	return texts
}

// passing is the statement that starts a loop's body.
func (w *walker) passing(probe int) string {
	if w.gauges == nil {
		return w.hitting(probe)
	}
	return fmt.Sprintf(w.gauges.pass, probe)
}
