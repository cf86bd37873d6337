// Package requirement finds requirements in documents, and links them to the code and tests that
// spell their ids and to the columns, files and routes that their text names.
package requirement

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/ripple-graph/ripple/internal/data/tabular"
	"github.com/ripple-graph/ripple/internal/data/workbook"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// DefaultPattern matches ids such as REQ-001, REQ-AUTH-2, FR-1.2 and US-7. It lists its prefixes,
// since UTF-8 and SHA-256 have the same form.
const DefaultPattern = `(?:(?:REQ|RQ|N?FR|SRS|SWR|HLR|LLR)(?:-[A-Z][A-Z0-9]*)*|BR|UR|UC|US)-\d+(?:\.\d+)*`

// Set returns what reads and links the requirements whose ids match a regular expression. An empty
// one means DefaultPattern. It belongs after the sets of data files, since it reads their rows too.
func Set(pattern string) lang.Set {
	ids := &ids{custom: pattern != "", compile: sync.OnceValues(func() (*regexp.Regexp, error) {
		return regexp.Compile(cmp.Or(pattern, DefaultPattern))
	})}
	return lang.Set{
		Languages: []*lang.Language{
			{Name: "markdown", Layer: graph.RequirementLayer, Files: []string{"*.md", "*.markdown", "*.mdx"}, Extract: ids.extractMarkdown},
			{Name: "gherkin", Layer: graph.RequirementLayer, Files: []string{"*.feature"}, Extract: ids.extractGherkin},
			{Name: "csv", Layer: graph.DataLayer, Files: tabular.CSVFiles(), Streams: true, Extract: ids.extractCSV},
			{Name: "xlsx", Layer: graph.DataLayer, Files: workbook.Files(), Streams: true, Extract: ids.extractWorkbook},
		},
		Observers: []*lang.Observer{{Extracted: ids.observeCode}},
		Linkers: []*lang.Linker{
			mentionTopic.Linker(linkMentions), scenarioTopic.Linker(linkScenarios), claimTopic.Linker(linkClaims),
		},
	}
}

// MayDefine reports whether the file is of a kind that can state requirements.
func MayDefine(file string) bool { return Set("").Of(file) != nil }

// ids finds the ids of requirements in text.
type ids struct {
	custom  bool
	compile func() (*regexp.Regexp, error)
}

// A hit is an id and its offset in some text.
type hit struct {
	id     string
	offset int
}

func (h hit) end() int { return h.offset + len(h.id) }

// find returns the ids that stand in the text as whole words.
func (p *ids) find(text string) []hit {
	if !p.custom && !hasDefaultForm(text) {
		return nil
	}
	pattern, err := p.compile()
	if err != nil {
		return nil
	}
	var hits []hit
	for _, m := range pattern.FindAllStringIndex(text, -1) {
		if m[0] < m[1] && !isAlphanumeric(text, m[0]-1) && !isAlphanumeric(text, m[1]) {
			hits = append(hits, hit{text[m[0]:m[1]], m[0]})
		}
	}
	return hits
}

// hasDefaultForm spares the regular expression most text, in which no digit follows a capital and a hyphen.
func hasDefaultForm(text string) bool {
	for i := 0; ; {
		next := strings.IndexByte(text[i:], '-')
		if i += next + 1; next < 0 || i == len(text) {
			return false
		}
		if i >= 2 && unicode.IsUpper(rune(text[i-2])) && (unicode.IsDigit(rune(text[i])) || unicode.IsUpper(rune(text[i]))) {
			return true
		}
	}
}

func isAlphanumeric(text string, i int) bool {
	return 0 <= i && i < len(text) && text[i] < unicode.MaxASCII && (unicode.IsLetter(rune(text[i])) || unicode.IsDigit(rune(text[i])))
}

// words splits an id or a test's name where letters, digits and case change, and drops leading
// zeros, so that REQ-001, req_1 and Req001 are alike.
func words(name string) []string {
	var all []string
	runes := []rune(name)
	start := 0
	for i := 1; i <= len(runes); i++ {
		if i < len(runes) && continuesWord(runes, i) {
			continue
		}
		if word := strings.ToLower(string(runes[start:i])); unicode.IsDigit(runes[start]) {
			all = append(all, cmp.Or(strings.TrimLeft(word, "0"), "0"))
		} else if unicode.IsLetter(runes[start]) {
			all = append(all, word)
		}
		start = i
	}
	return all
}

func continuesWord(runes []rune, i int) bool {
	before, r := runes[i-1], runes[i]
	switch {
	case unicode.IsDigit(r):
		return unicode.IsDigit(before)
	case unicode.IsUpper(r):
		return unicode.IsUpper(before) && (i+1 == len(runes) || !unicode.IsLower(runes[i+1]))
	}
	return unicode.IsLetter(r) && unicode.IsLetter(before)
}

// key is what all spellings of an id have in common.
func key(words []string) string {
	var key strings.Builder
	for i, word := range words {
		if i > 0 && isNumber(word) && isNumber(words[i-1]) {
			key.WriteByte('.')
		}
		key.WriteString(word)
	}
	return key.String()
}

func isNumber(word string) bool { return strings.Trim(word, "0123456789") == "" }

// A definition says that a file defines an id.
type definition struct {
	ID string
	// ByTag marks a Gherkin tag, which defines only what no document does.
	ByTag bool `json:",omitempty"`
}

const definitionTopic lang.Topic[definition] = "requirement/definition"

// defined returns the definitions of the id with the key, those in documents first.
func defined(s *lang.Scope, key string) []lang.Found[definition] {
	all := definitionTopic.Lookup(s, key)
	inDocuments := slices.DeleteFunc(slices.Clone(all), func(d lang.Found[definition]) bool { return d.Value.ByTag })
	if len(inDocuments) > 0 {
		return inDocuments
	}
	return all
}

// familyOf returns the key under which a file says that it defines an id with the same first word.
func familyOf(id string) string {
	all := words(id)
	return "requirement/family:" + key(all[:min(len(all), 1)])
}
