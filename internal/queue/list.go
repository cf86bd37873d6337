package queue

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/ripple-graph/ripple/internal/ledger"
)

// A Filter selects tasks.
type Filter struct {
	// Status defaults to Pending.
	Status Status
	// Agent, unless empty, keeps the tasks that it holds or completed, and the others addressed to it.
	Agent string
	// Limit 0 means all.
	Limit int
}

// List returns the tasks that the filter keeps, oldest first.
func (q Queue) List(v *ledger.View, f Filter) ([]Task, error) {
	f.Status = cmp.Or(f.Status, Pending)
	sources := f.Status.sources()
	if sources == nil {
		return nil, fmt.Errorf("%w status %q: use %s, %s, %s, %s or %s", ledger.ErrInvalid, f.Status, Pending, Claimed, Completed, Expired, Dead)
	}
	subscriptions, err := Subscriptions(v)
	if err != nil {
		return nil, err
	}
	tasks := []Task{}
	for _, stored := range sources {
		before := len(tasks)
		for t, err := range q.storedAs(v, stored) {
			if err != nil {
				return nil, err
			}
			if t = t.addressed(subscriptions); f.keeps(t) {
				if tasks = append(tasks, t); len(tasks)-before == f.Limit {
					break
				}
			}
		}
	}
	slices.SortFunc(tasks, func(a, b Task) int { return cmp.Compare(a.serial, b.serial) })
	if f.Limit > 0 {
		tasks = tasks[:min(f.Limit, len(tasks))]
	}
	return tasks, nil
}

func (f Filter) keeps(t Task) bool {
	switch {
	case t.Status != f.Status:
		return false
	case f.Agent == "":
		return true
	case t.Agent != "":
		return t.Agent == f.Agent
	}
	return slices.Contains(t.Subscribers, f.Agent)
}

// sources returns the stored statuses that time alone can turn into s, or nil if s is unknown.
func (s Status) sources() []Status {
	switch s {
	case Claimed, Completed:
		return []Status{s}
	case Pending, Dead:
		return []Status{s, Claimed}
	case Expired:
		return []Status{s, Pending, Claimed}
	}
	return nil
}

// storedAs yields, as they stand now, the tasks last written with a status.
func (q Queue) storedAs(v *ledger.View, status Status) iter.Seq2[Task, error] {
	return func(yield func(Task, error) bool) {
		page := ledger.Query{Label: taskLabel, State: string(status), Limit: 32}
		for {
			records, err := v.Nodes(page)
			if err != nil {
				yield(Task{}, err)
				return
			}
			for _, r := range records {
				if page.After = r.Serial; !yield(q.decode(v, r)) {
					return
				}
			}
			if len(records) < page.Limit {
				return
			}
		}
	}
}

// Wait is the long poll: List, as soon as it is not empty or when timeout has passed.
// It wakes on a commit by any process, and looks each second for claims that lapsed.
func (q Queue) Wait(ctx context.Context, l *ledger.Ledger, space string, f Filter, timeout time.Duration) (tasks []Task, err error) {
	for deadline := time.Now().Add(timeout); ; {
		var seen int64
		err := l.View(ctx, space, func(v *ledger.View) (err error) {
			seen = v.Head()
			tasks, err = q.List(v, f)
			return err
		})
		left := time.Until(deadline)
		if err != nil || len(tasks) > 0 || left <= 0 {
			return tasks, err
		}
		nap, cancel := context.WithTimeout(ctx, min(left, time.Second))
		_, err = l.Wait(nap, space, seen)
		failed := err != nil && nap.Err() == nil
		cancel()
		if failed || ctx.Err() != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
	}
}
