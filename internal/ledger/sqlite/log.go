package sqlite

import (
	"database/sql"
	"time"

	"github.com/ripple-graph/ripple/internal/ledger"
)

const selectChanges = `SELECT ` + recordColumns + `, op FROM changes `

func (s space) Head() (int64, error) {
	return first(query(s.session, scanValue[int64], `SELECT seq FROM commits WHERE space = ? ORDER BY seq DESC LIMIT 1`, s.name))
}

func (s space) Commits(after int64, limit int) ([]ledger.Commit, error) {
	commits, err := query(s.session, scanCommit,
		`SELECT seq, time, actor, message FROM commits WHERE space = ? AND seq > ? ORDER BY seq LIMIT ?`, s.name, after, sqlLimit(limit))
	for i := 0; err == nil && i < len(commits); i++ {
		commits[i].Changes, err = query(s.session, scanChange,
			selectChanges+`WHERE space = ? AND seq = ? ORDER BY position`, s.name, commits[i].Seq)
	}
	return commits, err
}

func (s space) History(id string) ([]ledger.Change, error) {
	return query(s.session, scanChange, selectChanges+`INDEXED BY changes_by_id WHERE space = ? AND id = ? ORDER BY seq, position`, s.name, id)
}

func (s space) Append(c ledger.Commit) error {
	for position, change := range c.Changes {
		change.Commit = c.Seq
		if err := s.exec(`INSERT INTO changes VALUES (?, `+recordMarks+`, ?, ?)`, s.row(change.Record, string(change.Op), position)...); err != nil {
			return err
		}
	}
	return s.exec(`INSERT INTO commits VALUES (?, ?, ?, ?, ?)`, s.name, c.Seq, c.Time.UnixMicro(), c.Actor, c.Message)
}

// Erase scans the space. It is rare, and the whole file is rewritten after it.
func (s space) Erase(id string) (ids []string, err error) {
	if err := s.exec(`DELETE FROM records WHERE space = ? AND ? IN (id, src, dst)`, s.name, id); err != nil {
		return nil, err
	}
	erased, err := query(s.session, scanRecord,
		`DELETE FROM changes WHERE space = ? AND ? IN (id, src, dst) AND op != ? RETURNING `+recordColumns, s.name, id, string(ledger.Purged))
	if err != nil {
		return nil, err
	}
	for _, r := range erased {
		ids = append(ids, r.ID)
		err := s.exec(`UPDATE commits SET message = '' WHERE space = ?1 AND seq = ?2
			AND NOT EXISTS (SELECT 1 FROM changes WHERE space = ?1 AND seq = ?2)`, s.name, r.Commit)
		if err != nil {
			return nil, err
		}
	}
	return ids, nil
}

func scanCommit(rows *sql.Rows) (c ledger.Commit, err error) {
	var micros int64
	err = rows.Scan(&c.Seq, &micros, &c.Actor, &c.Message)
	c.Time = time.UnixMicro(micros).UTC()
	return c, err
}

func scanChange(rows *sql.Rows) (c ledger.Change, err error) {
	c.Record, err = scanRecordAnd(rows, &c.Op)
	return c, err
}
