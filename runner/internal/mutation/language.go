package mutation

import (
	"strings"
	"sync"
)

type set map[string]bool

func words(list string) set {
	s := set{}
	for word := range strings.FieldsSeq(list) {
		s[word] = true
	}
	return s
}

// groups reads lists such as "min max, any all" into each word's fellows.
func groups(lists string) map[string][]string {
	fellows := map[string][]string{}
	for list := range strings.SplitSeq(lists, ",") {
		for word := range strings.FieldsSeq(list) {
			for other := range strings.FieldsSeq(list) {
				if other != word {
					fellows[spaced(word)] = append(fellows[spaced(word)], spaced(other))
				}
			}
		}
	}
	return fellows
}

// spaced spells an operator of two words, which the tables join with a tilde.
func spaced(word string) string {
	if word == "~" {
		return word
	}
	return strings.ReplaceAll(word, "~", " ")
}

// How tightly an expression binds. Binary operators lie between ternary and prefix.
const (
	loose   = iota // needs parentheses wherever it is put
	lowest         // a lambda or an assignment
	ternary        // a conditional expression
	prefix  = 50
	power   = 51
	atom    = 60
)

// levels reads operators from the loosest to the tightest.
func levels(lists string) map[string]int {
	binding := map[string]int{}
	for i, list := range strings.Split(lists, ",") {
		for op := range strings.FieldsSeq(list) {
			binding[spaced(op)] = ternary + 1 + i
		}
	}
	return binding
}

// language is what the operators need to know of a grammar.
type language struct {
	name string
	// typed is set where a compiler checks types.
	typed              bool
	yes, no, null, not string
	// nothing is a statement that does nothing.
	nothing string
	binding map[string]int
	// classes gives the operators that may replace each, and siblings the functions.
	classes, siblings map[string][]string
	literals          map[string]kind
	// results holds the kinds that well-known functions return.
	results map[string]kind
	// blocks hold a list of statements, and scopes hold variables.
	blocks, functions, scopes set
	// inert nodes are not mutated.
	inert set
}

func kinds(lists map[kind]string) map[string]kind {
	all := map[string]kind{}
	for k, list := range lists {
		for word := range words(list) {
			all[word] = k
		}
	}
	return all
}

