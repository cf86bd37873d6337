package impact

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
)

// noteRequirement notes the requirement at the end of an edge from the node, if there is one.
func (r *Reach) noteRequirement(id string, e graph.Edge) {
	if e.From == id && (e.Type == graph.Implements || e.Type == graph.Tests) && strings.HasPrefix(e.To, "req:") {
		r.requirements[e.To] = true
	}
}

// Requirements returns the requirements that were reached, and those that what was reached
// implements or tests, itself or as a part of a type, table or file.
func (r *Reach) Requirements() []graph.Node {
	asked := map[string]bool{}
	for _, s := range slices.Concat(r.Roots, r.Steps) {
		if s.Node.Layer == graph.RequirementLayer && s.Node.Type != graph.File {
			r.requirements[s.Node.ID] = true
		}
		for n := s.Node; n.Type != graph.File; {
			whole := cmp.Or(n.Parent, graph.FileID(n.Path))
			if asked[whole] {
				break
			}
			asked[whole] = true
			for e := range r.graph.RequirementEdges(whole) {
				r.noteRequirement(whole, e)
			}
			n, _ = r.graph.Node(whole)
		}
	}
	var requirements []graph.Node
	for _, id := range slices.Sorted(maps.Keys(r.requirements)) {
		if n, ok := r.graph.Node(id); ok {
			requirements = append(requirements, n)
		}
	}
	return requirements
}
