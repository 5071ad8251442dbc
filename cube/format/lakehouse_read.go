package format

import (
	"cmp"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"srmlab/cube/internal/duck"
	"srmlab/cube/lazy"
)

// The Observation Lakehouse has three tables, each in Parquet files that are
// recognised by their columns, of which the names of folders may give some.

type lakeTable struct {
	name string
	// A file with the columns of marks is of this table, and must have those of required too.
	marks, required, optional []string
}

var lakeTables = []lakeTable{
	{"observations", []string{"implementation_id", "test_id"}, []string{"problem_id", "step_id", "output"}, []string{
		"data_set_id", "run_id", "environment_id", "operation", "inputs", "execution_time_ms", "memory_used_mb", "branch_coverage_percent",
		"specified_oracle", "srmlab_type", "srmlab_output",
	}},
	{"code", []string{"implementation_id", "source_code"}, []string{"problem_id"}, []string{"data_set_id", "language", "srmlab"}},
	{"tests", []string{"test_id", "source_code"}, []string{"problem_id"}, []string{"data_set_id", "focal_interface", "srmlab"}},
}

type lakeFile struct {
	file
	table      string
	columns    record
	partitions map[string]string
	// before counts the rows of the earlier files.
	before, rows int
}

// parquet imports a LASSO export, and keeps a Lakehouse's file for the end. One
// in a partition is not even looked at until then, when all are in one query.
func (im *importer) parquet(f file, in input) error {
	if info, err := os.Stat(f.disk); err != nil || !info.Mode().IsRegular() || in.gzipped {
		return f.fault(im.lassoParquet(f, in))
	}
	if _, ok := partitions(f.name)["problem_id"]; ok {
		im.partitioned = append(im.partitioned, f)
		return nil
	}
	return im.sortParquet([]file{f})
}

