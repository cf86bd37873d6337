package impact

import (
	"fmt"
	"slices"

	"github.com/ripple-graph/ripple/internal/graph"
)

// Gaps returns where the answer may be incomplete: unresolved uses of the names that changed, then
// the files and places that could not be read, first those in files that the change has reached.
func (r *Reach) Gaps() []graph.Gap {
	var gaps []graph.Gap
	seen := map[graph.Gap]bool{}
	reached := map[string]bool{}
	for _, s := range slices.Concat(r.Roots, r.Steps) {
		reached[s.Node.Path] = true
		// A root's parts count only if they break, and so do the mirrors that a change of shape has reached.
		if s.Previous != nil && !s.Change.breaks() {
			continue
		}
		for _, gap := range r.graph.Unresolved(s.Node.Name) {
			if !seen[gap] && r.mayMean(gap, s.Node) {
				seen[gap] = true
				gap.Reason = fmt.Sprintf("this use of %q could not be resolved, and may mean %s", gap.Name, graph.Qualified(s.Node.ID))
				gaps = append(gaps, gap)
			}
		}
	}
	var elsewhere []graph.Gap
	for _, gap := range r.graph.Problems() {
		if reached[gap.Path] {
			gaps = append(gaps, gap)
		} else {
			elsewhere = append(elsewhere, gap)
		}
	}
	return append(gaps, elsewhere...)
}

// mayMean reports whether a use could be of the node. Code spells names exactly, and cannot name
// the symbols of another family of languages.
func (r *Reach) mayMean(use graph.Gap, n graph.Node) bool {
	if n.Layer != graph.ModuleLayer {
		return true
	}
	a, b := r.graph.Language(use.Path), r.graph.Language(n.Path)
	return use.Name == n.Name && a != nil && b != nil && a.Resolver == b.Resolver
}
