// Package bundle is a cube as plain files, for publication.
//
// Write turns the current content of a cube into a folder or a zip archive: observations as
// Parquet, sources as files, and all else as JSON, a record a line. Nothing that decides a
// verdict is in it twice, so what people read is what Load rebuilds a cube from. A bundle
// comes from a stranger: Open and Load trust no name, size or reference in it.
//
// The types of this file are the format. Add fields to them; any other change needs a new version.
package bundle

import (
	"encoding/json"
	"time"

	"srmlab/cube"
	"srmlab/cube/sheet"
	"srmlab/cube/value"
)

const (
	formatName = "srmlab-bundle"
	version    = 1
)

// The files at the top of a bundle.
const (
	sumsFile         = "SHA256SUMS"
	manifestFile     = "manifest.json"
	readmeFile       = "README.md"
	observationsFile = "observations.parquet"
	measurementsFile = "measurements.parquet"
	viewsFile        = "views.jsonl"
	// VerdictsFile has a Verdict on each line.
	VerdictsFile = "verdicts.jsonl"
)

// The files in an abstraction's folder. One that would be empty is left out.
const (
	interfaceFile     = "interface.lql"
	promptFile        = "prompt.txt"
	sheetsFile        = "sheets.jsonl"
	systemsFile       = "systems.jsonl"
	oraclesFile       = "oracles.jsonl"
	preconditionsFile = "preconditions.jsonl"
	notesFile         = "notes.jsonl"
	exchangesFile     = "exchanges.jsonl"
)

// Manifest says what a bundle holds.
type Manifest struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	// Program is the version of srmlab that wrote it.
	Program string `json:"program"`
	Counts  Counts `json:"counts"`
	// Timeout is that of the cube's last run. Each observation has its own limits.
	Timeout   string    `json:"timeout,omitempty"`
	Runtimes  []Runtime `json:"runtimes"`
	Libraries []Library `json:"libraries,omitempty"`
	Oracles   []string  `json:"oracles"`
	// Script is the file that made the cube, and Study what else is known of that.
	Script       string        `json:"script,omitempty"`
	Study        any           `json:"study,omitempty"`
	Abstractions []abstraction `json:"abstractions"`
}

// Counts are the sizes of a bundle's tables.
type Counts struct {
	Abstractions int `json:"abstractions"`
	Systems      int `json:"systems"`
	Tests        int `json:"tests"`
	Expectations int `json:"expectations"`
	Observations int `json:"observations"`
}

// Runtime counts the observations that were made in one way.
type Runtime struct {
	Environment  string `json:"environment"`
	Runtime      string `json:"runtime"`
	Limits       string `json:"limits"`
	Observations int    `json:"observations"`
}

// Library is one that sources require. It has no File if the author's machine lacked it.
type Library struct {
	Name   string `json:"name"`
	Digest string `json:"sha256"`
	File   string `json:"file,omitempty"`
}

// Verdict is how a system fared against an oracle, under the default equality.
type Verdict struct {
	Abstraction string `json:"abstraction"`
	System      string `json:"system"`
	Environment string `json:"environment"`
	Repetition  int    `json:"repetition"`
	Cluster     int    `json:"cluster,omitempty"`
	Oracle      string `json:"oracle"`
	Verdict     string `json:"verdict"`
	Matches     int    `json:"matches"`
	Expected    int    `json:"expected"`
	Failed      Spans  `json:"failed_tests,omitempty"`
}

type abstraction struct {
	Name           string                     `json:"name"`
	Folder         string                     `json:"folder"`
	Environment    string                     `json:"environment"`
	PromptLanguage string                     `json:"prompt_language,omitempty"`
	Search         map[string]json.RawMessage `json:"last_search,omitempty"`
}

// test has no expectations, which are with the oracles.
type test struct {
	Name   string      `json:"test"`
	Origin cube.Origin `json:"origin"`
	Tags   []string    `json:"tags,omitempty"`
	Rows   sheet.Sheet `json:"rows"`
}

type system struct {
	Name     string      `json:"system"`
	Label    string      `json:"label"`
	Origin   cube.Origin `json:"origin"`
	Sample   *int        `json:"sample,omitempty"`
	Parent   string      `json:"parent,omitempty"`
	Language string      `json:"language,omitempty"`
	// Source is a file, from the abstraction's folder. Attached is one too, of a system that another tool ran.
	Source       string            `json:"source,omitempty"`
	Attached     string            `json:"attached,omitempty"`
	Tags         map[string]string `json:"tags,omitempty"`
	Environments []string          `json:"environments,omitempty"`
	// Observed tells a cell that was never run from one that was taken out later.
	Observed   []observed `json:"observed,omitempty"`
	Completion string     `json:"completion,omitempty"`
}

type observed struct {
	Environment string `json:"environment"`
	Repetition  int    `json:"repetition"`
	Tests       Spans  `json:"tests"`
	Rows        int    `json:"rows"`
}

type expectation struct {
	// Oracle is empty for what a sheet expected and the default oracle no longer does.
	Oracle string `json:"oracle,omitempty"`
	Test   string `json:"test"`
	Row    int    `json:"row"`
	value.Output
	// InSheet is set if the test was written with it.
	InSheet bool        `json:"in_sheet,omitempty"`
	Method  cube.Method `json:"method,omitempty"`
	Source  string      `json:"source,omitempty"`
	Votes   int         `json:"votes,omitempty"`
	Voters  int         `json:"voters,omitempty"`
}

type precondition struct {
	Operation string      `json:"operation"`
	Code      string      `json:"code"`
	Origin    cube.Origin `json:"origin"`
}

type note struct {
	Kind    cube.Subject `json:"kind"`
	Subject string       `json:"subject"`
	Label   string       `json:"label,omitempty"`
	Note    string       `json:"note,omitempty"`
}

type view struct {
	Name       string          `json:"view"`
	Definition json.RawMessage `json:"definition"`
}

// exchange is a cube.Exchange without its author and its endpoint.
type exchange struct {
	Purpose      cube.Purpose   `json:"purpose"`
	Batch        time.Time      `json:"batch"`
	Repeat       int            `json:"repeat"`
	Asked        time.Time      `json:"asked"`
	Model        string         `json:"model"`
	Temperature  *float64       `json:"temperature,omitempty"`
	MaxTokens    int            `json:"max_tokens,omitempty"`
	Seed         int            `json:"seed"`
	Subject      string         `json:"subject,omitempty"`
	Prompt       string         `json:"prompt"`
	Reply        string         `json:"reply"`
	Status       cube.Status    `json:"status"`
	Detail       string         `json:"detail,omitempty"`
	Attempts     int            `json:"attempts"`
	PromptTokens int            `json:"prompt_tokens,omitempty"`
	ReplyTokens  int            `json:"reply_tokens,omitempty"`
	Elapsed      time.Duration  `json:"nanoseconds"`
	Tests        []string       `json:"tests,omitempty"`
	Systems      []string       `json:"systems,omitempty"`
	Dropped      []cube.Dropped `json:"dropped,omitempty"`
}
