package intent

import (
	"cmp"
	"slices"
)

// A step is an intent in its place in a graph.
type step struct {
	*Intent
	// parents are those of After that the tree has. A reverted intent is simply absent.
	parents []*step
	// depth is the length of the longest chain of intents that this one follows.
	depth int

	events []Event
	faults Faults
	// outside holds the places that name a node which was not declared by then.
	outside []reference
}

type reference struct {
	field Field
	id    string
}

// order puts each intent after those that it follows: by depth, and ties by name. So the order of
// two intents depends only on their own ancestors, and no later merge can swap them.
func order(intents []*Intent) []*step {
	steps, named := make([]*step, len(intents)), make(map[string]*step, len(intents))
	for i, in := range intents {
		steps[i] = &step{Intent: in}
		named[in.Name] = steps[i]
	}
	slices.SortFunc(steps, func(a, b *step) int { return cmp.Compare(a.Name, b.Name) })

	finished := make(map[*step]bool, len(steps)) // false while its ancestors are being visited
	var visit func(s *step)
	visit = func(s *step) {
		if _, seen := finished[s]; seen {
			return
		}
		finished[s] = false
		for i, name := range s.After {
			parent := named[name]
			if parent == nil {
				continue
			}
			if visit(parent); finished[parent] {
				s.follow(parent)
			} else {
				s.faults.Add(Field{List: "after", Index: i}, "%s is itself after this intent; withdraw this one and submit it again", name)
			}
		}
		finished[s] = true
	}
	for _, s := range steps {
		visit(s)
	}
	slices.SortStableFunc(steps, func(a, b *step) int { return a.depth - b.depth })
	return steps
}

func (s *step) follow(parent *step) {
	s.parents, s.depth = append(s.parents, parent), max(s.depth, parent.depth+1)
}

// follows reports whether the step is the other, or after it through any chain.
func (s *step) follows(other *step) bool {
	if s == other || slices.Contains(s.parents, other) {
		return true
	}
	if s.depth <= other.depth+1 {
		return false
	}
	seen := map[*step]bool{}
	for stack := []*step{s}; len(stack) > 0; {
		at := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, parent := range at.parents {
			if parent == other {
				return true
			}
			if parent.depth > other.depth && !seen[parent] {
				seen[parent], stack = true, append(stack, parent)
			}
		}
	}
	return false
}

// joins reports whether the step is after one that named a node on another branch than the other did.
// It may then be there to settle a conflict, even if a step that it has not seen has ended that since.
func (s *step) joins(other *step, id string) bool {
	for _, parent := range s.parents {
		if parent.follows(other) || other.follows(parent) {
			continue
		}
		for _, named := range parent.IDs() {
			if *named == id {
				return true
			}
		}
	}
	return false
}

// A register holds the writes to one thing that no later write has seen, in the order of their
// steps. The last one counts. Several that differ are a conflict, which a write after all of them settles.
type register[T any] []write[T]

type write[T any] struct {
	by    *step
	value T
}

func (r *register[T]) set(by *step, value T) {
	r.clear(by)
	*r = append(*r, write[T]{by, value})
}

// clear drops the writes that a step has seen.
func (r *register[T]) clear(by *step) {
	*r = slices.DeleteFunc(*r, func(w write[T]) bool { return by.follows(w.by) })
}

func (r register[T]) writers() []*step {
	steps := make([]*step, len(r))
	for i, w := range r {
		steps[i] = w.by
	}
	return steps
}

// After returns the names of the intents that a new one must follow: the latest that touch the same
// nodes. It adds those whose writes it builds on, so that the order survives a revert of one between.
func (g *Graph) After(in *Intent) []string {
	var after []*step
	seen := map[string]bool{}
	for _, id := range in.IDs() {
		if n := g.nodes[*id]; n != nil && !seen[*id] {
			seen[*id] = true
			after = append(append(after, n.touched.writers()...), n.exists.writers()...)
		}
	}
	for _, update := range in.NodesToUpdate {
		if n := g.nodes[update.ID]; n != nil {
			for key := range update.Props {
				after = append(after, n.props[key].writers()...)
			}
		}
	}
	for _, e := range in.Edges() {
		if known := g.edges[*e]; known != nil {
			after = append(after, known.exists.writers()...)
		}
	}
	return names(after)
}

// Following returns the intents that are after the named one, through any chain, in their order.
func (g *Graph) Following(name string) (later []*Intent) {
	reached := map[*step]bool{g.named[name]: true}
	for _, s := range g.steps {
		if slices.ContainsFunc(s.parents, func(parent *step) bool { return reached[parent] }) {
			reached[s], later = true, append(later, s.Intent)
		}
	}
	return later
}

// names returns the steps' names, sorted and each once.
func names(steps []*step) []string {
	var all []string
	for _, s := range steps {
		all = append(all, s.Name)
	}
	slices.Sort(all)
	return slices.Compact(all)
}
