package sqlite

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// patience is far longer than any transaction: a lock held so long belongs to a stopped process.
const patience = 5 * time.Minute

var errBusy = errors.New("busy")

// patiently repeats attempt for as long as another connection is in its way.
func (s *store) patiently(ctx context.Context, attempt func() error) error {
	for start := time.Now(); time.Since(start) < patience; {
		err := attempt()
		if !busy(err) {
			return s.explain(err)
		}
		// SQLite does not wait where two connections would wait for each other; chance parts them.
		select {
		case <-ctx.Done():
			return fmt.Errorf("wait for another process to finish with the ledger %s: %w", s.path, ctx.Err())
		case <-time.After(rand.N(10 * time.Millisecond)):
		}
	}
	return fmt.Errorf("another process has held the ledger %s for %v; resume or end it", s.path, patience)
}

func busy(err error) bool {
	code := primary(resultCode(err))
	return errors.Is(err, errBusy) || code == codes.SQLITE_BUSY || code == codes.SQLITE_PROTOCOL
}

// explain names the file and the mend in SQLite's errors, and leaves others alone.
func (s *store) explain(err error) error {
	code := resultCode(err)
	if code == codes.SQLITE_OK {
		return err
	}
	return fmt.Errorf("ledger %s: %w%s", s.path, err, mend(code))
}

func mend(code int) string {
	switch code {
	case codes.SQLITE_IOERR_SHMOPEN, codes.SQLITE_IOERR_SHMSIZE, codes.SQLITE_IOERR_SHMLOCK,
		codes.SQLITE_IOERR_SHMMAP, codes.SQLITE_IOERR_LOCK, codes.SQLITE_IOERR_RDLOCK:
		return "; its disk is full, or lacks locks and shared memory as network drives do: keep the repository on a local disk with room"
	}
	switch primary(code) {
	case codes.SQLITE_NOTADB, codes.SQLITE_CORRUPT:
		return "; move the file aside and run `ripple restore` on a backup"
	case codes.SQLITE_FULL:
		return "; make room on its disk"
	case codes.SQLITE_CANTOPEN, codes.SQLITE_READONLY, codes.SQLITE_PERM:
		return "; check that it is a file, and that you may write to it and to its folder"
	}
	return ""
}

// resultCode returns SQLite's extended result code, or SQLITE_OK if the error is not SQLite's.
func resultCode(err error) int {
	if e, ok := errors.AsType[*driver.Error](err); ok {
		return e.Code()
	}
	return codes.SQLITE_OK
}

func primary(code int) int { return code & 0xff }
