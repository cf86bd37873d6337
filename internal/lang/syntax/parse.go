// Package syntax parses source code with tree-sitter and hands it over as a flat array,
// so that walking a tree never crosses into C.
package syntax

// #include "shim.h"
import "C"

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"time"
	"unsafe"

	_ "github.com/tree-sitter/go-tree-sitter" // links the runtime that the shim calls

	"github.com/ripple-graph/ripple/internal/lang"
)

const (
	timeLimit = 20 * time.Second
	// A file is minified if it is this large and its lines are this long on average.
	minifiedSize, minifiedLine = 4096, 1000
)

// A Grammar is a tree-sitter language. Its tables are read on first use.
type Grammar struct {
	// Language is the function that the grammar's Go binding exports.
	Language func() unsafe.Pointer

	once          sync.Once
	kinds, fields []string
	roles         []C.uint8_t
}

var (
	allocator sync.Once
	trees     = sync.Pool{New: func() any { return new(Tree) }}
)

// Parse returns the tree of the text, which the caller must release. What it cannot read becomes
// a gap; if that is the whole file, it returns nil.
func (g *Grammar) Parse(text []byte, out *lang.Facts) *Tree {
	if len(text) >= minifiedSize && len(text)/(bytes.Count(text, []byte("\n"))+1) >= minifiedLine {
		out.Partial(0, "minified, so its code was not read; exclude it, or index its source")
		return nil
	}
	parsed := g.parse(text)
	if parsed == nil {
		out.Partial(0, "parsing took more than %v, so its code was not read; exclude it, or split it", timeLimit)
		return nil
	}
	defer C.ts_tree_delete(parsed)

	t, _ := trees.Get().(*Tree)
	room := int(C.count_nodes(parsed)) + 1
	all := slices.Grow(t.records[:0], room)[:room]
	failed := C.uint16_t(len(g.kinds) - 1)
	o := C.flatten(parsed, &g.roles[0], failed, &all[0], C.uint32_t(room))
	*t = Tree{grammar: g, source: string(text), records: all[:o.records], comments: all[room-int(o.comments):]}
	slices.Reverse(t.comments)
	if o.error_line > 0 {
		out.Partial(int(o.error_line), "syntax error; the code around it may be missing from the graph")
	}
	if o.deep_line > 0 {
		out.Partial(int(o.deep_line), "nested too deeply; the innermost code was not read")
	}
	return t
}

// ParseOnly parses the text and drops the tree. It is the floor against which indexing is measured.
func (g *Grammar) ParseOnly(text []byte) { C.ts_tree_delete(g.parse(text)) }

func (g *Grammar) parse(text []byte) *C.TSTree {
	g.once.Do(g.load)
	start := (*C.char)(unsafe.Pointer(unsafe.SliceData(text)))
	return C.parse((*C.TSLanguage)(g.Language()), start, C.uint32_t(len(text)), C.uint64_t(timeLimit.Microseconds()))
}

// load reads the grammar's names. The kind of an error follows its own.
func (g *Grammar) load() {
	allocator.Do(func() { C.use_libc_allocator() })
	language := (*C.TSLanguage)(g.Language())
	for symbol := range C.uint16_t(C.ts_language_symbol_count(language)) {
		kind := C.GoString(C.ts_language_symbol_name(language, symbol))
		g.kinds = append(g.kinds, kind)
		g.roles = append(g.roles, role(kind, C.ts_language_symbol_type(language, symbol) == 0))
	}
	g.kinds, g.roles = append(g.kinds, "ERROR"), append(g.roles, C.NAMED)
	for field := range C.uint16_t(C.ts_language_field_count(language) + 1) {
		g.fields = append(g.fields, C.GoString(C.ts_language_field_name_for_id(language, field)))
	}
}

func role(kind string, named bool) C.uint8_t {
	switch {
	case named && strings.HasSuffix(kind, "comment"):
		return C.COMMENT
	case kind == "line_continuation", !named && len(kind) == 1 && strings.Contains("()[]{},.:;'\"`", kind):
		return C.DROP
	case named:
		return C.NAMED
	}
	return C.TOKEN
}
