package script

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"srmlab/cube"
	"srmlab/cube/lazy"
	"srmlab/ui/internal/action"
)

// Command describes a command, for which a script has a function.
type Command struct {
	// Name is as on the command line, such as "oracle set".
	Name             string
	Arguments, Flags []Parameter
	// Changes is set if it changes the cube. Otherwise it does so only with one of the flags ChangesWith.
	Changes     bool
	ChangesWith []string
}

// Parameter is an argument or a flag.
type Parameter struct {
	Name     string
	Kind     Kind
	Role     Role
	Required bool
	// Refusal, if set, says why a script cannot give it.
	Refusal string
}

// Kind is the form of a parameter's value.
type Kind int

// The kinds.
const (
	Text    Kind = iota
	Literal      // a value of a sheet, which may be given as one of Starlark
	Switch
	List
	Pairs
)

// Role says what a parameter's text names.
type Role int

// The roles.
const (
	Plain  Role = iota
	Cube        // the script's own, so it is left out
	Input       // a file or folder to read
	Maybe       // one to read if there is one of that name, and otherwise a word
	Output      // one to write
	Query       // SQL, which may read files
	Corpus      // one to write if there are things to put into it, and otherwise to read
)

// Line is a command line to execute.
type Line struct {
	Args []string
	// Session has the cube that Args name, if they name the script's. Changes says whether the command may change it.
	Session *action.Session
	Changes bool
	In      io.Reader
	Out     io.Writer
	// Tell takes its warnings and messages.
	Tell func(text string)
}

// word is a flag with one value, or an argument.
type word struct {
	flag, text string
	role       Role
}

// call is a command with the arguments that a script gave it.
type call struct {
	Command
	flags, arguments []word
	input            string
	// rows is set if the result is asked for as JSON, for the script.
	rows bool
	// title is the function that made it, and unsaid a folder that its messages leave out.
	title, unsaid string
}

func (c *call) has(flags ...string) bool {
	return slices.ContainsFunc(c.flags, func(w word) bool { return slices.Contains(flags, w.flag) })
}

func (c *call) environment() string {
	if at := slices.IndexFunc(c.flags, func(w word) bool { return w.flag == "environment" }); at >= 0 {
		return c.flags[at].text
	}
	return cube.DefaultEnvironment
}

func (c *call) changes() bool { return c.Changes || c.has(c.ChangesWith...) }

func (c *call) usesCube() bool {
	return slices.ContainsFunc(c.arguments, func(w word) bool { return w.role == Cube })
}

func (c Command) flag(name string) (Parameter, bool) {
	at := slices.IndexFunc(c.Flags, func(f Parameter) bool { return action.ScriptName(f.Name) == name })
	if at < 0 {
		return Parameter{}, false
	}
	return c.Flags[at], true
}

// bind turns a function's arguments into a command's.
func (c Command) bind(args starlark.Tuple, keywords []starlark.Tuple) (*call, error) {
	bound, named := &call{Command: c, title: action.ScriptName(c.Name)}, map[string]starlark.Value{}
	for _, pair := range keywords {
		name, v := string(pair[0].(starlark.String)), pair[1]
		flag, isFlag := c.flag(name)
		text, isText := starlark.AsString(v)
		switch {
		case isFlag && flag.Refusal != "":
			return nil, fmt.Errorf("a script cannot give %s; %s", name, flag.Refusal)
		case isFlag:
			words, err := flag.words(v)
			if err != nil {
				return nil, err
			}
			for _, w := range words {
				bound.flags = append(bound.flags, word{flag.Name, w, flag.Role})
			}
		case name == "input" && isText:
			bound.input = text
		case name == "input":
			return nil, fmt.Errorf("input takes a string, not %s", v.Type())
		case !slices.Contains(c.keywords(), name):
			return nil, fmt.Errorf("it has no %s; it has %s", name, strings.Join(c.keywords(), ", "))
		default:
			named[name] = v
		}
	}
	for _, flag := range c.Flags {
		if flag.Required && !bound.has(flag.Name) {
			return nil, fmt.Errorf("it needs %s=", action.ScriptName(flag.Name))
		}
	}
	// The order of keywords does not make another call.
	slices.SortStableFunc(bound.flags, func(a, b word) int { return strings.Compare(a.flag, b.flag) })
	return bound, bound.bindArguments(args, named)
}

