package format

import "encoding/json"

// problem is a benchmark's task: a prompt to complete, and tests.
type problem struct {
	// id is the task_id, or MultiPL-E's name.
	id string
	// language is python, java, javascript or go.
	language string
	prompt   string
	// entry is the name of the function under test.
	entry string
	// canonical is the reference solution as given: a completion of the prompt.
	canonical string
	// tests is the harness's test program, which follows the completion.
	tests string
	// fields holds the record as it was read, under keys in lower case.
	fields map[string]json.RawMessage
}
