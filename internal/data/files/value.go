package files

import (
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
)

// A value is what an expression holds, as far as files matter.
type value struct {
	Kind kind `json:"k,omitempty"`
	// Path is the value itself, or the file whose contents it is.
	Path location `json:"p,omitzero"`
	// Function is the one whose result this is.
	Function string `json:"f,omitempty"`
	Position int    `json:"n,omitempty"`
	// Of holds the arguments that gave a result, or the ingredients of a mix.
	Of []value `json:"o,omitempty"`
	// Keys leads from the whole to the sheet or key that the value is.
	Keys []string `json:"s,omitempty"`
}

type kind uint8

const (
	nothing kind = iota
	aPath
	contents
	parameter
	result
	mix
	// unknown is a variable that cannot be followed. It may hold whatever its function has read or was given.
	unknown
)

// byPosition starts a key that gives a sheet's position instead of its name.
const byPosition = "\x03"

func (v value) template() string {
	switch v.Kind {
	case aPath:
		return v.Path.Template
	case parameter:
		return paramMark + string(rune('a'+v.Position))
	default:
		return lang.Hole
	}
}

func (v value) in(key string) value {
	if v.Kind != nothing && v.Kind != unknown && key != "" {
		v.Keys = append(slices.Clone(v.Keys), key)
	}
	return v
}

// producers returns the functions whose results went into the values.
func producers(values []value) []string {
	var functions []string
	for _, v := range values {
		if v.Kind == result {
			functions = append(functions, v.Function)
		}
		functions = append(functions, producers(v.Of)...)
	}
	slices.Sort(functions)
	return slices.Compact(functions)
}

// A describer turns the expressions of one call into values, with bounded effort.
type describer struct {
	scope    *lang.Scope
	function string
	fuel     int
}

func newDescriber(s *lang.Scope, function string) *describer { return &describer{s, function, 200} }

func (d *describer) spend() bool {
	d.fuel--
	return d.fuel >= 0
}

func (d *describer) handlesFiles(id string) bool {
	return len(d.scope.Lookup(handlerKey+fileOf(id))) > 0
}

// value traces an expression back to the files whose contents it may hold.
func (d *describer) value(e lang.Expr) value {
	if e == nil || !d.spend() {
		return value{}
	}
	if c := e.Call(); c != nil {
		return d.valueOfCall(c)
	}
	if position, ok := d.parameter(e); ok {
		return value{Kind: parameter, Position: position}
	}
	if _, isText := e.Text(); isText {
		return value{}
	}
	if items := e.Items(); len(items) > 0 {
		return d.mix(value{}, items)
	}
	if outside := e.Symbol().Outside; outside != "" && !strings.Contains(outside, "()") {
		return value{}
	}
	return value{Kind: unknown}
}

func (d *describer) valueOfCall(c *lang.Call) value {
	if c.Callee.ID != "" {
		if args := d.arguments(c); len(args) > 0 || d.handlesFiles(c.Callee.ID) {
			return value{Kind: result, Function: c.Callee.ID, Of: args}
		}
		return value{}
	}
	if o, ok := openingOf(c); ok && !o.writes {
		return value{Kind: contents, Path: d.locationOf(o)}
	}
	from := d.value(c.Receiver)
	switch c.Name {
	case "[]", "get", "getWorksheet", "get_sheet_by_name", "sheet_by_name", "GetRows", "GetCols":
		return from.in(textOf(c.Arg(0)))
	case "parse":
		if from.Kind != nothing {
			return from.in(sheetKey(c.Arg(0, "sheet_name")))
		}
	case "merge", "join", "append":
		return d.mix(from, c.Args[:min(len(c.Args), 2)])
	}
	if from.Kind != nothing {
		return from
	}
	// Parsers and converters pass on what they are given first: json.load, csv.DictReader, pd.concat, list.
	return d.mix(value{}, c.Args[:min(len(c.Args), 1)])
}

func (d *describer) mix(first value, args []lang.Arg) value {
	all := []value{first}
	for _, arg := range args {
		all = append(all, d.value(arg.Expr))
	}
	switch all = slices.DeleteFunc(all, func(v value) bool { return v.Kind == nothing }); len(all) {
	case 0:
		return value{}
	case 1:
		return all[0]
	}
	return value{Kind: mix, Of: all}
}

// arguments returns a call's arguments by position, or nil if none has to do with files.
func (d *describer) arguments(c *lang.Call) []value {
	near := d.handlesFiles(c.Callee.ID) || d.handlesFiles(d.function)
	args := make([]value, len(c.Args))
	for i, arg := range c.Args {
		v := d.value(arg.Expr)
		if v.Kind == nothing || v.Kind == unknown || v.Kind == mix || arg.Call() != nil && v.Kind == parameter {
			if template := d.template(arg.Expr); isPathLike(template) && (near || hasExtension(template)) {
				v = value{Kind: aPath, Path: location{Template: template}}
			}
		}
		if near || v.Kind != unknown && v.Kind != parameter {
			args[i] = v
		}
	}
	for len(args) > 0 && args[len(args)-1].Kind == nothing {
		args = args[:len(args)-1]
	}
	return args
}

func isPathLike(template string) bool {
	return strings.Trim(template, lang.Hole+"/") != "" && (hasExtension(template) || !strings.Contains(template, " "))
}

// sheetOf returns the key of the sheet that a reader of workbooks yields, or "" for all of them.
func sheetOf(c *lang.Call) string {
	if c.Name != "read_excel" {
		return ""
	}
	return sheetKey(c.Arg(1, "sheet_name"))
}

func sheetKey(sheet lang.Expr) string {
	if sheet == nil {
		return byPosition + "0"
	}
	switch name := textOf(sheet); {
	case name == "None":
		return ""
	case len(name) <= 2 && name != "" && strings.Trim(name, "0123456789") == "":
		return byPosition + name
	default:
		return name
	}
}
