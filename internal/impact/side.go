package impact

import (
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/index"
	"github.com/ripple-graph/ripple/internal/source"
)

// A side is one of a diff's two states. It reads each file once.
type side struct {
	*index.Graph
	lines    func(path string) []string
	nodes    func(path string) []graph.Node
	contents func(path string) index.Contents
}

func newSide(g *index.Graph) *side {
	return &side{g, memoize(g.Lines), memoize(g.NodesIn), memoize(g.Contents)}
}

func memoize[T any](compute func(string) T) func(string) T {
	known := map[string]T{}
	return func(key string) T {
		if _, ok := known[key]; !ok {
			known[key] = compute(key)
		}
		return known[key]
	}
}

// fileNode returns the node of a file that is really there, and not only written by some program.
func (s *side) fileNode(path string) (graph.Node, bool) {
	if _, listed := source.Find(s.Files(), path); !listed {
		return graph.Node{}, false
	}
	return s.Node(graph.FileID(path))
}

// line returns a line's text without the space and the comma that depend on its neighbours.
func (s *side) line(path string, number int) string {
	if lines := s.lines(path); 1 <= number && number <= len(lines) {
		return strings.TrimRight(lines[number-1], " \t,")
	}
	return ""
}

// ownText returns the lines of a declaration without blank ones, and without those of the
// declarations inside it and the comments that go with them.
func (s *side) ownText(n graph.Node) []string {
	inner := map[int]bool{}
	for _, other := range s.nodes(n.Path) {
		if other.Start > n.Line && other.End <= n.End {
			for line := other.Start; line <= other.End; line++ {
				inner[line] = true
			}
		}
	}
	var text []string
	for number := n.Start; number <= n.End; number++ {
		line := s.line(n.Path, number)
		if !inner[number] && line != "" && (len(inner) == 0 || n.Layer == graph.RequirementLayer || !looksLikeComment(line)) {
			text = append(text, line)
		}
	}
	return text
}

func looksLikeComment(line string) bool {
	line = strings.TrimSpace(line) + " "
	return slices.ContainsFunc([]string{"//", "# ", "/*", "* ", "*/", "-- "}, func(sign string) bool { return strings.HasPrefix(line, sign) })
}

// looseCode returns the lines outside all declarations that use something, imports aside.
func (s *side) looseCode(path string) []string {
	var text []string
	for _, e := range s.contents(path).Edges {
		if e.From == graph.FileID(path) && e.Type != graph.Imports {
			text = append(text, s.line(path, e.Line))
		}
	}
	return text
}

// findLine returns the line of the node that has the text and is nearest to the hint, or 0.
func (s *side) findLine(n graph.Node, text string, hint int) (found int) {
	start, end := n.Start, n.End
	if n.Type == graph.File || !n.Holds(n.Line) {
		start, end = 1, len(s.lines(n.Path))
	}
	distance := func(line int) int { return max(line-hint, hint-line) }
	for line := start; line <= end; line++ {
		if strings.TrimSpace(s.line(n.Path, line)) == strings.TrimSpace(text) && (found == 0 || distance(line) < distance(found)) {
			found = line
		}
	}
	return found
}
