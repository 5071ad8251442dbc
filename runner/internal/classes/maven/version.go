package maven

import (
	"cmp"
	"slices"
	"strings"

	"srmlab/cube/lazy"
)

var (
	versionPart = lazy.Regexp(`\d+|[^\d._-]+`)
	interval    = lazy.Regexp(`([\[(])([^\])]*)([\])])`)
	// stages order the qualifiers that Maven knows around a release, which is 0. Others come after them all.
	stages = map[string]int{
		"alpha": -5, "a": -5, "beta": -4, "b": -4, "milestone": -3, "m": -3, "rc": -2, "cr": -2, "snapshot": -1,
		"": 0, "ga": 0, "final": 0, "release": 0, "sp": 1,
	}
)

const otherStage, numberStage = 2, 3

type part struct {
	stage int
	text  string
}

// parts splits a version, without the zeros before a qualifier or its end: 1.0-rc is 1-rc.
func parts(version string) (all []part) {
	trim := func() {
		for len(all) > 0 && all[len(all)-1] == (part{stage: numberStage}) {
			all = all[:len(all)-1]
		}
	}
	for _, text := range versionPart().FindAllString(strings.ToLower(version), -1) {
		if text[0] >= '0' && text[0] <= '9' {
			all = append(all, part{numberStage, strings.TrimLeft(text, "0")})
		} else if stage, known := stages[text]; known {
			trim()
			all = append(all, part{stage: stage})
		} else {
			trim()
			all = append(all, part{otherStage, text})
		}
	}
	trim()
	return all
}

func compare(a, b string) int {
	x, y := parts(a), parts(b)
	x, y = append(x, make([]part, max(0, len(y)-len(x)))...), append(y, make([]part, max(0, len(x)-len(y)))...)
	return slices.CompareFunc(x, y, func(p, q part) int {
		if p.stage == numberStage && q.stage == numberStage && len(p.text) != len(q.text) {
			return cmp.Compare(len(p.text), len(q.text))
		}
		return cmp.Or(cmp.Compare(p.stage, q.stage), cmp.Compare(p.text, q.text))
	})
}

func isRange(version string) bool {
	return strings.HasPrefix(version, "[") || strings.HasPrefix(version, "(")
}

// inRange reports whether a version is in any of some intervals, such as (,1.0],[1.2,2) or [1.5].
func inRange(version, intervals string) bool {
	for _, match := range interval().FindAllStringSubmatch(intervals, -1) {
		low, high, two := strings.Cut(strings.ReplaceAll(match[2], " ", ""), ",")
		if !two {
			high = low
		}
		above, below := compare(version, low), compare(high, version)
		if (low == "" || above > 0 || above == 0 && match[1] == "[") && (high == "" || below > 0 || below == 0 && match[3] == "]") {
			return true
		}
	}
	return false
}
