package format

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"srmlab/cube"
	"srmlab/cube/lazy"
)

// pitStart matches the start of a mutations.xml, once the NULs of UTF-16 are gone.
var pitStart = lazy.Regexp(`(?s)^[^<]{0,64}(<\?.*?\?>\s*|<!.*?>\s*)*<mutations[\s/>]`)

func isPIT(head []byte) bool {
	return pitStart().MatchString(strings.ReplaceAll(string(head[:min(len(head), 4096)]), "\x00", ""))
}

// pitStatuses has ours for each of PIT's. It counts a mutant as detected that exhausts the memory, breaks
// the run or cannot be loaded, and so does srmlab, so that the two give one score.
var pitStatuses = map[string]string{
	"KILLED": "killed", "TIMED_OUT": "timeout", "SURVIVED": "survived", "NO_COVERAGE": "uncovered",
	"MEMORY_ERROR": "killed", "RUN_ERROR": "killed", "NON_VIABLE": "killed", "NOT_STARTED": "pending", "STARTED": "pending",
}

// pitElement is a mutation as the file has it.
type pitElement struct {
	Status      string  `xml:"status,attr"`
	Class       string  `xml:"mutatedClass"`
	Method      string  `xml:"mutatedMethod"`
	Line        string  `xml:"lineNumber"`
	Mutator     string  `xml:"mutator"`
	Description string  `xml:"description"`
	Killer      string  `xml:"killingTest"`
	Killers     *string `xml:"killingTests"`
	Sparers     string  `xml:"succeedingTests"`
}

type pitMutant struct {
	class, method, operator, change, status, cells string
	line                                           int
	// killers and sparers index the tests of the unit.
	killers, sparers []int32
}

// pitUnit is what one report says of a top-level class and the classes in it.
type pitUnit struct {
	name    string
	file    file
	mutants []pitMutant
	tests   []string
	places  map[string]int32
}

// readPIT streams a report into units, which take the place of an earlier report's.
func (im *importer) readPIT(f file, in input) error {
	// PIT writes the control characters in a test's parameters as they are, which XML forbids.
	legal := runes.Map(func(r rune) rune {
		if r < ' ' && r != '\t' && r != '\n' && r != '\r' {
			return '␀' + r
		}
		return r
	})
	d := xml.NewDecoder(transform.NewReader(decoded(in), legal))
	d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // decoded has done that
	units, opened := map[string]*pitUnit{}, false
	for {
		token, err := d.Token()
		line, _ := d.InputPos()
		var e pitElement
		switch start, is := token.(xml.StartElement); {
		case errors.Is(err, io.EOF):
			im.holdPIT(f, units)
			return nil
		case !is:
		case start.Name.Local == "mutations":
			opened = true
		case start.Name.Local != "mutation" || !opened:
			err = d.Skip()
		default:
			if err = d.DecodeElement(&e, &start); err == nil {
				if err := im.addMutation(f, units, e); err != nil {
					return fmt.Errorf("line %d: %w", line, err)
				}
			}
		}
		if syntax, is := errors.AsType[*xml.SyntaxError](err); is && syntax.Msg == "unexpected EOF" {
			return fmt.Errorf("line %d: the report is cut short; let PIT finish, or run it again", syntax.Line)
		} else if is {
			return fmt.Errorf("line %d: this is not well-formed XML: %s", syntax.Line, syntax.Msg)
		} else if err != nil {
			line, _ = d.InputPos()
			return readFault(line, err)
		}
	}
}

