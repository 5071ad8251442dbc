// Package testcode reads test programs in the four languages as sheets, and executes none of them.
//
// A benchmark's Problem is taken apart strictly (suite*.go): an assertion becomes a sheet only where
// that means the same, and otherwise stays a script test. What a model wrote is followed statement
// by statement (written*.go), and a Collector keeps each test as a sheet or says why it cannot.
package testcode

// Problem is the code of a benchmark's problem.
type Problem struct {
	Language, Prompt string
	// Entry is the name of the function under test, if the problem gives one.
	Entry string
	// Canonical is the reference solution, which completes the prompt, and Harness the test program that follows it.
	Canonical, Harness string
}
