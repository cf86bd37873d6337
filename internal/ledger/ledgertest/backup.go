package ledgertest

import (
	"context"
	_ "embed"
	"errors"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/ripple-graph/ripple/internal/ledger"
)

// SampleBackup is a stored backup, in format 1, of what WriteSample writes. It never changes.
//
//go:embed testdata/backup1.jsonl
var SampleBackup string

// WriteSample fills a ledger with one of everything. The stored file of each format holds this.
func WriteSample(ctx context.Context, l *ledger.Ledger) error {
	return errors.Join(
		l.Update(ctx, space, "ann", "Remember the rules", func(tx *ledger.Tx) error {
			return errors.Join(
				failure(tx.Put(note("rule", "Never log tokens"), nil)),
				failure(tx.Put(note("draft", "Soon removed"), nil)),
				failure(tx.Put(note("mistake", "Soon purged"), nil)),
				failure(tx.Put(ledger.Edge("rule", "ABOUT", "column:users.token"), nil)),
			)
		}),
		l.Update(ctx, space, "bob", "Tidy up", func(tx *ledger.Tx) error {
			return errors.Join(
				failure(tx.Put(ledger.Record{ID: "rule", Label: "Note", State: "confirmed", Key: "tokens"}, map[string]any{"text": "禁止记录 <token>"})),
				tx.Remove("draft"),
				tx.Purge("mistake"),
			)
		}),
		l.Update(ctx, "other", "", "", func(tx *ledger.Tx) error {
			return errors.Join(
				failure(tx.Add("revision", 7)),
				tx.MoveCursor("tip", "", "5a52894"),
				failure(tx.Acquire("lock", "ann", "editing", time.Hour)),
				tx.Send("webhook", map[string]int{"revision": 7}),
			)
		}),
	)
}

func (f *fixture) backup() string {
	f.Helper()
	var text strings.Builder
	f.ok(f.ledger.Backup(f.Context(), &text))
	return text.String()
}

func (f *fixture) restore(text string, replace bool) error {
	return f.ledger.Restore(f.Context(), strings.NewReader(text), replace)
}

func backup(f *fixture) {
	f.ok(f.restore(f.backup(), false))
	f.ok(WriteSample(f.Context(), f.ledger))
	f.equal(f.backup(), SampleBackup)

	// More commits than a page holds, and a line longer than a scanner's default.
	for i := range 260 {
		f.put("again", note("a", strings.Repeat("x", i%2)))
	}
	f.put("long", note("a", strings.Repeat("x", 1<<17)))
	saved := f.backup()
	f.ok(f.restore(saved, true))
	f.view(func(v *ledger.View) { f.equal(len(must(v.History("a"))), 261) })
}

func restore(f *fixture) {
	f.put("in the way", note("a", ""))
	f.is(f.restore(SampleBackup, false), ledger.ErrNotEmpty)

	for _, saved := range []string{
		SampleBackup,
		strings.TrimSpace(SampleBackup),
		"\ufeff\r\n" + strings.ReplaceAll(SampleBackup, "\n", "\r\n \r\n"),
		must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(SampleBackup)),
	} {
		f.ok(f.restore(saved, true))
		f.equal(f.backup(), SampleBackup)
	}
	f.put("go on", note("new", ""))
	f.view(func(v *ledger.View) {
		f.equal(ids(must(v.Nodes(ledger.Query{}))), []string{"rule", "new"})
		f.equal(must(v.Get("rule")).Version, int64(2))
		f.equal(must(v.CountEdges(ledger.Query{To: "column:users.token"})), 1)
		f.equal(v.Head(), int64(3))
	})
}

func badBackups(f *fixture) {
	f.put("precious", note("a", ""))
	before := f.backup()
	refuses := func(text, reason string) {
		f.Helper()
		if err := f.restore(text, true); err == nil || !strings.Contains(err.Error(), reason) {
			f.Fatalf("got error %v, want one with %q, for:\n%s", err, reason, text)
		}
	}
	lines := strings.SplitAfter(SampleBackup, "\n")
	for n := len(lines[0]); n < len(SampleBackup)-1; n += 7 {
		refuses(SampleBackup[:n], "cut short")
	}
	edit := func(old, text string) string { return strings.Replace(SampleBackup, old, text, 1) }
	refuses("", "cut short")
	refuses("name,age\n", "not a file that `ripple backup` wrote")
	refuses(edit(`"ripple_backup":1`, `"ripple_backup":99`), "upgrade Ripple")
	refuses(edit(lines[1], ""), "line 2: commit 1 of space main is missing")
	refuses(edit(lines[3], ""), "entries were written")
	refuses(edit(`"label":"Note"`, `"label":"No te"`), "invalid label")
	refuses(edit(`"op":"removed"`, `"op":"moved"`), "invalid op")
	refuses(SampleBackup+SampleBackup, "follows the end")
	// Only the store notices two records with one key, and by then it has been cleared.
	refuses(edit(`"id":"draft",`, `"id":"draft","key":"tokens",`), "restore space main")
	f.equal(f.backup(), before)
}
