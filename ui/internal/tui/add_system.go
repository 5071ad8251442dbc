package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"syscall"

	tea "charm.land/bubbletea/v2"

	"srmlab/cube/format"
	"srmlab/cube/sheet"
	"srmlab/ui/internal/action"
)

func (s *matrixScreen) addSystem() {
	if !s.allowed(s.session.May("AddSystem")) {
		return
	}
	choices := []binding{
		{"f", "", "from a file", func() {
			s.askPath("file", "a .py, .java, .js or .go file with a class or plain functions", "", func(path string) {
				s.addSource(action.AddSystemRequest{Path: path})
			})
		}},
		{"p", "", "paste or type it here", func() { s.push(newSourceEditor(s, "")) }},
		{"e", "", "write it in $EDITOR", func() { s.editOutside("", skeleton(s.m.Interface())) }},
	}
	if c := s.panes.cells[0].loadedCell; c != nil && c.Source != "" {
		system := c.m.Systems[c.system]
		name := system.Name
		if format.LanguageOf(name) != system.Language {
			name = strings.ReplaceAll(name, "/", "-") + format.ExtensionOf(system.Language)
		}
		choices = append(choices, binding{"c", "", "change a copy of " + system.Label + " in $EDITOR", func() { s.editOutside(name, c.Source) }})
	}
	s.offer("Add a system", choices...)
}

func (s *matrixScreen) addSource(req action.AddSystemRequest) {
	req.Scope = s.scope(s.m)
	s.grow(func(ctx context.Context) (action.Added, error) { return s.session.AddSystem(ctx, req) })
}

// skeleton returns Python to start from.
func skeleton(in sheet.Interface) string {
	var out strings.Builder
	indent, self := "", []string(nil)
	if len(in.Operations) > 1 {
		indent, self = "    ", []string{"self"}
		fmt.Fprintf(&out, "class %s:\n", in.Name)
	}
	for _, op := range in.Operations {
		parameters := self
		for i := range op.Parameters {
			parameters = append(slices.Clone(parameters), strings.ToLower(sheet.ColumnName(i)))
		}
		if op.Name == in.Name && self != nil {
			op.Name = "__init__"
		}
		fmt.Fprintf(&out, "%sdef %s(%s):\n%[1]s    ...\n\n", indent, op.Name, strings.Join(parameters, ", "))
	}
	return out.String()
}

// editOutside hands the terminal to the user's editor, and adds what they saved.
func (s *matrixScreen) editOutside(name, start string) {
	if !s.allowed(s.session.MayReach("editor; paste the source instead")) {
		return
	}
	draft, err := os.CreateTemp("", "srmlab-*"+cmp.Or(path.Ext(name), ".py"))
	if err == nil {
		_, err = draft.WriteString(start)
		err = errors.Join(err, draft.Close())
	}
	if err != nil {
		s.fail("%v", err)
		return
	}
	// The shell splits the variable, which may hold arguments, as git has it do.
	const editor = "$EDITOR"
	cmd := exec.CommandContext(s.ctx, "sh", "-c", `eval "${VISUAL:-${EDITOR:-vi}}" '"$1"'`, "sh", draft.Name())
	if r := s.options.Remote; r != nil {
		// An editor that opens /dev/tty must find the attached terminal.
		cmd.Env, cmd.Dir, cmd.Stderr, cmd.SysProcAttr = r.Env, s.session.Folder, r.Out, &syscall.SysProcAttr{Setsid: true, Setctty: true}
	}
	s.commands = append(s.commands, tea.ExecProcess(cmd, func(err error) tea.Msg {
		text, readErr := os.ReadFile(draft.Name())
		_ = os.Remove(draft.Name())
		return reply(func() {
			switch source := string(text); {
			case source != start && readErr == nil:
				// The editor screen keeps the text if adding it fails.
				s.push(newSourceEditor(s, source))
				if err != nil {
					s.fail("%s: %v, so the text is not added yet", editor, err)
					return
				}
				s.addSource(action.AddSystemRequest{Name: name, Source: source})
			case cmp.Or(err, readErr) != nil:
				s.fail("%s: %v; set $EDITOR to your editor", editor, cmp.Or(err, readErr))
			default:
				s.tell("the text is unchanged, so nothing was added")
			}
		})
	}))
}
