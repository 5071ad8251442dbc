package cli

import (
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// narrowed keeps out of the parser the commands that args cannot mean, since
// modelling them all takes a third of the time that the program needs to start.
func (e *env) narrowed(args []string) kong.Option {
	var others []string
	found := false
	for _, field := range reflect.VisibleFields(reflect.TypeFor[commands]()) {
		switch {
		case !isCommand(field):
		case len(args) > 0 && args[0] == strings.ToLower(field.Name) && !seesModel(field.Type):
			found = true
		default:
			others = append(others, field.Name)
		}
	}
	// A config file's defaults are checked against every command.
	if !found || len(e.config.Defaults) > 0 {
		return kong.IgnoreFields()
	}
	return kong.IgnoreFields(`^commands\.(` + strings.Join(others, "|") + `)$`)
}

func isCommand(field reflect.StructField) bool {
	_, is := field.Tag.Lookup("cmd")
	return is
}

// seesModel reports whether a command, or one below it, is handed the parser's model, which must then be whole.
func seesModel(command reflect.Type) bool {
	if run, runs := reflect.PointerTo(command).MethodByName("Run"); runs {
		return slices.Contains(slices.Collect(run.Type.Ins()), reflect.TypeFor[*kong.Context]())
	}
	return slices.ContainsFunc(reflect.VisibleFields(command), func(f reflect.StructField) bool { return isCommand(f) && seesModel(f.Type) })
}
