package sqlite

import (
	"context"
	"database/sql"
	"encoding/json"

	"github.com/ripple-graph/ripple/internal/ledger"
)

// A session is one transaction. The zero session reads a ledger that does not exist yet.
type session struct {
	ctx      context.Context
	tx       *sql.Tx
	prepared map[string]*sql.Stmt
	// failure is the first error of a statement. SQLite may have rolled back by itself then,
	// so nothing more runs, even for a caller that ignores the error.
	failure error
}

type space struct {
	*session
	name string
}

func (s *session) Spaces() ([]string, error) {
	return query(s, scanValue[string], `SELECT DISTINCT space FROM commits UNION SELECT DISTINCT space FROM cells ORDER BY 1`)
}

func (s *session) Space(name string) (ledger.Space, error) { return space{s, name}, nil }

func (s space) Clear() error {
	for _, table := range []string{"records", "commits", "changes", "cells"} {
		if err := s.exec(`DELETE FROM `+table+` WHERE space = ?`, s.name); err != nil {
			return err
		}
	}
	return nil
}

func (s space) Cell(name string) (json.RawMessage, error) {
	return first(query(s.session, scanValue[[]byte], `SELECT value FROM cells WHERE space = ? AND name = ?`, s.name, name))
}

func (s space) Cells(prefix string) ([]ledger.Cell, error) {
	scan := func(rows *sql.Rows) (c ledger.Cell, err error) {
		err = rows.Scan(&c.Name, (*[]byte)(&c.Value))
		return c, err
	}
	// No UTF-8 text holds the byte ff, so it sorts after every name with the prefix.
	return query(s.session, scan, `SELECT name, value FROM cells WHERE space = ? AND name >= ? AND name < ? ORDER BY name`,
		s.name, prefix, prefix+"\xff")
}

func (s space) SetCell(c ledger.Cell) error {
	if c.Value == nil {
		return s.exec(`DELETE FROM cells WHERE space = ? AND name = ?`, s.name, c.Name)
	}
	return s.exec(`INSERT OR REPLACE INTO cells VALUES (?, ?, ?)`, s.name, c.Name, string(c.Value))
}

func (s *session) prepare(statement string) (stmt *sql.Stmt, err error) {
	if stmt = s.prepared[statement]; stmt == nil {
		stmt, err = s.tx.Prepare(statement)
		s.prepared[statement] = stmt
	}
	return stmt, err
}

func (s *session) exec(statement string, args ...any) error {
	_, err := query(s, scanValue[any], statement, args...)
	return err
}

func query[T any](s *session, scan func(*sql.Rows) (T, error), statement string, args ...any) (all []T, err error) {
	if s.tx == nil || s.failure != nil {
		return nil, s.failure
	}
	defer func() { s.failure = err }()
	if err := s.ctx.Err(); err != nil {
		return nil, err
	}
	stmt, err := s.prepare(statement)
	if err != nil {
		return nil, err
	}
	rows, err := stmt.Query(args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		row, err := scan(rows)
		if err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

func scanValue[T any](rows *sql.Rows) (value T, err error) {
	err = rows.Scan(&value)
	return value, err
}

// first returns the first row of a query's answer, or the zero value.
func first[T any](all []T, err error) (none T, _ error) {
	if len(all) == 0 {
		return none, err
	}
	return all[0], err
}

// sqlLimit turns the ledger's "0 means all" into SQLite's.
func sqlLimit(limit int) int {
	if limit == 0 {
		return -1
	}
	return limit
}
