package integrate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/declared"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/hookrule"
	"github.com/ripple-graph/ripple/internal/impact"
	"github.com/ripple-graph/ripple/internal/index"
	"github.com/ripple-graph/ripple/internal/intent"
)

// trace finds the dependents of what some intents changed. It reads the graph as their commit left
// it, so the tasks are the same however late the sync.
func (r *run) trace(ctx context.Context, stated *intent.Graph, at landing, arrivals []*arrival) error {
	return r.viewLanding(ctx, at, func(graphs []*index.Graph) error {
		t := newTracer(stated, graphs)
		for _, a := range arrivals {
			t.trace(a.effects)
		}
		return nil
	})
}

func (r *run) viewLanding(ctx context.Context, at landing, read func([]*index.Graph) error) error {
	if at.commit == "" {
		return r.project.View(ctx, func(g *index.Graph) error { return read([]*index.Graph{g}) })
	}
	return r.project.ViewTrees(ctx, strings.Fields(at.commit+" "+at.parent), read)
}

// A tracer knows one commit.
type tracer struct {
	// graphs holds the commit's, and then its parent's if there is one. Only that has the uses of what is gone.
	graphs []*index.Graph
	// owners are the declared nodes that point into the tree, the narrowest first.
	owners []intent.Node
	// edited holds the nodes that the commit changed, and formerly the ids that it renamed.
	edited   map[string]bool
	formerly map[string]string
	// broken gives the place of each use that the commit left broken, by its node.
	broken map[string]string
}

func newTracer(stated *intent.Graph, graphs []*index.Graph) *tracer {
	t := &tracer{graphs: graphs, edited: map[string]bool{}, formerly: map[string]string{}, broken: map[string]string{}}
	t.owners = slices.DeleteFunc(stated.Nodes(), func(n intent.Node) bool { return !n.Pointer().Local() })
	slices.SortStableFunc(t.owners, func(a, b intent.Node) int {
		return cmp.Or(len(b.Pointer().Base())-len(a.Pointer().Base()), len(b.Pointer().Symbol)-len(a.Pointer().Symbol))
	})
	if len(graphs) == 1 {
		return t
	}
	diff := impact.Compare(graphs[1], graphs[0])
	for _, d := range diff.Differences {
		t.edited[d.Node().ID], t.edited[graph.FileID(d.Node().Path)] = true, true
		t.formerly[d.After.ID] = d.Before.ID
	}
	for _, s := range diff.Walk(impact.Options{Depth: 1}).Steps {
		if s.Action == impact.Edit {
			t.broken[s.Node.ID] = placeOf(s)
		}
	}
	return t
}

func (t *tracer) trace(effects []effect) {
	for i := range effects {
		e := &effects[i]
		if e.onNode() {
			e.dependents = nil // the index may call again
		}
		for side, g := range t.graphs {
			id := e.ID
			if side > 0 {
				id = cmp.Or(t.formerly[id], id)
			}
			if n, ok := g.Node(id); ok {
				e.Layer, e.Type = cmp.Or(e.Layer, n.Layer), cmp.Or(e.Type, string(n.Type))
				if e.onNode() {
					e.dependents = append(e.dependents, t.dependents(g, n)...)
				}
			}
		}
		// Without the parent's graph, the edges that went with a node still tell who depended on it.
		for _, edge := range effects[i+1:] {
			if e.Kind != hookrule.NodeRemoved || edge.Kind != hookrule.EdgeRemoved {
				break
			} else if edge.ID == e.ID {
				e.dependents = append(e.dependents, edge.dependents...)
			}
		}
		e.dependents = slices.DeleteFunc(e.dependents, func(d dependent) bool {
			_, exists := t.graphs[0].Node(d.id)
			return !exists
		})
	}
}

// dependents leaves out the code that the commit has brought in line. Other code is answered for by
// the declared node that it lies in, if there is one.
func (t *tracer) dependents(g *index.Graph, n graph.Node) (found []dependent) {
	for _, s := range impact.Walk(g, []impact.Root{{Node: n, Change: impact.Shape}}, impact.Options{Depth: 1}).Steps {
		place, broken := t.broken[s.Node.ID]
		now, exists := t.graphs[0].Node(s.Node.ID)
		switch {
		case !exists, s.Alias != "" && s.Via.Confidence == graph.Declared:
		case now.Is(graph.FromIntent):
			if s.Via.Confidence == graph.Declared {
				found = append(found, dependent{id: now.ID})
			}
		case broken || !t.edited[now.ID]:
			found = append(found, dependent{t.owner(now), cmp.Or(place, placeOf(s)), broken})
		}
	}
	return found
}

func (t *tracer) owner(n graph.Node) string {
	for _, owner := range t.owners {
		if declared.Holds(t.graphs[0], owner.Pointer(), n) {
			return owner.ID
		}
	}
	return n.ID
}

func placeOf(s *impact.Step) string {
	path, line := s.Place()
	return strings.TrimSuffix(fmt.Sprintf("%s:%d", path, line), ":0")
}
