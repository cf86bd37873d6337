package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/config"
	"github.com/ripple-graph/ripple/internal/declared"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/intent"
	"github.com/ripple-graph/ripple/internal/queue"
)

// checkForbidden refuses each new breach of a dependency rule. A file that used a node before may go
// on using it, wherever the two are moved.
func (r *review) checkForbidden() {
	for _, rule := range r.settings.Forbid {
		from, to := r.selection(rule.From), r.selection(rule.To)
		for _, file := range r.changed {
			for _, e := range r.head.Contents(file).Edges {
				if isBreach(r.head, e, from, to) && !r.wasBreach(e, from, to) {
					r.note(e.Confidence == graph.Exact, breach(rule, e))
				}
			}
		}
		for _, in := range r.arrived {
			for _, created := range in.EdgesToCreate {
				e := graph.Edge{From: created.From, Type: created.Type, To: created.To, Path: in.Path()}
				if _, remains := r.head.declared.Edge(created.Edge); remains && isBreach(r.head, e, from, to) {
					r.fail(breach(rule, e))
				}
			}
		}
	}
}

func breach(rule config.Forbid, e graph.Edge) Finding {
	message := fmt.Sprintf("%s %s %s, but %s must not use %s", graph.Qualified(e.From), verb(e.Type), graph.Qualified(e.To), rule.From, rule.To)
	if rule.Reason != "" {
		message += " (" + rule.Reason + ")"
	}
	return Finding{Rule: Forbidden, Path: e.Path, Line: e.Line, Node: e.To, Message: message, Mend: "do without it, or have the rule changed in " + config.File}
}

// A selection tells whether one end of a rule means a node.
type selection func(s *side, id string) bool

// selection reads a glob of paths or, if it has a colon, of ids. A declared node stands for what it points at.
func (r *review) selection(glob string) selection {
	pointers := []intent.Pointer{intent.ParsePointer(strings.TrimPrefix(glob, "/"))}
	byID := strings.Contains(glob, ":")
	if byID {
		pointers = nil
		for _, n := range r.head.declared.Nodes() {
			if queue.Match(glob, n.ID) {
				pointers = append(pointers, n.Pointer())
			}
		}
	}
	return func(s *side, id string) bool {
		n, isDerived := s.Node(id)
		if stated, ok := s.declared.Node(id); ok && !isDerived {
			n = graph.Node{ID: id, Type: graph.File, Path: stated.Pointer().Base()}
		}
		return byID && queue.Match(glob, id) || n.Path != "" && slices.ContainsFunc(pointers, func(p intent.Pointer) bool { return declared.Holds(s.Graph, p, n) })
	}
}

// isBreach reports whether an edge is a use from one selection into the other. What both select may use itself.
func isBreach(s *side, e graph.Edge, from, to selection) bool {
	isUse := e.Type != graph.Contains && e.Type != graph.Mirrors && (e.Type != graph.Implements || e.Line > 0 && e.Confidence == graph.Exact && !e.Implicit)
	return isUse && from(s, e.From) && to(s, e.To) && !to(s, e.From)
}

func (r *review) wasBreach(e graph.Edge, from, to selection) bool {
	formerly := func(id string) string { return cmp.Or(r.diff().byNewID[id].Before.ID, id) }
	user, _ := r.base.Node(formerly(e.From))
	file, _ := r.base.Node(formerly(graph.FileID(e.Path)))
	for old := range r.base.Edges(formerly(e.To)) {
		mayHaveMoved := !isListed(r.head.Graph, old.Path) && !isListed(r.base.Graph, e.Path)
		if (old.Path == file.Path || old.From == user.ID || mayHaveMoved) && old.To == formerly(e.To) && isBreach(r.base, old, from, to) {
			return true
		}
	}
	return false
}
