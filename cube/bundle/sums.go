package bundle

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"srmlab/cube/lazy"
)

// The ways in which a file can disagree with the checksums.
const (
	Changed = "changed-file"
	Missing = "missing-file"
	Extra   = "extra-file"
)

// Mismatch is a file that disagrees with the checksums.
type Mismatch struct{ Kind, File, Recorded, Now string }

// Sums is the result of checking a bundle's files.
type Sums struct {
	Files int
	// Digest is that of SHA256SUMS.
	Digest     string
	Mismatches []Mismatch
}

var sumLine = lazy.Regexp(`^([0-9a-fA-F]{64}) [ *](?:\./)?([^\r\n]+)\r?\n?$`)

// parseSums reads what sha256sum writes, for names that need no escapes.
func parseSums(text string) (map[string]string, error) {
	sums, n := map[string]string{}, 0
	for line := range strings.Lines(text) {
		n++
		switch m := sumLine().FindStringSubmatch(line); {
		case strings.TrimSpace(line) == "":
		case m == nil:
			return nil, fmt.Errorf("%s: line %d is not a checksum and a name", sumsFile, n)
		case sums[m[2]] != "":
			return nil, fmt.Errorf("%s: line %d names a file again", sumsFile, n)
		default:
			sums[m[2]] = strings.ToLower(m[1])
		}
	}
	return sums, nil
}

// CheckSums compares every file with SHA256SUMS.
func (b *Bundle) CheckSums(ctx context.Context) (Sums, error) {
	if !b.has(sumsFile) {
		return Sums{Mismatches: []Mismatch{{Kind: Missing, File: sumsFile}}}, nil
	}
	text, errRead := b.text(sumsFile)
	recorded, errParse := parseSums(text)
	s := Sums{Digest: fmt.Sprintf("%x", sha256.Sum256([]byte(text)))}
	if err := errors.Join(errRead, errParse); err != nil {
		s.Mismatches = []Mismatch{{Kind: Changed, File: sumsFile, Now: err.Error()}}
		return s, nil //nolint:nilerr // the fault is the finding
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(recorded)), maps.Keys(b.files))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		switch m := (Mismatch{File: name, Recorded: recorded[name]}); {
		case ctx.Err() != nil:
			return s, ctx.Err()
		case name == sumsFile:
		case !b.has(name):
			m.Kind = Missing
			s.Mismatches = append(s.Mismatches, m)
		case m.Recorded == "":
			m.Kind = Extra
			s.Mismatches = append(s.Mismatches, m)
		default:
			s.Files++
			if m.Kind, m.Now = Changed, b.digest(name); m.Now != m.Recorded {
				s.Mismatches = append(s.Mismatches, m)
			}
		}
	}
	return s, nil
}

// digest returns that of a file, or else why it cannot be read.
func (b *Bundle) digest(name string) string {
	sum := sha256.New()
	if err := b.Copy(name, sum); err != nil {
		return err.Error()
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}
