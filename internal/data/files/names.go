package files

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
)

// A spelling is a part's name, and where it stands.
type spelling struct {
	name string
	line int
	// speller is the constant that holds the name, if any.
	speller string
	// given is the expression of a name that only the linker can tell.
	given lang.Expr
}

// recordAccess records the column or key that a subscript or an attribute spells.
func (d *describer) recordAccess(access lang.Access) {
	a := act{Verb: names, From: access.From, Line: access.Line}
	found := []spelling{{name: access.Name}}
	if access.Kind == lang.Item {
		found = spellings(lang.Arg{Expr: access.Of[len(access.Of)-1]})
		found = slices.DeleteFunc(found, func(s spelling) bool { return positionOf(s.name) >= 0 || len(access.Of) == 1 })
	} else if isFrameAttribute(access.Name) {
		return
	}
	if len(found) == 0 || found[0].given != nil && !d.data {
		return
	}
	whole := d.value(access.Of[0])
	if access.Stored {
		a.Verb = makes
	}
	// Attributes are everywhere, so those of parameters count only if they may be rows or tables.
	if access.Kind == lang.Item || whole.mayHoldData() || whole.hasParameter() && !isDeclared(access.Of[0].Type()) {
		d.recordSpellings(a, whole, found)
	}
}

// isDeclared reports whether a type has attributes of its own, as against a data frame or an unknown one.
func isDeclared(t lang.Type) bool {
	library, _, _ := strings.Cut(t.Outside, ".")
	return t.Symbol != lang.Symbol{} && !isFrameLibrary(library)
}

// isFrameAttribute reports whether an attribute belongs to a data frame, a workbook or a parser's result, and so is no column.
func isFrameAttribute(name string) bool {
	switch name {
	case "loc", "iloc", "at", "iat", "shape", "columns", "index", "values", "dtypes", "dtype", "T", "empty", "ndim", "str", "dt", "cat", "plot", "style",
		"worksheets", "sheetnames", "sheet_names", "max_row", "max_column", "Sheets", "SheetNames", "fieldnames", "length", "ok":
		return true
	}
	return false
}

// recordNames records the columns, keys and sheets that a library call spells.
func (d *describer) recordNames(c *lang.Call) {
	note := func(v verb, whole lang.Expr, found []spelling) {
		if len(found) == 0 {
			return
		}
		of := value{Kind: unknown}
		if whole != nil {
			of = d.value(whole)
		}
		if isGo(d.scope.Path) && of.Kind != parameter && !of.mayHoldData() {
			of = value{Kind: unknown} // a map from a header's names to their positions
		}
		d.recordSpellings(act{Verb: v, From: c.From, Line: c.Line}, of, found)
	}
	here := act{Verb: names, From: c.From, Line: c.Line}
	switch c.Name {
	case "[]":
		if isGo(d.scope.Path) && textOf(c.Arg(0)) != "" {
			note(names, c.Receiver, spellings(c.Args...))
		}
	case "get", "pop":
		if c.Receiver != nil && textOf(c.Arg(0)) != "" {
			note(tries, c.Receiver, spelt(c, 0))
		}
	case "getWorksheet", "get_sheet_by_name", "sheet_by_name":
		note(names, c.Receiver, spelt(c, 0))
	case "GetRows", "GetCols", "Rows", "GetCellValue":
		if libraryOf(c) == "excelize" {
			note(names, c.Receiver, spelt(c, 0))
			d.recordSpellings(here, wrap(item, d.value(c.Receiver), d.value(c.Arg(0))), spelt(c, 1))
		}
	}
	d.recordSpellings(act{Verb: makes, From: c.From, Line: c.Line}, value{}, madeColumns(c))
	if !isPython(d.scope.Path) {
		return
	}
	switch library := libraryOf(c); {
	case isFrameLibrary(library) && (strings.HasPrefix(c.Name, "read_") || strings.HasPrefix(c.Name, "scan_")):
		table := d.valueOfCall(c)
		d.recordSpellings(here, table, spelt(c, -1, "usecols", "columns", "index_col", "parse_dates", "dtype", "converters", "schema_overrides"))
		if sheets := spelt(c, 1, "sheet_name"); c.Name == "read_excel" {
			if c.Arg(1, "sheet_name") == nil {
				sheets = []spelling{{name: "0"}}
			}
			d.recordSpellings(here, wrap(contents, d.value(pathArg(c))), sheets)
		}
	case library == "polars" && c.Callee.Outside == "polars."+c.Name && c.Name != "lit" && c.Name != "DataFrame":
		note(names, nil, spellings(c.Args...))
	case library == "seaborn" || library == "plotly":
		note(tries, c.Arg(0, "data", "data_frame"), spelt(c, -1, "x", "y", "hue", "color", "size", "col", "row"))
	case c.Name == "get_dummies":
		note(names, c.Arg(0, "data"), spelt(c, -1, "columns"))
	case c.Name == "parse" && library == "pandas":
		note(names, c.Receiver, spelt(c, 0, "sheet_name"))
	case c.Name == "merge" || c.Name == "join":
		left, right := c.Receiver, c.Arg(0, "right", "other")
		if c.Callee.Outside == "pandas.merge" {
			left, right = c.Arg(0, "left"), c.Arg(1, "right")
		}
		note(names, left, spelt(c, -1, "on", "left_on"))
		note(names, right, spelt(c, -1, "on", "right_on"))
	case c.Receiver != nil:
		note(names, c.Receiver, frameColumns(c))
	}
}

