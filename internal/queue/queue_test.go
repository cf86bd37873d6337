package queue_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/ripple-graph/ripple/internal/ledger"
	"github.com/ripple-graph/ripple/internal/ledger/ledgertest"
	"github.com/ripple-graph/ripple/internal/ledger/sqlite"
	"github.com/ripple-graph/ripple/internal/queue"
)

const (
	space = "tasks"
	week  = 7 * 24 * time.Hour
)

var q queue.Queue

func TestTaskIsMadeOnce(t *testing.T) {
	f := newFixture(t)
	f.do(func(tx *ledger.Tx) {
		add(tx, queue.Task{ID: "t", Message: "first"})
		must(q.Resolve(tx, "t", "ann", ""))
		again, added, err := q.Add(tx, queue.Task{ID: "t", Message: "second"})
		equal(t, []any{again.Message, again.Status, added, err}, []any{"first", queue.Completed, false, nil})
	})
}

func TestClaimRenewAndComplete(t *testing.T) {
	f := newFixture(t)
	f.do(func(tx *ledger.Tx) {
		add(tx, queue.Task{ID: "t"})
		rejected(t, failure(q.Complete(tx, "t", "bob", queue.Done, "")), "claim it")
		must(q.Claim(tx, "t", "bob"))
	})
	f.clock.Advance(59 * time.Minute)
	f.do(func(tx *ledger.Tx) {
		rejected(t, failure(q.Claim(tx, "t", "cy")), "claimed by bob")
		equal(t, must(q.Claim(tx, "t", "bob")).ClaimExpires, tx.Now().Add(time.Hour))
	})
	f.clock.Advance(59 * time.Minute)
	f.do(func(tx *ledger.Tx) {
		equal(t, tx.Head(), int64(1)) // the renewal made no commit
		rejected(t, failure(q.Complete(tx, "t", "cy", queue.Done, "")), "claimed by bob")
		rejected(t, failure(q.Retry(tx, "t")), "claimed by bob")
		equal(t, must(q.Complete(tx, "t", "bob", queue.Release, "not mine")).Status, queue.Pending)
		must(q.Claim(tx, "t", "cy"))
		must(q.Complete(tx, "t", "cy", queue.NoChange, "fine as it is"))
		done := must(q.Complete(tx, "t", "cy", queue.Done, "said twice"))
		equal(t, []any{done.Status, done.Outcome, done.Note, done.Lapses}, []any{queue.Completed, queue.NoChange, "fine as it is", 0})
		rejected(t, failure(q.Claim(tx, "t", "bob")), "completed by cy")
		equal(t, must(tx.Leases("")), []ledger.Lease{})
	})
}

func TestThreeLapsesKillATask(t *testing.T) {
	f := newFixture(t)
	f.do(func(tx *ledger.Tx) { add(tx, queue.Task{ID: "t"}) })
	for _, agent := range []string{"ann", "bob", "cy"} {
		f.wantIn(queue.Pending, "t")
		f.do(func(tx *ledger.Tx) { must(q.Claim(tx, "t", agent)) })
		f.wantIn(queue.Claimed, "t")
		f.clock.Advance(time.Hour)
	}
	f.wantIn(queue.Dead, "t")
	f.do(func(tx *ledger.Tx) {
		rejected(t, failure(q.Claim(tx, "t", "ann")), "3 claims lapsed, the last by cy")
		equal(t, must(q.Retry(tx, "t")).Lapses, 0)
	})
	f.wantIn(queue.Pending, "t")
}

func TestUnclaimedTaskExpires(t *testing.T) {
	f := newFixture(t)
	f.do(func(tx *ledger.Tx) {
		add(tx, queue.Task{ID: "lapsed"}, queue.Task{ID: "ignored"})
		must(q.Claim(tx, "lapsed", "ann"))
	})
	f.clock.Advance(week - time.Second)
	f.wantIn(queue.Pending, "lapsed", "ignored")
	f.clock.Advance(time.Hour + time.Second)
	f.wantIn(queue.Expired, "lapsed", "ignored")
	f.do(func(tx *ledger.Tx) {
		equal(t, ids(must(q.Sweep(tx))), []string{"ignored", "lapsed"})
		equal(t, must(q.Sweep(tx)), []queue.Task{})
		rejected(t, failure(q.Claim(tx, "ignored", "ann")), "retry it")
	})
	f.wantIn(queue.Expired, "lapsed", "ignored")
	f.do(func(tx *ledger.Tx) {
		must(q.Retry(tx, "ignored"))
		must(q.Retry(tx, "lapsed"))
	})
	f.wantIn(queue.Pending, "lapsed", "ignored")
}

