// Package sqlite keeps a ledger in one SQLite file, which any number of processes may share.
package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/ripple-graph/ripple/internal/ledger"
)

// ErrReadOnly is the answer to a write through OpenReadOnly.
var ErrReadOnly = errors.New("the ledger was opened only for reading")

// Open opens the ledger at path, creating it and its folder if need be.
func Open(ctx context.Context, path string, clock func() time.Time) (*ledger.Ledger, error) {
	s, err := newStore(path, false)
	if err != nil {
		return nil, err
	}
	if err := s.create(ctx); err != nil {
		s.Close()
		return nil, err
	}
	return ledger.New(s, clock), nil
}

// OpenReadOnly opens the ledger at path and creates nothing. Until some process makes the file,
// the ledger reads as empty. Its only write is to migrate a file of an older format.
func OpenReadOnly(path string, clock func() time.Time) (*ledger.Ledger, error) {
	s, err := newStore(path, true)
	if err != nil {
		return nil, err
	}
	return ledger.New(s, clock), nil
}

type store struct {
	db         *sql.DB
	path       string
	readOnly   bool
	migrations []string
}

// newStore does not touch the file.
func newStore(path string, readOnly bool) (*store, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, fmt.Errorf("find the ledger: %w", err)
	}
	options := url.Values{
		"mode":    {"rwc"},
		"_txlock": {"immediate"},
		// SQLite's own wait for a lock is short; patiently does the long wait, and heeds the context.
		"_pragma": {"busy_timeout(100)", "synchronous(FULL)", "fullfsync(ON)", "secure_delete(ON)", "journal_size_limit(8388608)"},
	}
	if readOnly {
		// Not "ro", which could not recover after a crash and would leave the log's files behind.
		options.Set("mode", "rw")
	}
	uri := url.URL{Scheme: "file", Path: filepath.ToSlash(path), RawQuery: options.Encode()}
	if !strings.HasPrefix(uri.Path, "/") {
		uri.Path = "/" + uri.Path // a Windows drive
	}
	db, err := sql.Open("sqlite", uri.String())
	if err != nil {
		return nil, fmt.Errorf("open the ledger %s: %w", path, err)
	}
	return &store{db: db, path: path, readOnly: readOnly, migrations: migrations()}, nil
}

func (s *store) create(ctx context.Context) error {
	if err := os.MkdirAll(filepath.Dir(s.path), 0o777); err != nil {
		return fmt.Errorf("make the ledger's folder: %w", err)
	}
	version, err := s.version(ctx)
	if err != nil || version == len(s.migrations) {
		return err
	}
	// Where SQLite has no write-ahead log it keeps its rollback journal, which is as safe.
	if err := s.exec(ctx, "PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	return s.migrate(ctx)
}

func (s *store) Read(ctx context.Context, read func(ledger.Session) error) error {
	if _, err := os.Stat(s.path); s.readOnly && errors.Is(err, fs.ErrNotExist) {
		return read(&session{})
	}
	older := false
	err := s.transact(ctx, true, func(in *session, version int) error {
		if version == 0 {
			return read(&session{}) // another process is creating the file
		}
		if older = version < len(s.migrations); older {
			return nil
		}
		return read(in)
	})
	if err != nil || !older {
		return err
	}
	if err := s.migrate(ctx); err != nil {
		return err
	}
	return s.Read(ctx, read)
}

// Write locks the whole file, and so every space.
func (s *store) Write(ctx context.Context, write func(ledger.Session) error) error {
	if s.readOnly {
		return ErrReadOnly
	}
	return s.transact(ctx, false, func(in *session, _ int) error { return write(in) })
}

// transact runs body in a transaction, with the file's format version. It reads that every time,
// since a newer Ripple may migrate the file under a server that runs for days. That read also
// takes a reader's lock, so the body of a read is never retried.
func (s *store) transact(ctx context.Context, readOnly bool, body func(*session, int) error) error {
	return s.patiently(ctx, func() error {
		conn, err := s.db.Conn(ctx)
		if err != nil {
			return err
		}
		defer conn.Close()
		// The transaction ends here and never behind our back, so Commit's answer is the truth.
		tx, err := conn.BeginTx(context.WithoutCancel(ctx), &sql.TxOptions{ReadOnly: readOnly})
		if err != nil {
			return err
		}
		defer func() { _ = tx.Rollback() }() // which fails after a commit
		in := &session{ctx: ctx, tx: tx, prepared: map[string]*sql.Stmt{}}
		version, err := s.format(in)
		if err != nil {
			return err
		}
		if err := body(in, version); err != nil || in.failure != nil {
			return cmp.Or(err, in.failure)
		}
		return tx.Commit()
	})
}

// Compact rewrites the file, then empties the write-ahead log, which holds old pages.
func (s *store) Compact(ctx context.Context) error {
	if s.readOnly {
		return ErrReadOnly
	}
	if err := s.exec(ctx, "VACUUM"); err != nil {
		return err
	}
	return s.patiently(ctx, func() error {
		var busy bool
		err := s.db.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, new(int), new(int))
		if err == nil && busy {
			return errBusy
		}
		return err
	})
}

// exec runs a statement that SQLite allows only outside a transaction.
func (s *store) exec(ctx context.Context, statement string) error {
	return s.patiently(ctx, func() error {
		_, err := s.db.ExecContext(ctx, statement)
		return err
	})
}

func (s *store) Close() error { return s.db.Close() }
