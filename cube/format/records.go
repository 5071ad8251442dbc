package format

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"srmlab/cube/lazy"
)

// maxRecords bounds a file of problems or samples, in bytes.
const maxRecords = 512 << 20

var (
	benchmarkKey = lazy.Regexp(`(?i)"\s*(task_id|prompt|completions?|solution|canonical_solution|entry_point|base_input|plus_input|stop_tokens|program)\s*"\s*:`)
	sheetKey     = lazy.Regexp(`(?i)"cells"\s*:`)
)

// isBenchmark reports whether a file starts like JSON with problems or samples.
func isBenchmark(head []byte) bool {
	text, _ := io.ReadAll(decoded(bytes.NewReader(head))) // the head may end inside a character
	text = bytes.TrimSpace(withoutRemarks(text))
	return len(text) > 0 && (text[0] == '{' || text[0] == '[') && benchmarkKey().Match(text) && !sheetKey().Match(text)
}

// withoutRemarks blanks, in place, the lines that are comments or the fence of a code block.
func withoutRemarks(data []byte) []byte {
	for line := range bytes.Lines(data) {
		if line = bytes.TrimSpace(line); isRemark(string(line[:min(len(line), 3)])) {
			copy(line, bytes.Repeat([]byte(" "), len(line)))
		}
	}
	return data
}

// object is a JSON object under keys in lower case, with the line on which it starts.
type object struct {
	line   int
	fields map[string]json.RawMessage
}

func (o object) has(key string) bool { return o.fields[key] != nil && string(o.fields[key]) != "null" }

// text returns the first of the keys that is there. A number counts as its digits.
func (o object) text(keys ...string) (string, error) {
	for _, key := range keys {
		if !o.has(key) {
			continue
		}
		var text string
		raw := o.fields[key]
		if raw[0] >= '0' && raw[0] <= '9' {
			return string(raw), nil
		}
		if json.Unmarshal(raw, &text) != nil {
			return "", fmt.Errorf("%s is %.30s, but must be a string", key, raw)
		}
		return text, nil
	}
	return "", nil
}

// eachObject calls fn with the objects of JSON Lines, of an array, or of a file
// that is one object, and names the line in its error.
func eachObject(in io.Reader, fn func(object) error) error {
	data, err := io.ReadAll(io.LimitReader(decoded(in), maxRecords+1))
	if len(data) > maxRecords {
		return fmt.Errorf("the file is larger than the limit of %d MiB; split it by problem", maxRecords>>20)
	}
	if err != nil {
		return readFault(bytes.Count(data, []byte("\n"))+1, err)
	}
	decoder := json.NewDecoder(bytes.NewReader(finite(withoutRemarks(data))))
	line, counted := 1, 0
	nextLine := func() int {
		start := len(data) - len(bytes.TrimLeft(data[decoder.InputOffset():], ", \t\r\n"))
		line += strings.Count(lineEnds.Replace(string(data[counted:start])), "\n")
		counted = start
		return line
	}
	array := bytes.HasPrefix(bytes.TrimSpace(data), []byte("["))
	if array {
		_, _ = decoder.Token() // the bracket that was just seen
	}
	for decoder.More() {
		o := object{line: nextLine()}
		if o.fields, err = decodeObject(decoder, data); err == nil {
			err = fn(o)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", o.line, err)
		}
	}
	rest := string(bytes.TrimSpace(data[decoder.InputOffset():]))
	if array && rest != "]" || !array && rest != "" {
		return fmt.Errorf("line %d: the JSON does not end properly; the file must be one array, or an object on each line", nextLine())
	}
	return nil
}

// finite returns data with digits in the place of the NaN and Infinity that
// Python writes into JSON, so that a decoder finds each value at its own offset.
func finite(data []byte) []byte {
	masked, quoted, copied := data, false, false
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case !quoted && (c == 'N' || c == 'I'):
			for _, word := range []string{"NaN", "Infinity"} {
				if !bytes.HasPrefix(data[i:], []byte(word)) {
					continue
				}
				if !copied {
					masked, copied = bytes.Clone(data), true
				}
				copy(masked[i:], strings.Repeat("9", len(word)))
			}
		}
	}
	return masked
}

// decodeObject reads the next object, and takes its values from data.
func decodeObject(decoder *json.Decoder, data []byte) (fields map[string]json.RawMessage, err error) {
	opening, err := decoder.Token()
	if err == nil && opening != json.Delim('{') {
		return nil, errors.New(`this is not a JSON object such as {"task_id": "HumanEval/0", "completion": "..."}`)
	}
	fields = map[string]json.RawMessage{}
	for err == nil {
		var token json.Token
		if token, err = decoder.Token(); token == json.Delim('}') {
			return fields, nil
		}
		var raw json.RawMessage
		if err == nil {
			err = decoder.Decode(&raw)
		}
		key, end := strings.ToLower(strings.TrimSpace(fmt.Sprint(token))), int(decoder.InputOffset())
		if fields[key] != nil {
			return nil, fmt.Errorf("the field %s is given twice", key)
		}
		fields[key] = data[end-len(raw) : end : end]
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return nil, errors.New("the file ends inside this record; it may be cut short")
	}
	return nil, fmt.Errorf("this is not JSON: %w", err)
}
