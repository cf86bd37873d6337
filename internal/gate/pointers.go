package gate

import (
	"context"
	"fmt"
	"slices"

	"github.com/ripple-graph/ripple/internal/declared"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/intent"
	"github.com/ripple-graph/ripple/internal/project"
)

// A sighting is what a tree shows of a pointer's target.
type sighting struct {
	found bool
	// doubt says why what was not found may exist all the same.
	doubt string
}

func (s sighting) broken() bool { return !s.found && s.doubt == "" }

// look searches one side for what a pointer names.
func (r *review) look(ctx context.Context, s *side, p intent.Pointer) (sighting, error) {
	hasFiles, err := s.hasFiles(ctx, p)
	if err != nil {
		return sighting{}, err
	}
	if !hasFiles {
		doubt, err := s.unseen(ctx, p.Path)
		return sighting{doubt: doubt}, err
	}
	if _, ok := declared.Target(s.Graph, p); ok || p.Symbol == "" {
		return sighting{found: true}, nil
	}
	if language := s.Language(p.Path); language == nil || language.Layer == graph.RequirementLayer || !isListed(s.Graph, p.Path) {
		return sighting{doubt: "Ripple does not know all the parts of such a file"}, nil
	}
	return sighting{doubt: r.unread(p.Path)}, nil
}

// A brokenNode is a declared node whose path the change leaves leading nowhere.
type brokenNode struct {
	intent.Node
	// isNew means that the path itself came with the change.
	isNew bool
}

// brokenNodes notes a gap for each path that the change brings or takes away, and that cannot be checked.
func (r *review) brokenNodes(ctx context.Context) (broken []brokenNode, err error) {
	for _, n := range r.head.declared.Nodes() {
		p := n.Pointer()
		old, _ := r.base.declared.Node(n.ID)
		isNew := old.Pointer() != p
		if !p.Local() || !isNew && !r.mayBreak(p) {
			continue
		}
		if !isNew {
			if had, err := r.had(ctx, p); err != nil {
				return nil, err
			} else if !had {
				continue
			}
		}
		now, err := r.look(ctx, r.head, p)
		switch {
		case err != nil:
			return nil, err
		case now.broken():
			broken = append(broken, brokenNode{n, isNew})
		case !now.found:
			r.gap(p.Path, "the path of %s, since %s", n.ID, now.doubt)
		}
	}
	return broken, nil
}

// mayBreak spares most pointers the search: all that leads into an indexed file which is the same on both sides.
func (r *review) mayBreak(p intent.Pointer) bool {
	return !coversAny(r.head.Files(), p) || p.Symbol != "" && slices.Contains(r.changed, p.Path)
}

// had reports whether the base has what a pointer names. An anchor that is no node stands for its file, once that is gone.
func (r *review) had(ctx context.Context, p intent.Pointer) (bool, error) {
	if p.Symbol != "" && isListed(r.head.Graph, p.Path) {
		_, ok := declared.Target(r.base.Graph, p)
		return ok, nil
	}
	return r.base.hasFiles(ctx, p)
}

// checkPointers refuses a path that leads nowhere, if the change brings the path or takes its target away.
func (r *review) checkPointers(ctx context.Context) (err error) {
	r.broken, err = r.brokenNodes(ctx)
	for _, n := range r.broken {
		path := n.Props.Text(intent.PathProp)
		if n.isNew {
			r.fail(Finding{
				Rule: Malformed, Path: intent.Path(n.ChangedBy), Node: n.ID, Message: fmt.Sprintf("the path of %s is %s, and the tree has nothing there", n.ID, path),
				Mend: "stage what it points at, or submit the intent with a path from the project's root",
			})
			continue
		}
		f := Finding{
			Rule: Unannounced, Path: n.Pointer().Path, Node: n.ID, Message: fmt.Sprintf("%s points at %s, which is removed", n.ID, path),
			Mend: "submit an intent that removes the node, or gives it another path",
		}
		if moved, ok := r.movedTo(n.Pointer()); ok {
			f.Message, f.Mend = fmt.Sprintf("%s points at %s, which is now %s", n.ID, path, moved), "submit an intent that gives the node that path"
		}
		r.fail(f)
	}
	return err
}

// checkEdgeEnds refuses a declared edge that ends on a derived node which the change takes away.
func (r *review) checkEdgeEnds() {
	for _, e := range r.head.declared.Edges() {
		for _, id := range [...]string{e.From, e.To} {
			if old, ok := r.lostEnd(id); ok {
				r.note(r.unread(old.Path) == "", Finding{
					Rule: Unannounced, Path: old.Path, Node: id, Message: fmt.Sprintf("%s %s, and the declared edge %s ends on it", describe(old), fate(r.diff().byOldID[id]), e.Edge),
					Mend: "submit an intent that removes the edge, or creates it anew",
				})
			}
		}
	}
}

// lostEnd returns the derived node of the base that had the id, if nothing has it now.
func (r *review) lostEnd(id string) (graph.Node, bool) {
	if _, isDeclared := r.head.declared.Node(id); isDeclared {
		return graph.Node{}, false
	}
	_, isThere := r.head.Node(id)
	old, wasThere := r.base.Node(id)
	return old, wasThere && !isThere
}

// BrokenPointers returns the declared nodes whose paths lead nowhere in the work tree.
func BrokenPointers(ctx context.Context, p *project.Project) (broken []intent.Node, err error) {
	r, err := prepare(ctx, p, change{})
	if err != nil {
		return nil, err
	}
	err = r.view(ctx, func() error {
		broken = nil
		for _, n := range r.head.declared.Nodes() {
			if !n.Pointer().Local() {
				continue
			}
			if now, err := r.look(ctx, r.head, n.Pointer()); err != nil {
				return err
			} else if now.broken() {
				broken = append(broken, n)
			}
		}
		return nil
	})
	return broken, err
}
