package tui

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"srmlab/cube"
	"srmlab/ui/internal/action"
)

var keep = flag.String("keep", "", "a folder in which BenchmarkScale leaves its files")

// generated writes a LASSO export in which each test is a create and a call. A third of the
// systems are right; each of the others is one of 40 kinds, and wrong on a quarter of the tests.
func generated(t testing.TB, path string, abstractions, systems, tests int) string {
	execute(t, "", fmt.Sprintf(`COPY (
		WITH cells AS (
			SELECT n // %[2]d // %[3]d // 2 AS a, n // %[3]d // 2 %% %[2]d AS s, n // 2 %% %[3]d AS t, n %% 2 AS y, hash(a, s) %% 40 AS kind
			FROM range(%[1]d * %[2]d * %[3]d * 2) r(n)),
		records AS (
			SELECT a, 'test' || t || '()' AS sheet, md5(a || '-' || s)::UUID::VARCHAR AS system, 0 AS x, y, 'value' AS "type",
				if(y = 0, '$CUT@Problem@0', (hash(a || '-' || t || '-' ||
					if(hash(s || '-' || a) %% 3 = 0 OR hash(kind || '-' || a || '-' || t) %% 4 > 0, 0, kind + 1)) %% 1000000)::VARCHAR) AS "value",
				hash(a, s, t) %% 100000 AS took
			FROM cells
			UNION ALL SELECT a, 'test' || t || '()', 'oracle', 0, 1, 'value', (hash(a || '-' || t || '-0') %% 1000000)::VARCHAR, 0
			FROM range(%[1]d) r(a), range(%[3]d) q(t)
			UNION ALL SELECT a, 'test' || t || '()', 'abstraction', -1, -1, 'stimulussheet',
				'{"cells":{"B1":"create","C1":"Problem"}}' || chr(10) || '{"cells":{"B2":"f","C2":"A1","D2":"' || t || '"}}', 0
			FROM range(%[1]d) r(a), range(%[3]d) q(t))
		SELECT 'run' AS EXECUTIONID, 'Problem_' || a AS ABSTRACTIONID, 'execute' AS ACTIONID, 'execute' AS ARENAID, sheet AS SHEETID,
			system AS SYSTEMID, 'original' AS VARIANTID, '0' AS ADAPTERID, x::INTEGER AS X, y::INTEGER AS Y, "type" AS "TYPE", "value" AS "VALUE",
			"value" AS RAWVALUE, 'java.lang.Long' AS VALUETYPE, TIMESTAMP '2025-01-01' AS LASTMODIFIED, took::BIGINT AS EXECUTIONTIME
		FROM records) TO '%[4]s'`, abstractions, systems, tests, path))
	return path
}

// execute runs SQL in a new database at path, or in memory.
func execute(t testing.TB, path, sql string) {
	c, err := cube.New(t.Context())
	if check(t, err); path != "" {
		check(t, c.SaveAs(t.Context(), path))
	}
	check(t, c.Update(t.Context(), func(tx *cube.Tx) error {
		tx.SQL().Exec(sql)
		return nil
	}))
	check(t, c.Close())
}

func timed(fn func()) time.Duration {
	runtime.GC()
	start := time.Now()
	fn()
	return time.Since(start)
}

// medians takes turns between the things to be timed, so that a busy moment hits them alike.
func medians(turns int, each ...func() time.Duration) (middle []float64) {
	times := make([][]time.Duration, len(each))
	for range turns {
		for i, fn := range each {
			times[i] = append(times[i], fn())
		}
	}
	for _, all := range times {
		slices.Sort(all)
		middle = append(middle, all[turns/2].Seconds()*1000)
	}
	return middle
}

