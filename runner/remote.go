package runner

// Remote executes batches on other machines. Package remote has the one there is.
type Remote interface{}
