package maintain

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/gate"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/intent"
)

// inspect reads the declared graph, and finds what is wrong with its shape.
func (r *round) inspect(ctx context.Context) error {
	intents, unreadable, err := r.project.Intents(ctx)
	if err != nil {
		return err
	}
	r.declared = intent.Fold(intents)
	for _, fault := range unreadable {
		r.find(Unreadable, fault.Path, "%s", fault.Message)
	}
	for _, conflict := range r.declared.Conflicts() {
		r.find(Conflict, conflict.Node, "%v", conflict)
	}
	broken, err := gate.BrokenPointers(ctx, r.project)
	if err != nil {
		return err
	}
	for _, n := range broken {
		r.find(BrokenPointer, n.ID, "nothing is at %s; update its path, or remove the node", n.Props.Text(intent.PathProp))
	}
	for _, id := range orphans(r.declared) {
		r.find(Orphan, id, "it has no edge and no path in this project, so no change can reach it; connect it, or remove it")
	}
	settings, err := r.project.Settings()
	for _, cycle := range cycles(travel(r.declared, settings.EdgeTypes)) {
		r.find(Cycle, cycle[0], "a change comes back to it among %s", strings.Join(cycle, ", "))
	}
	return err
}

func orphans(g *intent.Graph) (ids []string) {
	connected := map[string]bool{}
	for _, e := range g.Edges() {
		connected[e.From], connected[e.To] = true, true
	}
	for _, n := range g.Nodes() {
		if !connected[n.ID] && !n.Pointer().Local() {
			ids = append(ids, n.ID)
		}
	}
	return ids
}

// travel returns where a change goes from each node. A module that reads the table which it writes is no cycle.
func travel(g *intent.Graph, types intent.EdgeTypes) map[string][]string {
	next := map[string][]string{}
	for _, e := range g.Edges() {
		if _, writes := g.Edge(intent.Edge{From: e.From, Type: graph.Writes, To: e.To}); writes && e.Type == graph.Reads {
			continue
		}
		if forward, _ := types.Forward(e.Type); forward {
			next[e.From] = append(next[e.From], e.To)
		} else {
			next[e.To] = append(next[e.To], e.From)
		}
	}
	return next
}

// cycles returns each set of nodes that all reach one another, sorted. This is Tarjan's algorithm.
func cycles(next map[string][]string) (found [][]string) {
	const done = math.MaxInt
	var stack []string
	low := map[string]int{}
	var visit func(id string) int
	visit = func(id string) int {
		if position, seen := low[id]; seen {
			return position
		}
		position := len(stack)
		low[id], stack = position, append(stack, id)
		for _, other := range next[id] {
			low[id] = min(visit(other), low[id])
		}
		if low[id] < position {
			return low[id]
		}
		members := slices.Sorted(slices.Values(stack[position:]))
		for _, member := range members {
			low[member] = done
		}
		if stack = stack[:position]; len(members) > 1 {
			found = append(found, members)
		}
		return done
	}
	for _, id := range slices.Sorted(maps.Keys(next)) {
		visit(id)
	}
	return found
}
