package intent

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// A Conflict is between intents of which none is after another. Until a later one settles it, the
// last of them in the graph's order counts.
type Conflict struct {
	// Node is what they disagree on or, for an edge, its start.
	Node string `json:"node"`
	// Property is set if they give it different values, and Edge if they disagree on an edge.
	// With neither, one removes the node and another uses it.
	Property string `json:"property,omitempty"`
	Edge     *Edge  `json:"edge,omitempty"`
	// Intents holds their names, sorted.
	Intents []string `json:"intents"`
}

// Error gives the cause and the mend.
func (c Conflict) Error() string {
	paths := make([]string, len(c.Intents))
	for i, name := range c.Intents {
		paths[i] = Path(name)
	}
	cause := fmt.Sprintf("one removes %s and another uses it", c.Node)
	mend := "has it in nodes_to_remove, or in nodes_to_create to keep it"
	if c.Property != "" {
		cause = fmt.Sprintf("they set %s of %s differently", c.Property, c.Node)
		mend = fmt.Sprintf("sets props.%s of that node in nodes_to_update", c.Property)
	} else if c.Edge != nil {
		cause = fmt.Sprintf("they disagree on the edge %s", c.Edge)
		mend = "has it in edges_to_remove, or in edges_to_create to keep it"
	}
	return fmt.Sprintf("%s are in conflict: %s; submit an intent that %s", strings.Join(paths, " and "), cause, mend)
}

// Conflicts returns the conflicts that are not settled, sorted by node.
func (g *Graph) Conflicts() (conflicts []Conflict) {
	for _, n := range g.nodes {
		conflicts = append(conflicts, n.conflicts()...)
	}
	for _, e := range g.edges {
		if e.inConflict() {
			conflicts = append(conflicts, Conflict{Node: e.From, Edge: &e.Edge, Intents: names(e.exists.writers())})
		}
	}
	slices.SortFunc(conflicts, func(a, b Conflict) int {
		return cmp.Or(cmp.Compare(a.Node, b.Node), cmp.Compare(a.Property, b.Property), cmp.Or(a.Edge, &Edge{}).compare(*cmp.Or(b.Edge, &Edge{})))
	})
	return conflicts
}

func (n *node) conflicts() (conflicts []Conflict) {
	if sides := n.removedInUse(); sides != nil {
		return []Conflict{{Node: n.id, Intents: names(sides)}}
	}
	for key, writes := range n.props {
		if differ(writes) {
			conflicts = append(conflicts, Conflict{Node: n.id, Property: key, Intents: names(writes.writers())})
		}
	}
	return conflicts
}

// removedInUse returns the steps that remove the node and those that use it unaware, if there are both.
func (n *node) removedInUse() (sides []*step) {
	for _, removal := range n.exists {
		if removal.value {
			continue
		}
		for _, user := range n.users() {
			if !user.follows(removal.by) {
				sides = append(sides, removal.by, user)
			}
		}
	}
	return sides
}

// users returns the steps that need the node to exist, unless a removal has seen them.
func (n *node) users() (users []*step) {
	for _, w := range n.exists {
		if w.value {
			users = append(users, w.by)
		}
	}
	for writes := range maps.Values(n.props) {
		users = append(users, writes.writers()...)
	}
	for _, e := range n.edges {
		for _, w := range e.exists {
			if w.value != nil {
				users = append(users, w.by)
			}
		}
	}
	return users
}

func (e *edge) inConflict() bool { return differ(e.exists) }

func differ[T any](r register[T]) bool {
	return len(r) > 1 && slices.ContainsFunc(r[1:], func(w write[T]) bool { return !reflect.DeepEqual(w.value, r[0].value) })
}
