package requirement

import (
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// A scenario is a feature, rule or scenario whose tag is a requirement's id.
type scenario struct {
	ID, Title  string
	Start, End int
}

const scenarioTopic lang.Topic[scenario] = "requirement/scenario"

func (p *ids) extractGherkin(file *lang.File, out *lang.Facts) {
	var scenarios []scenario
	// indents holds the indentation of each scenario's keyword: -1 until that is read, and ended after its last line.
	var indents []int
	const ended = -2
	for i, line := range strings.Split(string(file.Text), "\n") {
		text := strings.TrimSpace(line)
		if text == "" || strings.HasPrefix(text, "#") {
			continue
		}
		indent, isTags := strings.Index(line, text), strings.HasPrefix(text, "@")
		for j := range scenarios {
			switch s := &scenarios[j]; {
			case indents[j] == -1 && !isTags:
				_, title, _ := strings.Cut(text, ":")
				s.Title, s.End, indents[j] = strings.TrimSpace(title), i+1, indent
			case indents[j] >= indent && (isTags || strings.Contains(text, ":")):
				indents[j] = ended
			case indents[j] >= 0:
				s.End = i + 1
			}
		}
		if isTags {
			text, _, _ = strings.Cut(text, " #")
			for _, h := range p.find(text) {
				scenarios, indents = append(scenarios, scenario{ID: h.id, Start: i + 1, End: i + 1}), append(indents, -1)
			}
		}
	}
	for _, s := range scenarios {
		definitionTopic.Export(out, key(words(s.ID)), definition{ID: s.ID, ByTag: true})
		out.Export(familyOf(s.ID), nil)
		scenarioTopic.Mention(out, s)
	}
}

// linkScenarios makes a feature file a test of each requirement that it tags, and the definition of those that have no other.
func linkScenarios(s *lang.Scope, scenarios []scenario) {
	for _, tagged := range scenarios {
		d, _ := definitionOf(s, tagged.ID)
		n := entry{id: d.Value.ID, summary: tagged.Title, start: tagged.Start, end: tagged.End}.node()
		if d.Value.ByTag && d.Path == s.Path && !slices.ContainsFunc(s.Nodes, func(made graph.Node) bool { return made.ID == n.ID }) {
			s.Nodes = append(s.Nodes, n)
		}
		s.Exact(graph.FileID(s.Path), graph.Tests, n.ID, tagged.Start)
	}
}
