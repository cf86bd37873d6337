package semantic

import (
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
)

const maxText, maxSpans = 1 << 20, 2000

// Text implements lang.Expr.
func (v view) Text() (lang.Text, bool) {
	if !v.e.descend() {
		return lang.Text{}, false
	}
	defer v.e.ascend()
	source := v.source()
	text, ok := source.folded()
	if from := source.m.Decls[source.expr().From].ID; ok && from != v.m.Decls[v.expr().From].ID {
		for i := range text.Spans {
			if text.Spans[i].Node == "" {
				text.Spans[i].Node = from
			}
		}
	}
	return text, ok
}

// folded is fold, done once for strings that are built in steps, each of which holds all the earlier ones.
func (v view) folded() (lang.Text, bool) {
	if op := v.expr().Op; op != Concat && op != Either {
		return v.fold()
	}
	text, done := v.e.texts[v]
	if !done {
		if text, done = v.fold(); !done {
			text = lang.Text{}
		}
		v.e.texts[v] = text
	}
	text.Spans = slices.Clone(text.Spans)
	return text, text.Spans != nil
}

func (v view) fold() (lang.Text, bool) {
	switch x := v.expr(); x.Op {
	case String:
		return v.written(x.Name), true
	case Scalar:
		return v.written(x.Name), x.Name != ""
	case ThisFile:
		return v.written(lang.ThisFile + v.m.Path + x.Name), true
	case Concat:
		return v.foldParts(x.List)
	case Either:
		return v.foldLongest(x.List)
	case Call, Binary:
		if v.e.Folds(v.callName()) {
			if call := v.describe(); call != nil {
				return v.e.Fold(call)
			}
		}
	}
	return lang.Text{}, false
}

func (v view) written(text string) lang.Text {
	x := v.expr()
	return lang.Text{Value: text, Spans: []lang.Span{{Line: int(x.Line), Multiline: x.Is(Multiline)}}}
}

// foldParts fails for a sum of numbers, as it does when no part is known.
func (v view) foldParts(parts []Ref) (all lang.Text, known bool) {
	var value strings.Builder
	for _, ref := range parts {
		part := v.at(ref)
		text, ok := part.Text()
		if !ok || value.Len()+len(text.Value) > maxText || len(all.Spans)+len(text.Spans) > maxSpans {
			text = part.written(lang.Hole)
			text.Spans[0].Hole = part
		}
		known = known || ok && part.source().expr().Op != Scalar
		for _, span := range text.Spans {
			span.Offset += value.Len()
			all.Spans = append(all.Spans, span)
		}
		value.WriteString(text.Value)
	}
	all.Value = value.String()
	return all, known
}

// foldLongest gives the longest of the strings that branches built from one beginning.
func (v view) foldLongest(alternatives []Ref) (longest lang.Text, ok bool) {
	for i, ref := range alternatives {
		text, known := v.at(ref).Text()
		if !known || i > 0 && (text.Spans[0].Line != longest.Spans[0].Line || text.Spans[0].Node != longest.Spans[0].Node || beginning(text) != beginning(longest)) {
			return lang.Text{}, false
		}
		if len(text.Value) >= len(longest.Value) {
			longest = text
		}
	}
	return longest, len(alternatives) > 0
}

func beginning(text lang.Text) string {
	if len(text.Spans) > 1 {
		return text.Value[:text.Spans[1].Offset]
	}
	return text.Value
}

func hasSpace(text string) bool { return strings.ContainsAny(text, " \t\n") }

// TextOrHole returns the text of an expression, or a hole if it is absent or unknown.
func TextOrHole(x lang.Expr) lang.Text {
	hole := lang.Text{Value: lang.Hole, Spans: []lang.Span{{}}}
	if x == nil {
		return hole
	}
	if text, ok := x.Text(); ok {
		return text
	}
	hole.Spans[0] = lang.Span{Line: x.Line(), Hole: x}
	return hole
}

// Slice returns a piece of a text, with the places where it was written.
func Slice(text lang.Text, start, end int) lang.Text {
	piece := lang.Text{Value: text.Value[start:end]}
	for _, span := range text.Spans {
		if span.Offset <= start {
			piece.Spans = piece.Spans[:0]
			_, span.Line = text.Place("", start)
		} else if span.Offset >= end {
			break
		}
		span.Offset = max(span.Offset-start, 0)
		piece.Spans = append(piece.Spans, span)
	}
	return piece
}

// Join folds the items of a literal list with a separator between them.
func Join(list lang.Expr, separator lang.Text) (all lang.Text, known bool) {
	if list == nil {
		return all, false
	}
	for i, item := range list.Items() {
		if i > 0 {
			all.Append(separator)
		}
		text := TextOrHole(item.Expr)
		known = known || text.Value != lang.Hole
		all.Append(text)
	}
	return all, known && len(all.Value) <= maxText
}

// Trim folds an expression without the white space at its ends.
func Trim(x lang.Expr) (lang.Text, bool) {
	text, ok := x.Text()
	if !ok {
		return text, false
	}
	start := len(text.Value) - len(strings.TrimLeft(text.Value, " \t\n"))
	return Slice(text, start, start+len(strings.TrimRight(text.Value[start:], " \t\n"))), true
}
