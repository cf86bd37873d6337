// Package queue is the one task queue. Its functions work inside a ledger transaction, so tasks,
// stale marks, messages and the caller's own records change in one commit. A space holds one queue.
package queue

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/ripple-graph/ripple/internal/ledger"
)

// A Queue holds the settings. The zero Queue has the defaults.
type Queue struct {
	// ClaimTimeout is how long a claim lasts unless renewed: 1 hour.
	ClaimTimeout time.Duration
	// OfferTimeout is how long a task waits for a claim before it expires: 7 days.
	OfferTimeout time.Duration
	// MaxTriggers is how often one node may fire in one chain: 3.
	MaxTriggers int
}

const (
	defaultClaimTimeout = time.Hour
	defaultOfferTimeout = 7 * 24 * time.Hour
	defaultMaxTriggers  = 3
	maxLapses           = 3
)

// A Task asks for Target to be brought in line with a change to SourceNode.
type Task struct {
	ID         string `json:"task_id"`
	SourceNode string `json:"source_node"`
	Target     string `json:"target,omitempty"`
	Message    string `json:"message"`
	// Subscribers are the agents named when the task was added and, when it is read,
	// those whose patterns match its target or its source node.
	Subscribers []string `json:"subscribers"`
	// Data belongs to whoever adds the task.
	Data json.RawMessage `json:"data,omitempty"`
	// Cause is the id of the task whose work made this one, which continues its chain.
	Cause string `json:"cause,omitempty"`
	// Chain names the tasks that descend from one change. It defaults to the first task's id.
	Chain string `json:"chain"`

	// The queue sets the rest.

	// Path lists the nodes that fired on the way to this task, ending with SourceNode.
	Path   []string `json:"path,omitempty"`
	Status Status   `json:"status"`
	// Agent holds the claim, until ClaimExpires, or completed the task.
	Agent        string    `json:"agent_id,omitempty"`
	ClaimExpires time.Time `json:"claim_expires,omitzero"`
	Lapses       int       `json:"lapses,omitempty"`
	Outcome      Outcome   `json:"outcome,omitempty"`
	Note         string    `json:"note,omitempty"`
	// Reason says why the task is dead.
	Reason  string    `json:"reason,omitempty"`
	Created time.Time `json:"created_at"`
	Offered time.Time `json:"offered_at"`

	serial int64
}

// Status is where a task stands.
type Status string

// The statuses. Expired and dead tasks can be retried.
const (
	Pending   Status = "pending"
	Claimed   Status = "claimed"
	Completed Status = "completed"
	Expired   Status = "expired"
	Dead      Status = "dead"
)

// ErrNoTask says that no task has the id, or that none is there to claim.
var ErrNoTask = errors.New("no such task")

// The labels of the queue's records.
const (
	taskLabel         = "Task"
	subscriptionLabel = "Subscription"
	staleLabel        = "StaleMark"
	// openLabel joins a task that is not completed to its target.
	openLabel = "OPEN_FOR"
	// firedLabel joins a task to a node that its work fired.
	firedLabel = "FIRED"
)

// taskKey names both a task's record and its lease.
func taskKey(id string) string { return "task:" + id }

// Add makes a task, unless one with its id was ever made, and returns what is stored.
// If its source node has fired too often in its chain, the task is dead from the start.
func (q Queue) Add(tx *ledger.Tx, t Task) (_ Task, added bool, err error) {
	if t.ID == "" {
		return Task{}, false, fmt.Errorf("%w task: it has no id", ledger.ErrInvalid)
	}
	if old, err := q.Get(tx.View, t.ID); !errors.Is(err, ErrNoTask) {
		return old, false, err
	}
	t = Task{
		ID: t.ID, SourceNode: t.SourceNode, Target: t.Target, Message: t.Message, Subscribers: t.Subscribers,
		Data: t.Data, Cause: t.Cause, Chain: t.Chain, Status: Pending, Created: tx.Now(), Offered: tx.Now(),
	}
	if err := q.joinChain(tx, &t); err != nil {
		return Task{}, false, err
	}
	if t, err = q.save(tx, t); err != nil {
		return Task{}, false, err
	}
	if t.Target != "" {
		_, err = tx.Put(openEdge(t), nil)
	}
	return t, err == nil, err
}

func openEdge(t Task) ledger.Record { return ledger.Edge(taskKey(t.ID), openLabel, t.Target) }

// Get returns a task as it stands now, or ErrNoTask.
func (q Queue) Get(v *ledger.View, id string) (Task, error) {
	t, err := q.load(v, id)
	if err != nil {
		return Task{}, err
	}
	subscriptions, err := Subscriptions(v)
	return t.addressed(subscriptions), err
}

// load returns a task with only the subscribers that are stored, so it is fit to save.
func (q Queue) load(v *ledger.View, id string) (Task, error) {
	r, err := v.Get(taskKey(id))
	if errors.Is(err, ledger.ErrNotFound) {
		return Task{}, fmt.Errorf("%w: %q; `ripple tasks` lists them", ErrNoTask, id)
	}
	if err != nil {
		return Task{}, err
	}
	return q.decode(v, r)
}

// decode applies the passing of time to a stored task. So a reader sees lapses and expiry
// at once, whether or not any process has written them down.
func (q Queue) decode(v *ledger.View, r ledger.Record) (t Task, err error) {
	if err := r.Decode(&t); err != nil {
		return Task{}, err
	}
	t.serial = r.Serial
	if t.Status == Claimed {
		lease, err := v.Lease(r.ID)
		if err != nil {
			return Task{}, err
		}
		if t.ClaimExpires = lease.Expires; !lease.Held(v.Now()) {
			t.lapse()
		}
	}
	if t.Status == Pending && v.Now().Sub(t.Offered) >= cmp.Or(q.OfferTimeout, defaultOfferTimeout) {
		t.Status = Expired
	}
	return t, nil
}

func (t *Task) lapse() {
	holder := t.Agent
	t.offer(t.ClaimExpires)
	if t.Lapses++; t.Lapses >= maxLapses {
		t.Status, t.Reason = Dead, fmt.Sprintf("%d claims lapsed, the last by %s", t.Lapses, holder)
	}
}

func (t *Task) offer(at time.Time) {
	t.Status, t.Offered, t.Agent, t.ClaimExpires, t.Reason = Pending, at, "", time.Time{}, ""
}

// save stores a task and returns it as Get would. A task that is not claimed loses its lease.
func (q Queue) save(tx *ledger.Tx, t Task) (Task, error) {
	key := taskKey(t.ID)
	if t.Status != Claimed {
		lease, err := tx.Lease(key)
		if err != nil {
			return Task{}, err
		}
		if err := tx.Release(key, lease.Holder); err != nil {
			return Task{}, err
		}
	}
	t.ClaimExpires = time.Time{} // the lease has it, so that renewals add no history
	if _, err := tx.Put(ledger.Record{ID: key, Label: taskLabel, State: string(t.Status)}, t); err != nil {
		return Task{}, err
	}
	return q.Get(tx.View, t.ID)
}
