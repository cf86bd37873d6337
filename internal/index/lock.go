package index

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

var errReadOnly = errors.New("the work tree cannot be written")

func asReadOnly(err error) error {
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) {
		return errReadOnly
	}
	return err
}

// makeLocalDir makes the index's folder, which ignores itself. It refuses links there, since a
// repository could commit one to have a file written elsewhere.
func (ix *Index) makeLocalDir() error {
	dir := filepath.Dir(ix.Path())
	ignore := filepath.Join(dir, ".gitignore")
	for _, path := range []string{filepath.Dir(dir), dir, ignore, ix.Path(), ix.lockPath()} {
		if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return fmt.Errorf("%s is a link, and Ripple writes only inside the repository; remove the link", path)
		}
	}
	if info, err := os.Stat(ignore); err == nil && info.Size() > 0 {
		return nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return asReadOnly(err)
	}
	return asReadOnly(os.WriteFile(ignore, []byte("*\n"), 0o666))
}

func (ix *Index) lockPath() string { return filepath.Join(filepath.Dir(ix.Path()), "index.lock") }

// lock waits until no other process is updating the index. The system frees the lock of one that dies.
func (ix *Index) lock(ctx context.Context) (unlock func(), err error) {
	file := flock.New(ix.lockPath(), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	for waiting := ix.options.progress("waiting for another process", 0); ; waiting() {
		if locked, err := file.TryLock(); err != nil {
			return nil, fmt.Errorf("lock the index: %w", asReadOnly(err))
		} else if locked {
			return func() { _ = file.Unlock() }, nil
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(10 * time.Millisecond):
		}
	}
}
