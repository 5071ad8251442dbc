// Package publish makes bundles, and checks them by executing them again.
//
// Verify rebuilds a cube in memory from a bundle's files and tries each recorded cell anew, under
// its recorded time limit. Only cells that were recorded are tried, so no timeout skips another.
// A cell that comes out otherwise is executed more often, and under other limits, to tell a
// real difference from chance and from the speed of the machine. Last, the verdicts
// are computed from the new answers and compared with those that the bundle states.
package publish

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"

	"srmlab/cube"
	"srmlab/cube/bundle"
	"srmlab/cube/format"
	"srmlab/runner/internal/library"
)

// Write is bundle.Write, with the cube's verdicts and the libraries that this machine keeps.
func Write(tx *cube.Tx, req bundle.Request) (bundle.Written, error) {
	all, err := read(tx, tx.Abstractions())
	if err != nil {
		return bundle.Written{}, err
	}
	eachVerdict(all, func(v bundle.Verdict, _ column) { req.Verdicts = append(req.Verdicts, v) })
	req.Extension, req.Requires = format.ExtensionOf, required
	return bundle.Write(tx, req)
}

func required(language, source string) (all []bundle.Library) {
	for _, r := range library.Required(language, source) {
		file, _ := r.Archive() // the bundle says that it is missing
		all = append(all, bundle.Library{Name: r.Name, Digest: r.Digest, File: file})
	}
	return all
}

var errOtherLibrary = errors.New("it is not the library that the sources require")

// Equip keeps a bundle's libraries on this machine, where a source finds them by their digests.
func Equip(b *bundle.Bundle) (err error) {
	for _, l := range b.Libraries {
		err = errors.Join(err, equip(b, l))
	}
	return err
}

func equip(b *bundle.Bundle, l bundle.Library) error {
	if l.File == "" {
		return nil
	}
	// One that is kept already is not read again, and so would not be checked.
	sum := sha256.New()
	if b.Copy(l.File, sum) != nil || fmt.Sprintf("%x", sum.Sum(nil)) != l.Digest {
		return fmt.Errorf("%s: %w", l.File, errOtherLibrary)
	}
	if err := (library.Ref{Name: l.Name, Digest: l.Digest}).Obtain(func(to io.Writer) error { return b.Copy(l.File, to) }); err != nil {
		return fmt.Errorf("the library %s cannot be kept: %w", l.Name, err)
	}
	return nil
}
