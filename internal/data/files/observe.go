package files

import (
	"bytes"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// observeFile marks a source file whose text shows that it may handle files, paths or tables.
func observeFile(file *lang.File, out *lang.Facts) {
	var signs []string
	switch path.Ext(file.Path) {
	case ".go":
		signs = []string{"os.Open", "os.Create", ".ReadFile(", ".WriteFile(", "excelize.", "filepath.Join(", `.csv"`, `.json"`, `.yaml"`, `"testdata`}
		observeEmbeds(file, out)
	case ".py":
		signs = []string{
			"open(", "pandas", "polars", "numpy", "openpyxl", "joblib", "yaml", "pathlib", "path.join(", "df[", "df.",
			".read_", ".write_", ".to_", ".save", ".csv", ".xlsx", ".parquet", "Config", ".groupby(", ".merge(", ".sort_values(",
		}
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts":
		signs = []string{"readFile", "writeFile", "appendFile", "ReadStream", "WriteStream", "path.join(", "path.resolve(", ".json'", `.json"`, ".json`", ".csv", ".xlsx"}
	}
	if isNotebook(file.Path) || slices.ContainsFunc(signs, func(sign string) bool { return bytes.Contains(file.Text, []byte(sign)) }) {
		out.Export(handlerKey+file.Path, nil)
	}
}

func isNotebook(file string) bool { return path.Ext(file) == ".ipynb" }

func isPython(file string) bool { return path.Ext(file) == ".py" || isNotebook(file) }

func isGo(file string) bool { return path.Ext(file) == ".go" }

func handlesFiles(s *lang.Scope, file string) bool { return len(s.Lookup(handlerKey+file)) > 0 }

// A reader is shown the source files that handle files, or use one that does.
type reader struct {
	scope   *lang.Scope
	handler bool
}

func openReader(s *lang.Scope) lang.Reader {
	r := reader{s, handlesFiles(s, s.Path)}
	if r.handler || slices.ContainsFunc(s.Edges, func(e graph.Edge) bool { return e.Type == graph.Imports && handlesFiles(s, fileOf(e.To)) }) {
		return r
	}
	return nil
}

func (reader) Class(lang.Class) {}
func (reader) Close()           {}

func (r reader) Call(call *lang.Call) {
	if call.Line == 0 {
		return
	}
	d := newDescriber(r.scope)
	if call.Callee.ID != "" {
		d.recordCall(call)
		return
	}
	if o, ok := openingOf(call); ok {
		d.recordOpening(call, o)
	}
	d.recordDecoding(call)
	d.recordNames(call)
	if call.Name == "add_argument" {
		d.recordOption(call)
	}
}

func (d *describer) recordOpening(call *lang.Call, o opening) {
	if o.source != nil {
		d.recordOpening(call, opening{place: o.source})
	}
	a := act{Verb: o.verb, From: call.From, Line: call.Line, Object: d.place(o)}
	if data := d.value(o.data); data.Kind != nothing {
		a.Values = []value{data}
	}
	if a.Object.Kind != nothing && a.Object.Kind != unknown {
		record(d.scope, a)
	}
}

// recordCall keeps a call that may hand on a path or contents, or that may lead to an opening.
func (d *describer) recordCall(call *lang.Call) {
	handler := handlesFiles(d.scope, fileOf(call.Callee.ID))
	args := value{Kind: list, Of: d.arguments(call)}
	if handler && (len(args.Of) > 0 || !isGo(d.scope.Path)) || args.mayHoldData() || args.hasParameter() && handlesFiles(d.scope, d.scope.Path) {
		record(d.scope, act{Verb: calls, From: call.From, Line: call.Line, Callee: call.Callee.ID, Values: args.Of})
	}
}

func (r reader) Function(function lang.Function) {
	if !r.handler || function.ID() == "" {
		return
	}
	d := newDescriber(r.scope)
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

func observeAccesses(s *lang.Scope, accesses iter.Seq[lang.Access]) {
	handler := handlesFiles(s, s.Path)
	for access := range accesses {
		if handler || access.Kind == lang.Item {
			newDescriber(s).recordAccess(access)
		}
	}
}

// classOf returns the class for its constructor, since that is what a construction calls, and any other function as it is.
func classOf(function string) string {
	return strings.TrimSuffix(strings.TrimSuffix(function, ".__init__"), ".constructor")
}
