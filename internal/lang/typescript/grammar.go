package typescript

import (
	"bytes"
	"regexp"
	"sync"

	grammar "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"github.com/ripple-graph/ripple/internal/lang/syntax"
)

// The two grammars differ in what "<T>" starts: a cast or a tag. JavaScript is read as TSX.
var (
	plainGrammar = &syntax.Grammar{Language: grammar.LanguageTypescript, Prepare: hideMisread, Repair: hideNewSyntax}
	tagGrammar   = &syntax.Grammar{Language: grammar.LanguageTSX, Prepare: hideMisread, Repair: hideAmpersands}
)

// hideMisread blanks what the grammar accepts with another meaning. It takes "a && x!.y" for
// "(a && x)!.y", and the type arguments of a tagged template for two comparisons.
func hideMisread(text []byte) {
	for i := 1; i < len(text)-1; i++ {
		switch next := text[i+1]; {
		case text[i] == '!' && (next == '.' || next == '(' || next == '[') && endsOperand(text[i-1]):
			text[i] = ' '
		case text[i] == '>' && next == '`':
			types := text[typeArgumentsStart(text, i) : i+1]
			copy(types, blanked(types))
		}
	}
}

func endsOperand(c byte) bool {
	return c == ')' || c == ']' || c == '_' || c == '$' || '0' <= c && c <= '9' || 'a' <= c|' ' && c|' ' <= 'z'
}

// typeArgumentsStart returns where the angle brackets open that close at the end, or end+1 if they
// follow no operand, or are text inside a template.
func typeArgumentsStart(text []byte, end int) int {
	for i, depth := end, 0; i > 0 && text[i] != '`' && text[i] != '$'; i-- {
		if text[i] == '>' && text[i-1] != '=' {
			depth++
		} else if text[i] == '<' {
			depth--
		}
		if depth == 0 {
			if endsOperand(text[i-1]) {
				return i
			}
			break
		}
	}
	return end + 1
}

// A disguise fills the first group of each match with one character.
type disguise struct {
	pattern *regexp.Regexp
	filling byte
}

var disguises = sync.OnceValue(func() []disguise {
	const comments = `(?:\s|//.*\n|/\*(?s:.*?)\*/)*`
	return []disguise{
		// A generic call signature after a member that has no semicolon.
		{regexp.MustCompile(`(?:[\w)\]}"']|[^=]>)` + comments + `\n[ \t]*([ \t])<\s*(?:const |\w+(?:[,>]| extends | =))`), ';'},
		// The variance of a type parameter.
		{regexp.MustCompile(`[<,]` + comments + `(?:const )?((?:in )?out|in)\s+[A-Z]`), ' '},
		{regexp.MustCompile(`\bexport\s+(type)\s+\*`), ' '},
		{regexp.MustCompile(`\babstract\s+(override)\s`), ' '},
		// Words that are reserved only in some places.
		{regexp.MustCompile(`\b(using|interface)[:,.)]`), '_'},
		// An imported type, which then reads as one name.
		{regexp.MustCompile(`\btypeof (import\(["'][^"'\n]*["']\))`), '_'},
		{regexp.MustCompile(`\b(import\(["'][^"'\n]*["']\))\.[A-Z]`), '_'},
	}
})

// hideNewSyntax disguises valid code that the grammar rejects.
func hideNewSyntax(text []byte) {
	for _, d := range disguises() {
		for _, match := range d.pattern.FindAllSubmatchIndex(text, -1) {
			copy(text[match[2]:], bytes.Repeat([]byte{d.filling}, match[3]-match[2]))
		}
	}
}

// hideAmpersands also turns each "&", which the grammar rejects in a tag's text and attributes, into "|".
// That parses wherever "&" does, and operators are told apart by their text.
func hideAmpersands(text []byte) {
	hideNewSyntax(text)
	copy(text, bytes.ReplaceAll(text, []byte("&"), []byte("|")))
}
