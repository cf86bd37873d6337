package ledger

import (
	"fmt"
	"time"
)

// A View reads one space. It is valid only inside the function that was given it.
type View struct {
	space Space
	head  int64
	now   time.Time
}

// Now returns the time at which the view or transaction began.
func (v *View) Now() time.Time { return v.now }

// Head returns the number of the latest commit, or 0. A transaction's own commit will be the next.
func (v *View) Head() int64 { return v.head }

// Get returns the node or edge with the id, or ErrNotFound.
func (v *View) Get(id string) (Record, error) {
	r, ok, err := v.space.Get(id)
	if err == nil && !ok {
		err = fmt.Errorf("%s is %w", id, ErrNotFound)
	}
	return r, err
}

// Nodes returns the nodes that the query matches.
func (v *View) Nodes(q Query) ([]Record, error) { return ask(v.space.Select, false, q) }

// Edges returns the edges that the query matches.
func (v *View) Edges(q Query) ([]Record, error) { return ask(v.space.Select, true, q) }

// CountNodes returns how many nodes the query matches, whatever its limit.
func (v *View) CountNodes(q Query) (int, error) { return ask(v.space.Count, false, q) }

// CountEdges returns how many edges the query matches, whatever its limit.
func (v *View) CountEdges(q Query) (int, error) { return ask(v.space.Count, true, q) }

func ask[T any](answer func(bool, Query) (T, error), edges bool, q Query) (none T, err error) {
	if err := q.check(); err != nil {
		return none, err
	}
	return answer(edges, q)
}

// Commits is the change feed: at most limit commits numbered above after, in order; all if limit is 0.
func (v *View) Commits(after int64, limit int) ([]Commit, error) {
	return v.space.Commits(after, limit)
}

// History returns the committed changes to a record, oldest first, even if it has been removed.
func (v *View) History(id string) ([]Change, error) { return v.space.History(id) }
