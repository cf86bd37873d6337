package index

import "github.com/ripple-graph/ripple/internal/graph"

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
	overlaid.overlay = overlay
	return &overlaid
}

// Overlay returns the graph's overlay, or nil.
func (g *Graph) Overlay() Overlay { return g.overlay }

// Twins returns the nodes that are the same thing under another name.
func (g *Graph) Twins(id string) []graph.Node {
	if g.overlay == nil {
		return nil
	}
	return g.overlay.Twins(id)
}
