package ui_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	_ "github.com/duckdb/duckdb-go/v2"
)

// duckDB opens a file as any DuckDB client would, without srmlab.
func (l *lab) duckDB(name, mode string) *sql.DB {
	l.Helper()
	db, err := sql.Open("duckdb", l.path(name)+"?threads=1&access_mode="+mode)
	if err != nil {
		l.Fatal(err)
	}
	return db
}

// selectRows returns the rows of each query in turn, with | between the values.
func (l *lab) selectRows(cube string, queries ...string) (lines []string) {
	l.Helper()
	db := l.duckDB(cube, "read_only")
	defer db.Close()
	for _, query := range queries {
		rows, err := db.Query(query)
		if err != nil {
			l.Fatalf("%s: %v", query, err)
		}
		columns, _ := rows.Columns()
		for rows.Next() {
			into, texts := make([]any, len(columns)), make([]string, len(columns))
			for i := range into {
				into[i] = new(any)
			}
			if err := rows.Scan(into...); err != nil {
				l.Fatal(err)
			}
			for i, v := range into {
				texts[i] = fmt.Sprint(*v.(*any))
			}
			lines = append(lines, strings.Join(texts, "|"))
		}
		if err := rows.Err(); err != nil {
			l.Fatal(err)
		}
	}
	return lines
}

func (l *lab) wantRows(cube, query string, want ...string) {
	l.Helper()
	if got := l.selectRows(cube, query); !slices.Equal(got, want) {
		l.Errorf("%s: %s\n got %q\nwant %q", cube, query, got, want)
	}
}

func (l *lab) alter(file, statement string) {
	l.Helper()
	db := l.duckDB(file, "read_write")
	defer db.Close()
	if _, err := db.Exec(statement); err != nil {
		l.Fatal(err)
	}
}

var allViews = []string{"abstractions", "systems", "tests", "calls", "history", "expectations", "measurements"}

// viewDigests sums up the content of views, by default of all.
func (l *lab) viewDigests(cube string, views ...string) []string {
	l.Helper()
	if views == nil {
		views = allViews
	}
	var queries []string
	for _, view := range views {
		queries = append(queries, fmt.Sprintf("SELECT '%s', count(*), sum(hash(v)) FROM %[1]s v", view))
	}
	return l.selectRows(cube, queries...)
}

func (l *lab) sameViews(a, b string, views ...string) {
	l.Helper()
	if views == nil {
		views = allViews
	}
	// Two cubes get their expectations at different times, and from different files.
	views = slices.Clone(views)
	if at := slices.Index(views, "expectations"); at >= 0 {
		views[at] = "(SELECT * EXCLUDE (set_at, method, source) FROM expectations)"
	}
	if x, y := l.viewDigests(a, views...), l.viewDigests(b, views...); !slices.Equal(x, y) {
		l.Errorf("%s and %s differ:\n%q\n%q", a, b, x, y)
	}
}

func (l *lab) importChangesNothing(cube string, args ...string) {
	l.Helper()
	before := l.viewDigests(cube)
	_, said := l.run(append([]string{"import", cube}, args...)...)
	if after := l.viewDigests(cube); !strings.HasSuffix(said, "nothing changed\n") || !slices.Equal(before, after) {
		l.Errorf("importing %s again: %s%q\n%q", args, said, before, after)
	}
}

func (l *lab) bytesOf(name string) string {
	l.Helper()
	data, err := os.ReadFile(l.path(name))
	if err != nil {
		l.Fatal(err)
	}
	return string(data)
}

func (l *lab) wantFiles(want ...string) {
	l.Helper()
	entries, _ := os.ReadDir(l.dir)
	var got []string
	for _, e := range entries {
		got = append(got, e.Name())
	}
	if slices.Sort(want); !slices.Equal(got, want) {
		l.Errorf("the folder holds %q, want %q", got, want)
	}
}

func readTestdata(t testing.TB, name string) string {
	t.Helper()
	return (&lab{TB: t, dir: "testdata"}).bytesOf(name)
}

// labWithCube holds new.csv, and c.srh made from it.
func labWithCube(t *testing.T) *lab {
	l := newLab(t)
	l.write("new.csv", readTestdata(t, "new.csv"))
	l.run("import", "c.srh", "new.csv")
	return l
}

func TestAFileThatIsNoUsableCubeIsExplainedAndLeftAlone(t *testing.T) {
	t.Parallel()
	l := labWithCube(t)
	good := l.bytesOf("c.srh")
	l.write("garbage.srh", strings.Repeat("garbage ", 5000), "stub.srh", good[:100], "half.srh", good[:len(good)/2],
		"newer.srh", good, "blank.srh", good)
	l.alter("newer.srh", "UPDATE srm_format SET version = 99")
	l.alter("blank.srh", "DELETE FROM srm_format")
	l.alter("foreign.duckdb", "CREATE TABLE t AS SELECT 1")
	for name, want := range map[string]string{
		"garbage.srh": "is damaged or is not a cube", "stub.srh": "is damaged", "half.srh": "is damaged", "blank.srh": "is damaged",
		"newer.srh": "format version 99", "foreign.duckdb": "is not a cube",
	} {
		before := l.bytesOf(name)
		l.fails([]string{"systems", name}, name, want)
		l.fails([]string{"import", name, "new.csv"}, name, want)
		if l.bytesOf(name) != before {
			t.Errorf("%s was changed", name)
		}
	}
	l.fails([]string{"import", "new.csv", "new.csv"}, "new.csv is not a cube")
	l.fails([]string{"systems", "absent.srh"}, "absent.srh: no such file")
}

