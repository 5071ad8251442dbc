package format

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"srmlab/cube"
	"srmlab/cube/bundle"
	"srmlab/cube/internal/duck"
)

// bundle merges a bundle as it would the cube that it was made from.
func (im *importer) bundle(f file) error {
	b, err := bundle.Open(f.shown)
	if err != nil {
		return err
	}
	defer b.Close()
	ctx := im.tx.SQL().Context()
	sums, err := b.CheckSums(ctx)
	if err != nil {
		return err
	}
	var loaded bundle.Loaded
	load := func(tx *cube.Tx) (err error) {
		loaded, err = b.Load(tx)
		return err
	}
	if len(im.tx.Abstractions()) > 0 || len(im.Tags) > 0 {
		err = im.absorbMade(f, load)
	} else if err = load(im.tx); err == nil {
		r := &im.report
		r.count(cube.Changes{
			Abstractions: cube.Count{Added: loaded.Abstractions}, Tests: cube.Count{Added: loaded.Tests}, Systems: cube.Count{Added: loaded.Systems},
			Expectations: loaded.Expectations,
		})
		r.Observations.Added += loaded.Observations
		r.Measurements, r.Preconditions, r.Annotations = r.Measurements+loaded.Measurements, r.Preconditions+loaded.Preconditions, r.Annotations+loaded.Annotations
	}
	if len(sums.Mismatches) > 0 {
		im.warn("%s does not match its checksums, first at %s; srmlab verify says more", f.shown, sums.Mismatches[0].File)
	} else if len(loaded.Faults) > 0 {
		im.warn("%s: %s: %s; srmlab verify says more", f.shown, loaded.Faults[0].File, loaded.Faults[0].Cause)
	}
	im.report.Bundles = append(im.report.Bundles, f.shown)
	return err
}

// absorbMade merges a cube that fill makes, and that stands for a file.
func (im *importer) absorbMade(f file, fill func(*cube.Tx) error) error {
	scratch, err := duck.NewScratch(os.TempDir())
	if err != nil {
		return err
	}
	defer scratch.Remove()
	ctx, path := im.tx.SQL().Context(), filepath.Join(scratch.Path, "made"+cube.Extension)
	made, err := cube.Create(ctx, path)
	if err != nil {
		return fmt.Errorf("%s: %w", f.shown, err)
	}
	if err := errors.Join(made.Update(ctx, fill), made.Close()); err != nil {
		return err
	}
	return im.absorb(f, path)
}