// BenchmarkScale measures a cube of 9.5 million observations against plain SQL on
// the flat table, and against a cube a tenth its size. Run it with -benchtime 1x.
func BenchmarkScale(b *testing.B) {
	dir := cmp.Or(*keep, b.TempDir())
	in := func(name string) string {
		check(b, os.RemoveAll(filepath.Join(dir, name)))
		return filepath.Join(dir, name)
	}
	imported := func(name, export string) string {
		path := in(name)
		_, err := new(action.Caller).ImportInto(b.Context(), action.ImportRequest{Cube: path, Paths: []string{export}})
		check(b, err)
		return path
	}
	report := func(name string, figures map[string]float64) {
		b.Run(name, func(b *testing.B) {
			b.ReportMetric(0, "ns/op")
			for unit, figure := range figures {
				b.ReportMetric(figure, unit)
			}
		})
	}
	export, flat, large := generated(b, in("large.parquet"), 158, 600, 50), in("flat.srh"), ""
	create := timed(func() { execute(b, flat, "CREATE TABLE flat AS FROM '"+export+"'") })
	load := timed(func() { large = imported("large.srh", export) })
	report("import", map[string]float64{"s": load.Seconds(), "baseline-s": create.Seconds(), "times-as-long": load.Seconds() / create.Seconds()})
	small := imported("small.srh", generated(b, in("small.parquet"), 16, 600, 50))
	wide := imported("wide.srh", generated(b, in("wide.parquet"), 1, 40_000, 50))

	// Each turn opens the file afresh, so neither side has anything in memory.
	plain := func(sql string) func() time.Duration {
		return func() time.Duration {
			c, err := cube.OpenReadOnly(b.Context(), flat)
			check(b, err)
			defer c.Close()
			return timed(func() {
				check(b, c.View(b.Context(), func(tx *cube.Tx) error {
					tx.SQL().Exec(sql)
					return nil
				}))
			})
		}
	}
	read := func(path, abstraction string) func() time.Duration {
		return func() time.Duration {
			s, _, err := new(action.Caller).Open(b.Context(), []string{path}, action.Read)
			check(b, err)
			defer s.Close()
			return timed(func() {
				t, err := s.Clusters(b.Context(), action.Scope{Abstraction: abstraction})
				if check(b, err); len(t.Rows) < 40 {
					b.Fatalf("there are only %d clusters", len(t.Rows))
				}
			})
		}
	}
	const outputs = `FROM flat WHERE "TYPE" = 'value' AND SYSTEMID <> 'oracle'`
	ms := medians(9, read(large, "Problem_7"), read(small, "Problem_7"), plain(
		`PIVOT (SELECT SHEETID, X, Y, SYSTEMID, "VALUE" `+outputs+` AND ABSTRACTIONID = 'Problem_7') ON SYSTEMID USING first("VALUE") ORDER BY SHEETID, X, Y`))
	report("one-matrix", map[string]float64{"ms": ms[0], "baseline-ms": ms[2], "times-as-fast": ms[2] / ms[0], "times-the-tenth": ms[0] / ms[1]})
	ms = medians(3, read(large, ""), plain(`SELECT ABSTRACTIONID, count(*), list(SYSTEMID) FROM (
		SELECT ABSTRACTIONID, SYSTEMID, string_agg("VALUE", '|' ORDER BY SHEETID, X, Y) AS behaviour `+outputs+` GROUP BY ALL
	) GROUP BY ABSTRACTIONID, behaviour`))
	report("cluster-everything", map[string]float64{"ms": ms[0], "baseline-ms": ms[1], "times-as-fast": ms[1] / ms[0]})

	users := []*user{onFile(b, large, 200, 60), onFile(b, small, 200, 60), onFile(b, wide, 200, 60)}
	ms = medians(51, keystroke(users[0], "enter", "esc"), keystroke(users[1], "enter", "esc"))
	report("enter", map[string]float64{"ms": ms[0], "times-the-tenth": ms[0] / ms[1]})
	for _, u := range users[:2] {
		u.press("enter")
	}
	for _, u := range users {
		u.press("c", "j").sees("more ▸")
	}
	ms = medians(201, keystroke(users[0], "l"), keystroke(users[1], "l"), keystroke(users[2], "l"))
	report("frame", map[string]float64{"ms": ms[0], "times-the-tenth": ms[0] / ms[1], "ms-with-40000-systems": ms[2]})
}

// keystroke times a key until its frame is drawn, and then presses others.
func keystroke(u *user, key string, then ...string) func() time.Duration {
	msg := keyNamed(key)
	return func() time.Duration {
		start := time.Now()
		_, cmd := u.Update(msg)
		u.View()
		took := time.Since(start)
		u.launch(cmd)
		u.press(then...)
		return took
	}
}

func keyNamed(key string) tea.KeyPressMsg {
	if code, ok := namedKeys[key]; ok {
		return tea.KeyPressMsg{Code: code}
	}
	return tea.KeyPressMsg{Code: rune(key[0]), Text: key}
}

func TestAGeneratedCubeIsReadAlikePackedAndUnpacked(t *testing.T) {
	export, path := generated(t, filepath.Join(t.TempDir(), "g.parquet"), 3, 60, 12), filepath.Join(t.TempDir(), "g.srh")
	_, err := new(action.Caller).ImportInto(t.Context(), action.ImportRequest{Cube: path, Paths: []string{export}})
	check(t, err)
	packed, unpacked := onFile(t, path, 200, 60).press("enter", "c"), onFile(t, export, 200, 60).press("enter", "c")
	// The two imports may fall into different minutes.
	body := func(u *user) string {
		return regexp.MustCompile(`[\d-]+ \d\d:\d\d`).ReplaceAllString(strings.Join(u.frame()[1:], "\n"), "")
	}
	if body(packed.sees("f(11)", "16 pass, 44 fail")) != body(unpacked) {
		t.Errorf("from the cube:\n%s\nfrom the export:\n%s", packed.screen(), unpacked.screen())
	}
}
