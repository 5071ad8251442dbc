package bundle

import (
	"fmt"
	"sort"
	"strconv"
	"strings"
)

// Spans is a set of tests, by their lines in sheets.jsonl, from 1. It is spelled like 1-4,7.
type Spans [][2]int

// Add takes in the numbers from one to another, which are larger than those that it has.
func (s *Spans) Add(from, to int) {
	if last := len(*s) - 1; last >= 0 && (*s)[last][1] == from-1 {
		(*s)[last][1] = to
	} else {
		*s = append(*s, [2]int{from, to})
	}
}

// Has reports whether a number is in the set.
func (s Spans) Has(n int) bool {
	at := sort.Search(len(s), func(i int) bool { return s[i][1] >= n })
	return at < len(s) && s[at][0] <= n
}

// MarshalText spells the set.
func (s Spans) MarshalText() (text []byte, _ error) {
	for i, span := range s {
		if i > 0 {
			text = append(text, ',')
		}
		if text = strconv.AppendInt(text, int64(span[0]), 10); span[1] > span[0] {
			text = strconv.AppendInt(append(text, '-'), int64(span[1]), 10)
		}
	}
	return text, nil
}

// UnmarshalText reads what MarshalText wrote.
func (s *Spans) UnmarshalText(text []byte) error {
	if *s = nil; len(text) == 0 {
		return nil
	}
	last := uint64(0)
	for part := range strings.SplitSeq(string(text), ",") {
		first, second, isRange := strings.Cut(part, "-")
		if !isRange {
			second = first
		}
		from, errFrom := strconv.ParseUint(first, 10, 31)
		to, errTo := strconv.ParseUint(second, 10, 31)
		if errFrom != nil || errTo != nil || from <= last || to < from {
			return fmt.Errorf("%.40q is not a rising list of tests, such as 1-4,7", text)
		}
		s.Add(int(from), int(to))
		last = to
	}
	return nil
}
