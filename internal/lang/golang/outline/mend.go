package outline

import (
	"go/parser"
	"go/token"
	"strings"
)

// Mended changes a broken file so that no declaration swallows those after it. Each keeps as much
// as it can: all of itself, or its header, or nothing. Every line keeps its number.
func Mended(text string) string {
	var out strings.Builder
	for i, piece := range balancedPieces(text) {
		if i > 0 && swallows(piece) {
			header := WithoutBodies(piece)
			if swallows(header) {
				header = ""
			}
			piece = header + strings.Repeat("\n", strings.Count(piece, "\n")-strings.Count(header, "\n"))
		}
		out.WriteString(piece)
	}
	return out.String()
}

// swallows reports whether the parser, recovering from the declaration's faults, would lose the next one.
func swallows(declaration string) bool {
	const next = "func _() {}"
	syntax, _ := parser.ParseFile(token.NewFileSet(), "", "package p;"+declaration+next, parser.SkipObjectResolution|parser.AllErrors)
	return len(syntax.Decls) == 0 || syntax.Decls[len(syntax.Decls)-1].Pos() != syntax.FileEnd-token.Pos(len(next))
}

// balancedPieces cuts the text where a top-level declaration starts a line, and closes the brackets
// that are open there. The first piece holds the package clause and the imports.
func balancedPieces(text string) (pieces []string) {
	var out strings.Builder
	var closers []byte
	finish := func() {
		if len(closers) > 0 {
			closers = closeTo(&out, closers, 0)
			out.WriteByte(';')
		}
		pieces = append(pieces, out.String())
		out.Reset()
	}
	for i, end := range lexemes(text) {
		c := text[i]
		if n := strings.IndexByte("([{", c); n >= 0 {
			closers = append(closers, ")]}"[n])
		} else if strings.IndexByte(")]}", c) >= 0 {
			opened := strings.LastIndexByte(string(closers[max(0, len(closers)-maxUnclosed):]), c)
			if opened < 0 {
				continue
			}
			closers = closeTo(&out, closers, max(0, len(closers)-maxUnclosed)+opened+1)
			closers = closers[:len(closers)-1]
		} else if i > 0 && text[i-1] == '\n' && startsDeclaration(text[i:end]) {
			finish()
		}
		out.WriteString(text[i:end])
	}
	out.WriteByte('\n')
	finish()
	return pieces
}

// maxUnclosed bounds the search for the bracket that a closer belongs to.
const maxUnclosed = 16

func closeTo(out *strings.Builder, closers []byte, depth int) []byte {
	for i := len(closers) - 1; i >= depth; i-- {
		out.WriteByte(closers[i])
	}
	return closers[:depth]
}

func startsDeclaration(word string) bool {
	return word == "func" || word == "type" || word == "var" || word == "const"
}
