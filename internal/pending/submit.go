package pending

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/impact"
	"github.com/ripple-graph/ripple/internal/index"
	"github.com/ripple-graph/ripple/internal/intent"
	"github.com/ripple-graph/ripple/internal/project"
	"github.com/ripple-graph/ripple/internal/source"
)

// Submit checks an intent, and then writes and stages it. It replaces the uncommitted one with the
// same task id. If it refuses, with [intent.Faults], nothing is written.
func Submit(ctx context.Context, p *project.Project, in *intent.Intent) (Intent, error) {
	if err := in.Validate(); err != nil {
		return Intent{}, err
	}
	unlock, err := lock(ctx, p)
	if err != nil {
		return Intent{}, err
	}
	defer unlock()
	s, err := survey(ctx, p)
	if err != nil {
		return Intent{}, err
	}
	in.Name, in.SubmittedAt = intent.NewName(), time.Now().UTC().Truncate(time.Millisecond)
	if replaced, ok := s.replaceable(in.TaskID); ok {
		// It keeps its name and its place, before the intents that build on it.
		in.Name = replaced.Name
		for _, later := range intent.Fold(s.present()).Following(in.Name) {
			delete(s.known, later.Name)
		}
		delete(s.known, in.Name)
	}
	in.TaskID = cmp.Or(in.TaskID, in.Name)
	if err := s.place(ctx, p, in); err != nil {
		return Intent{}, err
	}
	return Intent{Intent: in, Path: filePath(p, in.Name), State: Uncommitted, Here: true}, s.write(ctx, p, in)
}

// place puts the intent after those that touch the same nodes, and returns what is wrong with it there.
func (s *state) place(ctx context.Context, p *project.Project, in *intent.Intent) error {
	settings, err := p.Settings()
	if err != nil {
		return err
	}
	g := intent.Fold(s.present())
	unknown, err := resolve(ctx, p, g, in)
	if err != nil {
		return err
	}
	if err := in.Validate(); err != nil { // two names may have meant one node
		return err
	}
	faults, err := s.overtaken(ctx, p, g, in)
	if err != nil {
		return err
	}
	in.After = g.After(in)
	g.Add(in)
	faults = append(faults, g.Check(in.Name, settings.EdgeTypes, func(_ intent.Field, id string) error { return unknown[id] })...)
	for _, conflict := range g.Conflicts() {
		for field, id := range in.IDs() {
			if *id == conflict.Node {
				faults.Add(field, "%v", conflict)
				break
			}
		}
	}
	return faults.Err()
}

// write makes the ledger's copy last, so that a failure leaves none without a file.
func (s *state) write(ctx context.Context, p *project.Project, in *intent.Intent) error {
	content, err := in.Encode()
	if err != nil {
		return err
	}
	if err := setFile(ctx, p, in.Name, content); err != nil {
		return err
	}
	c := ledgerCopy{Name: in.Name, File: content, Origin: s.origin}
	if err := p.UpdateLedger(ctx, in.Actor, "Submit "+in.TaskID, c.put); err != nil {
		return fmt.Errorf("%s is written, but the ledger has no copy of it: %w", filePath(p, in.Name), err)
	}
	return nil
}

