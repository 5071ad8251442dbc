package cube

import "time"

// Limits bound a guest's query.
type Limits struct {
	Time time.Duration
	// Memory is in bytes.
	Memory int64
}
