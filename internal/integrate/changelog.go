package integrate

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/ripple-graph/ripple/internal/hookrule"
	"github.com/ripple-graph/ripple/internal/ledger"
	"github.com/ripple-graph/ripple/internal/project"
	"github.com/ripple-graph/ripple/internal/redact"
)

// An Entry is one line of the changelog: an intent that reached the integration branch.
type Entry struct {
	// Revision is the number of intents that the branch then had.
	Revision  int              `json:"revision"`
	Time      time.Time        `json:"time"`
	Intent    string           `json:"intent"`
	Commit    string           `json:"commit,omitempty"`
	TaskID    string           `json:"task_id,omitempty"`
	Actor     string           `json:"actor,omitempty"`
	Summary   string           `json:"summary"`
	WorkNotes string           `json:"work_notes"`
	Events    []hookrule.Event `json:"events"`
	// Tasks holds the ids of those that it made.
	Tasks []string `json:"tasks"`
}

func newEntry(tx *ledger.Tx, a *arrival) Entry {
	notes := redact.Text(a.WorkNotes)
	headline, _, _ := strings.Cut(strings.TrimSpace(cmp.Or(redact.Text(a.Summary), notes)), "\n")
	return Entry{
		Revision: a.revision, Time: tx.Now(), Intent: a.Name, Commit: a.commit, TaskID: a.TaskID, Actor: a.Actor,
		Summary: fmt.Sprintf("%.200s", headline), WorkNotes: notes, Events: eventsOf(a.effects), Tasks: []string{},
	}
}

func eventsOf(effects []effect) []hookrule.Event {
	events := make([]hookrule.Event, len(effects))
	for i, e := range effects {
		events[i] = e.Event
	}
	return events
}

const (
	entryLabel = "ChangelogEntry"
	// changelogSize counts the bytes that the file must have, so one stat tells whether it is whole.
	changelogSize = "changelog_bytes"
)

func appendEntry(tx *ledger.Tx, e Entry) error {
	record, err := tx.Put(ledger.Record{ID: "changelog:" + e.Intent, Label: entryLabel}, e)
	if err == nil {
		_, err = tx.Add(changelogSize, int64(len(record.Props)+1))
	}
	return err
}

// Log returns the changelog's latest entries, newest first; all if limit is 0.
func Log(v *ledger.View, limit int) ([]Entry, error) {
	records, err := v.Nodes(ledger.Query{Label: entryLabel, Newest: true, Limit: limit})
	entries := make([]Entry, len(records))
	for i := 0; err == nil && i < len(records); i++ {
		err = json.Unmarshal(records[i].Props, &entries[i])
	}
	return entries, err
}

// ChangelogPath returns the file, beside the ledger, that has each entry as a line of JSON.
func ChangelogPath(p *project.Project) (string, error) {
	path, err := p.LedgerPath()
	name := "changelog.jsonl"
	if _, folder, ok := strings.Cut(p.Space(), "/"); ok {
		name = url.QueryEscape(folder) + "." + name
	}
	return filepath.Join(filepath.Dir(path), name), err
}

// repairChangelog writes the file if it lags: after a merge, or after a crash that followed one.
func repairChangelog(ctx context.Context, p *project.Project, l *ledger.Ledger) error {
	path, err := ChangelogPath(p)
	if err != nil {
		return err
	}
	var has, wants int64
	if info, err := os.Lstat(path); err == nil {
		has = info.Size()
	}
	err = l.View(ctx, p.Space(), func(v *ledger.View) (err error) {
		wants, err = v.Counter(changelogSize)
		return err
	})
	if err != nil || has == wants {
		return err
	}
	return WriteChangelog(ctx, p, l)
}

// WriteChangelog makes the file agree with the ledger. It leaves alone the lines that are right,
// for the sake of whoever follows the file.
func WriteChangelog(ctx context.Context, p *project.Project, l *ledger.Ledger) error {
	path, err := ChangelogPath(p)
	if err != nil {
		return err
	}
	// Through the root, since outside git the folder may have come with a link in the file's place.
	file, err := openIn(filepath.Split(path))
	if err != nil {
		return fmt.Errorf("write the changelog: %w", err)
	}
	defer file.Close()
	lock := flock.New(filepath.Join(filepath.Dir(path), "changelog.lock"))
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()

	var want []byte
	err = l.View(ctx, p.Space(), func(v *ledger.View) error {
		records, err := v.Nodes(ledger.Query{Label: entryLabel})
		for _, record := range records {
			want = append(append(want, record.Props...), '\n')
		}
		return err
	})
	if err != nil {
		return err
	}
	have, err := io.ReadAll(file)
	if err != nil {
		return err
	}
	if !bytes.HasPrefix(want, have) {
		have = nil
	}
	_, err = file.WriteAt(want[len(have):], int64(len(have)))
	return errors.Join(err, file.Truncate(int64(len(want))), file.Close())
}

func openIn(dir, name string) (*os.File, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.OpenFile(name, os.O_RDWR|os.O_CREATE, 0o666)
}