func TestDamageInTheMiddleIsNeverReadAsData(t *testing.T) {
	onlyIfLong(t)
	t.Parallel()
	l := labWithCube(t)
	good := l.bytesOf("c.srh")
	want, _ := l.run("export", "c.srh", "-")
	const block = 256 << 10
	noticed := 0
	for at := block / 2; at < len(good); at += block {
		data := []byte(good)
		data[at] ^= 0xff
		l.write("hit.srh", string(data))
		for _, args := range [][]string{{"export", "hit.srh", "-"}, {"import", "hit.srh", "new.csv"}} {
			switch got, said, status := l.try(args...); {
			case status == 1 && strings.HasPrefix(said, "srmlab: hit.srh is damaged"):
				noticed++
			case status != 0 || args[0] == "export" && got != want:
				t.Errorf("%s with byte %d flipped: exit %d: %s", args, at, status, said)
			}
		}
	}
	if noticed == 0 {
		t.Error("no damage was noticed")
	}
}

func TestACubeHasOneOwnerOrManyReaders(t *testing.T) {
	t.Parallel()
	l := labWithCube(t)
	holder := fmt.Sprintf("c.srh is in use by another process (PID %d)", os.Getpid())
	owner := l.duckDB("c.srh", "read_write")
	l.fails([]string{"systems", "c.srh"}, holder)
	l.fails([]string{"import", "c.srh", "new.csv"}, holder)
	_ = owner.Close()
	reader := l.duckDB("c.srh", "read_only")
	if n := len(l.systems("c.srh")); n != 2 {
		t.Errorf("a second reader sees %d systems, want 2", n)
	}
	l.fails([]string{"import", "c.srh", "new.csv"}, holder)
	_ = reader.Close()
	l.importChangesNothing("c.srh", "new.csv")
}

func TestReadingLeavesTheBytesAlone(t *testing.T) {
	t.Parallel()
	l := labWithCube(t)
	before := l.bytesOf("c.srh")
	for _, command := range []string{
		"abstractions c.srh", "systems c.srh", "clusters c.srh", "matrix c.srh", "oracle list c.srh",
		"pivot c.srh --rows test --cols system", "export c.srh -",
	} {
		if out, _ := l.run(strings.Fields(command)...); out == "" || l.bytesOf("c.srh") != before {
			t.Fatalf("%s printed nothing, or changed the file", command)
		}
	}
	l.wantFiles("c.srh", "new.csv")
}

func TestOddFileNames(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"it's *[1] 漢.srh", "a?access_mode=read_only#%41", ":memory:", "md:x.srh", "~", `a\b.srh`} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLab(t)
			l.write("new.csv", readTestdata(t, "new.csv"))
			l.run("import", name, "new.csv")
			l.run("export", name, name+".parquet")
			if a, b := l.systems(name), l.systems(name+".parquet"); len(a) != 2 || !slices.Equal(a, b) {
				t.Errorf("the cube has %v, and its export %v", a, b)
			}
			l.wantFiles(name, name+".parquet", "new.csv")
		})
	}
}

func TestAFolderThatCannotHoldACube(t *testing.T) {
	t.Parallel()
	l := newLab(t)
	l.write("why?/new.csv", readTestdata(t, "new.csv"))
	l.fails([]string{"import", "why?/c.srh", "why?/new.csv"}, "why?/c.srh", "a folder with ? in its name")
	l.fails([]string{"import", "absent/c.srh", "why?/new.csv"}, "its folder does not exist")
}

// The manual's tables and examples are checked against a real file.
func TestTheViewsAreAsDocumented(t *testing.T) {
	t.Parallel()
	l := labWithCube(t)
	manual := readTestdata(t, filepath.Join("..", "..", "docs", "reference", "sql.md"))
	var documented []string
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+)` \\|[^|]*\\| `([\\w ]+)` \\|$").FindAllStringSubmatch(manual, -1) {
		documented = append(documented, row[1]+"|"+row[2])
		l.wantRows("c.srh", "SELECT count(*) > 0 FROM "+row[1], fmt.Sprint(!slices.Contains([]string{"notes", "preconditions", "exchanges", "yields", "prompts"}, row[1])))
	}
	slices.Sort(documented)
	l.wantRows("c.srh", `SELECT view_name, string_agg(column_name, ' ' ORDER BY column_index)
		FROM duckdb_views() v JOIN duckdb_columns() ON table_oid = view_oid WHERE NOT v.internal GROUP BY ALL ORDER BY ALL`, documented...)
	examples := regexp.MustCompile("(?s)```sql\n(.*?)```").FindAllStringSubmatch(manual, -1)
	if len(examples) != 4 {
		t.Fatalf("the manual has %d examples, want 4", len(examples))
	}
	l.wantRows("c.srh", examples[0][1], "Stack|pushes()|peek()|2/original/0|java.util.EmptyStackException")
	l.wantRows("c.srh", examples[1][1], "Stack|1|0.75")
	l.wantSQL("c.srh", examples[2][1], ",1,2")
	l.wantSQL("c.srh", examples[3][1], "Stack,2,0,2")
}
