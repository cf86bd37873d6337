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
	plainGrammar = &syntax.Grammar{Language: grammar.LanguageTypescript, Prepare: hideAssertions, Repair: hideNewSyntax}
	tagGrammar   = &syntax.Grammar{Language: grammar.LanguageTSX, Prepare: hideAssertions, Repair: hideAmpersands}
)

// hideAssertions blanks the "!" of "x!.y", since the grammar takes "a && x!.y" for "(a && x)!.y".
func hideAssertions(text []byte) {
	for i := 1; i < len(text)-1; i++ {
		if text[i] != '!' || text[i+1] != '.' && text[i+1] != '(' && text[i+1] != '[' {
			continue
		}
		if c := text[i-1]; c == ')' || c == ']' || c == '_' || c == '$' || '0' <= c && c <= '9' || 'a' <= c|' ' && c|' ' <= 'z' {
			text[i] = ' '
		}
	}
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
		{regexp.MustCompile(`[<,]` + comments + `((?:in )?out|in)\s+[A-Z]`), ' '},
		{regexp.MustCompile(`\bexport\s+(type)\s+\*`), ' '},
		{regexp.MustCompile(`\babstract\s+(override)\s`), ' '},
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
