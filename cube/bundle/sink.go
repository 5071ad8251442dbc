package bundle

import (
	"archive/zip"
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"srmlab/cube/internal/duck"
)

// sink writes a bundle's files, and keeps their checksums. Its first error is the transaction's.
type sink struct {
	sql *duck.Tx
	// The files go into archive or, if that is nil, into folder.
	archive *zip.Writer
	folder  string
	sums    map[string][]byte
	// private is a text that the author may not want to publish, and revealing lists the files that have it.
	private   []byte
	revealing []string
}

// zipTime is every entry's, so that an archive does not depend on when it was made.
var zipTime = time.Date(1980, 1, 2, 0, 0, 0, 0, time.UTC)

func (s *sink) put(name string, content io.Reader) {
	if s.sql.Fail(s.sql.Context().Err()); s.sql.Err() != nil {
		return
	}
	sum := sha256.New()
	s.sql.Fail(s.store(name, io.TeeReader(content, sum)))
	s.sums[name] = sum.Sum(nil)
}

func (s *sink) store(name string, content io.Reader) error {
	if s.archive != nil {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: zipTime}
		if ending := path.Ext(name); ending == ".parquet" || ending == ".zip" {
			header.Method = zip.Store
		}
		header.SetMode(0o644)
		to, err := s.archive.CreateHeader(header)
		if err == nil {
			_, err = io.Copy(to, content)
		}
		return err
	}
	file := filepath.Join(s.folder, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	to, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = io.Copy(struct{ io.Writer }{to}, content)
	return errors.Join(err, to.Close())
}

func (s *sink) text(name string, text []byte) {
	if len(s.private) > 0 && bytes.Contains(text, s.private) {
		s.revealing = append(s.revealing, name)
	}
	s.put(name, bytes.NewReader(text))
}

func (s *sink) copy(name, file string) {
	f, err := os.Open(file)
	if s.sql.Fail(err); err == nil {
		defer f.Close()
		s.put(name, bufio.NewReader(f))
	}
}

func encoder(to io.Writer) *json.Encoder {
	e := json.NewEncoder(to)
	e.SetEscapeHTML(false)
	return e
}

// putLines writes a record a line, and no file if there is none.
func putLines[T any](s *sink, name string, records []T) {
	var text bytes.Buffer
	lines := encoder(&text)
	for _, r := range records {
		s.sql.Fail(lines.Encode(r))
	}
	if len(records) > 0 {
		s.text(name, text.Bytes())
	}
}

// seal writes the checksums, and returns their own.
func (s *sink) seal() string {
	var text bytes.Buffer
	for _, name := range slices.Sorted(maps.Keys(s.sums)) {
		fmt.Fprintf(&text, "%x  %s\n", s.sums[name], name)
	}
	if s.put(sumsFile, &text); s.archive != nil {
		s.sql.Fail(s.archive.Close())
	}
	return fmt.Sprintf("%x", s.sums[sumsFile])
}
