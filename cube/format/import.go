// Package format moves outside files into and out of a cube.
//
// Import recognises each file by its content or name and merges it in the
// caller's transaction, so that a bad file leaves the cube as it was. Study
// folders, sheets and sources become cube.Study values. LASSO exports are
// staged in DuckDB and joined in bulk. ExportLASSO writes that format back.
// A benchmark's problems become abstractions, their test programs are taken
// apart into sheets and scripts, and their samples become systems. An Observation
// Lakehouse is read as a LASSO export, and sources are attached to recorded systems last.
// PIT's reports become mutants of recorded classes.
//
// What reads code rather than files lies below internal: chat finds it in a model's
// reply, and testcode makes sheets of test programs.
package format

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/bundle"
)

// Options steer an import.
type Options struct {
	// Abstraction names the one that loose sheets, calls and sources belong to.
	Abstraction string
	// Tags are given to every imported system but a problem's own solutions.
	Tags map[string]string
	// Problems is a file or folder with the problems that samples refer to.
	Problems string
	// Clean takes the code out of samples that are chat replies.
	Clean bool
	// BaseOnly leaves out the tests that EvalPlus adds to a benchmark's own.
	BaseOnly bool
	// EarlyEvalPlus judges as EvalPlus did before April 2024, with fewer special comparisons.
	EarlyEvalPlus bool
}

// Report is what an import did.
type Report struct {
	Abstractions, Tests, Systems cube.Count
	// Observations count the rows of cells.
	Observations               cube.Count
	Expectations, Measurements int
	// Preconditions count those that were set or removed.
	Preconditions int
	// Sources count those attached to recorded systems, and Annotations another cube's notes and saved views.
	Sources, Annotations int
	Warnings             []string
	// Bundles are the paths of those that were read, whose libraries are not in the cube.
	Bundles []string
}

// Import merges files and folders into the cube.
func Import(tx *cube.Tx, paths []string, options Options) (Report, error) {
	im := importer{tx: tx, Options: options}
	var files []file
	for _, path := range paths {
		f, err := onDisk(path)
		if err != nil {
			return Report{}, err
		}
		files = append(files, f)
	}
	if options.Problems != "" {
		if err := im.benchmark.readProblems(options.Problems); err != nil {
			return Report{}, err
		}
	}
	err := im.all(files)
	return im.report, err
}

// ImportFS merges a file system that holds study folders into the cube.
func ImportFS(tx *cube.Tx, fsys fs.FS) (Report, error) {
	im := importer{tx: tx}
	err := im.all([]file{{fsys: fsys, name: ".", dir: true}})
	return im.report, err
}

type importer struct {
	Options
	tx     *cube.Tx
	report Report
	claims map[claimKey]claim
	// benchmark is merged once every path is read, since samples may precede their problems.
	benchmark benchmark
	// So are the files of a Lakehouse, and the sources that may belong to recorded systems.
	partitioned []file
	lake        []lakeFile
	offers      []offer
	// pit has the latest report on each class, and pitFiles all that were read.
	pit      map[string]*pitUnit
	pitFiles []string
}

func (im *importer) warn(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(im.report.Warnings, text) {
		im.report.Warnings = append(im.report.Warnings, text)
	}
}

// all imports folders and exports as it meets them, and the loose files last,
// when the abstractions that they may belong to are known.
func (im *importer) all(files []file) error {
	var loose parts
	var barren []file
	for _, f := range files {
		var err error
		if !f.dir {
			err = im.file(f, &loose)
		} else if err = im.folder(f, &loose); errors.Is(err, errNothing) {
			barren, err = append(barren, f), nil
		}
		if err != nil {
			return err
		}
	}
	if err := im.benchmarks(); err != nil {
		return err
	}
	if err := im.lakehouse(); err != nil {
		return err
	}
	if err := im.mergePIT(); err != nil {
		return err
	}
	if err := im.attachOffered(barren, &loose); err != nil {
		return err
	}
	return im.loose(loose)
}

var errNothing = errors.New("this folder holds nothing to import; a study folder has interface.lql, calls.txt, sheets/ or systems/")

