package cli

import (
	"embed"
	"fmt"
	"strings"

	"github.com/alecthomas/kong"
)

// installed holds the texts that a package installs beside the program.
//
//go:embed installed
var installed embed.FS

type packageCommands struct {
	Completion   completionCommand   `cmd:"" help:"Print the shell completion of commands, flags and names, for bash, zsh or fish."`
	Man          manCommand          `cmd:"" help:"Print the man page. Read it with: srmlab man | man -l -"`
	CompleteLine completeLineCommand `cmd:"" hidden:"" host:"" help:"Answer the completion scripts."`
}

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"The shell: bash, zsh or fish."`
}

func (c completionCommand) Run(e *env) error {
	script, err := installed.ReadFile("installed/completion." + c.Shell)
	if err == nil {
		_, err = e.stdout.Write(script)
	}
	return err
}

// completeLineCommand is asked at each Tab, so the scripts know no command and never age.
type completeLineCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"The shell that asks."`
	Line  string `arg:"" host:"" help:"The command line up to the cursor."`
}

// Run prints whether files fit too, and then a line for each choice: for bash what is
// left to type of it, and for the others the choice, a tab and its help.
func (c completeLineCommand) Run(e *env, parsed *kong.Context) error {
	words, quote := splitLine(c.Line)
	choices, files := complete(e, parsed.Model.Node, words)
	lines := []string{"names"}
	if files {
		lines[0] = "files"
	}
	for _, choice := range choices {
		if c.Shell == "bash" {
			lines = append(lines, quoteRest(strings.TrimPrefix(choice.text, words[len(words)-1]), quote))
		} else {
			lines = append(lines, choice.text+"\t"+choice.help)
		}
	}
	_, err := fmt.Fprintln(e.stdout, strings.Join(lines, "\n"))
	return err
}