func TestSubscriptions(t *testing.T) {
	newFixture(t).do(func(tx *ledger.Tx) {
		add(tx,
			queue.Task{ID: "1", SourceNode: "data:users", Target: "module:auth"},
			queue.Task{ID: "2", SourceNode: "module:auth", Target: "code:web/login.ts#submit", Subscribers: []string{"cy"}},
		)
		of := func(status queue.Status, agent string) []string {
			return ids(must(q.List(tx.View, queue.Filter{Status: status, Agent: agent})))
		}
		equal(t, of(queue.Pending, "ann"), []string{})
		must(queue.Subscribe(tx, "ann", []string{"code:*"}))
		must(queue.Subscribe(tx, "bob", []string{"module:auth"}))
		equal(t, of(queue.Pending, "ann"), []string{"2"})
		equal(t, of(queue.Pending, "bob"), []string{"1", "2"})

		equal(t, must(q.ClaimNext(tx, "ann", "ann")).Subscribers, []string{"ann", "bob", "cy"})
		equal(t, of(queue.Claimed, "ann"), []string{"2"})
		equal(t, of(queue.Claimed, "bob"), []string{})
		equal(t, errors.Is(failure(q.ClaimNext(tx, "ann", "ann")), queue.ErrNoTask), true)

		must(queue.Subscribe(tx, "bob", nil))
		equal(t, must(q.Get(tx.View, "2")).Subscribers, []string{"ann", "cy"})
	})
}

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		pattern, id string
		want        bool
	}{
		{"*", "code:a/b.go#F", true},
		{"code:a/**/b.go#*", "code:a/b.go#F", true},
		{"module:{auth,pay}_svc", "module:pay_svc", true},
		{"route:GET /users/{id}", "route:GET /users/{id}", true},
		{"file:app/[id]/page.tsx", "file:app/[id]/page.tsx", true},
		{"module:auth", "module:auth_svc", false},
		{"code:a/*", "code:ab/c.go#F", false},
		{"*", "", false},
	} {
		if got := queue.Match(c.pattern, c.id); got != c.want {
			t.Errorf("Match(%q, %q) = %v", c.pattern, c.id, got)
		}
	}
}

func TestMarkIsClearedWithTheLastTask(t *testing.T) {
	newFixture(t).do(func(tx *ledger.Tx) {
		add(tx, queue.Task{ID: "1", Target: "module:a"}, queue.Task{ID: "2", Target: "module:a"})
		equal(t, errors.Join(queue.MarkStale(tx, "module:a", "data:x"), queue.MarkStale(tx, "module:a", "data:y"), queue.MarkStale(tx, "module:b", "data:x")), nil)

		must(q.Claim(tx, "1", "ann"))
		must(q.Complete(tx, "1", "ann", queue.NoChange, ""))
		equal(t, errors.Join(queue.ClearStale(tx, "module:a"), queue.ClearStale(tx, "module:b")), nil)
		equal(t, must(queue.StaleMarks(tx.View)), []queue.StaleMark{{Node: "module:a", Source: "data:x", Since: tx.Now()}})

		must(q.Claim(tx, "2", "bob"))
		equal(t, must(q.Resolve(tx, "2", "merger", "")).Agent, "bob")
		equal(t, must(queue.IsStale(tx.View, "module:a")), false)
	})
}

func TestCycleGuard(t *testing.T) {
	newFixture(t).do(func(tx *ledger.Tx) {
		nodes, last := []string{"module:a", "module:b"}, queue.Task{ID: "an intent's own id"}
		for step := range 7 {
			// One firing makes many tasks, and counts once.
			for fan := range 4 {
				add(tx, queue.Task{ID: fmt.Sprint(step, "-", fan), SourceNode: nodes[step%2], Cause: last.ID, Chain: "c"})
			}
			last = must(q.Get(tx.View, fmt.Sprint(step, "-3")))
			equal(t, []any{last.Chain, len(last.Path), last.Status == queue.Dead}, []any{"c", step + 1, step == 6})
		}
		equal(t, last.Reason, "module:a fired more than 3 times in one chain, in the cycle module:a -> module:b -> module:a")

		add(tx, queue.Task{ID: "another chain", SourceNode: "module:a"})
		equal(t, must(q.Get(tx.View, "another chain")).Status, queue.Pending)
	})
}

