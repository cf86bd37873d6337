package dbt

import (
	"path"
	"regexp"
	"strings"
	"sync"
)

// A Name is a name in a Jinja tag, at a byte offset.
type Name struct {
	Text   string
	Offset int
}

// A Macro is a macro or a generic test, which ends before the offset End.
type Macro struct {
	Name
	Signature string
	End       int
}

var patterns = sync.OnceValue(func() (p struct{ macro, snapshot, tag, call *regexp.Regexp }) {
	p.macro = regexp.MustCompile(`(?s)\{%[-+]?\s*(?:macro|test)\s+((\w+)\s*\(.*?\))\s*-?%\}.*?\{%[-+]?\s*end(?:macro|test)\s*-?%\}`)
	p.snapshot = regexp.MustCompile(`\{%[-+]?\s*snapshot\s+(\w+)`)
	p.tag = regexp.MustCompile(`(?s)\{#.*?#\}|\{\{.*?\}\}|\{%.*?%\}`)
	p.call = regexp.MustCompile(`\.?\b(\w+)\s*\(`)
	return p
})

// Macros returns the macros that a file defines.
func Macros(text string) (macros []Macro) {
	if !strings.Contains(text, "{%") {
		return nil
	}
	for _, m := range patterns().macro.FindAllStringSubmatchIndex(text, -1) {
		macros = append(macros, Macro{Name{text[m[4]:m[5]], m[4]}, text[m[2]:m[3]], m[1]})
	}
	return macros
}

// Calls returns the names that a file's tags call, other than those of packages.
func Calls(text string) (names []Name) {
	for _, tag := range patterns().tag.FindAllStringIndex(text, -1) {
		if text[tag[0]+1] == '#' {
			continue
		}
		for _, m := range patterns().call.FindAllStringSubmatchIndex(text[tag[0]:tag[1]], -1) {
			if m[0] == m[2] {
				names = append(names, Name{text[tag[0]+m[2] : tag[0]+m[3]], tag[0] + m[2]})
			}
		}
	}
	return names
}

// ModelName returns the name by which ref knows the model in a file.
func ModelName(file, text string) string {
	if strings.Contains(text, "endsnapshot") {
		if m := patterns().snapshot.FindStringSubmatch(text); m != nil {
			return m[1]
		}
	}
	return strings.TrimSuffix(path.Base(file), path.Ext(file))
}
