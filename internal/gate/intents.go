package gate

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/declared"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/intent"
	"github.com/ripple-graph/ripple/internal/pending"
)

// checkIntents finds the faults and conflicts that the change brings. Those of the base never block it.
func (r *review) checkIntents() {
	for _, fault := range r.head.unreadable {
		if !slices.Contains(r.base.unreadable, fault) {
			r.fail(Finding{Rule: Malformed, Path: fault.Path, Message: fault.Message})
		}
	}
	types := intent.EdgeTypes{}
	maps.Copy(types, r.settings.EdgeTypes)
	maps.Copy(types, r.head.settings.EdgeTypes)
	for _, in := range r.arrived {
		for _, fault := range r.head.declared.Check(in.Name, types, func(field intent.Field, id string) error { return r.missing(in, field, id) }) {
			r.fail(Finding{Rule: Malformed, Path: in.Path(), Message: fault.Error()})
		}
	}
	known := map[string]bool{}
	for _, conflict := range r.base.declared.Conflicts() {
		known[conflict.Error()] = true
	}
	for _, conflict := range r.head.declared.Conflicts() {
		if !known[conflict.Error()] {
			r.fail(Finding{Rule: Conflict, Path: intent.Path(conflict.Intents[0]), Node: conflict.Node, Message: conflict.Error()})
		}
	}
}

// missing returns an error if an intent names, without declaring it, a node that does not exist.
// A change may span many commits, so a symbol may have come and gone within it.
func (r *review) missing(in *intent.Intent, field intent.Field, id string) error {
	_, isThere := r.head.Node(id)
	_, wasThere := r.base.Node(id)
	if isThere || wasThere {
		return nil // if an edge has lost this end, checkEdgeEnds says what became of it
	}
	kind, _, hasKind := strings.Cut(id, ":")
	if !field.NamesNode() {
		if _, remains := r.head.declared.Edge(in.EdgesToCreate[field.Index].Edge); !remains {
			return nil
		}
	} else if hasKind && kind != "module" && kind != "data" {
		r.gap(in.Path(), "%s names %s, which is in neither tree", field, id)
		return nil
	}
	return errors.New("there is no node " + id + "; correct the id, or stage the file that has it, or add it to nodes_to_create")
}

// checkMerged refuses the edit of an intent that others may have built on.
func (r *review) checkMerged(ctx context.Context) error {
	edited := slices.DeleteFunc(slices.Clone(r.arrived), func(in *intent.Intent) bool { return r.base.named[in.Name] == nil })
	if len(edited) == 0 {
		return nil
	}
	merged, isKnown, err := pending.Merged(ctx, r.project)
	if !isKnown {
		merged = r.base.declared.Intents() // a job in CI often has no branch but the one that it reviews
	}
	for _, in := range edited {
		if slices.ContainsFunc(merged, func(m *intent.Intent) bool { return m.Name == in.Name && !reflect.DeepEqual(m, in) }) {
			r.fail(Finding{Rule: Conflict, Path: in.Path(), Message: "this intent is merged, and was edited", Mend: "restore the file, and submit the change as a new intent"})
		}
	}
	return err
}

// checkAgreement refuses the removal of an edge or of a derived node that the code still has.
func (r *review) checkAgreement() {
	for _, in := range r.arrived {
		for _, id := range in.NodesToRemove {
			n, isThere := r.head.Node(id)
			if _, declarable := intent.LayerOf(id); isThere && !declarable {
				r.fail(Finding{
					Rule: Contradiction, Path: n.Path, Line: n.Line, Node: id, Message: fmt.Sprintf("%s removes %s, but it is still here", in.Path(), describe(n)),
					Mend: "remove it here too, or take it out of nodes_to_remove",
				})
			}
		}
		for _, e := range in.EdgesToRemove {
			if found, ok := declared.Supports(r.head.Graph, r.head.declared, e); ok && !r.isRestated(e) {
				r.note(found.Confidence == graph.Exact, Finding{
					Rule: Contradiction, Path: found.Path, Line: found.Line, Node: e.From,
					Message: fmt.Sprintf("%s removes %s, but here %s still %s %s", in.Path(), e, graph.Qualified(found.From), verb(found.Type), graph.Qualified(found.To)),
					Mend:    "remove this use too, or take the edge out of edges_to_remove",
				})
			}
		}
	}
}

// isRestated reports whether the change joins the ends of an edge again, perhaps by another type.
func (r *review) isRestated(removed intent.Edge) bool {
	return slices.ContainsFunc(r.arrived, func(in *intent.Intent) bool {
		return slices.ContainsFunc(in.EdgesToCreate, func(e intent.NewEdge) bool {
			_, remains := r.head.declared.Edge(e.Edge)
			return remains && e.From == removed.From && e.To == removed.To
		})
	})
}

func verb(t graph.EdgeType) string { return strings.ToLower(strings.ReplaceAll(string(t), "_", " ")) }