// recordSpellings records an act for each name of a part of the whole.
func (d *describer) recordSpellings(a act, whole value, found []spelling) {
	readable := whole.has(func(v value) bool { return v.Kind == parameter || v.Kind == unknown }) || whole.mayHoldData()
	if readable {
		a.Values = []value{whole}
	} else if a.Verb != makes || len(found) == 0 || !d.data {
		return
	}
	for _, f := range found {
		one := a
		if one.Object, one.Speller, one.Line = text(f.name), f.speller, cmp.Or(f.line, a.Line); f.given != nil {
			one.Object = d.value(f.given)
		}
		if f.given == nil || a.Verb != makes && one.Object.has(func(v value) bool { return v.Kind == list || v.Kind == result || v.Kind == contents }) {
			record(d.scope, one)
		}
	}
}

// spelt returns the names in the argument at the position and in those with the keywords.
func spelt(c *lang.Call, position int, keywords ...string) []spelling {
	var found []spelling
	for i, arg := range c.Args {
		if arg.Name == "" && i == position || arg.Name != "" && slices.Contains(keywords, arg.Name) {
			found = append(found, spellings(arg)...)
		}
	}
	return found
}

// spellings returns the arguments that are names, the names in lists, and the keys of mappings.
func spellings(args ...lang.Arg) []spelling {
	var found []spelling
	for _, arg := range args {
		items := arg.Items()
		if len(items) == 0 {
			items = []lang.Arg{{Expr: arg.Expr}}
		}
		for _, item := range items {
			s := spelling{name: cmp.Or(item.Name, textOf(item.Expr)), line: item.Line()}
			if s.speller = spellerOf(item, arg); s.speller != "" || item.Name != "" && s.line == 0 {
				s.line = arg.Line()
			}
			if s.name == "" {
				s.given, s.speller = item.Expr, ""
			}
			if len(s.name) < 100 && s.name != "True" && s.name != "False" {
				found = append(found, s)
			}
		}
	}
	return found
}

// spellerOf returns the declaration that holds a name: the constant that it is, or the one whose list or mapping has it.
func spellerOf(item, whole lang.Arg) string {
	if item.Name != "" {
		return whole.Symbol().ID
	}
	return cmp.Or(item.Symbol().ID, whole.Symbol().ID)
}
