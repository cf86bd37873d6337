package ledger

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrNotEmpty is why Restore refuses a ledger that holds anything.
var ErrNotEmpty = errors.New("the ledger is not empty")

// Restore makes the ledger equal to a backup, or changes nothing.
// Unless replace is set, it refuses a ledger that holds anything.
func (l *Ledger) Restore(ctx context.Context, r io.Reader, replace bool) error {
	entries, err := readBackup(r)
	if err != nil {
		return fmt.Errorf("read the backup: %w", err)
	}
	return l.store.Write(ctx, func(s Session) error {
		if err := empty(s, replace); err != nil {
			return err
		}
		for _, e := range entries {
			if err := e.apply(s); err != nil {
				return fmt.Errorf("restore space %s: %w", e.Space, err)
			}
		}
		return nil
	})
}

// readBackup returns the commits and cells of a backup that is whole and well formed.
func readBackup(r io.Reader) ([]entry, error) {
	lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, math.MaxInt)
	var entries []entry
	var begun, ended bool
	heads := map[string]int64{}
	for n := 1; lines.Scan(); n++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		var e entry
		err := json.Unmarshal(lines.Bytes(), &e)
		switch {
		case !begun:
			begun, err = true, checkVersion(e.Version)
		case ended:
			err = errors.New("text follows the end of the backup; remove it")
		case err != nil:
			err = fmt.Errorf("the file is cut short or damaged; use another copy: %w", err)
		case e.End == nil:
			entries, err = append(entries, e), e.check(heads)
		case *e.End != len(entries):
			err = fmt.Errorf("%d entries were written but %d are here; use another copy", *e.End, len(entries))
		default:
			ended = true
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", n, err)
		}
	}
	if !ended {
		return nil, cmp.Or(lines.Err(), errors.New("the file is cut short: its end line is missing; use another copy"))
	}
	return entries, lines.Err()
}

func checkVersion(version int) error {
	switch {
	case version < 1:
		return errors.New("this is not a file that `ripple backup` wrote")
	case version > backupVersion:
		return fmt.Errorf("the backup has format %d and this Ripple reads up to %d; upgrade Ripple", version, backupVersion)
	}
	return nil
}

// check holds an entry to the rules of a transaction. heads has the last commit seen in each space.
func (e entry) check(heads map[string]int64) error {
	if err := checkName("space", e.Space); err != nil {
		return err
	}
	switch {
	case (e.Cell == nil) == (e.Commit == nil):
		return fmt.Errorf("%w entry: it must hold one commit or one cell", ErrInvalid)
	case e.Cell != nil:
		return checkName("name", e.Cell.Name)
	}
	heads[e.Space]++
	if e.Commit.Seq != heads[e.Space] {
		return fmt.Errorf("commit %d of space %s is missing; use another copy", heads[e.Space], e.Space)
	}
	for _, c := range e.Commit.Changes {
		if err := c.check(); err != nil {
			return err
		}
	}
	return nil
}

func (c Change) check() error {
	switch c.Op {
	case Created, Updated, Removed:
		return c.Record.check()
	case Purged:
		return checkName("id", c.ID)
	}
	return fmt.Errorf("%w op %q on %s", ErrInvalid, c.Op, c.ID)
}

func empty(s Session, replace bool) error {
	names, err := s.Spaces()
	if err != nil {
		return err
	}
	if len(names) > 0 && !replace {
		return fmt.Errorf("%w; back it up, then ask to replace it", ErrNotEmpty)
	}
	for _, name := range names {
		space, err := s.Space(name)
		if err != nil {
			return err
		}
		if err := space.Clear(); err != nil {
			return err
		}
	}
	return nil
}

func (e entry) apply(s Session) error {
	space, err := s.Space(e.Space)
	if err != nil {
		return err
	}
	if e.Cell != nil {
		return space.SetCell(*e.Cell)
	}
	for _, c := range e.Commit.Changes {
		switch c.Op {
		case Created, Updated:
			err = space.Put(c.Record)
		case Removed:
			err = space.Delete(c.ID)
		}
		if err != nil {
			return err
		}
	}
	return space.Append(*e.Commit)
}
