package ledger

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
)

// backupVersion is the version of the format that Backup writes. Restore reads every one up to it.
const backupVersion = 1

// An entry is one line of a backup: the header, a space's commit or cell, or the end.
// Current records are not written, since the commits give them.
type entry struct {
	Version int     `json:"ripple_backup,omitempty"`
	Space   string  `json:"space,omitempty"`
	Commit  *Commit `json:"commit,omitempty"`
	Cell    *Cell   `json:"cell,omitempty"`
	// End counts the commits and cells before it, which shows that none was lost.
	End *int `json:"end,omitempty"`
}

// Backup writes every space, with its whole history, as JSON Lines. Others may write meanwhile.
func (l *Ledger) Backup(ctx context.Context, w io.Writer) error {
	out := bufio.NewWriter(w)
	lines := json.NewEncoder(out)
	err := l.store.Read(ctx, func(s Session) error {
		names, err := s.Spaces()
		if err != nil {
			return err
		}
		if err := lines.Encode(entry{Version: backupVersion}); err != nil {
			return err
		}
		count := 0
		for _, name := range names {
			err := backUpSpace(s, name, func(e entry) error {
				count++
				return lines.Encode(e)
			})
			if err != nil {
				return err
			}
		}
		if err := lines.Encode(entry{End: &count}); err != nil {
			return err
		}
		return out.Flush()
	})
	if err != nil {
		return fmt.Errorf("back up the ledger: %w", err)
	}
	return nil
}

func backUpSpace(s Session, name string, write func(entry) error) error {
	const page = 256
	space, err := s.Space(name)
	if err != nil {
		return err
	}
	for after, more := int64(0), true; more; after += page {
		commits, err := space.Commits(after, page)
		if err != nil {
			return err
		}
		for _, c := range commits {
			if err := write(entry{Space: name, Commit: &c}); err != nil {
				return err
			}
		}
		more = len(commits) == page
	}
	cells, err := space.Cells("")
	if err != nil {
		return err
	}
	for _, c := range cells {
		if err := write(entry{Space: name, Cell: &c}); err != nil {
			return err
		}
	}
	return nil
}
