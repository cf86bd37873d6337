package golang

import (
	"go/ast"
	"strconv"
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
)

// format folds what fmt.Sprintf would make. A verb with flags, a width or a base gives a hole.
func (f *folding) format(e expr, format ast.Expr, args []ast.Expr) lang.Text {
	template := f.fold(e.with(format))
	var parts []lang.Text
	done, next := 0, 0
	for {
		start := strings.IndexByte(template.Value[done:], '%') + done
		length := -1
		if start >= done {
			length = strings.IndexFunc(template.Value[start+1:], func(r rune) bool { return !strings.ContainsRune("+-# 0123456789.*[]", r) })
		}
		if length < 0 {
			return concat(append(parts, slice(template, done, len(template.Value))))
		}
		parts, done = append(parts, slice(template, done, start)), start+length+2
		modifiers, verb := template.Value[start+1:done-1], template.Value[done-1]
		in := func(value string) lang.Text {
			text := slice(template, start, start+1)
			text.Value = value
			return text
		}
		if verb == '%' {
			parts = append(parts, in("%"))
			continue
		}
		if n, err := strconv.Atoi(strings.Trim(modifiers, "[]")); err == nil && n > 0 && modifiers[0] == '[' {
			next, modifiers = n-1, ""
		}
		switch next += strings.Count(modifiers, "*"); {
		case next >= len(args) || modifiers != "" || strings.IndexByte("svdtq", verb) < 0:
			parts = append(parts, in(lang.Hole))
		case verb == 'q':
			parts = append(parts, in(`"`), f.fold(e.with(args[next])), in(`"`))
		default:
			parts = append(parts, f.fold(e.with(args[next])))
		}
		next++
	}
}

// slice returns a part of a text with its spans.
func slice(text lang.Text, start, end int) lang.Text {
	part := lang.Text{Value: text.Value[start:end]}
	for i, span := range text.Spans {
		if span.Offset >= end || start == end || i+1 < len(text.Spans) && text.Spans[i+1].Offset <= start {
			continue
		}
		if span.Offset < start {
			_, span.Line = text.Place("", start)
		}
		span.Offset = max(0, span.Offset-start)
		part.Spans = append(part.Spans, span)
	}
	return part
}
