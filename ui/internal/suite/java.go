package suite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"srmlab/cube/lazy"
	"srmlab/cube/value"
)

// The statements that surely fit one method, and one class.
const (
	javaMethodLines = 800
	javaClassLines  = 6000
)

const javaClassPath = `"classes:/usr/share/java/junit4.jar:/usr/share/java/hamcrest.jar:/usr/share/java/javatuples.jar${SRMLAB_CLASSPATH:+:$SRMLAB_CLASSPATH}"`

// javaCast matches the one expression that is valid whatever the type of the result in it.
var javaCast = lazy.Regexp(`^\(([\w.]*[A-Z][\w.]*(\[\])*|\w+(\[\])+)\) *A\d+$`)

// javaStated finds the type of the cast with which a cell chooses an overload.
var javaStated = lazy.Regexp(`^\(?\(([\w.]+(?:\[\])*)\) *-?[\w("']`)

func javaCommand(tests, source string) string {
	return fmt.Sprintf("cp=%s && javac -encoding UTF-8 -cp \"$cp\" -d classes %s %s && java -ea -Xss8m -cp \"$cp\" org.junit.runner.JUnitCore "+
		"$(sed -n 's/^package \\(.*\\);/\\1./p' %[2]s)%[4]s", javaClassPath, Quoted(tests), Quoted(source), Quoted(strings.TrimSuffix(tests, ".java")))
}

// java calls a method directly where the source shows one that fits, and through the helper call otherwise.
// An operand's type is a *javaClass, the text of a type, inferred, or nil for Object.
type java struct {
	*writer
	javaSource
	supply                        []string
	inMethod, inClass, statements int
}

func newJava(w *writer) dialect {
	j := &java{writer: w}
	if w.Source == "" {
		j.supply = w.assumedJava()
	}
	j.javaSource = readJava(cmp.Or(w.Source, strings.Join(j.supply, "\n")))
	j.stateful = j.stateful || w.Source == "" || strings.Contains(w.Source, "// requires ") // a library may have static state
	return j
}

func (j *java) create(class string, operations []string, arguments []*operand) operand {
	if len(j.classes) == 0 {
		return j.cannot("the source defines no class")
	}
	c := j.subject(class, operations)
	static := !c.opaque && len(arguments) == 0 && len(operations) > 0 && !slices.ContainsFunc(operations, func(op string) bool { return !allStatic(c.named(op)) })
	// A constructor with a body may set up static state.
	if static && (class == "" || !slices.ContainsFunc(c.constructors, func(m javaMethod) bool { return m.name != "" && !m.awkward && m.parameters == nil })) {
		return operand{code: use("statics", quote(c.binary, false)), typ: c, module: true}
	}
	j.underTest(c.simple())
	return j.construct(c.name, arguments)
}

func (j *java) construct(class string, arguments []*operand) operand {
	if c := j.javaSource.class(class); c != nil {
		if class = c.binary; !c.opaque && !c.abstract {
			if _, passed, ok := j.bind(c.constructors, arguments); ok {
				return operand{code: "new " + c.name + "(" + passed + ")", typ: c}
			}
		}
	}
	return operand{code: use("create", quote(class, false)+j.reflected(arguments))}
}

func (j *java) send(target *operand, operation string, arguments []*operand) operand {
	x := j.settled(target)
	c, _ := x.typ.(*javaClass)
	if x.module && len(c.named(operation)) == 0 {
		if at := slices.IndexFunc(j.classes, func(c *javaClass) bool { return len(c.named(operation)) > 0 && allStatic(c.named(operation)) }); at >= 0 {
			c = j.classes[at]
			x.code = use("statics", quote(c.binary, false))
		}
	}
	if c != nil && !c.opaque {
		if m, passed, ok := j.bind(c.named(operation), arguments); ok {
			if x.module {
				x.code = c.name
			}
			result := operand{code: x.code + "." + m.name + "(" + passed + ")", typ: m.result, void: m.result == "void"}
			if returned := j.javaSource.class(m.result); returned != nil && !returned.opaque {
				result.typ = returned
			} else if returned != nil {
				result.typ = nil
			}
			return result
		}
	}
	return operand{code: use("call", x.code, quote(operation, false)+j.reflected(arguments))}
}

