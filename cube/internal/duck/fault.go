package duck

import (
	"context"
	"errors"
	"strings"
	"syscall"

	"github.com/duckdb/duckdb-go/v2"

	"srmlab/cube/lazy"
)

var (
	noSpace     = lazy.Regexp(`(?i)no space left on device|dis[kc] quota exceeded`)
	outOfMemory = lazy.Regexp(`^Out of Memory Error|: (could not|failed to) (allocate|pin) (block|data) of size`)
	refusedFile = lazy.Regexp(`(?s)^Permission Error: .*`)
)

// Cause returns DuckDB's own error in err, without any caller's words, or nil.
func Cause(err error) error {
	if own, ok := errors.AsType[*duckdb.Error](err); ok {
		return own
	}
	return nil
}

// DiskFull reports whether err comes from a write that found no room.
func DiskFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || err != nil && noSpace().MatchString(err.Error())
}

// InScratch reports whether err names a file in a Scratch.
func InScratch(err error) bool { return strings.Contains(err.Error(), scratchPrefix) }

// Invalidated reports whether DuckDB refuses all further work on the database, after a fatal error.
func (db *DB) Invalidated() bool {
	err := db.Exec(context.Background(), "FROM "+Catalog+".srm_format")
	return err != nil && strings.Contains(err.Error(), "invalidated")
}
