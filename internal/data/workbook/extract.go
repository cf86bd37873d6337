package workbook

import (
	"path"
	"slices"

	"github.com/ripple-graph/ripple/internal/data/tabular"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// Set returns the language of workbooks and the linker of formulas between them.
func Set() lang.Set {
	return lang.Set{
		Languages: []*lang.Language{{Name: "xlsx", Layer: graph.DataLayer, Files: append(Files(), "*.xls"), Streams: true, Extract: extract}},
		Linkers:   []*lang.Linker{linkTopic.Linker(linkBooks)},
	}
}

// A layout is what is known of a workbook's sheets while its formulas are traced.
type layout struct {
	*Book
	file   string
	out    *lang.Facts
	parts  tabular.Parts
	tables []table
	// columns holds each sheet's columns by position.
	columns []map[int]tabular.Part
}

// A table is a named range of a sheet whose columns formulas may name.
type table struct {
	Name    string `xml:"displayName,attr"`
	Range   string `xml:"ref,attr"`
	Columns []struct {
		Name string `xml:"name,attr"`
	} `xml:"tableColumns>tableColumn"`
	sheet, first int
}

func extract(file *lang.File, out *lang.Facts) {
	if tabular.IsLockFile(file.Path) {
		return
	}
	book, err := Open(file.Raw)
	if err != nil {
		if !tabular.IsFixture(file.Path) { // which may be broken on purpose
			out.Gaps = append(out.Gaps, graph.Gap{Kind: graph.Skipped, Reason: err.Error()})
		}
		return
	}
	l := &layout{Book: book, file: file.Path, out: out}
	faults := make([]error, len(book.Sheets))
	for i := range book.Sheets {
		faults[i] = l.addSheet(i)
	}
	t := newTracer(l)
	for i, sheet := range book.Sheets {
		if faults[i] == nil {
			faults[i] = t.traceSheet(i)
		}
		if faults[i] != nil {
			out.Partial(0, "sheet %s: %v", sheet.Name, faults[i])
		}
	}
	tabular.Publish(out, file.Path, l.parts)
}

func (l *layout) addSheet(position int) error {
	sheet := l.Sheets[position]
	part := tabular.Part{Names: []string{sheet.Name}, Position: position}
	node := part.Node(l.file, 0)
	node.Type = graph.Sheet
	l.parts, l.out.Nodes = append(l.parts, part), append(l.out.Nodes, node)
	l.columns = append(l.columns, map[int]tabular.Part{})

	rows, err := l.Rows(sheet, tabular.SampleRows)
	header, found := tabular.Header(rows)
	tables := l.related(sheet.member, "table")
	if doubt := tabular.Doubt(rows, header); doubt != "" && found && len(tables) == 0 && !tabular.IsFixture(l.file) {
		l.out.Partial(0, "sheet %s: %s", sheet.Name, doubt)
	}
	// A table states its own header, wherever on the sheet it lies.
	for _, r := range tables {
		t := table{sheet: position}
		if l.decode(r.Target, &t) != nil {
			continue
		}
		t.first = max(0, parseReference(t.Range).first.column)
		header.Cells = append(header.Cells, make([]string, max(0, t.first+len(t.Columns)-len(header.Cells)))...)
		if !slices.ContainsFunc(l.tables, func(above table) bool { return above.sheet == position && above.holds(t.first) }) {
			for i, c := range t.Columns {
				header.Cells[t.first+i] = lang.OneLine(c.Name)
			}
		}
		l.tables = append(l.tables, t)
	}
	for _, column := range tabular.Columns(header, sheet.Name) {
		l.addColumn(position, column)
	}
	return err
}

func (t table) holds(column int) bool { return t.first <= column && column < t.first+len(t.Columns) }

func (l *layout) addColumn(sheet int, column tabular.Part) {
	l.columns[sheet][column.Position] = column
	l.parts, l.out.Nodes = append(l.parts, column), append(l.out.Nodes, column.Node(l.file, 0))
}

// column returns the id of a sheet's column. One that no header names is known by its letters.
func (l *layout) column(sheet, position int) string {
	if _, known := l.columns[sheet][position]; !known {
		name := letters(position)
		if _, taken := l.parts.Find(l.Sheets[sheet].Name, name); taken {
			name += ":" + name
		}
		l.addColumn(sheet, tabular.Part{Names: []string{l.Sheets[sheet].Name, name}, Position: position})
	}
	return l.columns[sheet][position].ID(l.file)
}

// linkedPath returns where a linked workbook was when the link was made, or "".
func (l *layout) linkedPath(book int) string {
	if book >= 1 && book <= len(l.links) {
		for _, r := range l.related(l.links[book-1], "") {
			if r.Mode == "External" && path.Ext(r.Target) != "" {
				return r.Target
			}
		}
	}
	return ""
}
