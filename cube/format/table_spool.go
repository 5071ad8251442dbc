package format

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"srmlab/cube/internal/duck"
)

// Spool sends to a stream what can only be written to a named file, as by DuckDB.
func Spool(to io.Writer, write func(path string) error) error {
	folder, err := duck.NewScratch(os.TempDir())
	if err != nil {
		return err
	}
	defer folder.Remove()
	path := filepath.Join(folder.Path, "spool")
	if err := write(path); err != nil {
		return err
	}
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, f)
	return errors.Join(err, f.Close())
}
