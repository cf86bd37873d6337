package ledgertest

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ripple-graph/ripple/internal/ledger"
)

func countersAndCursors(f *fixture) {
	f.update("", func(tx *ledger.Tx) {
		must(tx.Add("n", 1<<60))
		f.equal(must(tx.Add("n", -1)), int64(1<<60-1))
		f.ok(tx.MoveCursor("n", "", "abc"))
		f.is(tx.MoveCursor("n", "", "def"), ledger.ErrConflict)
	})
	f.view(func(v *ledger.View) {
		f.equal(must(v.Counter("n")), int64(1<<60-1))
		f.equal(must(v.Cursor("n")), "abc")
		f.equal(v.Head(), int64(0))
	})
}

func leases(f *fixture) {
	f.update("", func(tx *ledger.Tx) {
		must(tx.Acquire("lock/a", "ann", "editing", time.Minute))
		must(tx.Acquire("locker", "ann", "", time.Minute))
	})
	f.clock.Advance(59 * time.Second)
	f.update("", func(tx *ledger.Tx) {
		held, err := tx.Acquire("lock/a", "bob", "", time.Minute)
		f.is(err, ledger.ErrConflict)
		f.equal(held.Holder, "ann")
		f.is(tx.Release("lock/a", "bob"), ledger.ErrConflict)
		renewed := must(tx.Acquire("lock/a", "ann", "editing", time.Minute))
		f.equal(renewed.Expires, f.clock.Now().Add(time.Minute))
		f.equal(must(tx.Leases("lock/")), []ledger.Lease{renewed})
	})
	f.clock.Advance(time.Minute)
	f.update("", func(tx *ledger.Tx) {
		must(tx.Acquire("lock/a", "bob", "", time.Minute))
		f.ok(tx.Release("lock/a", "bob"))
		f.equal(must(tx.Lease("lock/a")), ledger.Lease{})
	})
}

func outbox(f *fixture) {
	f.update("", func(tx *ledger.Tx) { f.ok(errors.Join(tx.Send("up", 1), tx.Send("down", 2), tx.Send("up", 3))) })
	var sent []string
	down := errors.New("refused")
	send := func(_ context.Context, m ledger.Message) error {
		sent = append(sent, string(m.Body))
		if m.Topic == "down" {
			return down
		}
		return nil
	}
	failed := must(f.ledger.Deliver(f.Context(), space, send))
	f.equal(failed, []ledger.Message{{ID: 2, Topic: "down", Body: []byte("2"), Attempts: 1, Due: f.clock.Now().Add(time.Minute), LastError: "refused"}})
	must(f.ledger.Deliver(f.Context(), space, send))
	f.equal(sent, []string{"1", "2", "3"})

	// A process that dies in mid-delivery keeps others off the message for a while, and loses nothing.
	f.clock.Advance(time.Minute)
	dying, die := context.WithCancel(f.Context())
	f.is(failure(f.ledger.Deliver(dying, space, func(context.Context, ledger.Message) error {
		die()
		return nil
	})), context.Canceled)
	down = nil
	must(f.ledger.Deliver(f.Context(), space, send))
	f.equal(len(sent), 3)
	f.clock.Advance(time.Hour)
	must(f.ledger.Deliver(f.Context(), space, send))
	f.equal(sent, []string{"1", "2", "3", "2"})
	f.view(func(v *ledger.View) { f.equal(must(v.Outbox()), []ledger.Message{}) })
}

// contention loses an increment, or skips a commit's number, unless a transaction locks before it reads.
func contention(f *fixture) {
	const writers, each = 8, 5
	var group errgroup.Group
	group.SetLimit(writers)
	for range writers * each {
		group.Go(func() error {
			return f.ledger.Update(f.Context(), space, "ann", "count", func(tx *ledger.Tx) error {
				n, err := tx.Add("n", 1)
				if err != nil {
					return err
				}
				return failure(tx.Put(note(fmt.Sprint(n), ""), nil))
			})
		})
	}
	f.ok(group.Wait())
	f.view(func(v *ledger.View) {
		f.equal(must(v.CountNodes(ledger.Query{})), writers*each)
		f.equal(v.Head(), int64(writers*each))
	})
}

// snapshot reads while another goroutine commits a node at a time.
func snapshot(f *fixture) {
	const commits = 20
	var writer errgroup.Group
	writer.Go(func() (err error) {
		for i := 0; err == nil && i < commits; i++ {
			err = f.ledger.Update(f.Context(), space, "ann", "grow", func(tx *ledger.Tx) error {
				return failure(tx.Put(note(fmt.Sprint(i), ""), nil))
			})
		}
		return err
	})
	for range commits {
		f.view(func(v *ledger.View) {
			time.Sleep(time.Millisecond)
			f.equal(int64(must(v.CountNodes(ledger.Query{}))), v.Head())
		})
	}
	f.ok(writer.Wait())
}

func wait(f *fixture) {
	var waiter errgroup.Group
	var head int64
	waiter.Go(func() (err error) {
		head, err = f.ledger.Wait(f.Context(), space, 0)
		return err
	})
	f.put("wake", note("a", ""))
	f.ok(waiter.Wait())
	f.equal(head, int64(1))

	brief, cancel := context.WithTimeout(f.Context(), 10*time.Millisecond)
	defer cancel()
	f.is(failure(f.ledger.Wait(brief, space, 1)), context.DeadlineExceeded)
}
