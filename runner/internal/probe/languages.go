package probe

import (
	"strings"

	"srmlab/cube/lazy"
)

// irrefutable matches a pattern that is a name or the wildcard, or ends with one as an alternative.
var irrefutable = lazy.Regexp(`^(?:[^][(){}]*\|)?[\s(]*([\pL_][\pL\pN_]*)[\s)]*(?:\sas\s+\S+)?$`)

// Python's names end with two underscores, so that classes do not mangle them. Calls that every
// loop makes go to built-in code, since the resident proves no loop endless that calls Python.
var python = grammar{
	roles: roles(map[role]string{
		block: "module block", member: "decorator function_definition class_definition",
		loop: "while_statement", forEach: "for_statement", forClause: "for_in_clause", choice: "match_statement",
		lambda: "lambda", negation: "not_operator", signed: "unary_operator",
		constant: "true false none integer float string concatenated_string ellipsis list tuple set dictionary",
	}),
	indented: true,
	condition: func(n node) (node, bool) {
		switch n.Kind {
		case "conditional_expression":
			return n.Child(1), false
		case "if_clause", "assert_statement":
			return n.Child(0), false
		}
		return n.Field("condition"), n.Kind == "elif_clause"
	},
	unbraced: func(_, _ node) bool { return false },
	opaque: func(n node) bool {
		// An annotation may be kept as text, and f"{x=}" prints its own.
		return n.Kind == "type" || n.Kind == "interpolation" && strings.HasPrefix(strings.TrimSpace(n.Text[n.Child(0).End-n.Start:]), "=")
	},
	arm: func(_, n node) (bool, bool, node) {
		guard, name := n.Field("guard"), irrefutable().FindStringSubmatch(n.Child(0).Text)
		always := name != nil && name[1] != "None" && name[1] != "True" && name[1] != "False"
		return n.Kind == "case_clause", always && len(n.Children) == 2, guard
	},
	hit:       "__srmlab__[%d]=1",
	otherwise: "case _:%s",
	reach:     wrap{"(__srmlab_set__(%[1]d,1) or (", "))"},
	test:      wrap{"(not __srmlab_set__(%[1]d,1) if (", ") else __srmlab_set__(%[2]d,1))"},
	keep:      wrap{" __srmlab_keep__(%[1]d,(", "))"},
	last:      wrap{" __srmlab_last__(%[1]d,(", "))"},
	chain:     wrap{"(", ")[0]"},
	elements:  wrap{" __srmlab_each__(%[2]d,(", ")) if not __srmlab_set__(%[1]d,1) "},
}

var javaScript = grammar{
	roles: roles(map[role]string{
		block: "program statement_block", passive: "hash_bang_line html_comment empty_statement",
		hoisted: "function_declaration generator_function_declaration", member: "field_definition",
		labelled: "labeled_statement", loop: "while_statement do_statement for_statement", forEach: "for_in_statement",
		choice: "switch_statement", leave: "break_statement", signed: "unary_expression",
		lambda:   "arrow_function function_expression generator_function method_definition",
		constant: "true false null undefined number string regex array object class",
	}),
	fallsThrough: true,
	condition: func(n node) (node, bool) {
		if c := n.Field("condition"); c.Kind != "empty_statement" && c.Kind != ";" {
			return c, n.Kind == "do_statement"
		}
		return node{}, false
	},
	unbraced: func(parent, child node) bool {
		switch parent.Kind {
		case "if_statement", "while_statement", "do_statement", "for_statement", "for_in_statement", "with_statement":
			return child.Kind != "statement_block" && (same(child, parent.Field("body")) || same(child, parent.Field("consequence")))
		}
		return parent.Kind == "else_clause" && child.Kind != "statement_block"
	},
	opaque: func(node) bool { return false },
	arm: func(_, n node) (bool, bool, node) {
		return n.Kind == "switch_case", n.Kind == "switch_default", n.Field("value")
	},
	hit:       "__srmlab__[%d]=1",
	unless:    "__srmlab__[%[1]d]?__srmlab__[%[1]d]=0:__srmlab__[%[2]d]=1",
	otherwise: "default:%s;break;",
	reach:     wrap{"(__srmlab__[%[1]d]=1,", ")"},
	test:      wrap{"((", ")?__srmlab__[%[1]d]=1:!(__srmlab__[%[2]d]=1))"},
	keep:      wrap{" __srmlab_keep__(%[1]d,(", "))"},
	last:      wrap{" __srmlab_keep__(%[1]d,(", "))"},
	present:   wrap{" __srmlab_present__(%[1]d,(", "))"},
}

// goTest keeps the type of a condition, which may be named or untyped, since comparisons are untyped.
var goTest = wrap{"((", ")&&__srmlab_hit(%[1]d)==0||__srmlab_hit(%[2]d)!=0)"}

var golang = grammar{
	roles: roles(map[role]string{
		block: "block", passive: "empty_statement", member: "var_declaration const_declaration", labelled: "labeled_statement",
		loop: "for_statement", choice: "expression_switch_statement type_switch_statement", selection: "select_statement",
		leave: "break_statement", fall: "fallthrough_statement", jump: "goto_statement", constant: "true false",
		routine: "function_declaration method_declaration", lambda: "func_literal",
	}),
	condition: func(n node) (node, bool) {
		if c := n.Child(0); n.Kind == "for_statement" && c.Kind != "block" && !strings.HasSuffix(c.Kind, "_clause") {
			return c, false
		}
		return n.Field("condition"), false
	},
	unbraced: func(parent, child node) bool { return parent.Kind == "if_statement" && child.Kind == "if_statement" },
	opaque:   func(n node) bool { return n.Kind == "const_spec" },
	arm: func(choice, n node) (_, _ bool, test node) {
		if n.Kind == "expression_case" && choice.Field("value").Kind == "" {
			test = n.Field("value").Child(0)
		}
		return n.Kind != "default_case" && strings.HasSuffix(n.Kind, "_case"), n.Kind == "default_case", test
	},
	hit:       "__srmlab_hit(%d)",
	unless:    "__srmlab_unless(%d,%d)",
	otherwise: "default:%s;",
	reach:     wrap{"(__srmlab_hit(%[1]d)==0&&(", "))"},
	test:      goTest, keep: goTest, last: goTest,
}
