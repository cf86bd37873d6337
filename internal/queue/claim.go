package queue

import (
	"cmp"
	"fmt"
	"time"

	"github.com/ripple-graph/ripple/internal/ledger"
)

// Outcome is how an agent ends its claim.
type Outcome string

// The outcomes. Release offers the task again; the others complete it.
const (
	Done     Outcome = "done"
	NoChange Outcome = "no_change"
	Release  Outcome = "release"
)

// A Rejection is the error when a task's status, or its holder, forbids what was asked.
type Rejection struct{ Task Task }

func (r *Rejection) Error() string {
	t := r.Task
	switch t.Status {
	case Claimed:
		return fmt.Sprintf("task %s is claimed by %s until %s", t.ID, t.Agent, t.ClaimExpires.Format(time.RFC3339))
	case Completed:
		return fmt.Sprintf("task %s was completed by %s", t.ID, t.Agent)
	case Expired:
		return fmt.Sprintf("task %s expired unclaimed; retry it first", t.ID)
	case Dead:
		return fmt.Sprintf("task %s is dead (%s); retry it first", t.ID, t.Reason)
	}
	return fmt.Sprintf("task %s is pending and nobody holds it; claim it", t.ID)
}

// Claim gives a pending task to an agent, or renews the agent's own claim.
// In any other case the error is a *Rejection, which names the holder.
func (q Queue) Claim(tx *ledger.Tx, id, agent string) (Task, error) {
	if err := checkAgent(agent); err != nil {
		return Task{}, err
	}
	t, err := q.load(tx.View, id)
	if err != nil {
		return Task{}, err
	}
	if t.Status != Pending && !t.heldBy(agent) {
		return Task{}, &Rejection{t}
	}
	if _, err := tx.Acquire(taskKey(id), agent, "", cmp.Or(q.ClaimTimeout, defaultClaimTimeout)); err != nil {
		return Task{}, err
	}
	t.Status, t.Agent = Claimed, agent
	return q.save(tx, t)
}

// ClaimNext claims the oldest pending task that is addressed to addressee, or to anyone if that is
// empty. If there is none it returns ErrNoTask.
func (q Queue) ClaimNext(tx *ledger.Tx, addressee, agent string) (Task, error) {
	pending, err := q.List(tx.View, Filter{Agent: addressee, Limit: 1})
	if len(pending) == 0 {
		return Task{}, cmp.Or(err, ErrNoTask)
	}
	return q.Claim(tx, pending[0].ID, agent)
}

// Complete ends an agent's claim. Without the claim the error is a *Rejection,
// but completing again what the agent has completed changes nothing.
func (q Queue) Complete(tx *ledger.Tx, id, agent string, outcome Outcome, note string) (Task, error) {
	if outcome != Done && outcome != NoChange && outcome != Release {
		return Task{}, fmt.Errorf("%w outcome %q: use %s, %s or %s", ledger.ErrInvalid, outcome, Done, NoChange, Release)
	}
	t, err := q.load(tx.View, id)
	switch {
	case err != nil:
		return Task{}, err
	case t.Status == Completed && t.Agent == agent && outcome != Release:
		return q.Get(tx.View, id)
	case !t.heldBy(agent):
		return Task{}, &Rejection{t}
	case outcome == Release:
		t.offer(tx.Now())
		t.Note = note
		return q.save(tx, t)
	}
	return q.finish(tx, t, outcome, note)
}

// Resolve completes a task as done, whoever holds it, because its work has arrived: an intent that
// names it was merged. The holder gets the credit, or else actor. A completed task stays as it is.
func (q Queue) Resolve(tx *ledger.Tx, id, actor, note string) (Task, error) {
	t, err := q.load(tx.View, id)
	if err != nil {
		return Task{}, err
	}
	if t.Status == Completed {
		return q.Get(tx.View, id)
	}
	t.Agent = cmp.Or(t.Agent, actor)
	return q.finish(tx, t, Done, note)
}

func (q Queue) finish(tx *ledger.Tx, t Task, outcome Outcome, note string) (Task, error) {
	t.Status, t.Outcome, t.Note, t.Reason = Completed, outcome, note, ""
	if err := leaveTarget(tx, t); err != nil {
		return Task{}, err
	}
	return q.save(tx, t)
}

// Retry offers an expired or dead task again. For any other the error is a *Rejection.
func (q Queue) Retry(tx *ledger.Tx, id string) (Task, error) {
	t, err := q.load(tx.View, id)
	if err != nil {
		return Task{}, err
	}
	if t.Status != Expired && t.Status != Dead {
		return Task{}, &Rejection{t}
	}
	t.offer(tx.Now())
	t.Lapses = 0
	return q.save(tx, t)
}

// Sweep writes down the lapses and expiries that have happened, and returns those tasks.
// No answer depends on it; it puts them in the change feed and keeps listing quick.
func (q Queue) Sweep(tx *ledger.Tx) (swept []Task, err error) {
	for _, stored := range []Status{Pending, Claimed} {
		for t, err := range q.storedAs(tx.View, stored) {
			if err == nil && t.Status != stored {
				t, err = q.save(tx, t)
				swept = append(swept, t)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return swept, nil
}

func (t Task) heldBy(agent string) bool { return t.Status == Claimed && t.Agent == agent }

func checkAgent(agent string) error {
	if agent == "" {
		return fmt.Errorf("%w agent_id: give the name that the agent goes by", ledger.ErrInvalid)
	}
	return nil
}
