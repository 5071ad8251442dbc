package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/sahilm/fuzzy"
)

// topics order the commands in the help, by what a user has come to do. One that is missing here is listed first.
var topics = [][2]string{
	{"Start", "open eval import run doctor"},
	{"Look at results", "abstractions systems clusters matrix diff tree minimal makeup flaky clones rank note"},
	{"Analyse", "passk pivot views stats compare sql"},
	{"Judge", "oracle"},
	{"Change a matrix", "add remove restore select merge attach"},
	{"Measure and grow tests", "cover coverage mutate mutants strength generate precondition"},
	{"Find and repair code", "index search matches suspects repair accept lsp"},
	{"Ask a language model", "sample model"},
	{"Repeat and publish", "study script export report bundle verify"},
	{"Share", "serve jobs log worker"},
	{"Set up", "config completion man"},
}

func topicOf(command *kong.Node) (topic, place int) {
	for i, t := range topics {
		if at := slices.Index(strings.Fields(t[1]), command.Name); at >= 0 {
			return i, at
		}
	}
	return -1, 0
}

func groupByTopic(parser *kong.Kong) error {
	slices.SortStableFunc(parser.Model.Children, func(a, b *kong.Node) int {
		topicA, placeA := topicOf(a)
		topicB, placeB := topicOf(b)
		return cmp.Or(topicA-topicB, placeA-placeB)
	})
	for _, command := range parser.Model.Children {
		if topic, _ := topicOf(command); topic >= 0 {
			command.Group = &kong.Group{Key: topics[topic][0], Title: topics[topic][0] + ":"}
		}
	}
	return nil
}

// withHelp ends a mistake in the command line with the help that explains it.
func withHelp(mistake string, parsed *kong.Context, err error) string {
	if failed, is := errors.AsType[*kong.ParseError](err); is {
		parsed = failed.Context
	}
	command := "srmlab"
	if parsed != nil {
		if node := parsed.Selected(); node != nil && node != parsed.Model.DefaultCmd {
			command += " " + commandPath(node)
		}
	}
	if strings.HasSuffix(mistake, "?") {
		return fmt.Sprintf("%s See %s --help", mistake, command)
	}
	return fmt.Sprintf("%s; see %s --help", mistake, command)
}

// noSuchCommand suggests the command that a word is nearest to: one with two letters swapped, one too many, or some left out.
func noSuchCommand(word string) error {
	var names []string
	for _, t := range topics {
		names = append(names, strings.Fields(t[1])...)
	}
	letters := func(text string) string { return string(slices.Sorted(slices.Values([]rune(text)))) }
	near := slices.IndexFunc(names, func(name string) bool {
		return letters(name) == letters(word) || len(name)+1 == len(word) && len(fuzzy.Find(name, []string{word})) > 0
	})
	if found := fuzzy.Find(word, names); near < 0 && len(found) > 0 && len(word) >= 3 {
		near = found[0].Index
	}
	if near < 0 {
		return usageError{fmt.Errorf("%s is neither a command nor a file", word)}
	}
	return usageError{fmt.Errorf("%s is neither a command nor a file; did you mean %s?", word, names[near])}
}
