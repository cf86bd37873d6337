package files

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/ripple-graph/ripple/internal/lang"
)

// A spelling is a part's name and the line on which it stands.
type spelling struct {
	name string
	line int
}

// recordNames records the columns, keys and sheets that a library call spells.
func (d *describer) recordNames(c *lang.Call) {
	note := func(whole lang.Expr, found []spelling) {
		if len(found) == 0 {
			return
		}
		of := value{Kind: unknown}
		if whole != nil {
			of = d.value(whole)
		}
		d.recordSpellings(c, of, found)
	}
	switch c.Name {
	case "[]":
		note(c.Receiver, spellings(c.Args...))
	case "get", "pop", "getWorksheet", "get_sheet_by_name", "sheet_by_name", "parse":
		if c.Receiver != nil {
			note(c.Receiver, spelt(c, 0, "sheet_name"))
		}
	case "GetRows", "GetCols", "Rows", "GetCellValue":
		if libraryOf(c) == "excelize" {
			note(c.Receiver, spelt(c, 0))
			d.recordSpellings(c, d.value(c.Receiver).in(textOf(c.Arg(0))), spelt(c, 1))
		}
	}
	if !isPython(d.scope.Path) {
		return
	}
	for _, made := range madeColumns(c) {
		record(d.scope, act{Verb: makes, From: c.From, Line: cmp.Or(made.line, c.Line), Name: made.name})
	}
	switch library := libraryOf(c); {
	case isFrameLibrary(library) && (strings.HasPrefix(c.Name, "read_") || strings.HasPrefix(c.Name, "scan_")):
		whole := d.valueOfCall(c)
		d.recordSpellings(c, whole, spelt(c, -1, "usecols", "columns", "index_col", "parse_dates", "dtype", "converters", "schema_overrides"))
		if sheet := sheetOf(c); sheet != "" {
			whole.Path.Sheet = ""
			d.recordSpellings(c, whole, []spelling{{sheet, lineOf(c.Arg(1, "sheet_name"))}})
		}
	case library == "polars" && c.Callee.Outside == "polars."+c.Name && c.Name != "lit":
		note(nil, spellings(c.Args...))
	case library == "seaborn" || library == "plotly":
		note(c.Arg(0, "data", "data_frame"), spelt(c, -1, "x", "y", "hue", "color", "size", "col", "row"))
	case c.Name == "merge" || c.Name == "join":
		left, right := c.Receiver, c.Arg(0, "right", "other")
		if c.Callee.Outside == "pandas.merge" {
			left, right = c.Arg(0, "left"), c.Arg(1, "right")
		}
		note(left, spelt(c, -1, "on", "left_on"))
		note(right, spelt(c, -1, "on", "right_on"))
	case c.Receiver != nil:
		note(c.Receiver, frameColumns(c))
	}
}

func (d *describer) recordSpellings(c *lang.Call, of value, found []spelling) {
	if of.Kind == nothing {
		return
	}
	for _, f := range found {
		record(d.scope, act{Verb: names, From: c.From, Line: cmp.Or(f.line, c.Line), Name: f.name, Values: []value{of}})
	}
}

// madeColumns returns the names that a call gives to new columns.
func madeColumns(c *lang.Call) []spelling {
	var found []spelling
	switch c.Name {
	case "DataFrame":
		return spelt(c, 0, "data", "columns")
	case "DictWriter":
		return spelt(c, 1, "fieldnames")
	case "writerow", "alias", "to_frame":
		return spelt(c, 0, "name")
	case "reset_index":
		return spelt(c, -1, "name")
	case "rename":
		if mapping := c.Arg(0, "columns"); mapping != nil {
			return spellings(mapping.Items()...)
		}
	case "assign", "agg", "with_columns":
		for _, arg := range c.Args {
			if arg.Name != "" {
				found = append(found, spelling{arg.Name, arg.Line()})
			}
		}
	}
	return found
}

// frameColumns returns the columns that a data frame's method is given.
func frameColumns(c *lang.Call) []spelling {
	switch c.Name {
	case "groupby", "sort_values", "set_index", "drop", "dropna", "drop_duplicates", "duplicated", "value_counts", "explode", "rename", "get_column":
		return spelt(c, 0, "by", "keys", "columns", "labels", "subset", "column")
	case "select", "group_by", "sort", "drop_nulls", "unique", "over":
		return spellings(slices.DeleteFunc(slices.Clone(c.Args), func(a lang.Arg) bool { return a.Name != "" && a.Name != "by" && a.Name != "subset" })...)
	case "pivot", "pivot_table", "melt", "unpivot", "plot", "bar", "barh", "line", "scatter", "hist", "boxplot", "resample", "rolling", "to_csv", "to_excel":
		return spelt(c, -1, "index", "columns", "values", "id_vars", "value_vars", "x", "y", "by", "column", "on")
	case "nlargest", "nsmallest":
		return spelt(c, 1, "columns")
	case "astype", "fillna", "agg", "aggregate":
		return aggregated(c)
	case "query", "eval":
		return identifiers(c.Arg(0, "expr"))
	}
	return nil
}

// aggregated returns the keys of a mapping from columns, and the columns in total=("price", "sum").
func aggregated(c *lang.Call) []spelling {
	var found []spelling
	for _, arg := range c.Args {
		items := arg.Items()
		switch {
		case len(items) == 0:
		case items[0].Name != "":
			found = append(found, spellings(arg)...)
		case arg.Name != "":
			found = append(found, spellings(items[0])...)
		}
	}
	return found
}

// identifiers returns the names in an expression such as "price > 0 and `unit cost` < @limit".
func identifiers(e lang.Expr) []spelling {
	if e == nil {
		return nil
	}
	text, _ := e.Text()
	var found []spelling
	for rest := text.Value; rest != ""; {
		n := strings.IndexFunc(rest+" ", func(r rune) bool { return r != '_' && r != '@' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		name := rest[:n]
		if quote := rest[:1]; strings.Contains("`'\"", quote) {
			name, _, _ = strings.Cut(rest[1:], quote)
			if n = min(len(name)+2, len(rest)); quote != "`" {
				name = ""
			}
		}
		if name != "" && !strings.ContainsAny(name[:1], "@0123456789") && !slices.Contains([]string{"and", "or", "not", "in", "True", "False"}, name) {
			found = append(found, spelling{name, e.Line()})
		}
		rest = rest[max(n, 1):]
	}
	return found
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
	add := func(name string, e lang.Expr) {
		if name != "" && len(name) < 100 && name != "True" && name != "False" && name != "None" {
			found = append(found, spelling{name, lineOf(e)})
		}
	}
	for _, arg := range args {
		items := arg.Items()
		if len(items) == 0 {
			add(textOf(arg.Expr), arg.Expr)
		}
		for _, item := range items {
			if item.Name == "" {
				item.Name = textOf(item.Expr)
			}
			add(item.Name, item.Expr)
		}
	}
	return found
}

func lineOf(e lang.Expr) int {
	if e == nil {
		return 0
	}
	return e.Line()
}
