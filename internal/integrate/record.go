package integrate

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/hookrule"
	"github.com/ripple-graph/ripple/internal/ledger"
	"github.com/ripple-graph/ripple/internal/pending"
	"github.com/ripple-graph/ripple/internal/queue"
)

// record is the transaction.
func (r *run) record(tx *ledger.Tx, n *news) error {
	r.Inherited = len(n.inherited)
	for _, name := range n.inherited {
		if err := markMerged(tx, name); err != nil {
			return err
		}
	}
	for _, record := range n.moved {
		if _, err := tx.Put(record, nil); err != nil {
			return err
		}
		if record.State == offBranch {
			r.Left = append(r.Left, strings.TrimPrefix(record.ID, mergeID("")))
		}
	}
	for _, a := range n.arrivals {
		m := &merge{news: n, arrival: a, tx: tx, settled: map[string]bool{}, tasked: map[string]bool{}, entry: newEntry(tx, a)}
		err := m.settle()
		if err == nil {
			err = r.fireRules(m)
		}
		if err == nil {
			err = appendEntry(tx, m.entry)
		}
		if err != nil {
			return fmt.Errorf("merge %s: %w", a.Path(), err)
		}
		r.Merged = append(r.Merged, m.entry)
	}
	return nil
}

func markMerged(tx *ledger.Tx, name string) error {
	_, err := tx.Put(ledger.Record{ID: mergeID(name), Label: mergeLabel, State: onBranch}, nil)
	return err
}

// A merge is one intent's part of the transaction.
type merge struct {
	*news
	*arrival
	tx *ledger.Tx
	// settled holds the nodes that the intent's author has just looked at, and tasked those that got a task.
	settled, tasked map[string]bool
	entry           Entry
}

// settle closes what the intent answers: its pending copy, its task, and the stale marks of its nodes.
func (m *merge) settle() error {
	if err := errors.Join(markMerged(m.tx, m.Name), pending.Drop(m.tx, m.Name)); err != nil {
		return err
	}
	task, err := m.queue.Resolve(m.tx, m.TaskID, m.Actor, m.entry.Summary)
	if err != nil && !errors.Is(err, queue.ErrNoTask) {
		return err
	}
	m.settled[task.Target] = true
	for _, e := range m.effects {
		if !e.onNode() {
			continue
		}
		if m.settled[e.ID] = true; e.Kind == hookrule.NodeCreated {
			continue
		}
		if err := queue.ClearStale(m.tx, e.ID); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) fireRules(m *merge) error {
	for _, rule := range m.rules {
		effects := slices.DeleteFunc(slices.Clone(m.effects), func(e effect) bool { return !rule.Matches(e.Event) })
		if len(effects) == 0 {
			continue
		}
		if err := m.tell(rule, effects, func(_ effect, d dependent) bool { return !m.settled[d.id] }); err != nil {
			return err
		}
		if err := r.send(m, rule, effects); err != nil {
			return err
		}
	}
	followUp := hookrule.Rule{Name: "ripple:follow_up", MarkStale: true, MakeTasks: true}
	return m.tell(followUp, m.effects, func(e effect, d dependent) bool { return e.followUp && d.broken && !m.tasked[d.id] })
}
