package impact

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/index"
)

const (
	maxSuggestions = 5
	// maxSuggestedLength is the longest target that is worth comparing with every name.
	maxSuggestedLength = 300
)

// suggestions returns the nodes whose names are a slip away from the target's last name, or hold
// it. Those nearest to the whole target come first.
func suggestions(g *index.Graph, target string) []graph.Node {
	target = strings.ToLower(graph.Qualified(target))
	name := target[strings.LastIndexAny(target, ".#/")+1:]
	if name == "" || len(target) > maxSuggestedLength {
		return nil
	}
	type scored struct {
		graph.Node
		distance int
	}
	var near []scored
	consider := func(n graph.Node, typed string) {
		if candidate := strings.ToLower(n.Name); resembles(candidate, typed) {
			whole := levenshtein.ComputeDistance(strings.ToLower(graph.Qualified(n.ID)), target)
			near = append(near, scored{n, 4*levenshtein.ComputeDistance(candidate, typed) + whole})
		}
	}
	for _, file := range g.Files() {
		n, _ := g.Node(graph.FileID(file.Path))
		consider(n, path.Base(target))
		for _, n := range g.NodesIn(file.Path) {
			consider(n, name)
		}
	}
	for _, n := range declaredNodes(g) {
		n.Name = graph.Qualified(n.ID)
		consider(n, target)
	}
	slices.SortStableFunc(near, func(a, b scored) int { return cmp.Compare(a.distance, b.distance) })
	var nodes []graph.Node
	for _, s := range near[:min(len(near), maxSuggestions)] {
		nodes = append(nodes, s.Node)
	}
	return nodes
}

func resembles(candidate, typed string) bool {
	slips := 1 + len(typed)/5
	if len(typed) >= 3 && strings.Contains(candidate, typed) {
		return true
	}
	return max(len(candidate)-len(typed), len(typed)-len(candidate)) <= slips &&
		levenshtein.ComputeDistance(candidate, typed) <= min(slips+1, (len(typed)+1)/2)
}

const maxCompletions = 200

// Completions returns the qualified names that start with what was typed, sorted.
func Completions(g *index.Graph, typed string) []string {
	var names []string
	for _, file := range g.Files() {
		for _, n := range g.NodesIn(file.Path) {
			if name := graph.Qualified(n.ID); strings.HasPrefix(name, typed) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	return names[:min(len(names), maxCompletions)]
}
