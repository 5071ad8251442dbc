// Package runner is the arena: it fills the cells that a cube lacks.
//
// A cell's identity is its source, stimulus, runtime, limits and repetition. A cell whose identity
// was ever executed is filled from that result, and a filled cell whose identity changed is stale.
//
// Run has three stages. It plans from a snapshot of the cube, in units of one source and one
// repetition (plan.go). Jobs take batches of units to sandboxed harnesses, which a Bench keeps
// warm (run.go). One goroutine commits what they return as it comes (commit.go). With a Remote,
// the middle stage sends the same units to workers, and holds their replies to the plan (remote*.go).
//
// The techniques in the packages below this one also execute code that is in no cube. A Suite tries
// sheets on any source and stores nothing, and a Subject is a system from which to make such sources.
package runner
