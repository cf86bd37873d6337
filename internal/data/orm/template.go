package orm

import (
	"io"
	"regexp"
	"strings"
	"sync"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// maxTemplate is how many bytes of a template are read.
const maxTemplate = 1 << 20

var templatePatterns = sync.OnceValue(func() (p struct{ tag, loop, path *regexp.Regexp }) {
	p.tag = regexp.MustCompile(`(?s)\{#.*?#\}|\{\{.*?\}\}|\{%.*?%\}`)
	p.loop = regexp.MustCompile(`^\{%[-+]?\s*for\s+(\w+)\s+in\s+([\w.]+)`)
	p.path = regexp.MustCompile(`"[^"]*"|'[^']*'|[A-Za-z_]\w*(?:\.\w+)+`)
	return p
})

// extractTemplate reads the variables of a Django or Jinja template, as in {{ user.email }}. Which
// rows a view passes is not traced, so only a variable's name, or a loop over a relation, gives its model.
func extractTemplate(file *lang.File, out *lang.Facts) {
	if !strings.Contains("/"+file.Path, "/templates/") {
		return
	}
	raw, _ := io.ReadAll(io.NewSectionReader(file.Raw, 0, maxTemplate))
	text, from, patterns := string(raw), graph.FileID(file.Path), templatePatterns()
	loops := map[string]ref{}
	follow := func(words []string) ref {
		if len(words) > 1 && words[0] == "request" {
			words = words[1:]
		}
		return ref{Model: variableKey(words[0])}.then(words[1:]...)
	}
	line, counted := 1, 0
	for _, at := range patterns.tag.FindAllStringIndex(text, -1) {
		tag := text[at[0]:at[1]]
		if tag[1] == '#' {
			continue
		}
		for _, found := range patterns.path.FindAllStringIndex(tag, -1) {
			line, counted = line+strings.Count(text[counted:at[0]+found[0]], "\n"), at[0]+found[0]
			words := strings.Split(tag[found[0]:found[1]], ".")
			for i := 1; i < len(words) && isWordByte(words[0][0]); i++ {
				u := use{From: from, Variable: follow(words[:i]), Names: []name{{Text: words[i], From: from, Line: line, Operator: true}}}
				if over, ok := loops[words[0]]; ok {
					u.ref, u.Rule = over.then(words[1:i]...), variableRule
				}
				if u.Model != "" || u.Variable.Model != "" {
					uses.Mention(out, u)
				}
			}
		}
		if loop := patterns.loop.FindStringSubmatch(tag); loop != nil {
			delete(loops, loop[1])
			r := follow(strings.Split(strings.TrimSuffix(loop[2], ".all"), "."))
			if r.Model != "" {
				loops[loop[1]] = r
			}
		}
	}
}
