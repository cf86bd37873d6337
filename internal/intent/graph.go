package intent

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
)

// A Graph is what some intents declare together. It is safe for concurrent reading.
type Graph struct {
	steps []*step
	named map[string]*step
	nodes map[string]*node
	edges map[Edge]*edge
}

// A Node is a declared node, or what intents have said of a derived one.
type Node struct {
	ID string `json:"id"`
	// Props holds no nulls. A declared node's label is its TypeProp.
	Props Props `json:"props,omitempty"`
	// CreatedBy names an intent. It is empty for a derived node.
	CreatedBy string `json:"created_by,omitempty"`
	// ChangedBy names the last intent that created or updated the node.
	ChangedBy string `json:"changed_by"`
}

// Layer returns the layer of a declared node.
func (n Node) Layer() graph.Layer {
	layer, _ := LayerOf(n.ID)
	return layer
}

// Type returns the label of a declared node.
func (n Node) Type() graph.NodeType {
	return graph.NodeType(NewNode{ID: n.ID, Label: n.Props.Text(TypeProp)}.label())
}

// Name returns the node's name, which defaults to its id without the prefix.
func (n Node) Name() string {
	_, name, _ := strings.Cut(n.ID, ":")
	return cmp.Or(n.Props.Text(NameProp), name)
}

// Status returns the status that intents have given the node.
func (n Node) Status() Status { return cmp.Or(Status(n.Props.Text(StatusProp)), Active) }

// Pointer returns what the node's path points at.
func (n Node) Pointer() Pointer { return ParsePointer(n.Props.Text(PathProp)) }

func (n NewNode) label() string {
	switch layer, _ := LayerOf(n.ID); {
	case n.Label != "":
		return n.Label
	case layer == graph.RequirementLayer:
		return "Requirement"
	case layer == graph.ModuleLayer:
		return "Module"
	}
	return "Dataset"
}

// Node returns the declared node with the id.
func (g *Graph) Node(id string) (Node, bool) {
	if n := g.nodes[id]; n != nil && n.declared() {
		return n.state(), true
	}
	return Node{}, false
}

// Nodes returns the declared nodes, sorted by id.
func (g *Graph) Nodes() []Node { return g.nodesWhere((*node).declared) }

// Annotated returns the nodes that intents have updated without declaring them, sorted by id.
func (g *Graph) Annotated() []Node {
	return g.nodesWhere(func(n *node) bool {
		return n.changed != nil && !n.declared() && (len(n.exists) == 0 || n.changed.follows(n.exists[len(n.exists)-1].by))
	})
}

func (g *Graph) nodesWhere(keep func(*node) bool) (nodes []Node) {
	for _, id := range slices.Sorted(maps.Keys(g.nodes)) {
		if n := g.nodes[id]; keep(n) {
			nodes = append(nodes, n.state())
		}
	}
	return nodes
}

func (n *node) state() Node {
	state := Node{ID: n.id, Props: Props{}}
	for key, writes := range n.props {
		if len(writes) > 0 && writes[len(writes)-1].value != nil {
			state.Props[key] = writes[len(writes)-1].value
		}
	}
	if n.declared() {
		state.CreatedBy = n.exists[len(n.exists)-1].by.Name
	}
	if n.changed != nil {
		state.ChangedBy = n.changed.Name
	}
	return state
}

// A DeclaredEdge is an edge of the graph, with the name of the intent that created it.
type DeclaredEdge struct {
	NewEdge
	CreatedBy string `json:"created_by"`
}

// Edge returns the declared edge.
func (g *Graph) Edge(key Edge) (DeclaredEdge, bool) {
	if e := g.edges[key]; e != nil && e.live {
		return DeclaredEdge{*e.last().value, e.last().by.Name}, true
	}
	return DeclaredEdge{}, false
}

// Edges returns the declared edges, in the order of their creation.
func (g *Graph) Edges() (edges []DeclaredEdge) {
	for _, s := range g.steps {
		for _, created := range s.EdgesToCreate {
			if e, ok := g.Edge(created.Edge); ok && e.CreatedBy == s.Name {
				edges = append(edges, e)
			}
		}
	}
	return edges
}

// Intents returns the intents in the order in which they apply.
func (g *Graph) Intents() []*Intent {
	intents := make([]*Intent, len(g.steps))
	for i, s := range g.steps {
		intents[i] = s.Intent
	}
	return intents
}

// An Event is something that an intent did to a node or to an edge.
type Event struct {
	Kind EventKind `json:"kind"`
	// Node is as the intent left it or, if removed, as it was. It is nil for an edge.
	Node *Node `json:"node,omitempty"`
	Edge *Edge `json:"edge,omitempty"`
	// Props is what the intent itself set, with FollowUpProp.
	Props Props `json:"props,omitempty"`
}

// An EventKind says what happened.
type EventKind string

// The kinds of event.
const (
	Created EventKind = "created"
	Updated EventKind = "updated"
	Removed EventKind = "removed"
)

func (n *node) event(kind EventKind, props Props) Event {
	state := n.state()
	return Event{Kind: kind, Node: &state, Props: props}
}

// Events returns what the named intent did. The removal of a node is followed by those of its edges.
func (g *Graph) Events(name string) []Event {
	if s := g.named[name]; s != nil {
		return s.events
	}
	return nil
}

// Check returns what is wrong with the named intent in its place: it creates what exists, or names
// what does not. Of an id that is not declared it asks derived, which returns an error that says
// why there is no such node. The faults have no Path.
func (g *Graph) Check(name string, types EdgeTypes, derived func(field Field, id string) error) Faults {
	s := g.named[name]
	if s == nil {
		return nil
	}
	faults := slices.Concat(s.faults, types.Check(s.Intent))
	for _, r := range s.outside {
		// An intent that was written by hand may not say that it is after the node's creation.
		if n := g.nodes[r.id]; n.declared() && !n.exists[len(n.exists)-1].by.follows(s) {
			continue
		}
		if err := derived(r.field, r.id); err != nil {
			faults.Add(r.field, "%v", err)
		}
	}
	return faults
}
