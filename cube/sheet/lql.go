package sheet

import (
	"fmt"
	"slices"
	"strings"
	"text/scanner"
	"unicode"

	"srmlab/cube/lazy"
)

// Interface is an abstraction's signature. The zero Interface knows no types.
type Interface struct {
	Name       string
	Operations []Operation
	// Filters is the text after the closing brace, by which a search narrows its candidates.
	Filters string
}

// Operation is a method or, if it has the interface's name, a constructor.
type Operation struct {
	Name       string
	Parameters []Type
	Result     Type
	// Names has one for each parameter, or is nil if none is named.
	Names []string
}

// SameName reports whether a harness takes one name for the other, as it does without regard to case and underscores.
func SameName(a, b string) bool {
	return strings.EqualFold(strings.ReplaceAll(a, "_", ""), strings.ReplaceAll(b, "_", ""))
}

// Type is a type as LQL spells it, or "" where it is not known.
type Type string

var packagePrefix = lazy.Regexp(`\b(?:[a-z]\w*\.)+`)

// simple returns t in lower case and without package names.
func (t Type) simple() string {
	return strings.ToLower(packagePrefix().ReplaceAllString(string(t), ""))
}

// String spells the operation without package names.
func (o Operation) String() string {
	parameters := make([]string, len(o.Parameters))
	for i, t := range o.Parameters {
		parameters[i] = string(t)
	}
	text := o.Name + "(" + strings.Join(parameters, ", ") + ")"
	if o.Result != "" {
		text += "->" + string(o.Result)
	}
	return packagePrefix().ReplaceAllString(text, "")
}

// Methods returns the operations that are no constructor.
func (in Interface) Methods() []Operation {
	return slices.DeleteFunc(slices.Clone(in.Operations), func(op Operation) bool { return op.Name == in.Name && op.Result == "" })
}

// Lookup finds an operation by its name in any letter case, preferring the
// exact name and the given number of arguments.
func (in Interface) Lookup(name string, arguments int) (best Operation, found bool) {
	bestScore := -1
	for _, op := range in.Operations {
		if !strings.EqualFold(op.Name, name) {
			continue
		}
		score := 0
		if op.Name == name {
			score += 2
		}
		if len(op.Parameters) == arguments {
			score++
		}
		if score > bestScore {
			best, bestScore = op, score
		}
	}
	return best, bestScore >= 0
}

// ParseLQL reads an interface such as Queue { enqueue(Object)->boolean size()->int }.
func ParseLQL(text string) (Interface, error) {
	var p lqlParser
	text = strings.ReplaceAll(text, "→", "->")
	p.Init(strings.NewReader(text))
	p.Mode = scanner.ScanIdents | scanner.ScanComments | scanner.SkipComments
	p.IsIdentRune = func(r rune, i int) bool {
		return unicode.IsLetter(r) || r == '_' || r == '$' || r == '?' || i > 0 && (unicode.IsDigit(r) || r == '.')
	}
	p.Error = func(*scanner.Scanner, string) {}
	p.next()
	in := Interface{Name: p.word("the interface's name")}
	if p.token == '<' {
		p.typeArguments(0)
	}
	p.expect('{')
	for p.err == nil && p.token != '}' {
		in.Operations = append(in.Operations, p.operation())
	}
	if p.err == nil {
		in.Filters = strings.TrimSpace(text[p.Offset+1:])
	}
	return in, p.err
}

type lqlParser struct {
	scanner.Scanner
	token rune
	err   error
}

func (p *lqlParser) next() {
	for p.token = p.Scan(); p.token == '#'; p.token = p.Scan() {
		for p.Peek() != '\n' && p.Peek() != scanner.EOF {
			p.Next()
		}
	}
}

func (p *lqlParser) fail(want string) {
	if p.err != nil {
		return
	}
	found := fmt.Sprintf("%q", p.TokenText())
	if p.token == scanner.EOF {
		found = "the end"
	}
	p.err = fmt.Errorf("line %d: expected %s, found %s; an interface looks like Gcd { gcd(long, long)->long }",
		max(p.Line, 1), want, found)
}

func (p *lqlParser) take(token rune) bool {
	if p.err != nil || p.token != token {
		return false
	}
	p.next()
	return true
}

func (p *lqlParser) expect(token rune) {
	if !p.take(token) {
		p.fail(fmt.Sprintf("%q", token))
	}
}

func (p *lqlParser) word(what string) string {
	text := p.TokenText()
	if !p.take(scanner.Ident) {
		p.fail(what)
	}
	return text
}

func (p *lqlParser) operation() Operation {
	op := Operation{Name: p.word("an operation or '}'")}
	p.expect('(')
	for p.err == nil && !p.take(')') {
		if len(op.Parameters) > 0 {
			p.expect(',')
		}
		name, t := p.namedType()
		op.Parameters, op.Names = append(op.Parameters, t), append(op.Names, name)
	}
	if strings.Join(op.Names, "") == "" {
		op.Names = nil
	}
	if p.take('-') {
		p.expect('>')
		_, op.Result = p.namedType()
	}
	_ = p.take(';') || p.take(',')
	return op
}

func (p *lqlParser) namedType() (name string, t Type) {
	text := p.typeName(0)
	if p.take('=') || p.take(':') {
		name, text = text, p.typeName(0)
	}
	return name, Type(text)
}

func (p *lqlParser) typeName(depth int) string {
	if depth > 32 {
		p.fail("a type nested at most 32 deep")
	}
	text := p.word("a type")
	if p.err != nil {
		return "" // no token is taken after a fault, so the recursion below would not end
	}
	if element, spread := strings.CutSuffix(text, "..."); spread {
		return element + "[]"
	}
	if text == "?" && p.token == scanner.Ident {
		text += " " + p.word("extends") + " " + p.typeName(depth+1)
	}
	if p.token == '<' || p.token == '[' && p.Peek() != ']' {
		text += p.typeArguments(depth)
	}
	for p.take('[') {
		p.expect(']')
		text += "[]"
	}
	return text
}

// typeArguments reads List<Long>, or list[int] as Python spells it.
func (p *lqlParser) typeArguments(depth int) string {
	open, end := p.token, '>'
	if open == '[' {
		end = ']'
	}
	p.next()
	arguments := []string{p.typeName(depth + 1)}
	for p.take(',') {
		arguments = append(arguments, p.typeName(depth+1))
	}
	p.expect(end)
	return string(open) + strings.Join(arguments, ", ") + string(end)
}
