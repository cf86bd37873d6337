package impact

import (
	"github.com/ripple-graph/ripple/internal/declared"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/index"
)

// A declared node that points at one file or symbol is that derived node under another name. A
// change that reaches one of the twins reaches the other in the same hop.

// addTwins adds the other names of a root. Declared nodes that merely share a file are not one another.
func (w *walk) addTwins(root *Step) {
	if root.Previous != nil && root.Previous.Node.Is(graph.FromIntent) && root.Previous.Node.Path == root.Node.Path && !root.Node.Is(graph.FromIntent) {
		return
	}
	for _, twin := range w.graph.Twins(root.Node.ID) {
		w.addRoot(&Step{Node: twin, Change: root.Change, Previous: root})
	}
}

// arriveAtTwins takes the same step to each other name of its node. A whole that is reached from a
// part stays alone, or the change of one column would reach every reader of its file.
func (w *walk) arriveAtTwins(s *Step) {
	if s.Via.Type == graph.Contains {
		return
	}
	for _, twin := range w.graph.Twins(s.Node.ID) {
		same := *s
		if same.Node, same.Alias = twin, ""; s.Via.From == s.Node.ID {
			same.Via.From = twin.ID
		} else {
			same.Via.To = twin.ID
		}
		if twin.Is(graph.FromIntent) {
			s.Alias = twin.ID
		} else {
			same.Alias = s.Node.ID
		}
		w.arrive(&same)
	}
}

// declaredNodes returns every node that intents declare.
func declaredNodes(g *index.Graph) (nodes []graph.Node) {
	if layer := declared.Of(g); layer != nil {
		for _, id := range layer.IDs() {
			n, _ := g.Node(id)
			nodes = append(nodes, n)
		}
	}
	return nodes
}
