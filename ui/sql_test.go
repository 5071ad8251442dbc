package ui_test

import (
	"slices"
	"strings"
	"testing"
)

// wantSQL compares the rows that srmlab sql prints as CSV.
func (l *lab) wantSQL(src, query string, want ...string) {
	l.Helper()
	stdout, _ := l.run("sql", src, query, "--format", "csv")
	if got := strings.Split(strings.TrimSuffix(stdout, "\n"), "\n")[1:]; !slices.Equal(got, want) {
		l.Errorf("%s: %s\n got %q\nwant %q", src, query, got, want)
	}
}

func TestSQLPrintsEveryTypeExactly(t *testing.T) {
	t.Parallel()
	l := labWithCube(t)
	const huge = "170141183460469231731687303715884105727"
	const query = `SELECT ` + huge + ` a, -0.50::DECIMAL(2,2) b, 'nan'::DOUBLE c, 0.1::FLOAT d, NULL e, [1, NULL] f, {z: 'x', a: [` + huge + `]} g,
		'{"b":12345678901234567890123}'::JSON h, '\xFF'::BLOB i, DATE '2025-03-14' j, INTERVAL 2 DAY k, MAP {1: true} l, ['inf'::DOUBLE] m, true n, 1e-7 o`
	for format, want := range map[string]string{
		"json": `{"a":` + huge + `,"b":-0.50,"c":"NaN","d":0.1,"e":null,"f":[1,null],"g":{"z":"x","a":[` + huge + `]},"h":{"b":12345678901234567890123},` +
			`"i":"\\xFF","j":"2025-03-14","k":"2 days","l":{"1":true},"m":["Infinity"],"n":true,"o":1e-7}`,
		"csv":   huge + `,-0.5,NaN,0.1,,"[1,null]","{""z"":""x"",""a"":[` + huge + `]}",`,
		"table": huge + ` -0.50 NaN 0.1 NULL [1,null] {"z":"x"`,
	} {
		if got, _ := l.run("sql", "c.srh", query, "--format", format); !strings.Contains(strings.Join(strings.Fields(got), " "), want) {
			t.Errorf("%s: got %s\nwant %s", format, got, want)
		}
	}
}

func TestSQLStreamsAndReadsStandardInputAndFiles(t *testing.T) {
	t.Parallel()
	l := labWithCube(t)
	before := l.bytesOf("c.srh")
	for _, query := range []string{"FROM range(8192)", "FROM range(8193)"} {
		if rows := decode[[]struct{ Range int }](l, "sql", "c.srh", query); len(rows) < 8192 || rows[len(rows)-1].Range != len(rows)-1 {
			t.Errorf("%s gave %d rows", query, len(rows))
		}
	}
	cmd := l.command("sql", "c.srh", "--format", "csv")
	cmd.Stdin = strings.NewReader("\uFEFF-- many\nFROM range(5000);\n")
	if out, err := cmd.Output(); err != nil || strings.Count(string(out), "\n") != 5001 || strings.Count(string(out), "range") != 1 {
		t.Errorf("got %d bytes, %v", len(out), err)
	}
	l.write("owners.csv", "system,owner\n2/original/0,Bo\n")
	l.wantSQL("c.srh", "SELECT owner, verdict FROM read_csv('owners.csv') JOIN verdicts USING (system)", "Bo,fail")
	l.fails([]string{"sql", "c.srh", "DELETE FROM srm_system"}, "only reads")
	if l.bytesOf("c.srh") != before {
		t.Error("the cube changed")
	}
}
