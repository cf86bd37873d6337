package requirement

import (
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/data/tabular"
	"github.com/ripple-graph/ripple/internal/data/workbook"
	"github.com/ripple-graph/ripple/internal/lang"
)

// Bounds on a table that has proved to be a list of requirements.
const (
	maxListBytes = 16 << 20
	maxListRows  = 20_000
)

func (p *ids) extractCSV(file *lang.File, out *lang.Facts) {
	p.define(out, p.readList(file, out, func(maxRows int) []tabular.Row {
		maxBytes := int64(maxListBytes)
		if maxRows == tabular.SampleRows {
			maxBytes = tabular.HeadBytes
		}
		// The data layer reports a file that cannot be read.
		rows, _ := tabular.ReadCSV(file.Raw, maxBytes, maxRows)
		return rows
	}))
}

func (p *ids) extractWorkbook(file *lang.File, out *lang.Facts) {
	book, err := workbook.Open(file.Raw)
	if err != nil {
		return
	}
	var entries []entry
	for _, sheet := range book.Sheets {
		if !isHistory(sheet.Name) {
			entries = append(entries, p.readList(file, out, func(maxRows int) []tabular.Row {
				rows, _ := book.Rows(sheet, maxRows)
				return rows
			})...)
		}
	}
	first := len(out.Nodes)
	p.define(out, entries)
	// A workbook has no lines to compare, so a change of text has to show in the signature.
	texts := map[string]string{}
	for _, e := range entries {
		for _, cell := range e.text {
			texts[e.id] += cell.text + "; "
		}
	}
	for i := first; i < len(out.Nodes); i++ {
		out.Nodes[i].Signature = strings.TrimSuffix(texts[out.Nodes[i].Name], "; ")
	}
}

// readList reads a whole table only if its first rows define requirements.
func (p *ids) readList(file *lang.File, out *lang.Facts, read func(maxRows int) []tabular.Row) []entry {
	if isRecord(file.Path) || tabular.IsLockFile(file.Path) {
		return nil
	}
	rows := read(tabular.SampleRows)
	header, ok := tabular.Header(rows)
	below := func(rows []tabular.Row) []tabular.Row {
		return slices.DeleteFunc(rows, func(r tabular.Row) bool { return r.Line <= header.Line })
	}
	// Data has codes such as US-7 too, but no column of statements beside them.
	if !ok || textColumn(header, -1) < 0 || len(p.listed(header, below(rows))) == 0 {
		return nil
	}
	if rows = read(maxListRows); len(rows) == maxListRows {
		out.Partial(rows[len(rows)-1].Line, "only the first %d rows are read as requirements; split the list", maxListRows)
	}
	return p.listed(header, below(rows))
}

// listed returns the requirements that the rows of a table define: an id in one of the first cells, and a text beside it.
func (p *ids) listed(header tabular.Row, rows []tabular.Row) []entry {
	if slices.Contains(header.Cells, "defined_at") { // Ripple's own matrix
		return nil
	}
	var entries []entry
	column := -1
	for i, row := range rows {
		for position := 0; column < 0 && position < 3; position++ {
			if p.soleID(row.Cell(position)) != "" {
				column = position
			}
		}
		if column < 0 {
			continue
		}
		if hasWord(header.Cell(column), "iso", "code", "region", "subdivision", "country", "state", "route", "road", "sku", "product", "part") &&
			!slices.ContainsFunc(header.Cells, func(cell string) bool { return hasWord(cell, "req", "requirement", "requirements") }) {
			return nil // FR-75 is Paris
		}
		id, text := p.soleID(row.Cell(column)), textColumn(header, column)
		if text < 0 && !tracesOnly(header) {
			text = column + 1
		}
		if id == "" || text < 0 || row.Cell(text) == "" || column > 0 && tracesOnly(tabular.Row{Cells: header.Cells[:min(column, len(header.Cells))]}) {
			continue
		}
		e := entry{id: id, summary: plain(row.Cell(text)), start: row.Line, end: row.Line}
		if i+1 < len(rows) {
			// A quoted cell may run over several lines.
			e.end = max(e.end, rows[i+1].Line-1)
		}
		for position, cell := range row.Cells {
			if position != column && cell != "" {
				e.text = append(e.text, passage{row.Line, header.Cell(position) + ": " + cell})
			}
		}
		entries = append(entries, e)
	}
	return entries
}

// soleID returns the id that is all that a cell holds, or "".
func (p *ids) soleID(cell string) string {
	cell = strings.Trim(cell, "*_`[] ")
	if hits := p.find(cell); len(hits) == 1 && hits[0].id == cell {
		return cell
	}
	return ""
}

// textColumn returns the column that states the requirements, or -1.
func textColumn(header tabular.Row, idColumn int) int {
	for _, names := range [][]string{
		{"title", "summary"},
		{"requirement", "requirements", "description", "statement", "text", "story", "beschreibung", "anforderung", "descripción", "exigence", "要件", "内容", "需求", "描述"},
	} {
		for position, cell := range header.Cells {
			if position != idColumn && hasWord(cell, names...) && !hasWord(cell, "id") {
				return position
			}
		}
	}
	return -1
}

// tracesOnly reports whether a table is about the tests, code, tasks or progress of requirements.
func tracesOnly(header tabular.Row) bool {
	return slices.ContainsFunc(header.Cells, func(cell string) bool {
		return hasWord(cell, "test", "tests", "tested", "implemented", "implementation", "code", "file", "files", "coverage", "task", "version", "date")
	})
}

func hasWord(text string, wanted ...string) bool {
	return slices.ContainsFunc(words(text), func(word string) bool { return slices.Contains(wanted, word) })
}