// folder imports a study folder, or else the study folders and data files in it.
func (im *importer) folder(dir file, loose *parts) error {
	if dir.disk != "" && bundle.Is(dir.disk) {
		return im.bundle(dir)
	}
	entries, err := dir.entries()
	if err != nil {
		return err
	}
	if isStudy(entries) {
		return im.study(dir, entries)
	}
	found := false
	for _, f := range entries {
		switch {
		case f.dir:
			err = im.folder(f, loose)
		case slices.Contains(dataExtensions, f.extension()) || im.Abstraction != "" && languages[f.extension()] != "":
			err = im.file(f, loose)
		case f.extension() == ".json" || f.extension() == ".ndjson":
			err = f.with(func(in input) error {
				switch head, _ := in.Peek(sniffSize); {
				case isSolr(head):
					return f.fault(im.offerSolr(f, in))
				case isBenchmark(head):
					return im.benchmark.read(f, in)
				}
				return errNothing
			})
		case f.extension() == ".xml":
			err = f.with(func(in input) error {
				if head, _ := in.Peek(sniffSize); !isPIT(head) {
					return errNothing
				}
				return f.fault(im.readPIT(f, in))
			})
		case languages[f.extension()] != "":
			im.offers = append(im.offers, sourceOffer(f))
			continue
		default:
			continue
		}
		if err != nil && !errors.Is(err, errNothing) {
			return err
		}
		found = found || err == nil
	}
	if !found {
		return dir.fault(errNothing)
	}
	return nil
}

var (
	sheetExtensions = []string{".csv", ".tsv", ".xlsx", ".jsonl"}
	dataExtensions  = append([]string{".parquet", ".lql"}, sheetExtensions...)
)

// file imports a LASSO export, or adds any other file to the loose parts.
func (im *importer) file(f file, loose *parts) error {
	switch extension := f.extension(); {
	case languages[extension] != "":
		return loose.addSystem(f, f.base())
	case extension == ".lql":
		return loose.addInterface(f)
	case extension == cube.Extension || f.depth == 0 && cube.IsCube(f.disk):
		return im.absorb(f, f.shown)
	case f.disk != "" && bundle.IsZip(f.disk):
		return im.bundle(f)
	}
	in, err := f.open()
	if err != nil {
		return err
	}
	defer in.Close()
	head, _ := in.Peek(sniffSize)
	switch {
	case bytes.HasPrefix(head, []byte("PAR1")):
		return im.parquet(f, in)
	case f.extension() == ".parquet":
		return f.fault(errors.New("this is not a Parquet file, or its start is damaged"))
	case isPIT(head):
		return f.fault(im.readPIT(f, in))
	case f.extension() == ".xml":
		return f.fault(errors.New("this is not PIT's mutations.xml, which starts with <mutations>; PIT writes it with outputFormats=XML"))
	case isSolr(head):
		return f.fault(im.offerSolr(f, in))
	case isBenchmark(head) && f.extension() != ".csv" && f.extension() != ".tsv":
		return im.benchmark.read(f, in)
	case isLassoCSV(head):
		return f.fault(im.lassoCSV(f, in))
	case f.extension() == ".txt":
		return loose.addCalls(f, in)
	}
	return loose.addSheets(f, f.stem(), in)
}

func (im *importer) merge(studies []*cube.Study) error {
	for _, s := range studies {
		for i := range s.Systems {
			system := &s.Systems[i]
			if system.Sample == cube.NoSample {
				continue // a problem's own solutions belong to no model
			}
			for key, text := range im.Tags {
				if system.Tags == nil {
					system.Tags = map[string]string{}
				}
				system.Tags[key] = text
			}
		}
	}
	changes, err := im.tx.Merge(studies)
	im.report.count(changes)
	return err
}

func (r *Report) count(changes cube.Changes) {
	for total, count := range map[*cube.Count]cube.Count{&r.Abstractions: changes.Abstractions, &r.Tests: changes.Tests, &r.Systems: changes.Systems} {
		total.Added += count.Added
		total.Changed += count.Changed
		total.Removed += count.Removed
	}
	r.Expectations += changes.Expectations
}

// absorb merges another cube, which is at path.
func (im *importer) absorb(f file, path string) error {
	a, err := im.tx.Absorb(path, im.Tags)
	im.report.count(a.Changes)
	im.report.Observations.Added += a.Observations
	im.report.Preconditions += a.Preconditions
	im.report.Measurements += a.Measurements
	im.report.Annotations += a.Annotations
	for _, text := range a.Warnings {
		im.warn("%s: %s", f.shown, text)
	}
	return err
}

func onDisk(path string) (file, error) {
	info, err := os.Stat(path)
	if err != nil {
		return file{}, file{shown: path}.fault(err)
	}
	absolute, err := filepath.Abs(path)
	name := strings.TrimPrefix(filepath.ToSlash(absolute), "/")
	return file{fsys: os.DirFS("/"), name: name, shown: path, disk: absolute, dir: info.IsDir()}, err
}
