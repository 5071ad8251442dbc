package cli

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"text/template"
	"time"

	"github.com/alecthomas/kong"

	"srmlab/ui/internal/action"
)

// commonFrom is how many commands must share a flag for the man page to describe it only once.
const commonFrom = 4

type manCommand struct {
	Date     int64 `hidden:"" env:"SOURCE_DATE_EPOCH" help:"The page's date as a Unix time, for a release. By default today."`
	Markdown bool  `hidden:"" help:"Print the commands as Markdown instead, for the manual."`
}

// markup is what the man page and the manual's reference of commands do not share.
type markup struct {
	template           string
	text, bold, italic func(string) string
}

var (
	inRoff = markup{"srmlab.1", roff, func(s string) string { return `\fB` + roff(s) + `\fR` }, func(s string) string { return `\fI` + roff(s) + `\fR` }}
	// In Markdown a whole term is one code span, so the template does the escaping.
	inMarkdown = markup{"commands.md", strings.TrimSpace, strings.TrimSpace, strings.TrimSpace}

	markdownEscapes = strings.NewReplacer("*", `\*`, "<", `\<`, "\n", " ")
	markdownFuncs   = template.FuncMap{
		"prose":  markdownEscapes.Replace,
		"cell":   strings.NewReplacer("|", `\|`).Replace,
		"anchor": strings.NewReplacer(" ", "-").Replace,
	}
)

// manPage fills a markup's template.
type manPage struct {
	Date, Version             string
	Commands                  []manSection
	Global, Common, Variables []manEntry
}

type manSection struct {
	Name, Usage, Help string
	Common            []string
	Entries           []manEntry
}

type manEntry struct{ Term, Help string }

func (c manCommand) Run(e *env, parsed *kong.Context) error {
	date := time.Now()
	if c.Date != 0 {
		date = time.Unix(c.Date, 0)
	}
	m := inRoff
	if c.Markdown {
		m = inMarkdown
	}
	commands := parsed.Model.Leaves(true)
	common := m.commonFlags(commands)
	version, _, _ := strings.Cut(action.Version(), " (")
	page := manPage{Date: date.UTC().Format(time.DateOnly), Version: m.text(version), Variables: m.variables(commands)}
	for _, flag := range slices.Concat(parsed.Model.AllFlags(true)...) {
		page.Global = append(page.Global, m.flagEntry(flag))
	}
	for _, name := range slices.Sorted(maps.Keys(common)) {
		page.Common = append(page.Common, common[name])
	}
	for _, command := range commands {
		page.Commands = append(page.Commands, m.commandSection(command, common))
	}
	text, err := template.New(m.template).Funcs(markdownFuncs).ParseFS(installed, "installed/"+m.template)
	if err == nil {
		err = text.Execute(e.stdout, page)
	}
	if err == nil && !c.Markdown && isTerminal(e.stdout) {
		e.tell("\nThat is the page's source. To read it: srmlab man | man -l -")
	}
	return err
}

// ownFlags leaves out the flags that every command has.
func ownFlags(command *kong.Node) []*kong.Flag {
	return slices.DeleteFunc(slices.Concat(command.AllFlags(true)...), func(flag *kong.Flag) bool {
		root := command
		for root.Parent != nil {
			root = root.Parent
		}
		return slices.Contains(root.Flags, flag)
	})
}

// commonFlags returns the flags that many commands share. Where a name has several meanings, it takes the commonest.
func (m markup) commonFlags(commands []*kong.Node) map[string]manEntry {
	common, uses := map[string]manEntry{}, map[manEntry]int{}
	for _, command := range commands {
		for _, flag := range ownFlags(command) {
			entry := m.flagEntry(flag)
			if uses[entry]++; uses[entry] >= commonFrom && uses[entry] > uses[common[flag.Name]] {
				common[flag.Name] = entry
			}
		}
	}
	return common
}

func (m markup) commandSection(command *kong.Node, common map[string]manEntry) manSection {
	section := manSection{Name: m.text(commandPath(command)), Help: m.text(strings.TrimSpace(command.Help + " " + command.Detail))}
	usage := []string{m.bold("srmlab " + commandPath(command))}
	for _, argument := range command.Positional {
		term := m.italic(strings.ToUpper(argument.Name))
		if argument.IsCumulative() {
			term += "..."
		}
		section.Entries = append(section.Entries, manEntry{term, m.text(argument.Help)})
		if !argument.Required {
			term = "[" + term + "]"
		}
		usage = append(usage, term)
	}
	var shared []string
	flags := ownFlags(command)
	for _, flag := range flags {
		if flag.Required {
			usage = append(usage, m.bold("--"+flag.Name)+m.flagOperand(flag))
		}
		if entry := m.flagEntry(flag); entry == common[flag.Name] {
			shared = append(shared, m.bold("--"+flag.Name))
		} else {
			section.Entries = append(section.Entries, entry)
		}
	}
	if slices.ContainsFunc(flags, func(flag *kong.Flag) bool { return !flag.Required }) {
		usage = append(usage, "["+m.italic("options")+"]")
	}
	section.Usage, section.Common = strings.Join(usage, " "), shared
	return section
}

func (m markup) flagEntry(flag *kong.Flag) manEntry {
	term, help := m.bold("--"+flag.Name), flag.Help
	if flag.Short != 0 {
		term = m.bold("-"+string(flag.Short)) + ", " + term
	}
	if name := negation(flag); name != "" {
		term += ", " + m.bold(name)
	}
	if flag.Default != "" && !flag.IsBool() && !strings.Contains(flag.OrigHelp, "${default}") {
		help += " Default: " + flag.Default + "."
	}
	return manEntry{term + m.flagOperand(flag), m.text(help)}
}

func (m markup) flagOperand(flag *kong.Flag) string {
	if flag.IsBool() || flag.IsCounter() {
		return ""
	}
	if flag.PlaceHolder == "" && flag.Enum != "" && len(flag.EnumSlice()) <= 3 {
		return " " + m.text(strings.Join(flag.EnumSlice(), "|"))
	}
	return " " + m.italic(cmp.Or(flag.PlaceHolder, strings.ToUpper(flag.Name)))
}

// variables describes each variable that gives a flag or an argument its value.
func (m markup) variables(commands []*kong.Node) (entries []manEntry) {
	for _, command := range commands {
		for _, v := range command.Values() {
			if v.Flag != nil && v.Flag.Hidden {
				continue
			}
			what := m.italic(strings.ToUpper(v.Name))
			if v.Flag != nil {
				what = m.bold("--" + v.Name)
			}
			for _, name := range v.Tag.Envs {
				entries = append(entries, manEntry{m.bold(name), "As " + what + ".\n" + m.text(v.Help)})
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b manEntry) int { return cmp.Compare(a.Term, b.Term) })
	return slices.CompactFunc(entries, func(a, b manEntry) bool { return a.Term == b.Term })
}

// roffEscapes keep ASCII's marks as they are, so that they can be copied to a shell.
var roffEscapes = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, `"`, `\(dq`, "`", `\(ga`, "~", `\(ti`, "^", `\(ha`, "\n", " ")

func roff(text string) string {
	if text = roffEscapes.Replace(text); strings.HasPrefix(text, ".") {
		return `\&` + text
	}
	return text
}