func (im *importer) sortParquet(files []file) error {
	if files = distinct(files, func(f file) string { return f.disk }); len(files) == 0 {
		return nil
	}
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = duck.QuotePath(f.disk)
	}
	tx, list := im.tx.SQL(), "["+strings.Join(paths, ", ")+"]"
	columns, sizes := map[string][]string{}, map[string]int{}
	var path, column string
	var size int
	tx.Each("SELECT file_name, name FROM parquet_schema("+list+") WHERE type IS NOT NULL", nil,
		[]any{&path, &column}, func() { columns[path] = append(columns[path], column) })
	tx.Each("SELECT file_name, num_rows FROM parquet_file_metadata("+list+")", nil, []any{&path, &size}, func() { sizes[path] = size })
	if err := tx.Err(); err != nil && len(files) > 1 {
		return fmt.Errorf("a Parquet file is damaged or cut short (%w)", err)
	}
	for _, f := range files {
		taken, err := im.takeIntoLake(lakeFile{file: f, partitions: partitions(f.name), columns: record{fields: columns[f.disk]}, rows: sizes[f.disk]})
		if err = f.fault(err); !taken {
			err = f.with(func(in input) error { return f.fault(im.lassoParquet(f, in)) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// takeIntoLake keeps f if it is of a Lakehouse's table, and reports whether it is.
func (im *importer) takeIntoLake(f lakeFile) (bool, error) {
	lacks := func(name string) bool { _, ok := f.partitions[name]; return !ok && f.column(name) == "" }
	at := slices.IndexFunc(lakeTables, func(t lakeTable) bool { return !slices.ContainsFunc(t.marks, lacks) })
	if at < 0 {
		return false, nil
	}
	if missing := slices.IndexFunc(lakeTables[at].required, lacks); missing >= 0 {
		return true, fmt.Errorf("a Lakehouse table needs the column %s, which neither this file nor the name of a folder gives", lakeTables[at].required[missing])
	}
	if n := len(im.lake); n > 0 {
		f.before = im.lake[n-1].before + im.lake[n-1].rows
	}
	if f.table = lakeTables[at].name; !slices.ContainsFunc(im.lake, func(earlier lakeFile) bool { return earlier.disk == f.disk }) {
		im.lake = append(im.lake, f)
	}
	return true, nil
}

// column returns the file's own spelling of a column, or "".
func (f lakeFile) column(name string) string {
	if at := slices.IndexFunc(f.columns.fields, func(own string) bool { return strings.EqualFold(strings.TrimSpace(own), name) }); at >= 0 {
		return f.columns.fields[at]
	}
	return ""
}

// partitions reads the folders of a path that are named KEY=VALUE.
func partitions(path string) map[string]string {
	all := map[string]string{}
	folders := strings.Split(path, "/")
	for _, folder := range folders[:len(folders)-1] {
		if key, text, ok := strings.Cut(folder, "="); ok {
			if plain, err := url.PathUnescape(text); err == nil {
				text = plain
			}
			all[strings.ToLower(key)] = strings.TrimPrefix(text, "__HIVE_DEFAULT_PARTITION__")
		}
	}
	return all
}

// viewLake makes a view lake_NAME of a table, with a line that counts through all files, and every column
// as text. It reads one copy in scratch, since opening hundreds of files for each query would be slow.
func (im *importer) viewLake(t lakeTable, scratch string) {
	tx, columns := im.tx.SQL(), slices.Concat(t.marks, t.required, t.optional)
	tx.Exec("CREATE TEMP TABLE lake_" + t.name + "_files (filename VARCHAR, before BIGINT, " + strings.Join(columns, " VARCHAR, ") + " VARCHAR)")
	// Files of one shape are read together.
	var shapes []lakeFile
	paths := map[string][]string{}
	shapeOf := func(f lakeFile) string { return strings.Join(f.columns.fields, "\x00") }
	tx.Append("temp.lake_"+t.name+"_files", func(add func(...driver.Value)) {
		for _, f := range im.lake {
			if f.table != t.name {
				continue
			}
			row := []driver.Value{f.disk, f.before}
			for _, name := range columns {
				row = append(row, duck.OrNull(f.partitions[name]))
			}
			if add(row...); paths[shapeOf(f)] == nil {
				shapes = append(shapes, f)
			}
			paths[shapeOf(f)] = append(paths[shapeOf(f)], duck.QuotePath(f.disk))
		}
	})
	parts := []string{"SELECT before AS line, " + strings.Join(columns, ", ") + " FROM lake_" + t.name + "_files WHERE false"}
	for _, f := range shapes {
		selected := []string{"before + file_row_number + 1"}
		for _, name := range columns {
			if own := f.column(name); own != "" {
				selected = append(selected, `p."`+own+`"::VARCHAR`)
			} else {
				selected = append(selected, "f."+name)
			}
		}
		parts = append(parts, fmt.Sprintf(`SELECT %s FROM read_parquet([%s], filename = true, file_row_number = true, hive_partitioning = false,
			union_by_name = true) p LEFT JOIN lake_%s_files f USING (filename)`, strings.Join(selected, ", "), strings.Join(paths[shapeOf(f)], ", "), t.name))
	}
	whole := filepath.Join(scratch, t.name+".parquet")
	tx.Exec("COPY (" + strings.Join(parts, " UNION ALL ") + ") TO " + duck.Quote(whole) + " (PRESERVE_ORDER false); DROP TABLE lake_" + t.name + "_files")
	tx.Exec("CREATE TEMP VIEW lake_" + t.name + " AS FROM read_parquet(" + duck.QuotePath(whole) + ", hive_partitioning = false)")
}

// lakeUnit is what the lines of the views are called until placeInLake names their files.
const lakeUnit = "Lakehouse row"

var lakeLine = lazy.Regexp(`(?:` + lakeUnit + `: )?` + lakeUnit + ` (\d+)`)

func (im *importer) placeInLake(message string) string {
	return strings.TrimPrefix(lakeLine().ReplaceAllStringFunc(message, func(found string) string {
		line, _ := strconv.Atoi(lakeLine().FindStringSubmatch(found)[1])
		at, _ := slices.BinarySearchFunc(im.lake, line, func(f lakeFile, line int) int { return cmp.Compare(f.before+f.rows, line) })
		f := im.lake[min(at, len(im.lake)-1)]
		return fmt.Sprintf("%s: row %d", f.shown, line-f.before)
	}), lakeUnit+": ")
}

// checkLake refuses observations that cannot be placed, in the Lakehouse's own words.
func (im *importer) checkLake() error {
	var line int
	var cause string
	im.tx.SQL().Each(`SELECT line, CASE
			WHEN coalesce(trim(problem_id), '') = '' THEN 'problem_id is empty'
			WHEN coalesce(trim(implementation_id), '') = '' THEN 'implementation_id is empty'
			WHEN coalesce(trim(test_id), '') = '' THEN 'test_id is empty'
			WHEN NOT coalesce(TRY_CAST(step_id AS DOUBLE) BETWEEN 0 AND 9999 AND TRY_CAST(step_id AS DOUBLE) % 1 = 0, false)
				THEN 'step_id is "' || coalesce(step_id, '') || '", and must be a whole number from 0 to 9999'
			WHEN TRY_CAST(coalesce(nullif(specified_oracle, ''), 'false') AS BOOLEAN) IS NULL THEN 'specified_oracle must be true or false'
		END AS cause FROM lake_observations WHERE cause IS NOT NULL ORDER BY line LIMIT 1`, nil, []any{&line, &cause}, func() {})
	if cause != "" {
		return errors.New(lakeUnit + " " + strconv.Itoa(line) + ": " + cause)
	}
	return im.tx.SQL().Err()
}
