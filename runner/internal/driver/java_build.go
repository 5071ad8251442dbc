package driver

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"srmlab/cube/sheet"
)

const (
	// javacTime is the CPU time for one javac request, and javacTimeEach is added for each system in it.
	javacTime     = 20 * time.Second
	javacTimeEach = 100 * time.Millisecond
)

// javaSnippet is a script or an expression, which becomes a static method in a class of its own.
type javaSnippet struct {
	Script bool   `json:"script"`
	Text   string `json:"text"`
	// Parameters declares the cells that an expression uses.
	Parameters string `json:"parameters"`
	Name       string `json:"name"`
}

func (s javaSnippet) named() javaSnippet {
	s.Name = fmt.Sprintf("Snippet$%.8x", sha256.Sum256(fmt.Appendf(nil, "%t %q %q", s.Script, s.Text, s.Parameters)))
	return s
}

// javaOrder is a source to compile, with the snippets that may use it.
type javaOrder struct {
	Source   string        `json:"source"`
	Snippets []javaSnippet `json:"snippets"`
}

// javaCode is class files, or the first error. It outlives both JVMs.
type javaCode struct {
	Classes  json.RawMessage `json:"classes,omitempty"`
	Error    string          `json:"error,omitempty"`
	Snippets []javaCode      `json:"snippets,omitempty"`
}

// javaSystem is what has been compiled for one source.
type javaSystem struct {
	javaCode
	snippets map[string]javaCode
}

// Compile builds the batch's systems and scripts in one javac task. Expressions
// wait until a sheet needs them, when the types of earlier cells are known.
func (w *javaWorker) Compile(ctx context.Context, batch []Build) error {
	last := w.systems
	w.systems = map[string]*javaSystem{}
	var orders []javaOrder
	for _, b := range batch {
		if last[b.Source] != nil {
			w.systems[b.Source] = last[b.Source]
		} else if !slices.ContainsFunc(orders, func(o javaOrder) bool { return o.Source == b.Source }) {
			orders = append(orders, javaOrder{b.Source, javaScripts(b.Stimuli)})
		}
	}
	return w.build(ctx, orders, w.systems)
}

func javaScripts(stimuli []Stimulus) (scripts []javaSnippet) {
	seen := map[string]bool{}
	for _, stimulus := range stimuli {
		for _, row := range stimulus.rows {
			if text := row.Target.Text; row.Target.Kind == sheet.Script && !seen[text] {
				scripts, seen[text] = append(scripts, javaSnippet{Script: true, Text: text}.named()), true
			}
		}
	}
	return scripts
}

// build compiles orders into systems. If javac hangs or dies, halving finds the source that is to blame.
func (w *javaWorker) build(ctx context.Context, orders []javaOrder, systems map[string]*javaSystem) error {
	if len(orders) == 0 {
		return nil
	}
	fresh := w.builder.process == nil
	if fresh {
		if err := w.builder.start(ctx); err != nil {
			return err
		}
	}
	limit := javacTime + time.Duration(len(orders))*javacTimeEach
	watch := w.builder.watch(limit, limit)
	answer, err := w.builder.exchange(ctx, &request{Systems: orders}, time.Time{}, nil)
	if expired := watch.stop(); expired || err != nil || len(answer.Systems) != len(orders) {
		w.builder.stop()
		switch half := len(orders) / 2; {
		case ctx.Err() != nil:
			return ctx.Err()
		case half > 0:
			return errors.Join(w.build(ctx, orders[:half], systems), w.build(ctx, orders[half:], systems))
		case !fresh && !expired:
			return w.build(ctx, orders, systems)
		}
		answer.Systems = []javaCode{{Error: "javac did not finish"}}
	}
	for i, order := range orders {
		code := answer.Systems[i]
		if systems[order.Source] == nil {
			systems[order.Source] = &javaSystem{code, map[string]javaCode{}}
		}
		for n, snippet := range order.Snippets {
			compiled := javaCode{Error: code.Error}
			if n < len(code.Snippets) {
				compiled = code.Snippets[n]
			}
			systems[order.Source].snippets[snippet.Name] = compiled
		}
	}
	return nil
}

// snippet compiles an expression once for all systems, unless it needs the source's classes as a script does.
func (w *javaWorker) snippet(ctx context.Context, source string, s javaSnippet) (javaCode, error) {
	s = s.named()
	beside := func(source string, systems map[string]*javaSystem) (javaCode, error) {
		if systems[source] == nil || systems[source].snippets[s.Name].isZero() {
			if err := w.build(ctx, []javaOrder{{source, []javaSnippet{s}}}, systems); err != nil {
				return javaCode{}, err
			}
		}
		return systems[source].snippets[s.Name], nil
	}
	if !s.Script {
		if code, err := beside("", w.shared); err != nil || code.Error == "" {
			return code, err
		}
	}
	return beside(source, w.systems)
}

func (c javaCode) isZero() bool { return c.Classes == nil && c.Error == "" }
