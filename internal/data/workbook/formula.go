package workbook

import (
	"maps"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

const (
	// maxFormulaBytes bounds the sheets that are parsed in full, which is slower than unpacking them.
	maxFormulaBytes = 32 << 20
	maxEdges        = 100_000
)

// A tracer turns formulas into edges between columns.
type tracer struct {
	*layout
	// seen holds the uses that are traced, since most formulas are copied down a whole column.
	seen     map[use]bool
	edges    map[[2]string]bool
	reported map[string]bool
	linked   map[int]string
}

// A use is a reference from a column, without what tells rows apart.
type use struct {
	sheet, column         int
	book                  int
	firstSheet, lastSheet string
	name, fields          string
	first, last           int
}

type sharedFormula struct {
	column     int
	references []reference
}

func newTracer(l *layout) *tracer {
	return &tracer{l, map[use]bool{}, map[[2]string]bool{}, map[string]bool{}, map[int]string{}}
}

func (t *tracer) traceSheet(sheet int) error {
	has, err := t.hasFormulas(t.Sheets[sheet])
	if has {
		shared := map[string]sharedFormula{}
		end := t.budget - maxFormulaBytes
		err = t.eachCell(t.Sheets[sheet], func(c cell) bool {
			t.traceCell(sheet, c, shared)
			if t.budget < end || len(t.edges) >= maxEdges {
				t.report(sheet, "it is too large, so the formulas of its later rows are not traced")
				return false
			}
			return true
		})
	}
	if err != nil {
		return explain(err)
	}
	return nil
}

func (t *tracer) traceCell(sheet int, c cell, shared map[string]sharedFormula) {
	f := shared[c.shared]
	if c.formula != "" {
		var computed bool
		f.column = c.column
		if f.references, computed = references(c.formula); computed {
			t.report(sheet, "column "+letters(c.column)+" uses INDIRECT, whose target is known only when it is computed")
		}
		if c.shared != "" {
			shared[c.shared] = f
		}
	}
	for _, r := range f.references {
		r.first, r.last = r.first.shifted(c.column-f.column), r.last.shifted(c.column-f.column)
		t.trace(sheet, c.column, r)
	}
}

func (a address) shifted(by int) address {
	if !a.fixed && a.column >= 0 {
		a.column = min(max(a.column+by, 0), maxColumns-1)
	}
	return a
}

// trace adds the edges for one reference from a column. Each is traced once, which also ends a circle of names.
func (t *tracer) trace(sheet, column int, r reference) {
	if r.name != "" && !r.structured && r.book == 0 && t.definition(sheet, r) == nil && t.table(sheet, column, r) == nil {
		return
	}
	u := use{sheet, column, r.book, r.firstSheet, r.lastSheet, r.name, strings.Join(r.fields, "]"), r.first.column, r.last.column}
	if t.seen[u] {
		return
	}
	t.seen[u] = true
	switch {
	case r.book != 0:
		t.traceLink(sheet, column, r)
	case r.name == "" && !r.structured:
		for _, source := range t.sheetsOf(sheet, r) {
			t.derive(sheet, column, source, r.first.column, r.last.column)
		}
	case !r.structured && t.definition(sheet, r) != nil:
		inner, _ := references(t.definition(sheet, r).Formula)
		for _, r := range inner {
			t.trace(sheet, column, r)
		}
	default:
		t.traceTable(sheet, column, r)
	}
}

// definition returns the defined name that a sheet sees: its own, or else the workbook's.
func (t *tracer) definition(sheet int, r reference) *definedName {
	if r.firstSheet != "" {
		sheet = t.sheetNamed(r.firstSheet)
	}
	var found *definedName
	for i, d := range t.names {
		if strings.EqualFold(d.Name, r.name) && (d.Sheet == nil && found == nil || d.Sheet != nil && *d.Sheet == sheet) {
			found = &t.names[i]
		}
	}
	return found
}

// table returns the table that a reference names, or else the one in which its formula stands.
func (t *tracer) table(sheet, column int, r reference) *table {
	for i, table := range t.tables {
		if strings.EqualFold(table.Name, r.name) || r.name == "" && table.sheet == sheet && table.holds(column) {
			return &t.tables[i]
		}
	}
	return nil
}

func (t *tracer) traceTable(sheet, column int, r reference) {
	table := t.table(sheet, column, r)
	if table == nil {
		t.report(sheet, "a formula names the table "+r.name+", which the workbook lacks")
		return
	}
	var positions []int
	for i, c := range table.Columns {
		if len(r.fields) == 0 || slices.ContainsFunc(r.fields, func(f string) bool { return strings.EqualFold(lang.OneLine(f), lang.OneLine(c.Name)) }) {
			positions = append(positions, table.first+i)
		}
	}
	if len(positions) > 0 {
		t.derive(sheet, column, table.sheet, positions[0], positions[len(positions)-1])
	}
}

func (t *tracer) sheetsOf(own int, r reference) []int {
	if r.firstSheet == "" {
		return []int{own}
	}
	first, last := t.sheetNamed(r.firstSheet), t.sheetNamed(r.lastSheet)
	if first < 0 || last < 0 {
		t.report(own, "a formula names the sheet "+r.firstSheet+", which the workbook lacks")
		return nil
	}
	var sheets []int
	for i := min(first, last); i <= max(first, last); i++ {
		sheets = append(sheets, i)
	}
	return sheets
}

func (t *tracer) sheetNamed(name string) int {
	return slices.IndexFunc(t.Sheets, func(s Sheet) bool { return strings.EqualFold(s.Name, name) })
}

// derive adds edges from a column to a range of a sheet: to the named columns in it, or else to its first.
func (t *tracer) derive(sheet, column, source, first, last int) {
	positions := slices.DeleteFunc(slices.Sorted(maps.Keys(t.columns[source])), func(p int) bool { return !within(p, first, last) })
	if len(positions) == 0 {
		positions = []int{max(first, 0)}
	}
	from := t.column(sheet, column)
	for _, position := range positions {
		t.addEdge(from, t.column(source, position))
	}
	if source != sheet {
		t.addEdge(graph.FilePartID(t.file, t.Sheets[sheet].Name), graph.FilePartID(t.file, t.Sheets[source].Name))
	}
}

// within reports whether a column lies in a range, which is one of whole rows if it starts at -1.
func within(position, first, last int) bool {
	return first < 0 || min(first, last) <= position && position <= max(first, last)
}

// addEdge adds an edge that survives a rename, since a spreadsheet mends its own formulas.
func (t *tracer) addEdge(from, to string) {
	if key := [2]string{from, to}; from != to && !t.edges[key] && len(t.edges) < maxEdges {
		t.edges[key] = true
		t.out.Edges = append(t.out.Edges, derivation(from, to))
	}
}

func derivation(from, to string) graph.Edge {
	return graph.Edge{From: from, Type: graph.DerivedFrom, To: to, Confidence: graph.Exact, Implicit: true}
}

func (t *tracer) report(sheet int, reason string) {
	if reason = "sheet " + t.Sheets[sheet].Name + ": " + reason; !t.reported[reason] {
		t.reported[reason] = true
		t.out.Partial(0, "%s", reason)
	}
}
