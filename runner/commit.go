package runner

import (
	"context"
	"time"

	"srmlab/cube"
)

const (
	// A commit waits for others to share it, for this long or until this many cells.
	commitDelay = 100 * time.Millisecond
	maxBatch    = 4096
)

// filling is what became of one planned cell.
type filling struct {
	cube.Execution
	reused bool
}

func (f filling) skipped() bool { return f.Rows == nil }

func (s *Summary) count(f filling) {
	switch {
	case f.skipped():
		s.Skipped++
	case f.reused:
		s.Reused++
	default:
		s.Executed++
	}
}

// commitAll stores fillings in batches until there are no more. A cell is
// counted only once it is committed.
func commitAll(ctx context.Context, c *cube.Cube, filled <-chan filling, summary *Summary, progress func(Summary)) error {
	if progress == nil {
		progress = func(Summary) {}
	}
	progress(*summary)
	for first := range filled {
		batch := gather(first, filled)
		var executions []cube.Execution
		for _, f := range batch {
			if !f.skipped() {
				executions = append(executions, f.Execution)
			}
		}
		err := c.Update(ctx, func(tx *cube.Tx) error {
			tx.Observe(executions)
			return nil
		})
		if err != nil {
			return err
		}
		for _, f := range batch {
			summary.count(f)
		}
		progress(*summary)
	}
	return nil
}

func gather(first filling, filled <-chan filling) []filling {
	batch := []filling{first}
	deadline := time.After(commitDelay)
	for len(batch) < maxBatch {
		select {
		case f, open := <-filled:
			if !open {
				return batch
			}
			batch = append(batch, f)
		case <-deadline:
			return batch
		}
	}
	return batch
}
