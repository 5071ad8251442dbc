package remote

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"srmlab/runner/internal/wire"
)

// roster is the workers that answer a coordinator's calls.
type roster struct {
	changed chan struct{}

	mutex   sync.Mutex
	news    func(string)
	present map[string]presence
}

type presence struct {
	answer
	heard time.Time
}

func newRoster(tell func(string)) *roster {
	return &roster{changed: make(chan struct{}, 1), news: tell, present: map[string]presence{}}
}

func (r *roster) hear(data []byte) {
	var a answer
	if json.Unmarshal(data, &a) != nil || a.ID == "" {
		return
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	last, known := r.present[a.ID]
	r.present[a.ID] = presence{a, time.Now()}
	switch {
	case a.Leaving:
		r.drop(a.ID, "has left")
	case !known && a.Edition != wire.Edition():
		r.say(a, "is not used: it has %s, and this run needs %s; install the same srmlab on both", a.Edition, wire.Edition())
	case !known:
		r.say(a, "has joined, with %s", describe(a.Offer))
		signal(r.changed)
	case a.Fault != "" && a.Fault != last.Fault:
		r.say(a, "failed at a batch: %s", a.Fault)
	}
}

func (r *roster) say(a answer, format string, args ...any) {
	r.news(oneLine(fmt.Sprintf("worker %.64s ", a.Name) + fmt.Sprintf(format, args...)))
}

func (r *roster) drop(id, why string) {
	r.say(r.present[id].answer, "%s", why)
	delete(r.present, id)
	signal(r.changed)
}

func (r *roster) expire(patience time.Duration) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for id, p := range r.present {
		if time.Since(p.heard) > patience {
			r.drop(id, "is silent, so its batches go to others")
		}
	}
}

// mute ends the news, which is of no use once the run is over.
func (r *roster) mute() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.news = func(string) {}
}

// Workers lists those that can take the run's batches.
func (r *roster) Workers() (all []wire.Offer) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	edition := wire.Edition()
	for _, p := range r.present {
		if p.Edition == edition {
			all = append(all, p.Offer)
		}
	}
	return all
}

// Changed signals when a worker comes or goes.
func (r *roster) Changed() <-chan struct{} { return r.changed }

func describe(o wire.Offer) string {
	var versions []string
	for _, language := range slices.Sorted(maps.Keys(o.Runtimes)) {
		version, _, _ := strings.Cut(o.Runtimes[language].Version, ",")
		versions = append(versions, version)
	}
	jobs := fmt.Sprint(o.Jobs, " jobs")
	if o.Jobs == 1 {
		jobs = "1 job"
	}
	return jobs + " for " + strings.Join(versions, ", ")
}

// teller passes on lines from any goroutine one at a time, and a repeated line once.
func teller(tell func(string)) func(string) {
	var mutex sync.Mutex
	var last string
	return func(text string) {
		mutex.Lock()
		defer mutex.Unlock()
		if tell != nil && text != last {
			tell(text)
		}
		last = text
	}
}

func marshal(message any) []byte {
	data, _ := json.Marshal(message) // calls and answers hold only text and numbers
	return data
}
