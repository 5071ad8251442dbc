package cli

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"srmlab/runner"
	"srmlab/ui/internal/action"
)

// progressLine redraws a bar on a terminal, and writes a line now and then to a log.
type progressLine struct {
	to   io.Writer
	live bool
	// instead, if set, takes the text.
	instead func(string)
	shown   time.Time
	mutex   sync.Mutex
}

func (e *env) newProgressLine() *progressLine {
	return &progressLine{to: e.stderr, live: isTerminal(e.stderr), instead: e.progress, shown: time.Now()}
}

// showProgress gives a request a bar, which the news of its workers interrupts.
func (e *env) showProgress(req *action.RunRequest) *progressLine {
	bar := e.newProgressLine()
	req.Progress = bar.update
	e.narrate(req.Remote, bar)
	return bar
}

func (p *progressLine) update(s runner.Summary) { p.draw(s.Done(), s.Planned, action.Progress(s)) }

func (p *progressLine) draw(some, all int, text string) {
	const width = 24
	p.mutex.Lock()
	defer p.mutex.Unlock()
	switch done := width * some / max(1, all); {
	case p.instead != nil:
		p.instead(text)
	case p.live:
		_, _ = fmt.Fprint(p.to, "\r", strings.Repeat("█", done), strings.Repeat("░", width-done), " ", text, ansi.EraseLineRight)
	case time.Since(p.shown) > 10*time.Second:
		p.shown = time.Now()
		_, _ = fmt.Fprintln(p.to, text)
	}
}

// interrupt lets another goroutine write where the bar is.
func (p *progressLine) interrupt(write func()) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.clear()
	write()
}

func (p *progressLine) clear() {
	if p.live {
		_, _ = fmt.Fprint(p.to, "\r", ansi.EraseLineRight)
	}
}
