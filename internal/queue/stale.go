package queue

import (
	"errors"
	"time"

	"github.com/ripple-graph/ripple/internal/ledger"
)

// A StaleMark says that Node has not been looked at since a change to Source.
// It is cleared when the last task with Node as its target is completed. An expired or dead task
// keeps the mark, since its work is still undone.
type StaleMark struct {
	Node   string    `json:"node"`
	Source string    `json:"source_node"`
	Since  time.Time `json:"since"`
}

func staleKey(node string) string { return "stale:" + node }

// MarkStale marks a node, which may be kept anywhere. One that is stale already keeps its first mark.
func MarkStale(tx *ledger.Tx, node, source string) error {
	if stale, err := IsStale(tx.View, node); err != nil || stale {
		return err
	}
	_, err := tx.Put(ledger.Record{ID: staleKey(node), Label: staleLabel}, StaleMark{node, source, tx.Now()})
	return err
}

// ClearStale removes a node's mark, unless a task for the node is still to be completed.
func ClearStale(tx *ledger.Tx, node string) error {
	open, err := tx.Edges(ledger.Query{Label: openLabel, To: node, Limit: 1})
	if err != nil || len(open) > 0 {
		return err
	}
	return tx.Remove(staleKey(node))
}

// IsStale reports whether a node has a mark.
func IsStale(v *ledger.View, node string) (bool, error) {
	_, err := v.Get(staleKey(node))
	if errors.Is(err, ledger.ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

// StaleMarks returns every mark, oldest first.
func StaleMarks(v *ledger.View) ([]StaleMark, error) { return decodeAll[StaleMark](v, staleLabel) }

// leaveTarget stops a completed task from keeping its target stale.
func leaveTarget(tx *ledger.Tx, t Task) error {
	if t.Target == "" {
		return nil
	}
	if err := tx.Remove(openEdge(t).ID); err != nil {
		return err
	}
	return ClearStale(tx, t.Target)
}
