// Package samples embeds example studies, with their observations, so that the
// workbench has something to show on a machine without Python.
//
// The systems were written for these examples. Many are wrong on purpose.
package samples

import "embed"

//go:generate go run ../ui/internal/runsamples observations.ndjson

// Studies holds a study folder for each abstraction.
//
//go:embed */interface.lql */calls.txt */sheets */systems
var Studies embed.FS

// Observations is what the runner recorded on Studies, as JSON Lines.
//
//go:embed observations.ndjson
var Observations []byte
