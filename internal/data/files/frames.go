package files

import (
	"slices"
	"strings"
	"unicode"

	"github.com/ripple-graph/ripple/internal/lang"
)

// madeColumns returns the names that a call gives to new columns.
func madeColumns(c *lang.Call) []spelling {
	var found []spelling
	switch c.Name {
	case "append", "push", "map", "dump", "dumps", "stringify", "writerows":
		return recordKeys(c.Arg(0))
	case "DataFrame":
		return spelt(c, 0, "data", "columns")
	case "DictWriter":
		return spelt(c, 1, "fieldnames")
	case "writerow", "alias", "to_frame":
		return spelt(c, 0, "name")
	case "create_sheet", "add_worksheet":
		return spelt(c, 0, "title", "name")
	case "to_excel":
		return spelt(c, 1, "sheet_name")
	case "reset_index":
		return spelt(c, -1, "name")
	case "rename":
		if mapping := c.Arg(0, "columns"); mapping != nil {
			for _, item := range mapping.Items() {
				found = append(found, spellings(lang.Arg{Expr: item.Expr})...)
			}
		}
	case "assign", "agg", "with_columns":
		for _, arg := range c.Args {
			if arg.Name != "" {
				found = append(found, spelling{name: arg.Name, line: arg.Line()})
			}
		}
	}
	return found
}

// recordKeys returns the keys of a literal record, also of one in a list or that a function literal returns.
func recordKeys(e lang.Expr) []spelling {
	if e == nil {
		return nil
	}
	items := e.Items()
	if len(items) == 1 && items[0].Name == "" {
		e, items = items[0].Expr, items[0].Items()
	}
	if len(items) == 0 || items[0].Name == "" {
		return nil
	}
	return spellings(lang.Arg{Expr: e})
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
			found = append(found, spelling{name: name, line: e.Line()})
		}
		rest = rest[max(n, 1):]
	}
	return found
}
