package render

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"srmlab/cube/value"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

// Text spells a value of a table for people.
func Text(v any) string {
	switch v := v.(type) {
	case nil:
		return ""
	case string:
		return v
	case *value.Output:
		if v == nil {
			return ""
		}
		return Text(*v)
	case value.Output:
		if v.Finished() || v.Outcome == value.OneOf {
			return show.Output(v)
		}
		return string(v.Outcome)
	case float64:
		return rounded(v)
	case time.Time:
		return v.Format(time.RFC3339Nano)
	case action.Undefined:
		return "undefined"
	case []string:
		return strings.Join(v, ", ")
	case map[string]string:
		var pairs []string
		for _, key := range slices.Sorted(maps.Keys(v)) {
			pairs = append(pairs, key+"="+v[key])
		}
		return strings.Join(pairs, " ")
	}
	return fmt.Sprint(v)
}

// rounded gives four decimals or, where those would say little, four digits.
func rounded(f float64) string {
	switch size := math.Abs(f); {
	case !finite(f):
		return digits(f)
	case size != 0 && size < 0.01 || size >= 1e15:
		return strconv.FormatFloat(f, 'g', 4, 64)
	}
	return strconv.FormatFloat(f, 'f', 4, 64)
}

// digits gives the shortest text that reads back as f.
func digits(f float64) string {
	return strings.TrimSuffix(value.Value{Kind: value.Float, Number: f}.String(), ".0")
}

func finite(f float64) bool { return !math.IsNaN(f) && !math.IsInf(f, 0) }

// exact returns a value of a table for programs: nil, or a bool, int64,
// *big.Int, float64, time.Time, []string or string.
func exact(v any) any {
	switch v := v.(type) {
	case nil, action.Undefined:
		return nil
	case bool, int64, float64, time.Time, []string, string:
		return v
	case action.Number:
		return v.Value
	case *big.Int:
		if v.IsInt64() {
			return v.Int64()
		}
		return v
	case json.Number:
		if n, ok := new(big.Int).SetString(string(v), 10); ok {
			return exact(n)
		}
		// A decimal with more digits than a float has stays text.
		if f, err := v.Float64(); err == nil && (digits(f) == string(v) || len(v) <= 16) {
			return f
		}
	case *value.Output:
		if v == nil {
			return nil
		}
		return v.String()
	case fmt.Stringer:
		return v.String()
	}
	switch r := reflect.ValueOf(v); {
	case r.CanInt():
		return r.Int()
	case r.CanUint():
		return exact(new(big.Int).SetUint64(r.Uint()))
	case r.CanFloat():
		return r.Float()
	}
	return Text(v)
}

// exactText spells what exact returns.
func exactText(v any) string {
	if f, ok := v.(float64); ok {
		return digits(f)
	}
	return Text(v)
}

// Numeric returns a value of a table as a number, if it is one.
func Numeric(v any) (float64, bool) {
	switch v := exact(v).(type) {
	case int64:
		return float64(v), true
	case float64:
		return v, true
	case *big.Int:
		f, _ := v.Float64()
		return f, true
	}
	return 0, false
}

// at returns a row's value in a column. A short row has none in its last ones.
func at(row []any, x int) any {
	if x < len(row) {
		return row[x]
	}
	return nil
}

// numericColumns reports for each column whether most of its values are numbers.
func numericColumns(t action.Table) []bool {
	numeric := make([]bool, len(t.Columns))
	for x := range numeric {
		lead := 0
		for _, row := range t.Rows {
			if _, is := Numeric(at(row, x)); is {
				lead++
			} else if v := exact(at(row, x)); v != nil && v != "" {
				lead--
			}
		}
		numeric[x] = lead > 0
	}
	return numeric
}

// distinct returns names that are neither empty nor equal after fold, keeping those that are so already.
func distinct(names []string, fold func(string) string) []string {
	taken, next, result := map[string]bool{}, map[string]int{}, make([]string, len(names))
	for i, name := range names {
		if name != "" && !taken[fold(name)] {
			result[i], taken[fold(name)] = name, true
		}
	}
	for i, stem := range names {
		if result[i] != "" {
			continue
		}
		if stem == "" {
			stem = fmt.Sprint("column_", i+1)
		}
		for result[i] = stem; taken[fold(result[i])]; next[stem]++ {
			result[i] = fmt.Sprint(stem, "_", next[stem]+2)
		}
		taken[fold(result[i])] = true
	}
	return result
}

func asIs(text string) string { return text }
