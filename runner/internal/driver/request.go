package driver

import (
	"encoding/hex"
	"fmt"
	"math/big"
	"strings"

	"srmlab/cube/sheet"
	"srmlab/cube/value"
)

// request is one sheet for the harness to run. It holds no expectation.
type request struct {
	// Source is left out while it is the same as in the last request.
	Source *string `json:"source,omitempty"`
	// Libraries come with the source, and are the folders that it requires.
	Libraries []string `json:"libraries,omitempty"`
	// Load stands for the source where another process has compiled it.
	Load        *javaLoad `json:"load,omitempty"`
	Rows        []wireRow `json:"rows"`
	Seed        int       `json:"seed"`
	CPUSeconds  float64   `json:"cpu_seconds,omitempty"`
	WallSeconds float64   `json:"wall_seconds,omitempty"`
	// Probes asks for the hits of an instrumented source that has so many.
	Probes int `json:"probes,omitempty"`
	// Traced asks for its steps and distances too. Steps, unless it is 0, bounds the former.
	Traced bool `json:"traced,omitempty"`
	Steps  int  `json:"steps,omitempty"`
	// Ahead offers the sheets that are likely to come next, which a harness may ignore.
	Ahead [][]wireRow `json:"ahead,omitempty"`
	// Systems is what a compiler is asked for, in place of all the rest.
	Systems []javaOrder `json:"systems,omitempty"`
}

type wireRow struct {
	Address   string     `json:"address"`
	Operation string     `json:"operation"`
	Target    wireCell   `json:"target"`
	Arguments []wireCell `json:"arguments"`
	// On groups the calls on one instance: it is the address of their target, or
	// "" for the system itself.
	On *string `json:"on"`
}

func (r *wireRow) group() {
	if r.Target.Kind == "" || r.Target.Kind == sheet.Reference {
		r.On = &r.Target.Text
	}
}

type wireCell struct {
	Address string     `json:"address"`
	Kind    sheet.Kind `json:"kind"`
	// Text is, for a literal, JSON in which each object is one tagged value.
	Text string `json:"text"`
	// Java is a literal's Java spelling, if it has one.
	Java string `json:"java,omitempty"`
}

// Stimulus is a sheet in the form that harnesses take.
type Stimulus struct{ rows []wireRow }

// Prepare converts a sheet, or says why a system in the language cannot run it.
func Prepare(s sheet.Sheet, language string) (Stimulus, error) {
	rows := make([]wireRow, len(s))
	for y, row := range s {
		cells := make([]wireCell, 1+len(row.Arguments))
		for x, cell := range row.Inputs() {
			var err error
			cells[x] = wireCell{Address: sheet.Address(2+x, y+1), Kind: cell.Kind}
			if language == "java" {
				cells[x].Java = cell.Java
			}
			if cells[x].Text, err = wireText(cell, language); err != nil {
				return Stimulus{}, fmt.Errorf("%s %w", cells[x].Address, err)
			}
		}
		rows[y] = wireRow{Address: sheet.Address(0, y+1), Operation: row.Operation, Target: cells[0], Arguments: cells[1:]}
		rows[y].group()
	}
	return Stimulus{rows}, nil
}

func wireText(cell sheet.Cell, language string) (string, error) {
	switch cell.Kind {
	case sheet.Java:
		if language != "java" {
			return "", fmt.Errorf("is the Java expression %.40s", cell.Text)
		}
	case sheet.Expression:
		if language == "go" {
			return "", fmt.Errorf("is the expression %.40s, which Go cannot evaluate", cell.Text)
		}
	case sheet.Script:
		if language != cell.Language {
			return "", fmt.Errorf("is a script test in %s", cell.Language)
		}
	case sheet.Parameter:
		return "", fmt.Errorf("is the parameter %s, which has no value", cell.Text)
	case sheet.Literal:
		v, err := value.Parse(cell.Text)
		if err != nil {
			return "", err
		}
		var out strings.Builder
		err = writeTagged(&out, v)
		return out.String(), err
	}
	return cell.Text, nil
}

var tags = map[value.Kind]string{value.Complex: "complex", value.Tuple: "tuple", value.Set: "set", value.Map: "map", value.Object: "object"}

// writeTagged writes what every language reads from JSON exactly as itself, and
// anything else as {"tag": body}.
func writeTagged(out *strings.Builder, v value.Value) error {
	switch v.Kind {
	case value.Marker:
		return fmt.Errorf("holds %s, which stands for no particular value", v)
	case value.Float:
		fmt.Fprintf(out, `{"float":"%s"}`, v)
	case value.Bytes:
		fmt.Fprintf(out, `{"bytes":"%s"}`, hex.EncodeToString([]byte(v.Text)))
	case value.Int:
		if len(v.Text) <= 15 {
			out.WriteString(v.Text)
		} else {
			n, _ := new(big.Int).SetString(v.Text, 10)
			fmt.Fprintf(out, `{"int":"%x"}`, n)
		}
	case value.Null, value.Bool, value.String:
		out.WriteString(v.String())
	default:
		if tag := tags[v.Kind]; tag != "" {
			fmt.Fprintf(out, `{"%s":`, tag)
			defer out.WriteByte('}')
		}
		out.WriteByte('[')
		for i, item := range v.Items {
			if i > 0 {
				out.WriteByte(',')
			}
			if err := writeTagged(out, item); err != nil {
				return err
			}
		}
		out.WriteByte(']')
	}
	return nil
}
