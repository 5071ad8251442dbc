package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/format"
	"srmlab/cube/lazy"
	"srmlab/runner"
	"srmlab/ui/internal/suite"
)

// AdaptersRequest writes the sources of the candidates that a MatchesRequest lists.
type AdaptersRequest struct {
	MatchesRequest
	// System, if set, names the one adapter, or the cluster, to write in their place.
	System string
	// Path is a file if it ends as a source does, and otherwise a new folder.
	Path string
	// Stream, if set, receives the one source instead of Path.
	Stream io.Writer
}

// adapterFile is an adapter, with its place in a folder: a path without an ending.
type adapterFile struct {
	cube.System
	stem string
}

// AdaptersReport counts the adapters that were written. Needs says, for files, where their libraries are.
type AdaptersReport struct {
	Adapters int
	Needs    []string
}

// ExportAdapters writes a file or a new folder, which appears whole or not at all.
func (s *Session) ExportAdapters(ctx context.Context, req AdaptersRequest) (report AdaptersReport, err error) {
	if err := s.May("ExportAdapters"); err != nil {
		return report, err
	}
	if err := s.MayReach("files"); err != nil && req.Stream == nil {
		return report, err
	}
	flags := req.exportFlags("adapters").With("--system", req.System).With("--relaxed", req.Relaxed).With("--rank", req.Rank.String())
	defer s.exported(ctx, &err, req.Stream, req.Path, flags)
	files, err := s.adapterFiles(ctx, req)
	if err == nil {
		err = s.writeAdapters(ctx, req, files)
	}
	if err != nil {
		return report, err
	}
	if report.Adapters = len(files); req.Stream == nil {
		report.Needs = adapterNeeds(files)
	}
	return report, nil
}

func (s *Session) writeAdapters(ctx context.Context, req AdaptersRequest, files []adapterFile) error {
	language := format.LanguageOf(req.Path)
	write := func(w io.Writer) error {
		_, err := io.WriteString(w, files[0].Source)
		return err
	}
	switch {
	case req.Stream == nil && language == "":
		return stageFolder(req.Path, func(draft string) (err error) {
			for _, file := range files {
				path := filepath.Join(draft, file.path())
				err = cmp.Or(err, os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(file.Source), 0o666))
			}
			return err
		})
	case len(files) > 1:
		return fmt.Errorf("one file holds one adapter, and there are %d; choose one with --system, or name a folder", len(files))
	case req.Stream != nil:
		return write(req.Stream)
	case language != files[0].Language:
		return fmt.Errorf("%s: the source of %s ends in %s; or name a folder", req.Path, files[0].Name, format.ExtensionOf(files[0].Language))
	}
	// javac wants a public class in a file of its name.
	if class := publicClass().FindStringSubmatch(files[0].Source); language == "java" && class != nil && class[1]+".java" != filepath.Base(req.Path) {
		files[0].Source = strings.Replace(files[0].Source, class[0], "\nclass "+class[1], 1)
	}
	return s.WriteFile(ctx, req.Path, write)
}

var publicClass = lazy.Regexp(`\npublic class ([\pL\pN_]+)`)

func adapterNeeds(files []adapterFile) (needs []string) {
	places := map[string]string{"java": "on the class path", "python": "on PYTHONPATH", "javascript": "on NODE_PATH", "go": "in go.mod"}
	for _, file := range files {
		for _, l := range runner.Libraries(file.Language, file.Source) {
			need := fmt.Sprintf("put the library %s %s", l.Name, places[file.Language])
			if l.Path != "" {
				need += "; there is a copy at " + l.Path
			}
			if !slices.Contains(needs, need) {
				needs = append(needs, need)
			}
		}
	}
	return needs
}

func (s *Session) adapterFiles(ctx context.Context, req AdaptersRequest) (files []adapterFile, err error) {
	all, err := s.Matches(ctx, req.MatchesRequest)
	if err != nil {
		return nil, err
	}
	folders, absent := suite.Names{}, errors.New("no adapter here matches; srmlab search finds some, and --system names any")
	for _, f := range all.List {
		var chosen []int
		for _, c := range f.Candidates {
			chosen = append(chosen, c.Index)
		}
		if req.System != "" {
			if chosen, err = findSystems(f.Matrix, req.System); err != nil {
				absent = err
			}
		}
		folder, stems := "", suite.Names{}
		if len(all.List) > 1 {
			folder = folders.Take(f.Name)
		}
		for _, i := range chosen {
			if system := f.Systems[i]; system.Origin == cube.Found {
				files = append(files, adapterFile{system, filepath.Join(folder, stems.Take(system.Name))})
			}
		}
	}
	if files == nil {
		return nil, absent
	}
	return files, s.cube.View(ctx, func(tx *cube.Tx) error {
		var ids []cube.ID
		for _, file := range files {
			ids = append(ids, file.ID)
		}
		sources := tx.Sources(ids...)
		for i, file := range files {
			files[i].Source = sources[file.Digest]
		}
		return nil
	})
}

// AdapterFile is a name for the file of one adapter, which hides no module that it imports.
func AdapterFile(system cube.System) string {
	return suite.Names{}.Take(system.Name) + format.ExtensionOf(system.Language)
}

// path can be imported, and hides no module that the adapter imports. Java and Go need a folder for each class of one name.
func (f adapterFile) path() string {
	if class := publicClass().FindStringSubmatch(f.Source); f.Language == "java" && class != nil {
		return filepath.Join(f.stem, class[1]+".java")
	}
	if f.Language == "go" {
		return filepath.Join(f.stem, "adapter.go")
	}
	return f.stem + format.ExtensionOf(f.Language)
}
