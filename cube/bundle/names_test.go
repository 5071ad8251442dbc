package bundle

import (
	"io/fs"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var portable = regexp.MustCompile(`^[\w+=@]([\w.+=@-]{0,90}[\w+=@])?$`)

func checkPlaces(t *testing.T, files ...string) {
	var n Namer
	taken := map[string]bool{}
	for _, file := range files {
		place := n.Place("in", file)
		if !fs.ValidPath(place) || !strings.HasPrefix(place, "in/") || taken[strings.ToLower(place)] {
			t.Errorf("%q goes to %q", file, place)
		}
		for part := range strings.SplitSeq(place, "/") {
			if !portable.MatchString(strings.TrimRight(part, "-")) || device().MatchString(part) {
				t.Errorf("%q goes to %q, of which %q is not portable", file, place, part)
			}
		}
		for ; place != "in"; place = path.Dir(place) {
			taken[strings.ToLower(place)] = true
		}
	}
}

func TestHostileNamesGetPlacesOfTheirOwn(t *testing.T) {
	checkPlaces(t, "a.py", "A.py", "a-2.py", "a.py", "a", "a/b", "A/b", "../../x", "/etc/passwd", "", ".", "..", "-rf", "nul.txt", "a\nb", `a\b`, "漢", "字",
		strings.Repeat("x", 5000), strings.Repeat("x", 5001), "x.", ".git/config")
	if got := new(Namer).Place("outputs", "tables/passk.csv"); got != "outputs/tables/passk.csv" {
		t.Errorf("a plain name became %q", got)
	}
}

func FuzzPlaces(f *testing.F) {
	f.Add("a/b.py", "A")
	f.Fuzz(func(t *testing.T, a, b string) { checkPlaces(t, a, b, a) })
}

func TestSpansSurviveTheirSpelling(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var written, read Spans
		var numbers []int
		for n := 1; n < 30; n++ {
			if random.IntN(2) == 0 {
				numbers = append(numbers, n)
				written.Add(n, n)
			}
		}
		text, _ := written.MarshalText()
		if err := read.UnmarshalText(text); err != nil {
			t.Fatal(err)
		}
		for n := range 32 {
			if read.Has(n) != slices.Contains(numbers, n) {
				t.Fatalf("%s, from %v, is wrong about %d", text, numbers, n)
			}
		}
	}
	for _, text := range []string{"0", "2,1", "3-2", "1,,2", "1-2-3", "-1", "99999999999"} {
		if new(Spans).UnmarshalText([]byte(text)) == nil {
			t.Errorf("%q was taken", text)
		}
	}
}

func FuzzSpansAndSums(f *testing.F) {
	f.Add("1-4,7")
	f.Add(strings.Repeat("a", 64) + " *./x y\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		var s, again Spans
		if s.UnmarshalText([]byte(text)) == nil {
			if spelled, _ := s.MarshalText(); again.UnmarshalText(spelled) != nil || !slices.Equal(s, again) {
				t.Errorf("%q is spelled %q", text, spelled)
			}
		}
		sums, _ := parseSums(text)
		for name, sum := range sums {
			if name == "" || len(sum) != 64 {
				t.Errorf("%q has %q for %q", text, sum, name)
			}
		}
	})
}
