package integrate

import (
	"context"
	"slices"

	"github.com/ripple-graph/ripple/internal/config"
	"github.com/ripple-graph/ripple/internal/hookrule"
	"github.com/ripple-graph/ripple/internal/intent"
	"github.com/ripple-graph/ripple/internal/ledger"
	"github.com/ripple-graph/ripple/internal/pending"
	"github.com/ripple-graph/ripple/internal/queue"
)

// news is all that the transaction needs. It is gathered beforehand, so the ledger is locked only briefly.
type news struct {
	// arrivals have not been on the branch before, and are in the order in which they apply.
	arrivals []*arrival
	// inherited names those that were there before the first sync.
	inherited []string
	// moved holds, in their new states, the records of intents that have left the branch or are back.
	moved []ledger.Record

	declared *intent.Graph
	rules    []hookrule.Rule
	settings config.Settings
	queue    queue.Queue
}

// An arrival is an intent that is new on the branch.
type arrival struct {
	*intent.Intent
	landing
	revision int
	effects  []effect
}

// Maintainer is the actor of the intents that `ripple maintain` proposes. They only describe what has
// happened already, so a node that they update gives its dependents no work.
const Maintainer = "ripple maintain"

// Each intent that was ever on the branch has one record, which is why it fires once.
const (
	mergeLabel = "Merge"
	onBranch   = "on_branch"
	offBranch  = "off_branch"
)

func mergeID(name string) string { return "merged:" + name }

func (r *run) gather(ctx context.Context, first bool) (*news, error) {
	intents, unreadable, err := r.intents(ctx)
	if err != nil {
		return nil, err
	}
	for _, fault := range unreadable {
		r.Skipped = append(r.Skipped, fault)
		r.warn("skipped %v", fault)
	}
	n := &news{declared: intent.Fold(intents)}
	if err := r.view(ctx, func(v *ledger.View) error { return n.compare(v, first) }); err != nil || len(n.arrivals) == 0 {
		return n, err
	}
	if n.rules, err = r.rules(ctx); err != nil {
		return nil, err
	}
	if n.settings, err = r.project.Settings(); err != nil {
		return nil, err
	}
	if n.queue, err = r.project.Queue(); err != nil {
		return nil, err
	}
	byLanding := map[landing][]*arrival{}
	for i, a := range n.arrivals {
		if a.landing, err = r.landingOf(ctx, a.Intent); err != nil {
			return nil, err
		}
		a.revision = len(intents) - len(n.arrivals) + i + 1
		a.effects = effectsOf(n.declared.Events(a.Name), n.settings.EdgeTypes)
		if a.Actor != Maintainer && slices.ContainsFunc(a.effects, n.mayFire) {
			byLanding[a.landing] = append(byLanding[a.landing], a)
		}
	}
	for at, arrivals := range byLanding {
		if err := r.trace(ctx, n.declared, at, arrivals); err != nil {
			return nil, err
		}
	}
	return n, nil
}

// compare sets the branch's intents against the ledger's records. Even at the first sync, an intent
// that was submitted in this clone is news to it.
func (n *news) compare(v *ledger.View, first bool) error {
	records, err := v.Nodes(ledger.Query{Label: mergeLabel})
	if err != nil {
		return err
	}
	unseen := map[string]bool{}
	for _, in := range n.declared.Intents() {
		unseen[mergeID(in.Name)] = true
	}
	for _, record := range records {
		state := offBranch
		if unseen[record.ID] {
			state = onBranch
		}
		if delete(unseen, record.ID); state != record.State {
			record.State = state
			n.moved = append(n.moved, record)
		}
	}
	for _, in := range n.declared.Intents() {
		if !unseen[mergeID(in.Name)] {
			continue
		}
		if own, err := pending.Has(v, in.Name); err != nil {
			return err
		} else if first && !own {
			n.inherited = append(n.inherited, in.Name)
		} else {
			n.arrivals = append(n.arrivals, &arrival{Intent: in})
		}
	}
	return nil
}

// mayFire tells whether an effect is worth the graph, which its filters and its dependents need.
func (n *news) mayFire(e effect) bool {
	return e.followUp || slices.ContainsFunc(n.rules, func(r hookrule.Rule) bool { return slices.Contains(r.On, e.Kind) })
}
