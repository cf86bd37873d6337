package typescript

import (
	"bytes"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/lang/semantic"
)

var componentPatterns = sync.OnceValue(func() (p struct{ block, code, chain *regexp.Regexp }) {
	p.block = regexp.MustCompile(`(?s)<script((?:[^>"]|"[^"]*")*)>(.*?)</script>|<style.*?</style>|<!--.*?-->`)
	// A tag that names a component, the value of a directive, or braces.
	p.code = regexp.MustCompile(`<([A-Z][\w.]*)|\s(?:[:@#]|v-)[^\s=>]*="([^"]*)"|\{([^{}]*)`)
	// Strings come first so that their words are passed over.
	p.chain = regexp.MustCompile(`'[^'\n]*'|"[^"\n]*"|\.?[\pL_$][\pL\w$]*(?:\??\.[\pL_$][\pL\w$]*)*`)
	return p
})

// extractComponent reads a Vue or Svelte file. The component is one node, which holds the top level
// of its scripts and the names in its markup.
func extractComponent(file *lang.File, out *lang.Facts) {
	scripts, markup, extension := splitComponent(file.Text)
	l, tree := start(&lang.File{Path: file.Path, Text: scripts}, extension, semantic.BlockScope, out)
	if l == nil {
		return
	}
	defer tree.Release()
	name := strings.TrimSuffix(path.Base(file.Path), path.Ext(file.Path))
	component := l.Declare(semantic.Function, name, 1)
	l.Publish(component, graph.Node{Type: graph.Function, Start: 1, End: bytes.Count(file.Text, []byte("\n")), Signature: name, Traits: graph.Exported})
	l.Hold(component)
	l.modular = true
	l.block(tree.Root())
	l.markup(markup)
	l.assignFields()
	l.finishExports(file.Path)
	if options := l.Attached(semantic.Root, defaultExport); options != 0 {
		l.Mention(options)
	}
	l.offer(defaultExport, l.literal(component))
	l.Finish()
}

// splitComponent returns two copies of the text with all else blanked, and the extension for the
// scripts' language.
func splitComponent(text []byte) (scripts, markup []byte, extension string) {
	scripts, markup, extension = blanked(text), bytes.Clone(text), ".js"
	for _, m := range componentPatterns().block.FindAllSubmatchIndex(text, -1) {
		copy(markup[m[0]:], blanked(text[m[0]:m[1]]))
		if m[2] < 0 || bytes.Contains(text[m[2]:m[3]], []byte("json")) {
			continue
		}
		copy(scripts[m[4]:], text[m[4]:m[5]])
		if attributes := text[m[2]:m[3]]; bytes.Contains(attributes, []byte(`="tsx"`)) {
			extension = ".tsx"
		} else if bytes.Contains(attributes, []byte(`="ts"`)) {
			extension = ".ts"
		}
	}
	return scripts, markup, extension
}

func blanked(text []byte) []byte {
	blank := bytes.Repeat([]byte(" "), len(text))
	for i, c := range text {
		if c == '\n' {
			blank[i] = c
		}
	}
	return blank
}

// markup lowers the dotted names in the expressions of a template.
func (l *lowering) markup(text []byte) {
	line, counted := 1, 0
	for _, m := range componentPatterns().code.FindAllSubmatchIndex(text, -1) {
		start, end := max(m[2], m[4], m[6]), max(m[3], m[5], m[7])
		for _, c := range componentPatterns().chain.FindAllIndex(text[start:end], -1) {
			line += bytes.Count(text[counted:start+c[0]], []byte("\n"))
			counted = start + c[0]
			if chain := string(text[counted : start+c[1]]); chain[0] != '\'' && chain[0] != '"' {
				l.dotted(chain, line)
			}
		}
	}
}

// dotted lowers "a.b.c". What a name from the markup itself holds is unknown, so its members are gaps.
func (l *lowering) dotted(chain string, line int) {
	names := strings.Split(strings.ReplaceAll(chain, "?", ""), ".")
	var ref semantic.Ref
	if l.Visible(names[0]) != 0 {
		ref = l.Name(names[0], line, 0)
	}
	for _, name := range names[1:] {
		ref = l.Member(ref, name, line)
	}
}