func TestGuardCountsAcrossBranches(t *testing.T) {
	newFixture(t).do(func(tx *ledger.Tx) {
		for i := range 4 {
			add(tx,
				queue.Task{ID: fmt.Sprint("branch", i), SourceNode: "data:x", Chain: "c"},
				queue.Task{ID: fmt.Sprint("join", i), SourceNode: "module:a", Cause: fmt.Sprint("branch", i)},
			)
		}
		dead := must(q.List(tx.View, queue.Filter{Status: queue.Dead}))
		equal(t, ids(dead), []string{"join3"})
		equal(t, dead[0].Reason, "module:a fired more than 3 times in one chain, last by way of data:x -> module:a")
	})
}

func TestBadInput(t *testing.T) {
	newFixture(t).do(func(tx *ledger.Tx) {
		add(tx, queue.Task{ID: "t"})
		_, _, noID := q.Add(tx, queue.Task{})
		for i, err := range []error{
			noID,
			failure(q.Claim(tx, "t", "")),
			failure(q.Complete(tx, "t", "ann", "finished", "")),
			failure(q.List(tx.View, queue.Filter{Status: "open"})),
			failure(queue.Subscribe(tx, "ann", []string{"module:[a"})),
		} {
			if !errors.Is(err, ledger.ErrInvalid) {
				t.Errorf("case %d: got %v", i, err)
			}
		}
		equal(t, errors.Is(failure(q.Claim(tx, "unknown", "ann")), queue.ErrNoTask), true)
	})
}

func TestWaitEndsEmptyOrOnALapse(t *testing.T) {
	f := newFixture(t)
	f.do(func(tx *ledger.Tx) {
		add(tx, queue.Task{ID: "t"})
		must(q.Claim(tx, "t", "ann"))
	})
	equal(t, must(q.Wait(t.Context(), f.ledger, space, queue.Filter{}, 10*time.Millisecond)), []queue.Task{})
	time.AfterFunc(20*time.Millisecond, func() { f.clock.Advance(time.Hour) })
	equal(t, ids(must(q.Wait(t.Context(), f.ledger, space, queue.Filter{}, time.Minute))), []string{"t"})
}

type fixture struct {
	*testing.T
	ledger *ledger.Ledger
	clock  *ledgertest.Clock
}

func newFixture(t *testing.T) fixture { return openFixture(t, newPath(t)) }

func newPath(t *testing.T) string { return filepath.Join(t.TempDir(), "ripple", "ledger.db") }

func openFixture(t *testing.T, path string) fixture {
	clock := new(ledgertest.Clock)
	l := must(sqlite.Open(t.Context(), path, clock.Now))
	t.Cleanup(func() { l.Close() })
	return fixture{t, l, clock}
}

func (f fixture) do(write func(*ledger.Tx)) {
	f.Helper()
	equal(f.T, f.ledger.Update(f.Context(), space, "test", "", func(tx *ledger.Tx) error {
		write(tx)
		return nil
	}), nil)
}

// wantIn checks that exactly these tasks have the status, and that no task has another.
func (f fixture) wantIn(status queue.Status, want ...string) {
	f.Helper()
	got := map[queue.Status][]string{}
	f.do(func(tx *ledger.Tx) {
		for _, s := range []queue.Status{queue.Pending, queue.Claimed, queue.Completed, queue.Expired, queue.Dead} {
			if tasks := must(q.List(tx.View, queue.Filter{Status: s})); len(tasks) > 0 {
				got[s] = ids(tasks)
			}
		}
	})
	equal(f.T, got, map[queue.Status][]string{status: want})
}

func add(tx *ledger.Tx, tasks ...queue.Task) {
	for _, t := range tasks {
		if _, _, err := q.Add(tx, t); err != nil {
			panic(err)
		}
	}
}

func ids(tasks []queue.Task) (ids []string) {
	for _, t := range tasks {
		ids = append(ids, t.ID)
	}
	return ids
}

func rejected(t *testing.T, err error, reason string) {
	t.Helper()
	if _, ok := errors.AsType[*queue.Rejection](err); !ok || !strings.Contains(err.Error(), reason) {
		t.Fatalf("got error %v, want a rejection with %q", err, reason)
	}
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("-want +got:\n%s", diff)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func failure[T any](_ T, err error) error { return err }
