package driver

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"srmlab/runner/internal/sandbox"
)

const (
	// partMark starts each part of a reply on a pipe that printed text shares.
	partMark   = "\x00\x1esrmlab\x1e"
	maxPart    = 160 << 20
	maxPrinted = 16 << 10
)

// link is the line to a harness's process, whatever its language.
type link struct {
	sandbox sandbox.Sandbox
	// marked is set for a harness that cannot keep printed text out of its output.
	marked bool

	process *sandbox.Process
	output  *bufio.Reader
	printed []byte
}

// start runs the program, and waits for its first reply.
func (l *link) start(ctx context.Context, program sandbox.Program) (err error) {
	if l.process, err = l.sandbox.Start(program); err != nil {
		return err
	}
	l.output, l.printed = bufio.NewReaderSize(l.process.Output, 64<<10), nil
	if _, err := l.exchange(ctx, nil, time.Now().Add(time.Minute), nil); err != nil {
		state, stderr := l.stop()
		return errors.Join(ctx.Err(), fmt.Errorf("%s did not start (%s): %s%s", program.Path, state, stderr, l.takePrinted()))
	}
	l.printed = nil
	return nil
}

// stop ends the harness, if there is one, and whatever it started.
func (l *link) stop() (state *os.ProcessState, stderr string) {
	process := l.process
	if l.process = nil; process == nil {
		return nil, ""
	}
	return process.Kill()
}

// exchange sends a request, if there is one, and joins the parts of the reply. Each
// is first shown to heed, if that is set. With an error come the rows so far.
func (l *link) exchange(ctx context.Context, req *request, deadline time.Time, heed func(reply) error) (whole reply, err error) {
	process, asked := l.process, 0
	defer context.AfterFunc(ctx, func() { process.Kill() })()
	if err = process.Output.SetReadDeadline(deadline); err == nil && req != nil {
		asked, err = len(req.Rows), l.send(req)
	}
	for err == nil {
		var part reply
		if part, err = l.receive(); err == nil && heed != nil {
			err = heed(part)
		}
		if err != nil {
			break
		}
		for range part.Rows {
			whole.printed = append(whole.printed, l.takePrinted())
		}
		part.Rows, part.printed = append(whole.Rows, part.Rows...), whole.printed
		if whole = part; !whole.More {
			break
		}
		if len(whole.Rows) > asked {
			err = errors.New("too many rows")
		}
	}
	return whole, err
}

func (l *link) send(message any) error { return json.NewEncoder(l.process.Input).Encode(message) }

func (l *link) receive() (part reply, err error) {
	if l.marked {
		if err := l.findMark(); err != nil {
			return part, err
		}
	}
	var line []byte
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull) && len(line) < maxPart; {
		var piece []byte
		piece, err = l.output.ReadSlice('\n')
		line = append(line, piece...)
	}
	if err == nil {
		err = json.Unmarshal(bytes.TrimPrefix(line, []byte(partMark[1:])), &part)
	}
	return part, err
}

// findMark reads past a mark's first byte, and keeps the start of the text before it.
func (l *link) findMark() error {
	for {
		text, err := l.output.ReadSlice(partMark[0])
		if err == nil {
			l.keep(text[:len(text)-1])
			if next, _ := l.output.Peek(len(partMark) - 1); string(next) == partMark[1:] {
				return nil
			}
			text = []byte(partMark[:1])
		}
		if l.keep(text); err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

func (l *link) keep(text []byte) {
	l.printed = append(l.printed, text[:min(len(text), maxPrinted+1-len(l.printed))]...)
}

func (l *link) takePrinted() string {
	text := string(l.printed)
	if l.printed = l.printed[:0]; len(text) > maxPrinted {
		text = text[:maxPrinted] + "…"
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}
