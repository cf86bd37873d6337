package intent

import "slices"

// Fold applies intents in their partial order. It never fails: what cannot apply is left out, and
// Check and Conflicts tell of it. The order of the argument does not matter.
func Fold(intents []*Intent) *Graph {
	g := &Graph{named: map[string]*step{}, nodes: map[string]*node{}, edges: map[Edge]*edge{}}
	for _, s := range order(intents) {
		g.apply(s)
	}
	return g
}

// Add applies a new intent on top of all others, to see what it would do.
func (g *Graph) Add(in *Intent) {
	s := &step{Intent: in}
	for _, name := range in.After {
		if parent := g.named[name]; parent != nil {
			s.follow(parent)
		}
	}
	g.apply(s)
}

// A node is all that intents have said of one id, be it declared, derived or removed.
type node struct {
	id     string
	exists register[bool]
	props  map[string]register[any]
	// touched holds the latest steps that name the node in any way.
	touched register[struct{}]
	// changed is the last step that created or updated it.
	changed *step
	edges   []*edge
}

type edge struct {
	Edge
	// exists holds nil for a removal.
	exists register[*NewEdge]
	// live is false once the edge, or one of its ends, is removed.
	live bool
}

// declared reports whether the node was created and not removed since.
func (n *node) declared() bool { return len(n.exists) > 0 && n.exists[len(n.exists)-1].value }

// agreed reports whether the step being applied can have had no conflict over the node to settle:
// there is none, and no step that it has not seen may have settled one first.
func (n *node) agreed() bool { return len(n.touched) == 1 && len(n.conflicts()) == 0 }

func (g *Graph) apply(s *step) {
	g.steps, g.named[s.Name] = append(g.steps, s), s
	for _, id := range s.IDs() {
		if g.nodes[*id] == nil {
			g.nodes[*id] = &node{id: *id}
		}
		g.nodes[*id].touched.set(s, struct{}{})
	}
	for i, e := range s.EdgesToRemove {
		g.removeEdge(s, Field{List: edgesToRemove, Index: i}, e)
	}
	for i, id := range s.NodesToRemove {
		g.removeNode(s, Field{List: nodesToRemove, Index: i}, g.nodes[id])
	}
	for i, n := range s.NodesToCreate {
		g.createNode(s, Field{nodesToCreate, i, "id"}, n)
	}
	for i, n := range s.NodesToUpdate {
		g.updateNode(s, Field{nodesToUpdate, i, "id"}, n)
	}
	for i := range s.EdgesToCreate {
		g.createEdge(s, i)
	}
}

func (g *Graph) createNode(s *step, field Field, created NewNode) {
	n := g.nodes[created.ID]
	if i := slices.IndexFunc(n.exists, func(w write[bool]) bool { return w.value && s.follows(w.by) }); i >= 0 && n.agreed() {
		s.faults.Add(field, "%s exists already, from %s; change it in nodes_to_update", n.id, n.exists[i].by.Path())
	}
	n.reset(s, true)
	n.set(s, Props{TypeProp: created.label()})
	n.set(s, created.Props)
	s.events = append(s.events, n.event(Created, created.Props))
}

func (g *Graph) updateNode(s *step, field Field, update NodeUpdate) {
	n := g.nodes[update.ID]
	s.refer(field, n)
	n.set(s, update.Props)
	s.events = append(s.events, n.event(Updated, update.Props))
}

func (g *Graph) removeNode(s *step, field Field, n *node) {
	// To remove again what is removed takes that side of a conflict.
	if n.agreed() && !slices.ContainsFunc(n.exists, func(w write[bool]) bool { return !w.value && s.joins(w.by, n.id) }) {
		s.refer(field, n)
	}
	s.events = append(s.events, n.event(Removed, nil))
	for _, e := range n.edges {
		// An edge that the step has not seen stays, to be there if the conflict is settled by keeping the node.
		e.exists.clear(s)
		s.refresh(e)
	}
	n.reset(s, false)
}

// reset starts or ends a node's life. Of its properties, only what the step has not seen is left.
func (n *node) reset(s *step, exists bool) {
	n.exists.set(s, exists)
	for key, writes := range n.props {
		writes.clear(s)
		n.props[key] = writes
	}
}

func (n *node) set(s *step, props Props) {
	n.changed = s
	if n.props == nil {
		n.props = map[string]register[any]{}
	}
	for key, value := range props {
		if key != FollowUpProp {
			writes := n.props[key]
			writes.set(s, value)
			n.props[key] = writes
		}
	}
}

func (g *Graph) createEdge(s *step, i int) {
	created := &s.EdgesToCreate[i]
	from, to := g.nodes[created.From], g.nodes[created.To]
	s.refer(Field{edgesToCreate, i, "from"}, from)
	s.refer(Field{edgesToCreate, i, "to"}, to)
	e := g.edges[created.Edge]
	if e == nil {
		e = &edge{Edge: created.Edge}
		g.edges[e.Edge] = e
		if from.edges = append(from.edges, e); to != from {
			to.edges = append(to.edges, e)
		}
	}
	if e.live && e.knownTo(s) {
		s.faults.Add(Field{List: edgesToCreate, Index: i}, "%s exists already, from %s; leave it out", e.Edge, e.last().by.Path())
	}
	e.exists.set(s, created)
	s.refresh(e)
}

func (g *Graph) removeEdge(s *step, field Field, removed Edge) {
	e := g.edges[removed]
	if e == nil || !e.live && e.knownTo(s) {
		s.faults.Add(field, "%s is not a declared edge; query_context lists a node's edges, and one that comes from code goes when the code does", removed)
		return
	}
	e.exists.set(s, nil)
	s.refresh(e)
}

func (e *edge) last() write[*NewEdge] { return e.exists[len(e.exists)-1] }

// knownTo reports whether the step has seen the edge as it is, and can have had no conflict over it to settle.
func (e *edge) knownTo(s *step) bool {
	return len(e.exists) > 0 && !e.inConflict() && s.follows(e.last().by) && !s.joins(e.last().by, e.From)
}

// refresh makes the edge live or not, as its last write says, and records a change as the step's event.
func (s *step) refresh(e *edge) {
	was := e.live
	e.live = len(e.exists) > 0 && e.last().value != nil
	switch {
	case e.live && !was:
		s.events = append(s.events, Event{Kind: Created, Edge: &e.Edge, Props: e.last().value.Props})
	case was && !e.live:
		s.events = append(s.events, Event{Kind: Removed, Edge: &e.Edge})
	}
}

// refer notes a place that needs the node to exist. A removal that the step has not seen is a conflict, and not its fault.
func (s *step) refer(field Field, n *node) {
	if !n.declared() && !slices.ContainsFunc(n.exists, func(w write[bool]) bool { return w.value || !s.follows(w.by) }) {
		s.outside = append(s.outside, reference{field, n.id})
	}
}