func (im *importer) addMutation(f file, units map[string]*pitUnit, e pitElement) error {
	x := pitMutant{
		class: squeeze(e.Class), method: squeeze(e.Method), change: squeeze(e.Description), status: strings.ToUpper(squeeze(e.Status)),
		operator: strings.Replace(simpleName(squeeze(e.Mutator)), "Mutator", "", 1),
	}
	var err error
	switch x.line, err = strconv.Atoi(squeeze(e.Line)); {
	case x.class == "":
		return errors.New("this mutation has no mutatedClass")
	case x.status == "":
		return errors.New("this mutation has no status, such as KILLED or SURVIVED")
	case err != nil:
		return fmt.Errorf("the lineNumber of this mutation, %.40q, is not a whole number", squeeze(e.Line))
	case pitStatuses[x.status] == "":
		im.warn("%s: the status %.40s is not one of PIT's that srmlab knows, so its mutants are pending", f.shown, x.status)
	}
	name := topLevel(x.class)
	if units[name] == nil {
		units[name] = &pitUnit{name: name, file: f, places: map[string]int32{}}
	}
	u := units[name]
	if x.killers = u.place(e.Killer); e.Killers != nil {
		x.killers = u.place(splitTests(*e.Killers)...)
	}
	// A test that is run twice under one name kills if either run does.
	x.sparers = slices.DeleteFunc(u.place(splitTests(e.Sparers)...), func(test int32) bool {
		_, kills := slices.BinarySearch(x.killers, test)
		return kills
	})
	switch {
	case x.status == "NO_COVERAGE", e.Killers != nil && (x.status == "KILLED" && x.killers != nil || x.status == "SURVIVED"):
		x.cells = cube.AllCells
	case x.killers != nil:
		x.cells = cube.FirstKill
	}
	u.mutants = append(u.mutants, x)
	return nil
}

// place returns the sorted indexes of tests, adding those that are new.
func (u *pitUnit) place(names ...string) (tests []int32) {
	for _, name := range names {
		if name = strings.TrimSpace(name); name == "" {
			continue
		}
		if strings.ContainsAny(name, "\r\n") {
			name = squeeze(name)
		}
		at, known := u.places[name]
		if !known {
			name = strings.Clone(name) // or it would keep the whole list alive
			at, u.tests = int32(len(u.tests)), append(u.tests, name)
			u.places[name] = at
		}
		tests = append(tests, at)
	}
	slices.Sort(tests)
	return slices.Compact(tests)
}

var testStart = lazy.Regexp(`^\s*[\pL_$][\pL\d_$]*\.[\pL_$\[]`)

// splitTests cuts a list at each |, which PIT does not escape among a test's parameters.
func splitTests(list string) (names []string) {
	for part := range strings.SplitSeq(list, "|") {
		if last := len(names) - 1; last >= 0 && strings.Count(names[last], "[") > strings.Count(names[last], "]") && !testStart().MatchString(part) {
			names[last] += "|" + part
		} else {
			names = append(names, part)
		}
	}
	return names
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

func simpleName(class string) string { return class[strings.LastIndexByte(class, '.')+1:] }

// topLevel returns the class that an inner one is in.
func topLevel(class string) string {
	simple := simpleName(class)
	if at := strings.IndexByte(simple, '$'); at > 0 {
		return class[:len(class)-len(simple)+at]
	}
	return class
}

var (
	junit4Name = lazy.Regexp(`^(?s)([^(\[]+)\.([^.(\[]+(?:\[.*\])?)\([^()]*\)$`)
	junit5Part = lazy.Regexp(`\[([\w-]+):(.*?)\](?:/|$)`)
)

// describeTest takes a test's class and a short name out of the name that JUnit 4 or 5 gave PIT.
func describeTest(name string) (class, short string) {
	if class, rest, is := strings.Cut(name, ".[engine:"); is {
		short = simpleName(class)
		for _, part := range junit5Part().FindAllStringSubmatch(rest, -1) {
			switch text := strings.TrimSuffix(part[2], "()"); {
			case part[1] == "class" || part[1] == "runner":
			case strings.HasPrefix(text, "#"):
				short += text
			default:
				short += "." + text
			}
		}
		return simpleName(class), short
	}
	if parts := junit4Name().FindStringSubmatch(name); parts != nil {
		return simpleName(parts[1]), simpleName(parts[1]) + "." + parts[2]
	}
	return "", name
}