// resolve replaces each name of a node in the intent with its id, and says why the others mean no
// derived node. What the uncommitted changes have removed may still be announced, so it looks in HEAD too.
func resolve(ctx context.Context, p *project.Project, g *intent.Graph, in *intent.Intent) (unknown map[string]error, err error) {
	isDeclared := map[string]bool{}
	for _, n := range in.NodesToCreate {
		isDeclared[n.ID] = true
	}
	for _, e := range in.EdgesToRemove {
		if _, ok := g.Edge(e); ok {
			isDeclared[e.From], isDeclared[e.To] = true, true
		}
	}
	open := map[*string]intent.Field{}
	for field, id := range in.IDs() {
		if _, ok := g.Node(*id); !ok && !isDeclared[*id] {
			open[id] = field
		}
	}
	unknown = map[string]error{}
	lookIn := func(derived *index.Graph) {
		for id := range open {
			switch n, err := impact.Find(derived, *id); {
			case err != nil:
				unknown[*id] = cmp.Or(unknown[*id], explain(*id, err))
			case n.Is(graph.FromIntent):
				delete(open, id)
				*id, unknown[n.ID] = n.ID, fmt.Errorf("a pending intent removes %s; withdraw that one, or create the node again", n.ID)
			default:
				delete(open, id)
				delete(unknown, *id)
				*id = n.ID
			}
		}
	}
	if len(open) > 0 {
		err = p.View(ctx, func(derived *index.Graph) error { lookIn(derived); return nil })
	}
	maps.DeleteFunc(open, func(_ *string, field intent.Field) bool { return field.Creates() })
	if len(open) > 0 && err == nil && p.Repo != nil {
		err = p.ViewRange(ctx, "HEAD", func(committed, _ *index.Graph) error { lookIn(committed); return nil })
	}
	return unknown, err
}

func explain(id string, err error) error {
	unknown, ok := errors.AsType[*impact.UnknownError](err)
	if _, declarable := intent.LayerOf(id); ok && declarable && len(unknown.Suggestions) == 0 {
		return fmt.Errorf("there is no node %s; check its spelling, or add it to nodes_to_create", id)
	}
	return err
}

// overtaken returns a fault for each thing that the intent touches and that has changed since its base revision.
func (s *state) overtaken(ctx context.Context, p *project.Project, g *intent.Graph, in *intent.Intent) (faults intent.Faults, err error) {
	committed := slices.DeleteFunc(s.sorted(), func(known Intent) bool { return known.State != Committed })
	const mend = "read it again with query_context, and submit with base_revision %d"
	switch revision := len(committed); {
	case in.BaseRevision == nil || *in.BaseRevision == revision:
		return nil, nil
	case *in.BaseRevision > revision:
		faults.Add("base_revision", "it is %d, but the graph is at revision %d; take it from graph_revision", *in.BaseRevision, revision)
		return faults, nil
	}
	if err := sortByArrival(ctx, p, committed); err != nil {
		return nil, err
	}
	nodes, edges := map[string]string{}, map[intent.Edge]string{}
	for _, later := range committed[*in.BaseRevision:] {
		for _, event := range g.Events(later.Name) {
			if event.Node != nil {
				nodes[event.Node.ID] = later.Path
			} else {
				edges[*event.Edge] = later.Path
			}
		}
	}
	for field, id := range in.IDs() {
		if by := nodes[*id]; by != "" {
			faults.Add(field, "%s has changed since revision %d, in %s; "+mend, *id, *in.BaseRevision, by, len(committed))
			delete(nodes, *id)
		}
	}
	for field, e := range in.Edges() {
		if by := edges[*e]; by != "" {
			faults.Add(field, "%s has changed since revision %d, in %s; "+mend, *e, *in.BaseRevision, by, len(committed))
		}
	}
	return faults, nil
}

// sortByArrival orders committed intents as they came to this branch. History never orders the
// graph, but it alone can tell which intents an earlier revision had.
func sortByArrival(ctx context.Context, p *project.Project, committed []Intent) error {
	if p.Repo == nil {
		return nil
	}
	log, err := p.Repo.Line(ctx, "log", "--first-parent", "-m", "--no-renames", "--no-show-signature", "--diff-filter=A", "--name-only", "--relative",
		"--format=tformat:-", "HEAD", "--", source.IntentDir)
	age, ages := 0, map[string]int{}
	for line := range strings.SplitSeq(log, "\n") {
		if line == "-" {
			age++
		} else if ages[line] == 0 {
			ages[line] = age
		}
	}
	slices.SortStableFunc(committed, func(a, b Intent) int { return ages[b.Path] - ages[a.Path] })
	return err
}
