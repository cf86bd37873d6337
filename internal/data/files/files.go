// Package files finds the files that programs read and write, and the columns that they name in them.
//
// Its observer describes what each function does with files: it opens a path, names a part of what
// was read, or hands a path or contents to another function. Its linker follows paths and contents
// between functions, and finds the files.
package files

import (
	"bytes"
	"path"
	"slices"

	"github.com/ripple-graph/ripple/internal/lang"
)

// Set returns the observer and the linker.
func Set() lang.Set {
	return lang.Set{
		Observers: []*lang.Observer{{Extracted: observeFile, Calls: []string{"*"}, Call: observeCall}},
		Linkers:   []*lang.Linker{actTopic.Linker(link)},
	}
}

// An act is one thing that a function does with files.
type act struct {
	Verb verb   `json:"v"`
	From string `json:"f"`
	Line int    `json:"l,omitempty"`
	// Path is what is read or written.
	Path location `json:"p,omitzero"`
	// Name is the part that is named, or the function that is called.
	Name string `json:"n,omitempty"`
	// Values holds what is written, what has the named part, or a call's arguments by position.
	Values []value `json:"a,omitempty"`
}

type verb uint8

const (
	reads verb = iota
	writes
	calls
	// names spells a part of something that was read, and makes a column of something yet to be written.
	names
	makes
)

const (
	// actTopic's mentions are a file's acts. Its exports are a function's, under its id.
	actTopic lang.Topic[act] = "files/act"
	// callerTopic holds the calls of a function, under its id.
	callerTopic lang.Topic[act] = "files/caller"
	// takerTopic holds the calls and writes that are given a function's result, under its id.
	takerTopic lang.Topic[act] = "files/taker"
	// writerTopic holds the writes of a file, under its base name.
	writerTopic lang.Topic[act] = "files/writer"
	// handlerKey marks the source files that may handle files. Other calls are not worth following.
	handlerKey = "files/handler:"
)

func record(s *lang.Scope, a act) {
	actTopic.Mention(&s.Facts, a)
	a.Line = 0
	if a.Verb == names || a.Verb == makes {
		return
	}
	actTopic.Export(&s.Facts, a.From, a)
	for _, function := range producers(a.Values) {
		takerTopic.Export(&s.Facts, function, a)
	}
	if a.Verb == calls && len(a.Values) > 0 {
		callerTopic.Export(&s.Facts, a.Name, a)
	}
	if a.Verb == writes {
		writerTopic.Export(&s.Facts, path.Base(a.Path.Template), a)
	}
}

func observeFile(file *lang.File, out *lang.Facts) {
	var signs []string
	switch path.Ext(file.Path) {
	case ".go":
		signs = []string{"os.Open", "os.Create", ".ReadFile(", ".WriteFile(", "excelize."}
		observeEmbeds(file, out)
	case ".py":
		signs = []string{"open(", "pandas", "polars", "numpy", "openpyxl", "joblib", ".read_", ".write_", ".to_", ".save", ".csv", ".xlsx", ".parquet"}
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts":
		signs = []string{"readFile", "writeFile", "appendFile", "ReadStream", "WriteStream", "fetch(", ".csv", ".xlsx"}
	}
	if isNotebook(file.Path) || slices.ContainsFunc(signs, func(sign string) bool { return bytes.Contains(file.Text, []byte(sign)) }) {
		out.Export(handlerKey+file.Path, nil)
	}
}

func isNotebook(file string) bool { return path.Ext(file) == ".ipynb" }

func observeCall(s *lang.Scope, call *lang.Call) {
	if call.Line == 0 {
		return
	}
	d := newDescriber(s, call.From)
	if call.Callee.ID != "" {
		d.recordCall(call)
		return
	}
	if o, ok := openingOf(call); ok {
		d.recordOpening(call, o)
	}
	d.recordNames(call)
}

func (d *describer) recordOpening(call *lang.Call, o opening) {
	if o.source != nil {
		d.recordOpening(call, opening{place: o.source})
	}
	a := act{Verb: reads, From: call.From, Line: call.Line, Path: d.locationOf(o)}
	if o.writes {
		a.Verb = writes
		if data := d.value(o.data); data.Kind != nothing {
			a.Values = []value{data}
		}
	}
	if a.Path.Template != lang.Hole || o.table {
		record(d.scope, a)
	}
}

func (d *describer) recordCall(call *lang.Call) {
	handles := d.handlesFiles(call.Callee.ID)
	if !handles && !d.handlesFiles(call.From) && !isPython(d.scope.Path) {
		return
	}
	if args := d.arguments(call); handles || len(args) > 0 {
		record(d.scope, act{Verb: calls, From: call.From, Line: call.Line, Name: call.Callee.ID, Values: args})
	}
}

func isPython(file string) bool { return path.Ext(file) == ".py" || isNotebook(file) }