// bind spells the arguments of a direct call, if just one method takes so many and they all fit it.
func (j *java) bind(methods []javaMethod, arguments []*operand) (m javaMethod, passed string, ok bool) {
	awkward := slices.ContainsFunc(methods, func(m javaMethod) bool { return m.awkward })
	methods = slices.DeleteFunc(slices.Clone(methods), func(m javaMethod) bool { return len(m.parameters) != len(arguments) })
	if awkward || len(methods) != 1 {
		return m, "", false
	}
	m, codes := methods[0], make([]string, len(arguments))
	for i, x := range arguments {
		t := m.parameters[i]
		switch c, _ := x.typ.(*javaClass); {
		case x.literal == nil:
			codes[i], ok = x.code, !x.module && (x.typ == t || c != nil && c == j.javaSource.class(t) || t == "Object" && x.typ != nil)
		case x.java != "" && strings.Contains(t, "Object"):
			return m, "", false
		default:
			codes[i], ok = j.typed(*x.literal, t)
			ok = ok && j.affords(*x.literal)
		}
		if !ok {
			return m, "", false
		}
	}
	for i, x := range arguments {
		if x.literal != nil && x.variable != "" {
			j.emit(j.qualified(m.parameters[i]) + " " + x.variable + " = " + codes[i] + ";")
			*x = operand{code: x.variable, typ: m.parameters[i]}
		}
		codes[i] = cmp.Or(x.code, codes[i])
	}
	return m, strings.Join(codes, ", "), true
}

// reflected spells the arguments of the helpers call and create, each after a comma.
func (j *java) reflected(arguments []*operand) (code string) {
	for _, x := range arguments {
		var passed operand
		cast := javaStated().FindStringSubmatch(cmp.Or(x.java, x.code))
		// Where no parameter decides, 4L is a Long.
		if x.literal != nil && x.java != "" && j.parses(x.java, "class X { Object x = (%s\n); }") && !strings.Contains(x.java, "//") && len(x.java) < javaStringBytes {
			passed = j.settle(x, operand{code: x.java, typ: inferred})
		} else {
			passed = j.settled(x)
		}
		if cast != nil {
			code += ", new " + use("Stated", quote(cast[1], false), passed.code)
			continue
		}
		// A lone null or array would be all the arguments.
		if t, _ := x.typ.(string); len(arguments) == 1 && (passed.code == "null" || strings.HasSuffix(t, "[]") || strings.Contains(passed.code, "[") && passed.code[0] != '"' || t == inferred) {
			passed.code = "(Object) " + passed.code
		}
		code += ", " + passed.code
	}
	return code
}

func (j *java) script(code string) operand {
	if !j.parses(code, "class X { void x() {%s\n} }") {
		return j.cannot("its script test is not valid Java")
	}
	// A class outside any package has no static imports.
	code = replaceNames(code, func(name string) string {
		for _, c := range j.classes {
			if strings.Contains(code, name+"(") && slices.ContainsFunc(c.methods, func(m javaMethod) bool { return m.name == name && m.static }) {
				return c.name + "." + name
			}
		}
		return name
	})
	return operand{code: use("holds", "() -> {\n            "+strings.TrimSpace(code)+"\n        }"), typ: "boolean"}
}

func (j *java) declare(name string, x operand) string {
	if x.code == "null" || x.code == "(null)" {
		return "Object " + name + " = null;"
	}
	return "var " + name + " = " + x.code + ";"
}

func (j *java) statement(code string) string { return code + ";" }

func (j *java) attempt(x operand) string {
	if x.void {
		return use("attempt", "() -> { "+x.code+"; return null; }")
	}
	return use("attempt", "() -> "+x.code)
}

