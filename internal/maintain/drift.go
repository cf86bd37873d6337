package maintain

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/ripple-graph/ripple/internal/declared"
	"github.com/ripple-graph/ripple/internal/index"
	"github.com/ripple-graph/ripple/internal/intent"
)

// Drift is measured from the commit that brought an intent to HEAD, so there is none outside git,
// and work that is not committed is never taken for it.

// findUnsupported finds the edges that the code had when they were declared, and has no more. An edge
// that it never had is one that no parser can see.
func (r *round) findUnsupported(ctx context.Context) error {
	if r.project.Repo == nil || len(r.declared.Edges()) == 0 {
		return nil
	}
	var doubtful map[string][]intent.Edge
	err := r.viewAt(ctx, "HEAD", func(g *index.Graph) {
		doubtful = map[string][]intent.Edge{}
		inTree := func(id string) bool { return declared.PointerOf(g, r.declared, id).Local() }
		for _, e := range r.declared.Edges() {
			if _, supported := declared.Supports(g, r.declared, e.Edge); !supported && inTree(e.From) && inTree(e.To) {
				doubtful[e.CreatedBy] = append(doubtful[e.CreatedBy], e.Edge)
			}
		}
	})
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(doubtful)) {
		then, err := r.project.Repo.LastChange(ctx, "HEAD", intent.Path(name))
		if err != nil {
			return err
		}
		proofs := map[intent.Edge]string{}
		err = r.viewAt(ctx, then, func(g *index.Graph) {
			for _, e := range doubtful[name] {
				if proof, supported := declared.Supports(g, r.declared, e); supported {
					proofs[e] = fmt.Sprintf("the code had it at %s:%d in commit %.12s, and has it no more", proof.Path, proof.Line, then)
				}
			}
		})
		if err != nil {
			return err
		}
		for _, e := range doubtful[name] {
			if proofs[e] != "" {
				r.find(UnsupportedEdge, e.String(), "%s", proofs[e])
				r.proposal.EdgesToRemove = append(r.proposal.EdgesToRemove, e)
				r.proposal.WorkNotes += fmt.Sprintf("%s: %s.\n", e, proofs[e])
			}
		}
	}
	return nil
}

// viewAt calls read, perhaps more than once, with the graph of a commit.
func (r *round) viewAt(ctx context.Context, revision string, read func(*index.Graph)) error {
	tree, err := r.project.Repo.Tree(ctx, revision)
	if err != nil {
		return err
	}
	return r.project.ViewTrees(ctx, []string{tree}, func(graphs []*index.Graph) error {
		read(graphs[0])
		return nil
	})
}
