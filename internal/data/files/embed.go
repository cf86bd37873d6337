package files

import (
	"bytes"
	"path"
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// observeEmbeds makes the variable below each go:embed directive a reader of its files.
func observeEmbeds(file *lang.File, out *lang.Facts) {
	const directive = "//go:embed "
	if !bytes.Contains(file.Text, []byte(directive)) {
		return
	}
	for i, line := range strings.Split(string(file.Text), "\n") {
		patterns, ok := strings.CutPrefix(strings.TrimSpace(line), directive)
		if !ok {
			continue
		}
		var below graph.Node
		for _, n := range out.Nodes {
			if n.Line > i+1 && (below.ID == "" || n.Line < below.Line) {
				below = n
			}
		}
		if below.Type != graph.Variable {
			continue
		}
		for pattern := range strings.FieldsSeq(patterns) {
			pattern = strings.TrimPrefix(strings.Trim(pattern, "\"`"), "all:")
			if path.Ext(pattern) == "" && !strings.HasSuffix(pattern, "*") {
				readEmbedded(file, out, below.ID, i+1, pattern+"/**")
			}
			readEmbedded(file, out, below.ID, i+1, pattern)
		}
	}
}

func readEmbedded(file *lang.File, out *lang.Facts, variable string, line int, pattern string) {
	template := lang.ThisFile + path.Join(path.Dir(file.Path), pattern)
	actTopic.Mention(out, act{Verb: reads, From: variable, Line: line, Object: text(template)})
}
