package format

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"srmlab/cube/lazy"
)

// DecimalMark is the character between a number's whole part and its fraction.
type DecimalMark string

// The marks. The other character may group thousands.
const (
	DecimalPoint DecimalMark = "point"
	DecimalComma DecimalMark = "comma"
)

var (
	withPoint = lazy.Regexp(`^[-+]?((\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?|\.\d+)([eE][-+]?\d+)?$`)
	swapMarks = strings.NewReplacer(",", ".", ".", ",")
	bareDigit = strings.NewReplacer("−", "-", " ", "", "\u00a0", "", "\u202f", "", "'", "", "’", "")
	// spacedDigits has a space that does not group thousands, as in two numbers.
	spacedDigits = lazy.Regexp(`\d +(\d{1,2}|\d{4,})(\D|$)`)
	noFigure     = []string{"", "-", "–", "—", "na", "n/a", "#n/a", "nan", "null", "none", "undefined"}
)

// readFigure returns NaN for text that is no number under the mark.
func readFigure(text string, mark DecimalMark) float64 {
	if strings.Contains(text, " ") && spacedDigits().MatchString(text) {
		return math.NaN()
	}
	if text = strings.TrimSuffix(bareDigit.Replace(text), "%"); mark == DecimalComma {
		text = swapMarks.Replace(text)
	}
	n, err := strconv.ParseFloat(strings.ReplaceAll(text, ",", ""), 64)
	if err != nil || !withPoint().MatchString(text) {
		return math.NaN()
	}
	return n
}

func isFigure(text string) bool {
	return !math.IsNaN(readFigure(text, DecimalPoint)) || !math.IsNaN(readFigure(text, DecimalComma))
}

// Numbers reads columns as numbers, with NaN for a cell that is empty or says
// NA. 83% is 83. Without a mark, the cells that can be read one way only decide it.
func (t *Figures) Numbers(mark DecimalMark, columns ...string) (numbers [][]float64, err error) {
	texts := make([][]string, len(columns))
	for i, name := range columns {
		texts[i] = t.Texts(name)
	}
	fault := func(column, row int, cause string) error {
		return t.file.fault(fmt.Errorf("line %d: %s is %.40q, %s", t.Line(row), columns[column], texts[column][row], cause))
	}
	if mark == "" {
		var column, row int
		if mark, column, row = markOf(texts); mark == "" {
			return nil, fault(column, row, "where the comma may mark decimals or thousands; say which with --decimal comma or --decimal point")
		}
	}
	// Beside percentages, numbers that never pass 1 are probably fractions.
	var percent, bare float64
	var largestBare [2]int
	for x := range columns {
		numbers = append(numbers, make([]float64, len(t.rows)))
		for y, text := range texts[x] {
			n := readFigure(text, mark)
			switch numbers[x][y] = n; {
			case !math.IsNaN(n) && strings.HasSuffix(text, "%"):
				percent = max(percent, n)
			case n > bare:
				bare, largestBare = n, [2]int{x, y}
			case !math.IsNaN(n) || slices.Contains(noFigure, strings.ToLower(text)):
			case isFigure(text):
				return nil, fault(x, y, fmt.Sprintf("but the numbers are read with a decimal %s; write them all alike", mark))
			default:
				return nil, fault(x, y, "not a finite number; correct it, or empty the cell to leave it out")
			}
		}
	}
	if percent > 1 && bare > 0 && bare <= 1 {
		return nil, fault(largestBare[0], largestBare[1], "among percentages; write them all with a percent sign or all without")
	}
	return numbers, nil
}

// markOf returns no mark, and the place of a cell such as 1,234, if nothing says how to read that.
func markOf(columns [][]string) (mark DecimalMark, column, row int) {
	mark = DecimalPoint
	for x, texts := range columns {
		for y, text := range texts {
			if !strings.ContainsAny(text, ".,") {
				continue
			}
			switch point, comma := !math.IsNaN(readFigure(text, DecimalPoint)), !math.IsNaN(readFigure(text, DecimalComma)); {
			case point && !comma:
				return DecimalPoint, x, y
			case comma && !point:
				return DecimalComma, x, y
			case point && mark != "" && strings.Contains(text, ","):
				mark, column, row = "", x, y
			}
		}
	}
	return mark, column, row
}
