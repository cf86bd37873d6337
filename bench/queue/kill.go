package main

import (
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/ripple-graph/ripple/internal/ledger"
	"github.com/ripple-graph/ripple/internal/ledger/sqlite"
)

// tasksPerChange makes the transaction long enough to be hit.
const tasksPerChange = 50

// kill commits a change, and kills its sync at a random time after that has locked the ledger.
// Then it looks at what is left, and at what the next sync makes of it.
func kill(ctx context.Context, r repository, rounds int) error {
	if err := r.create(tasksPerChange); err != nil {
		return err
	}
	dice := rand.New(rand.NewPCG(1, 2))
	var undone, unacknowledged, finished int
	// The window follows the machine's speed: it grows while kills come early, and shrinks when one comes late.
	window := 50 * time.Millisecond
	for n := 1; undone+unacknowledged < rounds; n++ {
		if err := r.change(n); err != nil {
			return err
		}
		acknowledged, err := r.killSync(ctx, time.Duration(dice.Int64N(int64(window))))
		if err != nil {
			return err
		}
		entries, err := r.wholeEntries(ctx)
		switch {
		case err != nil:
			return fmt.Errorf("after kill %d: %w", n, err)
		case len(entries) == n && acknowledged:
			finished, window = finished+1, window*3/4
		case len(entries) == n:
			unacknowledged++
		case len(entries) == n-1 && !acknowledged:
			undone, window = undone+1, window*21/20
		default:
			return fmt.Errorf("after kill %d the ledger has %d changes; the last was acknowledged: %t", n, len(entries), acknowledged)
		}
		if err := r.recover(ctx, n); err != nil {
			return fmt.Errorf("after kill %d and a sync: %w", n, err)
		}
	}
	fmt.Printf("%d syncs were killed: %d before their commit, which left nothing, and %d after it, which left all. %d more had answered, and lost nothing.\n",
		rounds, undone, unacknowledged, finished)
	fmt.Println("After each, the next sync left changelog and ledger in agreement.")
	return nil
}

func (r repository) stored(name string) string { return filepath.Join(r.dir, ".git", "ripple", name) }

func (r repository) killSync(ctx context.Context, delay time.Duration) (acknowledged bool, err error) {
	var answer bytes.Buffer
	cmd := exec.Command(r.program, "sync", "--root", r.dir)
	cmd.Stdout, cmd.Stderr = &answer, os.Stderr
	if err := cmd.Start(); err != nil {
		return false, err
	}
	running, ended := context.WithCancel(ctx)
	go func() {
		_ = cmd.Wait() // it says that the process was killed
		ended()
	}()
	err = awaitWriter(running, r.stored("ledger.db"))
	time.Sleep(delay)
	_ = cmd.Process.Kill() // it may have ended
	<-running.Done()
	return answer.Len() > 0, err
}

// awaitWriter returns once another process holds the ledger's write lock. By then it has closed the
// file, so that whoever opens it next has to recover it.
func awaitWriter(ctx context.Context, path string) error {
	db, err := sql.Open("sqlite", path)
	if err != nil {
		return err
	}
	for ctx.Err() == nil {
		if _, locked := db.Exec("BEGIN IMMEDIATE; ROLLBACK"); locked != nil {
			break
		}
		time.Sleep(time.Millisecond)
	}
	return db.Close()
}

// wholeEntries returns the changelog's lines as the ledger has them, having checked that each
// change has all its parts, and that no other has any.
func (r repository) wholeEntries(ctx context.Context) (lines [][]byte, err error) {
	l, err := sqlite.OpenReadOnly(r.stored("ledger.db"), time.Now)
	if err != nil {
		return nil, err
	}
	defer l.Close()
	err = l.View(ctx, "architecture", func(v *ledger.View) error {
		entries, err := v.Nodes(ledger.Query{Label: "ChangelogEntry"})
		if err != nil {
			return err
		}
		for _, entry := range entries {
			lines = append(lines, append(entry.Props, '\n'))
		}
		n := len(entries)
		for label, want := range map[string]int{"Merge": 1 + n, "Task": n * tasksPerChange, "StaleMark": min(n, 1) * tasksPerChange} {
			if got, err := v.CountNodes(ledger.Query{Label: label}); err != nil {
				return err
			} else if got != want {
				return fmt.Errorf("%d changes have %d records labelled %s, not %d", n, got, label, want)
			}
		}
		return nil
	})
	return lines, err
}

func (r repository) recover(ctx context.Context, changes int) error {
	if err := r.sync(); err != nil {
		return err
	}
	lines, err := r.wholeEntries(ctx)
	if err != nil {
		return err
	}
	file, err := os.ReadFile(r.stored("changelog.jsonl"))
	if err == nil && (len(lines) != changes || !bytes.Equal(file, slices.Concat(lines...))) {
		err = fmt.Errorf("of %d changes the ledger has %d, and the changelog has %d lines or differs", changes, len(lines), bytes.Count(file, []byte("\n")))
	}
	return err
}
