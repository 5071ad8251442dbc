package runner

import (
	"context"
	"fmt"
	"sync"

	"srmlab/runner/internal/driver"
	"srmlab/runner/internal/sandbox"
)

// Finding is what this machine offers for one language, or for the sandbox.
type Finding struct {
	Name   string
	Usable bool
	// Found describes it, and Advice says what is absent and how to get it.
	Found, Path string
	Advice      []string
}

// Survey looks for the sandbox and for each language's runtime.
func Survey(ctx context.Context) []Finding {
	languages := driver.Languages()
	findings := make([]Finding, 1+len(languages))
	var searches sync.WaitGroup
	for i, l := range languages {
		searches.Go(func() {
			runtime, err := driver.Find(ctx, l.Name, "")
			f := Finding{Name: l.Name, Usable: err == nil, Found: runtime.Version, Path: runtime.Path, Advice: runtime.Notes}
			if err != nil {
				f.Advice = []string{err.Error()}
			}
			findings[1+i] = f
		})
	}
	findings[0] = surveySandbox()
	searches.Wait()
	return findings
}

func surveySandbox() Finding {
	f := Finding{Name: "sandbox"}
	box, err := sandbox.Strongest()
	if err != nil {
		f.Advice = []string{err.Error() + "; nothing is executed unless you pass --no-sandbox"}
		return f
	}
	f.Usable, f.Found = true, fmt.Sprintf("full: Landlock %d, seccomp, limits, namespaces", box.Landlock)
	if !box.Namespaces {
		f.Found = fmt.Sprintf("reduced: Landlock %d, seccomp, limits", box.Landlock)
		f.Advice = []string{"allow unprivileged user namespaces, so that each worker has its own process limit and a bounded scratch folder"}
	}
	return f
}
