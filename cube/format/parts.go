package format

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/cube/sheet"
)

// MaxSource bounds a system's source, in bytes.
const MaxSource = 1 << 20

// languages maps the extension of a source file to its language.
var languages = map[string]string{".py": "python", ".java": "java", ".js": "javascript", ".go": "go"}

// LanguageOf returns the language that a file name implies, or "".
func LanguageOf(name string) string { return languages[file{name: name}.extension()] }

// ExtensionOf returns the ending of a source file in a language, or "".
func ExtensionOf(language string) string {
	for extension, name := range languages {
		if name == language {
			return extension
		}
	}
	return ""
}

// ReadText returns the text of any file.
func ReadText(path string) (string, error) {
	f, err := onDisk(path)
	if err != nil {
		return "", err
	}
	return f.text()
}

// ReadSource returns the text of a source file.
func ReadSource(path string) (string, error) {
	f, err := onDisk(path)
	if err != nil {
		return "", err
	}
	return f.source()
}

func (f file) source() (string, error) {
	text, err := f.text()
	if len(text) > MaxSource {
		return "", f.fault(fmt.Errorf("the source is larger than the limit of %d MiB", MaxSource>>20))
	}
	return text, err
}

// parts are the files of a study, read but not yet put together.
type parts struct {
	interfaces []interfaceFile
	sheets     []draft
	calls      []callLine
	systems    []systemFile
	conditions []conditionFile
}

type interfaceFile struct {
	file       file
	name, text string
}

type callLine struct {
	file  file
	line  int
	calls []sheet.Call
}

type systemFile struct {
	file   file
	system cube.System
}

func (p *parts) addInterface(f file) error {
	text, err := f.text()
	if err != nil {
		return err
	}
	in, err := sheet.ParseLQL(text)
	p.interfaces = append(p.interfaces, interfaceFile{f, in.Name, strings.TrimSpace(lineEnds.Replace(text))})
	return f.fault(err)
}

func (p *parts) addSystem(f file, name string) error {
	source, err := f.source()
	p.systems = append(p.systems, systemFile{f, cube.System{
		Name: name, Origin: cube.Imported, Sample: cube.AnySample, Language: languages[f.extension()], Source: source,
	}})
	return err
}

func (p *parts) addCalls(f file, in io.Reader) error {
	text, err := readAll(decoded(in))
	if err != nil {
		return f.fault(err)
	}
	return f.fault(eachLine(string(text), func(line string, number int) error {
		calls, err := sheet.ParseCalls(line)
		p.calls = append(p.calls, callLine{f, number, calls})
		return err
	}))
}

// addSheets reads a file of one sheet, or a workbook of several.
func (p *parts) addSheets(f file, name string, in input) error {
	drafts, err := readDrafts(f, name, in)
	if err == nil && (len(drafts) == 0 || slices.ContainsFunc(drafts, func(d draft) bool { return len(d.table) == 0 })) {
		err = errors.New("there is no call in it; a sheet has one a row, with the output in A, the operation in B, the target in C and then the arguments")
	}
	p.sheets = append(p.sheets, drafts...)
	return f.fault(err)
}

func readDrafts(f file, name string, in input) ([]draft, error) {
	d := draft{file: f, name: name}
	head, _ := in.Peek(4)
	switch extension := f.extension(); {
	case extension == ".xlsx" || bytes.Equal(head, []byte("PK\x03\x04")):
		return workbookDrafts(d, in)
	case extension == ".jsonl" || extension == ".json":
		text, err := readAll(decoded(in))
		if err == nil {
			d.table, err = readJSONL(string(text))
		}
		return []draft{d}, err
	case extension != ".csv" && extension != ".tsv":
		return nil, errors.New("this kind of file cannot be imported; srmlab reads .parquet, .csv, .tsv, .xlsx, .jsonl, .json, .lql, .txt, cubes, sources and folders")
	}
	records, err := readRecords(in)
	d.layOut(records)
	return []draft{d}, err
}

// workbookDrafts names a lone worksheet by the file, and several by both. Among
// several, those with no call, such as a cover, are left out.
func workbookDrafts(book draft, in io.Reader) (drafts []draft, err error) {
	data, err := readAll(in)
	if err != nil {
		return nil, err
	}
	worksheets, err := readWorkbook(data)
	for _, w := range worksheets {
		d := book
		d.layOut(w.records)
		if len(worksheets) > 1 {
			d.name, d.file.shown = book.name+"/"+w.name, book.file.shown+", worksheet "+w.name
		}
		if len(worksheets) == 1 || slices.ContainsFunc(d.table, func(row []string) bool { return record{fields: row}.field(1) != "" }) {
			drafts = append(drafts, d)
		}
	}
	if len(drafts) == 1 {
		drafts[0].name = book.name
	}
	return drafts, err
}
