package queue

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/ledger"
)

// joinChain gives a new task its chain and path, and applies the cycle guard.
// A cause that is no task starts a chain, so callers may pass any intent's task_id.
func (q Queue) joinChain(tx *ledger.Tx, t *Task) error {
	cause, err := q.load(tx.View, t.Cause)
	if err != nil && !errors.Is(err, ErrNoTask) {
		return err
	}
	t.Cause, t.Chain = cause.ID, cmp.Or(cause.Chain, t.Chain, t.ID)
	if t.SourceNode == "" {
		return nil
	}
	t.Path = append(cause.Path, t.SourceNode)
	times, err := fire(tx, *t)
	if limit := cmp.Or(q.MaxTriggers, defaultMaxTriggers); times > limit {
		t.Status = Dead
		t.Reason = fmt.Sprintf("%s fired more than %d times in one chain, %s", t.SourceNode, limit, describe(t.Path))
	}
	return err
}

// fire records that a task's source node fired, and returns which time in the chain that was,
// from 1. All the tasks with one cause and one source node belong to one firing.
func fire(tx *ledger.Tx, t Task) (int, error) {
	chain := "chain:" + t.Chain
	from := chain
	if t.Cause != "" {
		from = taskKey(t.Cause)
	}
	firing, err := tx.Put(ledger.Edge(from, firedLabel, chain+" "+t.SourceNode), nil)
	if err != nil {
		return 0, err
	}
	earlier, err := tx.CountEdges(ledger.Query{Label: firedLabel, To: firing.To, Newest: true, After: firing.Serial})
	return earlier + 1, err
}

// describe names the cycle that ends a path or, where many ways meet without one, the path.
func describe(path []string) string {
	last := len(path) - 1
	for i, node := range slices.Backward(path[:last]) {
		if node == path[last] {
			return "in the cycle " + strings.Join(path[i:], " -> ")
		}
	}
	return "last by way of " + strings.Join(path, " -> ")
}
