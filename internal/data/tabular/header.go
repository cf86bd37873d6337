package tabular

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// SampleRows is how many of a table's first rows Header needs.
const SampleRows = 24

// A Row is a row that is not empty. Its cells are trimmed, and the last one is filled.
type Row struct {
	// Line counts from 1: a line of a text file, or a row of a sheet.
	Line  int
	Cells []string
}

// NewRow tidies the cells, and reports whether any is filled.
func NewRow(line int, cells []string) (Row, bool) {
	width := 0
	for i, cell := range cells {
		if cells[i] = lang.OneLine(cell); cells[i] != "" {
			width = i + 1
		}
	}
	return Row{line, cells[:width]}, width > 0
}

// Cell returns the cell at a position, which may lie beyond the row's end.
func (r Row) Cell(position int) string {
	if position < len(r.Cells) {
		return r.Cells[position]
	}
	return ""
}

// Header finds the row that names the columns among a table's first rows, passing over titles and
// notes. Of a header in two rows it gives the lower, with the upper's names where that has none.
func Header(rows []Row) (Row, bool) {
	width := usualWidth(rows)
	at := slices.IndexFunc(rows, func(r Row) bool { return len(r.Cells) >= width && isWide(r, rows) })
	if at < 0 || !isText(rows[at]) {
		// A header is narrower than its table if the last columns have no names.
		at = slices.IndexFunc(rows[:max(at, 0)], func(r Row) bool { return isText(r) && 2*filled(r) > width })
	}
	if at < 0 {
		return Row{}, false
	}
	if namesGroups(rows[at:]) {
		at++
	}
	header := Row{rows[at].Line, slices.Clone(rows[at].Cells)}
	if at > 0 && rows[at-1].Line == header.Line-1 && filled(rows[at-1]) > 1 {
		for i, name := range rows[at-1].Cells {
			if i == len(header.Cells) {
				header.Cells = append(header.Cells, name)
			} else if header.Cells[i] == "" {
				header.Cells[i] = name
			}
		}
	}
	return header, true
}

// Doubt says why the row below a header may be the real one, or returns "". Names of groups above a
// header look just like a header above units, so only the user can tell.
func Doubt(rows []Row, header Row) string {
	at := slices.IndexFunc(rows, func(r Row) bool { return r.Line > header.Line })
	if at < 0 || len(rows) < at+3 || !isText(rows[at]) || filled(rows[at]) < len(header.Cells) {
		return ""
	}
	for i, cell := range rows[at].Cells {
		isWord := !slices.Contains(missingValues, strings.ToLower(cell))
		if isWord && !slices.ContainsFunc(rows[at+1:], func(r Row) bool { return isText(Row{Cells: []string{r.Cell(i)}}) }) {
			return fmt.Sprintf("row %d was taken for the header, but row %d has words above numbers too; keep one header row", header.Line, rows[at].Line)
		}
	}
	return ""
}

var missingValues = []string{"", "-", "?", "na", "n/a", "#n/a", "nan", "null", "none"}

// Columns returns the parts that a header names, inside the given whole.
func Columns(header Row, whole ...string) Parts {
	var columns Parts
	seen := map[string]int{}
	for position, name := range header.Cells {
		if name != "" {
			seen[name]++
			columns = append(columns, Part{Names: append(slices.Clone(whole), graph.Nth(name, seen[name])), Position: position})
		}
	}
	return columns
}

// usualWidth returns the width that accounts for most cells.
func usualWidth(rows []Row) int {
	cells := map[int]int{}
	usual := 0
	for _, r := range rows {
		width := len(r.Cells)
		if cells[width] += filled(r); cells[width] > cells[usual] {
			usual = width
		}
	}
	return usual
}

// isWide tells a header from a title that stands in the table's last column.
func isWide(r Row, rows []Row) bool {
	return filled(r) > 1 || !slices.ContainsFunc(rows, func(other Row) bool { return filled(other) > 2 })
}

// namesGroups reports whether the first row holds merged cells above the columns' own names.
func namesGroups(rows []Row) bool {
	if len(rows) < 2 || !isText(rows[1]) {
		return false
	}
	covered, inside := 0, false
	for i, name := range rows[0].Cells {
		if inside = inside || name != ""; inside && name == "" && rows[1].Cell(i) != "" {
			covered++
		}
	}
	return covered > 1 || covered == 1 && len(rows) > 2 && !isText(rows[2])
}

func filled(r Row) int {
	n := 0
	for _, cell := range r.Cells {
		if cell != "" {
			n++
		}
	}
	return n
}

// isText reports whether the row could hold names: no numbers, but for years.
func isText(r Row) bool {
	return !slices.ContainsFunc(r.Cells, func(cell string) bool {
		n, err := strconv.ParseFloat(strings.ReplaceAll(cell, ",", "."), 64)
		isYear := len(cell) == 4 && 1900 <= n && n <= 2100
		return err == nil && !isYear && strings.ContainsAny(cell, "0123456789")
	})
}