func (j *java) result(name string, x operand) operand {
	if x.void {
		x.typ = nil
	}
	return operand{code: name + ".get()", typ: x.typ}
}

func (j *java) plainly(x operand, want wanted) string {
	t, _ := x.typ.(string)
	number, numeric := want.Real()
	switch {
	case t == "double" && numeric && (want.how == "" || want.how == "near") && (want.Kind == value.Float || fitsBits(want.Value, 32)):
		return use("assertEquals", javaFloat(number, "Double", ""), x.code, append(want.more, float(0))[0].String()) + ";"
	case !want.plain():
	case t == "boolean" && want.Kind == value.Bool:
		return use("assert"+capital(want.Text), x.code) + ";"
	case javaIntegers[t] > 0 && t != capital(t) && fitsBits(want.Value, 64), t == "String" && want.Kind == value.String:
		return use("assertEquals", j.untyped(want.Value), x.code) + ";"
	}
	return ""
}

func (j *java) check(x operand, want string) string { return use("check", want, x.code) + ";" }

func (j *java) function(name string, lines []string, reason string) string {
	j.inMethod, j.statements = 0, j.statements+len(lines)
	head := "    // " + comment(name) + "\n"
	if reason != "" {
		head += "    @" + use("Ignore", quote(reason, false)) + "\n"
	}
	return head + "    @" + own + "Test\n    public void test_" + j.names.Take(name) + "() throws Throwable {\n" + indented(lines, "        ") + "    }\n"
}

func (j *java) files(functions []string) (Written, error) {
	if j.statements > javaClassLines {
		return Written{}, fmt.Errorf("%s has more than %d statements, which may not fit a Java class; choose fewer tests with --tests", j.Name, javaClassLines)
	}
	class := cmp.Or(strings.TrimSuffix(j.file, ".java"), camel(j.stem)+"Test")
	if !isIdentifier(class) || j.javaSource.class(class) != nil {
		return Written{}, fmt.Errorf("%s cannot name the class of the tests; choose a name such as %sSuiteTest.java", class, camel(j.stem))
	}
	source := cmp.Or(j.public, "Subject")
	if j.public == "" && len(j.classes) > 0 && !j.classes[0].opaque {
		source = j.classes[0].name
	}
	body := fmt.Sprintf("public class %s {\n    @%sRule\n    public final %[2]sTimeout timeout = %[2]sTimeout.millis(%d);\n\n%s",
		class, own, max(1, j.wallLimit().Milliseconds()), strings.Join(functions, "\n"))
	if j.stateful {
		body = "@" + use("RunWith", class+"."+own+"Fresh.class") + "\n" + body
	}
	j.library.define("SUBJECTS", "private static final List<String> SUBJECTS = List.of("+listed(j.subjects, javaString)+");")
	imports := slices.Clone(j.imports)
	body, helpers, needed := j.library.link(body, func(s section) string {
		// The source's classes keep their names.
		taken := j.javaSource.class(s.name) != nil ||
			slices.ContainsFunc(j.imports, func(line string) bool {
				return strings.HasSuffix(line, "."+s.name+";") && !strings.Contains(line, s.path+";")
			})
		switch {
		case taken && s.path != "":
			return s.path
		case taken:
			return s.name + "_"
		}
		return s.name
	})
	for _, s := range needed {
		if s.name != s.path {
			imports = append(imports, "import "+s.path+";")
		}
	}
	slices.Sort(imports)
	text := j.header("//", source+".java", j.supply) + "\n"
	if j.pack != "" {
		text += "package " + j.pack + ";\n\n"
	}
	text += strings.Join(slices.Compact(imports), "\n") + "\n\n" + body
	for _, helper := range helpers {
		text += "\n" + strings.ReplaceAll(indented(strings.Split(helper, "\n"), "    "), "\n    \n", "\n\n")
	}
	return Written{Tests: File{class + ".java", text + "}\n"}, Source: File{source + ".java", j.Source}, Supply: j.supply}, nil
}