var languages = sync.OnceValue(func() map[string]*language {
	return map[string]*language{
		"python": {
			name: "python", yes: "True", no: "False", null: "None", not: "not ", nothing: "pass",
			binding: levels("or, and, not, < <= > >= == != in not~in is is~not, |, ^, &, << >>, + -, * / // % @"),
			classes: groups("+ - * / // % **, < <= > >= == !=, in not~in, is is~not, & | ^ << >>, and or"),
			siblings: groups(`min max, any all, upper lower swapcase, isupper islower, floor ceil round, int round float, startswith endswith,
			strip lstrip rstrip, find rfind, index rindex, split rsplit, ljust rjust, keys values, append extend, sorted reversed,
			sort reverse, isalpha isdigit isalnum, sum len, sin cos, union intersection difference, pop popleft, bisect_left bisect_right`),
			literals: kinds(map[kind]string{
				integer: "integer", fraction: "float", truth: "true false", text: "string concatenated_string", null: "none",
				"list": "list list_comprehension", "dict": "dictionary dictionary_comprehension", "set": "set set_comprehension", "tuple": "tuple",
			}),
			results: kinds(map[kind]string{
				integer: "len int ord count index find", fraction: "float sqrt", "list": "list sorted split", "set": "set", "dict": "dict", "tuple": "tuple",
				truth: "bool any all isinstance startswith endswith isupper islower isalpha isdigit", text: "str chr join upper lower strip format",
			}),
			blocks:    words("module block"),
			functions: words("function_definition lambda"),
			scopes:    words("module class_definition list_comprehension set_comprehension dictionary_comprehension generator_expression"),
			inert: words(`import_statement import_from_statement future_import_statement type type_parameter type_alias_statement decorator
			case_pattern global_statement nonlocal_statement delete_statement as_pattern_target format_specifier print_statement exec_statement`),
		},
		"javascript": {
			name: "javascript", yes: "true", no: "false", null: "null", not: "!", nothing: "{}",
			binding: levels("|| ??, &&, |, ^, &, == != === !==, < <= > >= in instanceof, << >> >>>, + -, * / %"),
			classes: groups("+ - * / % **, < <= > >= == !=, === !==, & | ^ << >> >>>, && ||"),
			siblings: groups(`min max, some every, toUpperCase toLowerCase, floor ceil round trunc, startsWith endsWith, trim trimStart trimEnd,
			indexOf lastIndexOf, padStart padEnd, keys values, push unshift, pop shift, sort reverse, slice splice, parseInt parseFloat,
			replace replaceAll, find findLast findIndex, map filter, reduce reduceRight, sin cos, charAt charCodeAt`),
			literals: kinds(map[kind]string{
				integer: "number", truth: "true false", text: "string template_string", null: "null undefined", "list": "array", "dict": "object",
			}),
			results: kinds(map[kind]string{
				integer: "length indexOf parseInt floor ceil round charCodeAt", fraction: "parseFloat sqrt", "list": "split map filter sort",
				truth: "some every includes startsWith endsWith has test", text: "String toString join toUpperCase toLowerCase trim charAt",
			}),
			blocks:    words("program statement_block switch_case switch_default"),
			functions: words("function_declaration function_expression function arrow_function method_definition generator_function generator_function_declaration"),
			scopes:    words("program statement_block switch_body for_statement for_in_statement catch_clause"),
			inert:     words("import_statement import export_clause decorator regex hash_bang_line jsx_element jsx_self_closing_element"),
		},
		"java": {
			name: "java", typed: true, yes: "true", no: "false", null: "null", not: "!", nothing: "{}",
			binding: levels("||, &&, |, ^, &, == !=, < <= > >= instanceof, << >> >>>, + -, * / %"),
			classes: groups("+ - * / %, < <= > >= == !=, & | ^ << >> >>>, && ||"),
			siblings: groups(`min max, anyMatch allMatch noneMatch, toUpperCase toLowerCase, isUpperCase isLowerCase, floor ceil, startsWith endsWith,
			indexOf lastIndexOf, isLetter isDigit isLetterOrDigit, getFirst getLast, addFirst addLast, removeFirst removeLast, pollFirst pollLast,
			sin cos, MIN_VALUE MAX_VALUE, replaceAll replaceFirst, floorDiv floorMod, containsKey containsValue`),
			literals: kinds(map[kind]string{
				integer: "decimal_integer_literal hex_integer_literal octal_integer_literal binary_integer_literal", fraction: "decimal_floating_point_literal",
				truth: "true false", text: "string_literal", character: "character_literal", null: "null_literal",
			}),
			results: kinds(map[kind]string{
				integer: "length size indexOf lastIndexOf parseInt compareTo intValue", fraction: "sqrt pow floor ceil parseDouble", character: "charAt",
				truth: "equals contains containsKey isEmpty startsWith endsWith anyMatch allMatch", text: "toString substring trim",
			}),
			blocks:    words("block constructor_body switch_block_statement_group"),
			functions: words("method_declaration constructor_declaration compact_constructor_declaration lambda_expression"),
			scopes:    words("program class_body block constructor_body switch_block_statement_group for_statement enhanced_for_statement catch_clause"),
			inert: words(`import_declaration package_declaration module_declaration modifiers annotation marker_annotation
			annotation_type_declaration type_arguments type_parameters method_reference`),
		},
		"go": {
			name: "go", typed: true, yes: "true", no: "false", null: "nil", not: "!", nothing: "{}",
			binding: levels("||, &&, == != < <= > >=, + - | ^, * / % << >> & &^"),
			classes: groups("+ - * / %, < <= > >= == !=, & | ^ << >> &^, && ||"),
			siblings: groups(`min max, Min Max, ToUpper ToLower, IsUpper IsLower, Floor Ceil Round Trunc, HasPrefix HasSuffix, TrimPrefix TrimSuffix,
			TrimLeft TrimRight Trim, IsLetter IsDigit, Sin Cos, MinInt MaxInt, MinInt32 MaxInt32, MinInt64 MaxInt64`),
			literals: kinds(map[kind]string{
				integer: "int_literal", fraction: "float_literal", truth: "true false", character: "rune_literal", null: "nil",
				text: "interpreted_string_literal raw_string_literal",
			}),
			results: kinds(map[kind]string{
				integer: "len cap int Index Count", fraction: "float64 Sqrt Pow Floor Ceil Round Abs", character: "rune", "byte": "byte", "int64": "int64",
				truth: "Contains HasPrefix HasSuffix", text: "string Sprintf Sprint Itoa Join TrimSpace",
			}),
			blocks:    words("block expression_case default_case type_case communication_case"),
			functions: words("function_declaration method_declaration func_literal"),
			scopes: words(`source_file block for_statement if_statement expression_switch_statement type_switch_statement
			expression_case default_case type_case communication_case`),
			inert: words("import_declaration package_clause type_declaration parameter_list type_parameter_list type_arguments array_type"),
		},
	}
})

// These kinds of node mean the same in every grammar that has them.
var (
	binaryKinds      = words("binary_operator boolean_operator comparison_operator binary_expression")
	unaryKinds       = words("unary_operator not_operator unary_expression")
	conditionalKinds = words("conditional_expression ternary_expression")
	assignmentKinds  = words("assignment augmented_assignment assignment_expression augmented_assignment_expression assignment_statement")
	stepKinds        = words("update_expression inc_statement dec_statement")
	callKinds        = words("call call_expression method_invocation")
	argumentKinds    = words("argument_list arguments")
	memberKinds      = words("attribute member_expression field_access selector_expression")
	indexKinds       = words("subscript subscript_expression array_access index_expression")
	loopKinds        = words("for_statement for_in_statement enhanced_for_statement while_statement do_statement")
	jumpKinds        = words("return_statement break_statement continue_statement throw_statement raise_statement yield_statement goto_statement fallthrough_statement")
	declarationKinds = words(`local_variable_declaration lexical_declaration variable_declaration short_var_declaration var_declaration`)
	spreadKinds      = words("list_splat dictionary_splat spread_element variadic_argument")
	comparisons      = words("< <= > >= == != === !== in is instanceof")
	logicals         = words("and or && || ??")
	arithmetic       = words("+ - * / // % **")
)

func compares(op string) bool { return comparisons[op] || op == "not in" || op == "is not" }

// PIT's replacements.
var (
	boundaries = map[string]string{"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
	negations  = map[string]string{
		"==": "!=", "!=": "==", "===": "!==", "!==": "===", "<": ">=", "<=": ">", ">": "<=", ">=": "<",
		"in": "not in", "not in": "in", "is": "is not", "is not": "is",
	}
	opposites = map[string]string{
		"+": "-", "-": "+", "*": "/", "/": "*", "//": "*", "%": "*", "&": "|", "|": "&", "^": "&", "<<": ">>", ">>": "<<", ">>>": "<<",
	}
)
