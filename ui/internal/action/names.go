package action

import (
	"context"
	"errors"

	"srmlab/cube"
)

// NamesIn lists the names of one kind in the cube at path, which it leaves unchanged. It reads no matrix.
func NamesIn(ctx context.Context, path string, kind cube.NameKind, abstraction string) (names []string, err error) {
	c, err := cube.OpenReadOnly(ctx, path)
	if err != nil {
		return nil, err
	}
	err = c.View(ctx, func(tx *cube.Tx) error {
		names = tx.Names(kind, abstraction)
		return nil
	})
	return names, errors.Join(err, c.Close())
}
