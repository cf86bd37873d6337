package main

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"
)

// A database is one connection to PostgreSQL or SQLite.
type database struct {
	*sql.Conn
	postgres bool
}

// open connects to an empty PostgreSQL database or, without a URL, makes one of SQLite in memory.
func open(ctx context.Context, url string) (*database, error) {
	// Without _dqs=0, SQLite takes the quoted name of a column that is gone for a string.
	driver, name := "sqlite", ":memory:?_dqs=0"
	if url != "" {
		driver, name = "pgx", url
	}
	pool, err := sql.Open(driver, name)
	if err != nil {
		return nil, err
	}
	conn, err := pool.Conn(ctx)
	if err != nil {
		return nil, err
	}
	db := &database{conn, url != ""}
	if columns, err := db.columns(ctx); err != nil || len(columns) > 0 {
		return nil, fmt.Errorf("the database must be empty, since its columns will be renamed; it has %d (error: %w)", len(columns), err)
	}
	return db, nil
}

type column struct{ table, name string }

func (db *database) columns(ctx context.Context) (all []column, err error) {
	query := `SELECT t.name, c.name FROM pragma_table_list t, pragma_table_info(t.name) c
		WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%' ORDER BY 1, 2`
	if db.postgres {
		query = `SELECT table_name, column_name FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
			WHERE table_schema = 'public' AND table_type = 'BASE TABLE' ORDER BY 1, 2`
	}
	rows, err := db.QueryContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var c column
		if err := rows.Scan(&c.table, &c.name); err != nil {
			return nil, err
		}
		all = append(all, c)
	}
	return all, rows.Err()
}

// prepares reports whether the database accepts the statement. It does not run it.
func (db *database) prepares(ctx context.Context, statement string) bool {
	if db.postgres {
		return db.Raw(func(conn any) error {
			_, err := conn.(*stdlib.Conn).Conn().PgConn().Prepare(ctx, "", statement, nil)
			return err
		}) == nil
	}
	// The driver asks for arguments only once SQLite has compiled the statement.
	first, _, _ := strings.Cut(statement, ";")
	_, err := db.ExecContext(ctx, "EXPLAIN "+first)
	return err == nil || strings.HasPrefix(err.Error(), "missing ")
}

// broken returns the indexes of the statements that do not prepare while the column has another name.
func (db *database) broken(ctx context.Context, c column, statements []statement) (map[int]bool, error) {
	const rename, other = "ALTER TABLE %q RENAME COLUMN %q TO %q", "renamed_by_benchmark"
	if _, err := db.ExecContext(ctx, fmt.Sprintf(rename, c.table, c.name, other)); err != nil {
		return nil, err
	}
	broken := map[int]bool{}
	for i, s := range statements {
		if !db.prepares(ctx, s.sql) {
			broken[i] = true
		}
	}
	_, err := db.ExecContext(ctx, fmt.Sprintf(rename, c.table, other, c.name))
	return broken, err
}
