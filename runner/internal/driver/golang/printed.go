package harness

import (
	"bytes"
	"io"
)

const (
	maxPrinted = 16 << 10
	// maxTail is more than the runtime writes about a fatal error.
	maxTail = 128 << 10
)

// printed collects the start of what each row prints, and the end of it all.
type printed struct {
	rows  int
	texts [][]byte
	tail  []byte
}

func (p *printed) read(from io.Reader) {
	buffer := make([]byte, 16<<10)
	for held := 0; ; {
		n, err := from.Read(buffer[held:])
		data := buffer[:held+n]
		for len(p.texts) < p.rows {
			before, after, found := bytes.Cut(data, []byte(rowMark))
			if !found {
				break
			}
			p.keep(before)
			p.texts, p.tail, data = append(p.texts, nil), nil, after
		}
		if err != nil {
			p.keep(data)
			return
		}
		if split := len(data) - len(rowMark); split > 0 { // the rest may begin a mark
			p.keep(data[:split])
			data = data[split:]
		}
		held = copy(buffer, data)
	}
}

func (p *printed) keep(data []byte) {
	if text := &p.texts[len(p.texts)-1]; len(*text) <= maxPrinted {
		*text = append(*text, data...)
	}
	if p.tail = append(p.tail, data...); len(p.tail) > 2*maxTail {
		p.tail = append(p.tail[:0], p.tail[len(p.tail)-maxTail:]...)
	}
}

func (p *printed) of(row int) string {
	switch {
	case row >= len(p.texts):
		return ""
	case len(p.texts[row]) > maxPrinted:
		return string(p.texts[row][:maxPrinted]) + "…"
	}
	return string(p.texts[row])
}

// dropTrace removes the runtime's account of a fatal error, whose addresses differ from run to run.
func (p *printed) dropTrace() {
	text := &p.texts[len(p.texts)-1]
	for _, start := range []string{"fatal error: ", "runtime: goroutine stack exceeds", "runtime: out of memory"} {
		*text, _, _ = bytes.Cut(*text, []byte(start))
	}
}
