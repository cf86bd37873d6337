package ledgertest

import (
	"errors"
	"strings"
	"time"

	"github.com/ripple-graph/ripple/internal/ledger"
)

func versions(f *fixture) {
	born := f.clock.Now()
	f.put("first", note("a", "one"))
	f.clock.Advance(time.Minute)
	f.put("second", note("a", "二"))
	f.put("the same again", note("a", "二"))

	want := note("a", "二")
	want.Serial, want.Version, want.Commit, want.Created, want.Updated = 1, 2, 2, born, f.clock.Now()
	f.view(func(v *ledger.View) {
		f.equal(must(v.Get("a")), want)
		f.equal(must(v.Commits(1, 0)), []ledger.Commit{{
			Seq: 2, Time: f.clock.Now(), Actor: "ann", Message: "second",
			Changes: []ledger.Change{{Op: ledger.Updated, Record: want}},
		}})
		f.equal(len(must(v.Commits(0, 1))), 1)
	})

	f.update("third", func(tx *ledger.Tx) { f.ok(tx.Remove("a")) })
	imported := note("old", "")
	imported.Created = time.Date(1999, time.May, 1, 0, 0, 0, 0, time.UTC)
	f.put("import", imported)
	f.view(func(v *ledger.View) {
		f.is(failure(v.Get("a")), ledger.ErrNotFound)
		history := must(v.History("a"))
		f.equal(ops(history), []string{"created a", "updated a", "removed a"})
		f.equal(string(history[0].Props), `{"text":"one"}`)
		f.equal(must(v.Get("old")).Created, imported.Created)
	})
}

func selection(f *fixture) {
	f.put("graph",
		ledger.Record{ID: "z", Label: "Task", State: "open"},
		ledger.Record{ID: "y", Label: "Task", State: "done"},
		ledger.Record{ID: "x", Label: "Task", State: "open"},
		note("n", ""),
		ledger.Record{ID: "e1", Label: "ABOUT", From: "n", To: "column:users.email"},
		ledger.Record{ID: "e2", Label: "ABOUT", From: "n", To: "x"},
		ledger.Record{ID: "e3", Label: "ABOUT", From: "n", To: "x"},
	)
	f.view(func(v *ledger.View) {
		f.equal(ids(must(v.Nodes(ledger.Query{}))), []string{"z", "y", "x", "n"})
		f.equal(ids(must(v.Nodes(ledger.Query{Label: "Task", State: "open"}))), []string{"z", "x"})
		f.equal(ids(must(v.Nodes(ledger.Query{Label: "Task", Newest: true, After: 3, Limit: 1}))), []string{"y"})
		f.equal(must(v.CountNodes(ledger.Query{Label: "Task", Limit: 1})), 3)
		f.equal(ids(must(v.Edges(ledger.Query{To: "column:users.email"}))), []string{"e1"})
		f.equal(ids(must(v.Edges(ledger.Query{From: "n", To: "x"}))), []string{"e2", "e3"})
		f.is(failure(v.Get("column:users.email")), ledger.ErrNotFound)
	})
	f.update("remove an end", func(tx *ledger.Tx) {
		f.ok(tx.Remove("x"))
		f.equal(ids(must(tx.Edges(ledger.Query{}))), []string{"e1"})
	})
}

func keys(f *fixture) {
	f.put("keys", ledger.Record{ID: "a", Label: "Person", Key: "Ann"}, ledger.Record{ID: "b", Label: "Project", Key: "Ann"})
	f.update("take a key", func(tx *ledger.Tx) {
		rival := ledger.Record{ID: "c", Label: "Person", Key: "Ann"}
		f.is(failure(tx.Put(rival, nil)), ledger.ErrConflict)
		must(tx.Put(ledger.Record{ID: "a", Label: "Person", Key: "ann"}, nil))
		must(tx.Put(rival, nil))
		f.equal(ids(must(tx.Nodes(ledger.Query{Label: "Person", Key: "Ann"}))), []string{"c"})
	})
}

func refusals(f *fixture) {
	f.update("bad input", func(tx *ledger.Tx) {
		for _, r := range []ledger.Record{
			{Label: "Note"},
			{ID: "a"},
			{ID: "a", Label: "Two words"},
			{ID: "a", Label: "1st"},
			{ID: "a\x00b", Label: "Note"},
			{ID: "\xff", Label: "Note"},
			{ID: strings.Repeat("a", 5000), Label: "Note"},
			{ID: "a", Label: "ABOUT", From: "b"},
			{ID: "a", Label: "Note", Props: []byte(`[]`)},
			{ID: "a", Label: "Note", Props: []byte(`{"open":`)},
		} {
			f.is(failure(tx.Put(r, nil)), ledger.ErrInvalid)
		}
		f.is(tx.Remove(""), ledger.ErrInvalid)
		f.is(tx.Purge(""), ledger.ErrInvalid)
		f.is(failure(tx.Nodes(ledger.Query{State: "open"})), ledger.ErrInvalid)
	})
	f.equal(must(f.ledger.Spaces(f.Context())), []string{})
}

func rollback(f *fixture) {
	f.put("keep", note("a", "kept"))
	before := f.backup()
	stop := errors.New("stop")
	f.is(f.ledger.Update(f.Context(), space, "ann", "undone", func(tx *ledger.Tx) error {
		must(tx.Put(note("b", "lost"), nil))
		must(tx.Add("n", 1))
		must(tx.Acquire("lock", "ann", "", time.Hour))
		return errors.Join(tx.Send("hook", 1), tx.Purge("a"), stop)
	}), stop)
	f.equal(f.backup(), before)
	f.view(func(v *ledger.View) { f.equal(ids(must(v.Nodes(ledger.Query{}))), []string{"a"}) })
}

func spaces(f *fixture) {
	f.put("here", note("a", "here"))
	f.ok(f.ledger.Update(f.Context(), "别处", "bob", "there", func(tx *ledger.Tx) error {
		f.equal(tx.Head(), int64(0))
		f.is(failure(tx.Get("a")), ledger.ErrNotFound)
		must(tx.Put(note("a", "there"), nil))
		return tx.Purge("a")
	}))
	f.equal(must(f.ledger.Spaces(f.Context())), []string{space, "别处"})
	f.view(func(v *ledger.View) { f.equal(must(v.Get("a")).Props, note("a", "here").Props) })
}

func purge(f *fixture) {
	f.put("remember hush", note("secret", "hush 1"), ledger.Record{ID: "e", Label: "ABOUT", From: "secret", To: "a", Props: []byte(`{"why":"hush"}`)})
	f.put("shared", note("secret", "hush 2"), note("a", "stays"))
	f.update("unlink", func(tx *ledger.Tx) { f.ok(tx.Remove("e")) })
	f.update("forget", func(tx *ledger.Tx) {
		must(tx.Put(note("secret", "hush 3"), nil))
		f.ok(tx.Purge("secret"))
	})
	f.view(func(v *ledger.View) {
		commits := must(v.Commits(0, 0))
		f.equal(len(commits), 4)
		f.equal(commits[1].Message, "shared")
		f.equal(ops(commits[1].Changes), []string{"created a"})
		f.equal(ops(commits[3].Changes), []string{"purged e", "purged secret"})
		f.equal(ops(must(v.History("secret"))), []string{"purged secret"})
		f.equal(ids(must(v.Nodes(ledger.Query{}))), []string{"a"})
	})
	f.equal(strings.Contains(f.backup(), "hush"), false)
}
