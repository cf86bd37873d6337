package index

import (
	"slices"

	"github.com/ripple-graph/ripple/internal/graph"
)

// An Overlay adds to a graph what no file's passes derive.
type Overlay interface {
	// Node answers in place of the graph. What the other methods return is added to the graph's own answer.
	Node(id string) (graph.Node, bool)
	Edges(id string) []graph.Edge
	Parts(whole graph.Node) []graph.Node
	Named(name string) []graph.Node
	Problems() []graph.Gap
	Twins(id string) []graph.Node
}

// With returns the graph under an overlay. The two share what they have read, and so are for the same goroutine.
func (g *Graph) With(overlay Overlay) *Graph {
	overlaid := *g
	overlaid.overlays = append(slices.Clip(g.overlays), overlay)
	return &overlaid
}

// Overlay returns the graph's top overlay, or nil.
func (g *Graph) Overlay() Overlay {
	if len(g.overlays) == 0 {
		return nil
	}
	return g.overlays[len(g.overlays)-1]
}

// Twins returns the nodes that are the same thing under another name.
func (g *Graph) Twins(id string) []graph.Node {
	if top := g.Overlay(); top != nil {
		return top.Twins(id)
	}
	return nil
}