func (c *call) bindArguments(args starlark.Tuple, named map[string]starlark.Value) error {
	for _, a := range c.Arguments {
		name := a.keyword()
		v := named[name]
		switch {
		case v != nil || len(args) == 0 || a.Role == Cube && len(c.Arguments) > 1:
		case a.Kind == List:
			v, args = args, nil
		default:
			v, args = args[0], args[1:]
		}
		words, err := a.words(v)
		switch {
		case err != nil:
			return err
		case a.Role == Cube && words == nil:
			c.arguments = append(c.arguments, word{role: Cube})
		case a.Role == Cube && c.changes():
			return errors.New(`it changes the script's own cube, and takes no other; step("NAME", after="CUBE.srh") starts from one`)
		case a.Role == Cube:
			a.Role = Input
		case words == nil && a.Kind == List && a.Role == Input && v != nil && v != starlark.None:
			return fmt.Errorf("the list for %s is empty", name)
		case words == nil && a.Required:
			return fmt.Errorf("it needs its argument %s", name)
		}
		for _, w := range words {
			c.arguments = append(c.arguments, word{text: w, role: a.Role})
		}
	}
	if len(args) > 0 {
		return fmt.Errorf("%s is an argument too many; a flag is given by its name, as in name=value", args[0])
	}
	return nil
}

func (a Parameter) keyword() string {
	if a.Role == Cube {
		return "src"
	}
	return action.ScriptName(a.Name)
}

func (c Command) keywords() (names []string) {
	for _, a := range slices.Concat(c.Arguments, c.Flags) {
		if a.Refusal == "" {
			names = append(names, a.keyword())
		}
	}
	return names
}

// words spells a value for the command line, once for each time that the parameter is given.
func (a Parameter) words(v starlark.Value) (all []string, err error) {
	switch v := v.(type) {
	case nil:
		return nil, nil
	case starlark.NoneType:
		if a.Kind != Literal {
			return nil, nil
		}
	case starlark.String:
		if a.Kind == Switch && a.Name != "chart" {
			break
		}
		return []string{string(v)}, nil
	case starlark.Bool:
		if a.Kind == Switch && v {
			return []string{"true"}, nil
		} else if a.Kind == Switch {
			return nil, nil
		}
	case starlark.Int, starlark.Float:
		if a.Kind != Switch {
			return []string{v.String()}, nil
		}
	case *starlark.Dict:
		if a.Kind == Pairs || a.Kind == List {
			for key, item := range v.Entries() {
				all = append(all, plain(key)+"="+plain(item))
			}
			return all, nil
		}
	case starlark.Iterable:
		if a.Kind == Pairs || a.Kind == List {
			return a.each(v)
		}
	}
	if a.Kind == Literal {
		return []string{v.String()}, nil
	}
	wanted := map[Kind]string{Text: "a string or a number", Switch: "True or False", List: "strings or numbers", Pairs: "a dict"}
	return nil, fmt.Errorf("%s takes %s, not a %s", a.keyword(), wanted[a.Kind], v.Type())
}

// each takes a list, whose items may be lists, as in import_(glob("*.jsonl"), "more.jsonl").
func (a Parameter) each(list starlark.Iterable) (all []string, err error) {
	item := Parameter{Name: a.Name, Role: a.Role}
	for v := range starlark.Elements(list) {
		items := []starlark.Value{v}
		if inner, is := v.(starlark.Iterable); is && v.Type() != "dict" {
			items = slices.Collect(starlark.Elements(inner))
		}
		for _, v := range items {
			words, err := item.words(v)
			if err != nil {
				return nil, err
			}
			all = append(all, words...)
		}
	}
	return all, nil
}

// plain is Starlark's str.
func plain(v starlark.Value) string {
	if text, is := starlark.AsString(v); is {
		return text
	}
	return v.String()
}

// line spells the call, with the paths that each word has been given.
func (c *call) line() []string {
	args := strings.Fields(c.Name)
	for _, w := range c.flags {
		if flag, _ := c.flag(action.ScriptName(w.flag)); flag.Kind == Switch && w.text == "true" {
			args = append(args, "--"+w.flag)
		} else {
			args = append(args, "--"+w.flag+"="+w.text)
		}
	}
	args = append(args, "--")
	for _, w := range c.arguments {
		args = append(args, w.text)
	}
	return args
}

var flagName = lazy.Regexp(`(^|[\s(])--([a-z][a-z-]*)( [A-Z]+\b)?`)

// reword puts the script's names in the place of the command's flags.
func (c Command) reword(text string) string {
	return flagName().ReplaceAllStringFunc(text, func(found string) string {
		parts := flagName().FindStringSubmatch(found)
		before, name, placeholder := parts[1], action.ScriptName(parts[2]), strings.TrimSpace(parts[3])
		if flag, known := c.flag(name); known && flag.Refusal == "" {
			return before + name + "=" + placeholder
		}
		return found
	})
}
