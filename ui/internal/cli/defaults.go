package cli

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"srmlab/ui/internal/config"
)

// defaults gives flags the values of the config file.
type defaults struct {
	getenv func(string) string
	all    []config.Default
	// used are those that the command line left room for.
	used []config.Default
}

func commandPath(n *kong.Node) string {
	if n == nil || n.Parent == nil {
		return ""
	}
	return strings.TrimSpace(commandPath(n.Parent) + " " + n.Name)
}

// covers reports whether a default is for a command, or for a group that holds it.
func covers(d config.Default, command string) bool {
	return command != "config" && (d.Command == "" || strings.HasPrefix(command+" ", d.Command+" "))
}

// check holds every default to the commands, whichever of them is run.
func (r *defaults) check(app *kong.Application) error {
	for _, d := range r.all {
		if err := checkDefault(d, app.Leaves(true)); err != nil {
			return d.Errorf("%w", err)
		}
	}
	return nil
}

func checkDefault(d config.Default, commands []*kong.Node) (err error) {
	if d.Flag == "no-sandbox" || d.Flag == "sandbox" {
		return fmt.Errorf("%s cannot be set in a file; give --no-sandbox each time that you mean it", d.Flag)
	}
	var names, flags []string
	for _, command := range commands {
		path := commandPath(command)
		if names = append(names, strings.ReplaceAll(path, " ", ".")); !covers(d, path) {
			continue
		}
		for n := command; n.Parent != nil; n = n.Parent {
			for _, flag := range n.Flags {
				if flags = append(flags, flag.Name); flag.Name != d.Flag {
					continue
				}
				// Commands may differ in what a flag of one name takes.
				if _, fault := flagValue(d, flag); fault == nil {
					return nil
				} else if err == nil {
					err = fault
				}
			}
		}
	}
	slices.Sort(flags)
	switch {
	case err != nil:
		return err
	case flags == nil:
		return fmt.Errorf("there is no command %q with flags to set; the commands are %s", d.Command, strings.Join(names, ", "))
	case d.Command == "":
		return fmt.Errorf("no command has a flag --%s; srmlab COMMAND --help lists them", d.Flag)
	}
	return fmt.Errorf("%s has no flag --%s; it has %s", d.Command, d.Flag, strings.Join(slices.Compact(flags), ", "))
}

// flagValue returns a default in the form that kong takes, if the flag accepts it.
func flagValue(d config.Default, flag *kong.Flag) (any, error) {
	value := strings.Join(d.Values, ",")
	switch {
	case flag.IsSlice() && flag.Tag.Sep != -1:
		value = strings.Join(d.Values, string(flag.Tag.Sep))
	case flag.IsMap():
		value = kong.JoinEscaped(d.Values, ';')
	}
	var result any = value
	if flag.IsSlice() && flag.Tag.Sep == -1 {
		list := make([]any, len(d.Values))
		for i, v := range d.Values {
			list[i] = v
		}
		result = list
	}
	if flag.Enum != "" && !flag.IsSlice() && !flag.EnumMap()[value] {
		return nil, fmt.Errorf("%s is %q, but must be one of %s", d.Flag, value, strings.Join(flag.EnumSlice(), ", "))
	}
	trial := *flag.Value // parsing marks a flag as given
	return result, trial.Parse(kong.Scan().PushTyped(result, kong.FlagValueToken), reflect.New(flag.Target.Type()).Elem())
}

// resolve returns the default for the narrowest command, or nil.
func (r *defaults) resolve(ctx *kong.Context, _ *kong.Path, flag *kong.Flag) (value any, _ error) {
	// The runner reads variables such as SRMLAB_PYTHON itself.
	variables := flag.Envs
	if slices.Contains([]string{"python", "java", "node", "go"}, flag.Name) {
		variables = []string{"SRMLAB_" + strings.ToUpper(flag.Name)}
	}
	if slices.ContainsFunc(variables, func(name string) bool { return r.getenv(name) != "" }) || excluded(ctx, flag) {
		return nil, nil
	}
	var best config.Default
	for _, d := range r.all {
		if d.Flag == flag.Name && covers(d, commandPath(ctx.Selected())) && len(d.Command) >= len(best.Command) {
			if v, err := flagValue(d, flag); err == nil {
				best, value = d, v
			}
		}
	}
	if value != nil {
		r.used = append(r.used, best)
	}
	return value, nil
}

// excluded reports whether the command line has a flag that cannot go with this one.
func excluded(ctx *kong.Context, flag *kong.Flag) bool {
	return slices.ContainsFunc(ctx.Path, func(p *kong.Path) bool {
		return p.Flag != nil && slices.ContainsFunc(p.Flag.Xor, func(group string) bool { return slices.Contains(flag.Xor, group) })
	})
}

// explain says where a flag that an error speaks of was set, since the user did not type it.
func (r *defaults) explain(err error) (note string) {
	for _, d := range r.used {
		if regexp.MustCompile(`(--|\bno )` + regexp.QuoteMeta(d.Flag) + `\b`).MatchString(err.Error()) {
			note += fmt.Sprintf(" (%s sets %s)", d.Place, d.Flag)
		}
	}
	return note
}
