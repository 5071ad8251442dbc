package format

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/lazy"
)

// offer is source code that may belong to recorded systems.
type offer struct {
	// ids are what it may be known by, the likeliest first; within may name its abstraction.
	ids, within []string
	shown       string
	language    string
	// file is read only if it matches, and is unset where source is known.
	file   *file
	source string
}

// Attach gives recorded systems their sources, from files, folders and LASSO's Solr JSON.
func Attach(tx *cube.Tx, paths []string, options Options) (Report, error) {
	im := importer{tx: tx, Options: options}
	for _, path := range paths {
		f, err := onDisk(path)
		if err == nil && f.dir {
			err = f.walk("", func(f file, _ string) error { _, err := im.offerFile(f); return err })
		} else if err == nil {
			var known bool
			if known, err = im.offerFile(f); !known && err == nil {
				err = f.fault(errors.New("this is neither a .java, .py, .js or .go file nor LASSO's Solr JSON, with response.docs"))
			}
		}
		if err != nil {
			return Report{}, err
		}
	}
	if len(im.offers) == 0 {
		return Report{}, fmt.Errorf("%s holds no source; name files or folders by system id, as in ID.java or ID/Stack.java", strings.Join(paths, ", "))
	}
	matched, err := im.attach()
	if err == nil && !matched {
		err = im.nothingMatches()
	}
	return im.report, err
}

func (im *importer) nothingMatches() error {
	systems := im.recordedSystems()
	if len(systems) == 0 {
		return fmt.Errorf("%s: there is no recorded system to attach a source to; import a LASSO export first", im.offers[0].shown)
	}
	return fmt.Errorf("no system has the id of %s or of any other source given; an id here is %s, as in %[2]s.java or %[2]s/Stack.java",
		im.offers[0].shown, systems[0].id)
}

// offerFile keeps a file for attach, and reports whether it holds sources.
func (im *importer) offerFile(f file) (known bool, err error) {
	if languages[f.extension()] != "" {
		im.offers = append(im.offers, sourceOffer(f))
		return true, nil
	}
	if f.extension() != ".json" && f.depth > 0 {
		return false, nil
	}
	err = f.with(func(in input) error {
		if head, _ := in.Peek(sniffSize); isSolr(head) {
			known = true
			return f.fault(im.offerSolr(f, in))
		}
		return nil
	})
	return known, err
}

// sourceOffer takes the id from a folder or the stem, within what the user named.
func sourceOffer(f file) offer {
	folders := strings.Split(path.Dir(f.name), "/")
	folders = folders[max(0, len(folders)-f.depth):]
	ids := append(slices.Clone(folders), f.stem())
	slices.Reverse(ids)
	return offer{ids: ids, within: folders, shown: f.shown, language: languages[f.extension()], file: &f}
}

var solrKeys = lazy.Regexp(`(?s)^\s*\{\s*"responseHeader"\s*:|^\s*\{.*?"response"\s*:\s*\{[^\[]*"docs"\s*:`)

func isSolr(head []byte) bool {
	text, _ := io.ReadAll(decoded(bytes.NewReader(head))) // the head may end inside a character
	return solrKeys().Match(withoutRemarks(text))
}

// solrField is a text or a number, which Solr puts in a list where its schema allows several.
type solrField string

func (s *solrField) UnmarshalJSON(data []byte) error {
	var several []json.RawMessage
	if json.Unmarshal(data, &several) == nil {
		if len(several) == 0 {
			return nil
		}
		data = several[0]
	}
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(s))
	}
	*s = solrField(data)
	return nil
}

func (im *importer) offerSolr(f file, in io.Reader) error {
	var export struct {
		Response struct {
			Docs []struct{ ID, Content, Lang, AbstractionID solrField }
		}
	}
	data, err := io.ReadAll(decoded(in))
	if err == nil {
		err = json.NewDecoder(bytes.NewReader(withoutRemarks(data))).Decode(&export)
	}
	if err != nil {
		return fmt.Errorf("this Solr JSON is damaged or cut short (%w)", err)
	}
	if len(export.Response.Docs) == 0 {
		return errors.New("its response.docs is empty")
	}
	for i, doc := range export.Response.Docs {
		switch {
		case doc.ID == "" || doc.Content == "":
			im.warn("%s: a document without an id or content is left out", f.shown)
		case len(doc.Content) > MaxSource:
			return fmt.Errorf("document %d: the source is larger than the limit of %d MiB", i+1, MaxSource>>20)
		default:
			im.offers = append(im.offers, offer{
				ids: []string{strings.TrimSpace(string(doc.ID))}, within: []string{string(doc.AbstractionID)}, shown: fmt.Sprintf("%s in %s", doc.ID, f.shown),
				language: cmp.Or(strings.ToLower(strings.TrimSpace(string(doc.Lang))), "java"), source: string(doc.Content),
			})
		}
	}
	return nil
}
