package runner

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"srmlab/cube"
	"srmlab/cube/lazy"
	"srmlab/cube/value"
	"srmlab/runner/internal/driver"
)

// parcel is a batch on its way to a worker. It holds no expectation, names no
// program and has no say in the sandbox.
type parcel struct {
	Tests []driver.Portable
	Units []parcelUnit
}

type parcelUnit struct {
	Source     string
	Repetition int
	Timeout    time.Duration
	// Complete lifts the rule of three timeouts.
	Complete bool
	Columns  [][]parcelStep
}

type parcelStep struct {
	// Test indexes the parcel's tests, unless the result is Known. Then all that
	// a worker needs is whether it TimedOut.
	Test, Timeouts  int
	Known, TimedOut bool
}

// receipt is a worker's reply to a parcel.
type receipt struct {
	Host, Runtime string
	Elapsed       time.Duration
	Units         []receiptUnit
}

type receiptUnit struct {
	Limits string
	// Results are in the order of execution.
	Results []receiptResult
}

type receiptResult struct {
	Test int
	Rows []cube.Result
}

func encode(message any) ([]byte, error) {
	var out bytes.Buffer
	err := gob.NewEncoder(&out).Encode(message)
	return out.Bytes(), err
}

func decode(data []byte, message any) error {
	return gob.NewDecoder(bytes.NewReader(data)).Decode(message)
}

// shipment is the coordinator's record of a parcel.
type shipment struct {
	units []*unit
	// tests gives each digest's place in the parcel.
	tests map[string]int
}

func pack(units []*unit, complete bool) (shipment, parcel) {
	sent, p := shipment{units, map[string]int{}}, parcel{}
	for _, u := range units {
		packed := parcelUnit{Source: u.source, Repetition: u.repetition, Timeout: u.timeout, Complete: complete || u.reference}
		for _, c := range u.columns {
			steps := make([]parcelStep, len(c.steps))
			for i, s := range c.steps {
				steps[i].Timeouts = s.timeouts
				if rows := u.known[u.identity(s.test)]; rows != nil {
					steps[i].Known, steps[i].TimedOut = true, rows[len(rows)-1].Outcome == value.Timeout
					continue
				}
				if _, listed := sent.tests[s.test.digest]; !listed {
					sent.tests[s.test.digest], p.Tests = len(p.Tests), append(p.Tests, s.test.stimulus.Portable())
				}
				steps[i].Test = sent.tests[s.test.digest]
			}
			packed.Columns = append(packed.Columns, steps)
		}
		p.Units = append(p.Units, packed)
	}
	return sent, p
}

// unpack returns units that decide as the coordinator's would. A test's id is its place in the parcel.
func (p parcel) unpack() (units []*unit, _ error) {
	tests := make([]*test, len(p.Tests))
	for i, portable := range p.Tests {
		if len(portable) == 0 {
			return nil, errors.New("a sheet has no rows")
		}
		tests[i] = &test{id: cube.ID(i), digest: strconv.Itoa(i), stimulus: portable.Stimulus()}
	}
	standIns := map[bool]*test{false: {digest: "ended"}, true: {digest: "timed out"}}
	for _, packed := range p.Units {
		if packed.Timeout <= 0 {
			return nil, errors.New("there is no time limit")
		}
		u := &unit{source: packed.Source, repetition: packed.Repetition, timeout: packed.Timeout, reference: packed.Complete}
		u.known = map[cube.Identity][]cube.Result{
			u.identity(standIns[false]): {{}},
			u.identity(standIns[true]):  {{Output: value.Output{Outcome: value.Timeout}}},
		}
		for _, steps := range packed.Columns {
			var c column
			for _, s := range steps {
				switch {
				case s.Known:
					c.steps = append(c.steps, step{standIns[s.TimedOut], s.Timeouts})
				case s.Test < 0 || s.Test >= len(tests):
					return nil, errors.New("a test is absent")
				default:
					c.steps = append(c.steps, step{tests[s.Test], s.Timeouts})
				}
			}
			u.columns = append(u.columns, c)
		}
		units = append(units, u)
	}
	return units, nil
}

const maxRuntimeText = 64 << 10 // a Java runtime lists its class path

var hostName = lazy.Regexp(`^[\w.-]{1,64}$`)

// accept replays the plan with a receipt's results, so a worker can fill the
// cells that it was asked for, all of them, and no others.
func (s shipment) accept(r receipt, complete bool) (all []filling, _ error) {
	switch {
	case !hostName().MatchString(r.Host):
		return nil, errors.New("it names no worker")
	case r.Runtime == "" || len(r.Runtime) > maxRuntimeText || !utf8.ValidString(r.Runtime) || strings.ContainsFunc(r.Runtime, unicode.IsControl):
		return nil, errors.New("it names no runtime")
	case len(r.Units) != len(s.units):
		return nil, fmt.Errorf("it has %d systems for a batch of %d", len(r.Units), len(s.units))
	}
	for i, u := range s.units {
		made, results := cube.Setup{Runtime: r.Runtime + u.setup.Runtime, Limits: r.Units[i].Limits}, r.Units[i].Results
		if demanded(made).Limits != u.setup.Limits {
			return nil, fmt.Errorf("its limits are %.80q, not %q", made.Limits, u.setup.Limits)
		}
		next := func(t *test) (rows []cube.Result, _ error) {
			if len(results) == 0 || results[0].Test != s.tests[t.digest] {
				return nil, errors.New("it lacks a test")
			}
			rows, results = results[0].Rows, results[1:]
			return rows, t.stimulus.Check(rows)
		}
		err := u.run(complete, next, func(f filling) {
			if f.Setup == u.setup && !f.skipped() {
				f.Setup, f.host = made, r.Host
			}
			all = append(all, f)
		})
		if err != nil {
			return nil, err
		}
		if len(results) > 0 {
			return nil, errors.New("it has a test that was not asked for")
		}
	}
	return all, nil
}
