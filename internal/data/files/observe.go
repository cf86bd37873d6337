package files

import (
	"iter"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
)

// A reader is shown the source files that may handle files, or that use one which does.
type reader struct {
	scope *lang.Scope
	// data is whether the file may hold tables or documents.
	data bool
}

func openReader(s *lang.Scope) lang.Reader {
	if data := worksOnData(s); data || isMarked(s, openerKey, s.Path) || imports(s, openerKey) {
		return reader{s, data}
	}
	return nil
}

func (r reader) describer() *describer { return &describer{r, maxExprs} }

// follows reports whether it is worth asking what a function does with its arguments and what it returns.
func (r reader) follows(function string) bool {
	return isMarked(r.scope, openerKey, function) || r.data && !isGo(r.scope.Path) && isMarked(r.scope, dataKey, fileOf(function))
}

func (reader) Class(lang.Class) {}
func (reader) Close()           {}

func (r reader) Call(call *lang.Call) {
	if call.Line == 0 {
		return
	}
	d := r.describer()
	if call.Callee.ID != "" {
		d.recordCall(call)
		return
	}
	if o, ok := openingOf(call); ok {
		d.recordOpening(call, o)
	}
	if r.data {
		d.recordDecoding(call)
		d.recordNames(call)
	}
	if call.Name == "add_argument" {
		d.recordOption(call)
	}
}

func (d *describer) recordOpening(call *lang.Call, o opening) {
	if o.source != nil {
		d.recordOpening(call, opening{place: o.source})
	}
	a := act{Verb: o.verb, From: call.From, Line: call.Line, Object: d.place(o)}
	if !a.Object.mayBePath() && !a.Object.hasParameter() && !a.Object.mayHoldData() && a.Object.Kind != literal {
		return
	}
	if data := d.value(o.data); data.Kind != nothing {
		a.Values = []value{data}
	}
	record(d.scope, a)
}

// recordCall keeps a call that may lead to an opening, or that may hand on a path or contents.
func (d *describer) recordCall(call *lang.Call) {
	followed := d.follows(call.Callee.ID) || slices.ContainsFunc(call.Args, d.isFileName)
	if !followed && !d.data {
		return
	}
	args := value{Kind: list, Of: d.arguments(call)}
	if followed && (len(args.Of) > 0 || d.data) || args.mayHoldData() || args.hasParameter() {
		record(d.scope, act{Verb: calls, From: call.From, Line: call.Line, Callee: call.Callee.ID, Values: args.Of})
	}
}

// isFileName reports whether an argument is text that ends as the names of data files and documents do.
func (d *describer) isFileName(arg lang.Arg) bool {
	if isGo(d.scope.Path) && arg.Type().Outside != "string" {
		return false
	}
	text, _ := arg.Text()
	switch text.Value[strings.LastIndexByte(text.Value, '.')+1:] {
	case "csv", "tsv", "xlsx", "parquet", "json", "jsonl", "yaml", "yml", "toml", "xml", "txt", "sql", "html", "md", "pkl", "png":
		return hasExtension(text.Value) && !strings.Contains(text.Value, "\n")
	}
	return false
}

func (r reader) Function(function lang.Function) {
	if function.ID() == "" || !r.follows(function.ID()) && !r.buildsPath(function) {
		return
	}
	d := r.describer()
	var sig signature
	if !isGo(r.scope.Path) { // which has no keywords and no defaults
		for _, param := range function.Params() {
			sig.Params = append(sig.Params, value{Kind: named, Text: param.Name(), Of: []value{d.value(param.Default())}})
		}
	}
	if sig.Results = d.anyOf(function.Returns()); len(sig.Params) > 0 || sig.Results.Kind != nothing {
		signatureTopic.Export(&r.scope.Facts, classOf(function.ID()), sig)
	}
}

// buildsPath reports whether a function returns what pathlib's slash makes, which no sign can show.
func (r reader) buildsPath(function lang.Function) bool {
	return isPython(r.scope.Path) && slices.ContainsFunc(function.Returns(), func(e lang.Expr) bool { return e.Derivation().Name == "/" })
}

// observeAccesses looks at subscripts in any file, since a row may be handed to code that shows no sign of it.
func observeAccesses(s *lang.Scope, accesses iter.Seq[lang.Access]) {
	r := reader{s, worksOnData(s)}
	for access := range accesses {
		if r.data || access.Kind == lang.Item && len(access.Of) == 2 && isParameter(access.Of[0]) {
			r.describer().recordAccess(access)
		}
	}
}

func isParameter(e lang.Expr) bool {
	_, position := parameterOf(e.Origin())
	return position >= 0
}

// classOf returns the class for its constructor, since that is what a construction calls, and any other function as it is.
func classOf(function string) string {
	return strings.TrimSuffix(strings.TrimSuffix(function, ".__init__"), ".constructor")
}
