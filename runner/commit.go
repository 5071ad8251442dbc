package runner

import (
	"context"
	"time"

	"srmlab/cube"
)

const (
	// A commit waits for others to share it, since even a small one is costly. It waits
	// a tenth of the run's time so far, within these bounds, or until this many cells.
	minCommitDelay, maxCommitDelay = 100 * time.Millisecond, time.Second
	maxBatch                       = 4096
)

// filling is what became of one planned cell.
type filling struct {
	cube.Execution
	reused bool
	// host names the worker that made it, if that was another machine.
	host string
}

func (f filling) skipped() bool { return f.Rows == nil }

// commitAll stores fillings in batches until there are no more. A cell is
// counted only once it is committed.
func commitAll(ctx context.Context, c *cube.Cube, filled <-chan filling, summary *Summary, progress func(Summary)) error {
	if progress == nil {
		progress = func(Summary) {}
	}
	progress(*summary)
	start := time.Now()
	for first := range filled {
		batch := gather(first, filled, min(max(time.Since(start)/10, minCommitDelay), maxCommitDelay))
		var executions []cube.Execution
		for _, f := range batch {
			if !f.skipped() {
				executions = append(executions, f.Execution)
			}
		}
		err := c.Update(ctx, func(tx *cube.Tx) error {
			tx.Observe(executions)
			noteHosts(tx, batch)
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

func gather(first filling, filled <-chan filling, delay time.Duration) []filling {
	batch := []filling{first}
	deadline := time.After(delay)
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
