package files

import (
	"path"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
)

// Bounds on one description: the expressions that it looks at, and the length of a text that may be a path or a name.
const (
	maxExprs = 200
	maxText  = 300
)

// A describer turns the expressions of one act into values, with bounded effort.
type describer struct {
	reader
	fuel int
}

func (d *describer) value(e lang.Expr) value {
	if d.fuel--; e == nil || d.fuel < 0 {
		return value{}
	}
	folded, isText := e.Text()
	switch {
	case len(folded.Value) > maxText || strings.Contains(folded.Value, "\n"):
		return value{}
	case isText && !strings.Contains(folded.Value, lang.Hole):
		return text(folded.Value)
	}
	if c := e.Call(); c != nil && c.Name != "[]" {
		if isText {
			return d.formatted(folded.Value, c)
		}
		return d.valueOfCall(c)
	}
	if items := e.Items(); len(items) > 0 {
		return d.list(items)
	}
	symbol := e.Symbol()
	switch {
	case symbol.Outside == "sys.argv" || symbol.Outside == "os.Args" || symbol.Outside == "process.argv":
		return value{Kind: argv, Text: d.scope.Path}
	case strings.HasPrefix(symbol.ID, "file:") && !isPython(d.scope.Path) && path.Ext(symbol.ID) == ".json":
		return wrap(contents, text(lang.ThisFile+fileOf(symbol.ID)))
	}
	if how := e.Derivation(); how.Kind != lang.Opaque {
		return d.derivation(how)
	}
	if isParameter(e) {
		return value{Kind: parameter, Text: e.Origin()}
	}
	switch {
	case isText:
		return text(folded.Value)
	case symbol != lang.Symbol{}:
		return value{}
	}
	return value{Kind: unknown}
}

func (d *describer) derivation(how lang.Derivation) value {
	switch how.Kind {
	case lang.Member:
		return member(d.value(how.Of[0]), how.Name)
	case lang.Item:
		var key value
		// A column of groups comes with the columns by which they are grouped.
		if c := how.Of[0].Call(); len(how.Of) > 1 && (c == nil || c.Name != "groupby") {
			key = d.value(how.Of[len(how.Of)-1])
		}
		return wrap(item, d.value(how.Of[0]), key)
	case lang.Callback:
		// The methods of lists and promises hand their receiver's data to the callback, and Node's fs what it has read.
		if c := how.Of[0].Call(); c != nil && c.Name == "readFile" {
			return d.valueOfCall(c)
		} else if c != nil && (how.Name == "0") != (c.Name == "reduce") {
			return wrap(item, d.value(c.Receiver), value{})
		}
	case lang.Operation:
		switch how.Name {
		case "+":
			return d.compose(joined, how.Of...)
		case "/":
			return d.compose(nested, how.Of...)
		}
		return wrap(derived, d.anyOf(how.Of))
	case lang.Choice:
		return d.anyOf(how.Of)
	case lang.Opaque:
	}
	return value{}
}

// member returns an attribute of a value. Those of a data frame's own are the same data.
func member(of value, name string) value {
	switch {
	case name == "active":
		name = "0"
	case isFrameAttribute(name):
		return wrap(derived, of)
	}
	return wrap(item, of, text(name))
}

func (d *describer) valueOfCall(c *lang.Call) value {
	if c.Callee.ID != "" {
		args := value{Kind: list, Of: d.arguments(c)}
		if d.follows(c.Callee.ID) || isMarked(d.scope, openerKey, fileOf(c.Callee.ID)) || args.mayHoldData() || args.mayBePath() {
			return value{Kind: result, Text: c.Callee.ID, Of: args.Of}
		}
		return wrap(derived, anyOf(slices.DeleteFunc(args.Of, func(arg value) bool { return !arg.hasParameter() })...))
	}
	if folded, ok := d.foldPath(c); ok {
		return folded
	}
	if o, ok := openingOf(c); ok {
		return d.opened(c, o)
	}
	switch c.Name {
	case "parse_args", "parse_known_args":
		return value{Kind: options, Text: d.scope.Path}
	case "get", "getWorksheet", "get_sheet_by_name", "sheet_by_name", "GetRows", "GetCols":
		return wrap(item, d.value(c.Receiver), d.value(c.Arg(0)))
	case "merge", "join", "append", "concat":
		return wrap(derived, anyOf(d.value(c.Receiver), d.value(c.Arg(0)), d.value(c.Arg(1))))
	case "sorted", "list", "tuple", "tqdm", "vars":
		return d.value(c.Arg(0))
	case "len", "isinstance", "print":
		return value{}
	}
	from := d.value(c.Receiver)
	if from.Kind == nothing || from.Kind == unknown {
		// Parsers and converters pass on what they are given first: json.load, csv.DictReader, pd.concat.
		from = d.value(c.Arg(0))
	} else if c.Name == "parse" {
		return sheetIn(from, d.value(c.Arg(0, "sheet_name")))
	}
	switch from.Kind {
	case literal:
		return value{}
	case derived:
		return from
	}
	return wrap(derived, from)
}

// opened returns what an opening yields. A file that is open for writing, and a search, stand for their path.
func (d *describer) opened(c *lang.Call, o opening) value {
	switch place := d.place(o); {
	case o.verb == writes || strings.HasSuffix(strings.ToLower(c.Name), "glob"):
		return place
	case o.verb == fetches:
		return wrap(response, place)
	case c.Name == "read_excel":
		return sheetIn(wrap(contents, place), d.sheetOf(c))
	default:
		return wrap(contents, place)
	}
}

// sheetOf returns the key of the sheet that read_excel yields, or nothing for all of them.
func (d *describer) sheetOf(c *lang.Call) value {
	if sheet := c.Arg(1, "sheet_name"); sheet != nil {
		return d.value(sheet)
	}
	return text("0")
}

func sheetIn(book, sheet value) value {
	if sheet.Kind == list {
		return book
	}
	return wrap(item, book, sheet)
}

func (d *describer) anyOf(exprs []lang.Expr) value {
	values := make([]value, len(exprs))
	for i, e := range exprs {
		values[i] = d.value(e)
	}
	return anyOf(values...)
}

// list describes members by name or position. It is nothing if all of them are.
func (d *describer) list(members []lang.Arg) value {
	var values []value
	known := 0
	for _, m := range members {
		v := d.value(m.Expr)
		if m.Name != "" && v.Kind != nothing {
			v = value{Kind: named, Text: m.Name, Of: []value{v}}
		}
		if values = append(values, v); v.Kind != nothing {
			known = len(values)
		}
	}
	if known == 0 {
		return value{}
	}
	return value{Kind: list, Of: values[:known]}
}

// arguments returns a call's arguments, or nil if none may have to do with files.
func (d *describer) arguments(c *lang.Call) []value {
	args := c.Args
	if isGo(d.scope.Path) {
		args = slices.Clone(args)
		for i, arg := range args {
			if !mayCarryFile(arg.Type()) {
				args[i].Expr = nil
			}
		}
	}
	return d.list(args).Of
}

// mayCarryFile reports whether a Go value of the type may be a path, an open file or its contents.
func mayCarryFile(t lang.Type) bool {
	for t.Outside == "[]" && len(t.Args) == 1 {
		if t = t.Args[0]; t.Outside == "byte" {
			return true
		}
	}
	return slices.Contains([]string{"string", "io.Reader", "os.File", "encoding/csv.Reader"}, t.Outside) || strings.Contains(t.Outside, "/excelize")
}
