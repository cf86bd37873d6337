package requirement

import (
	"path"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// An entry is a requirement as a document states it.
type entry struct {
	id, summary string
	start, end  int
	// parent is the id of the requirement in whose section or item this one stands.
	parent string
	text   []passage
}

// A passage is a line of a requirement's text, or a cell with its column's name.
type passage struct {
	line int
	text string
}

func (e entry) node() graph.Node {
	return graph.Node{
		ID: graph.RequirementID(e.id), Type: graph.Requirement, Layer: graph.RequirementLayer, Name: e.id,
		Line: e.start, Start: e.start, End: e.end, Summary: lang.Summary(e.summary),
	}
}

// define makes the nodes of a document's requirements. An id that the document repeats keeps its first entry.
func (p *ids) define(out *lang.Facts, entries []entry) {
	seen := map[string]bool{}
	for _, e := range entries {
		if !seen[e.id] {
			seen[e.id] = true
			out.Nodes = append(out.Nodes, e.node())
			definitionTopic.Export(out, key(words(e.id)), definition{ID: e.id})
			out.Export(familyOf(e.id), nil)
			mentionTopic.Mention(out, mention{ID: e.id, Line: e.start})
		}
		if e.parent != "" && e.parent != e.id {
			out.Exact(graph.RequirementID(e.parent), graph.RefinedBy, graph.RequirementID(e.id), e.start)
		}
		for _, passage := range e.text {
			p.relate(out, e.id, passage)
			claim(out, e.id, passage)
		}
	}
}

// relate records the other requirements that a passage mentions. The words before an id say how the two relate.
func (p *ids) relate(out *lang.Facts, id string, in passage) {
	cue, after := "", 0
	for _, h := range p.find(in.text) {
		// In a list of ids, the words before the first hold for all.
		if between := strings.Join(words(in.text[after:h.offset]), " "); between != "" && between != "and" && between != "or" {
			cue = between
		}
		if after = h.end(); h.id == id {
			continue
		}
		m := mention{ID: h.id, From: graph.RequirementID(id), Type: graph.DependsOn, Line: in.line}
		says := func(phrases ...string) bool {
			return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.HasSuffix(cue, phrase) })
		}
		switch {
		case says("refined by", "children", "child"):
			m.Type = graph.RefinedBy
		case says("refines", "parent", "parent id", "derived from", "part of"):
			m.Type, m.Reversed = graph.RefinedBy, true
		case says("required by", "needed by", "blocks"):
			m.Reversed = true
		case !says("depends on", "depends", "dependencies", "requires", "needs", "blocked by"):
			m.Rule = "a requirement depends on those that its text mentions"
		}
		mentionTopic.Mention(out, m)
	}
}

// isRecord reports whether a document tells of requirements that are stated elsewhere, or is a sample for tests.
func isRecord(file string) bool {
	name := words(strings.TrimSuffix(path.Base(file), path.Ext(file)))
	return strings.Contains("/"+file, "/testdata/") || slices.ContainsFunc(name, func(word string) bool {
		return slices.Contains([]string{"changelog", "traceability", "rtm"}, word)
	}) || slices.Contains([]string{"changes", "history", "news", "releases", "releasenotes", "changelog", "whatsnew"}, key(name))
}
