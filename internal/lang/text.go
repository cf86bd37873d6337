package lang

import "strings"

// Hole stands in a Text for a part that is known only when the program runs.
const Hole = "\x00"

// ThisFile starts a Text that is the path of a source file, such as Python's __file__. The file's
// root-relative path follows it.
const ThisFile = "\x01"

// Text is a string that was folded from source code, and where its parts were written.
type Text struct {
	Value string `json:"value"`
	// Spans ascend by offset, and the first starts at 0.
	Spans []Span `json:"spans,omitempty"`
}

// A Span says where the text from an offset on was written.
type Span struct {
	Offset int `json:"offset,omitempty"`
	// Node is the id of the declaration that holds this part, if that is not the one that holds the
	// whole expression: a constant, say.
	Node string `json:"node,omitempty"`
	// Line is where the part starts, or 0 if it stands in another file.
	Line int `json:"line,omitempty"`
	// Multiline means that each "\n" in the part is a line break in the source, not an escape.
	Multiline bool `json:"multiline,omitempty"`
	// Hole is the expression that a hole stands for, if that is known. It is not stored.
	Hole Expr `json:"-"`
}

// Append adds another text to the end.
func (t *Text) Append(more Text) {
	for _, span := range more.Spans {
		span.Offset += len(t.Value)
		t.Spans = append(t.Spans, span)
	}
	t.Value += more.Value
}

// Place returns the node and line at which the byte at an offset was written.
// The node is from, unless a span names another.
func (t Text) Place(from string, offset int) (node string, line int) {
	var span Span
	for _, s := range t.Spans {
		if s.Offset > offset {
			break
		}
		span = s
	}
	if line = span.Line; span.Multiline && line > 0 {
		line += strings.Count(t.Value[span.Offset:min(offset, len(t.Value))], "\n")
	}
	if span.Node != "" {
		return span.Node, line
	}
	return from, line
}
