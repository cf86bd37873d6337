package githook

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// asideDir holds the hooks that cannot take lines of shell. Many of those look at their own name, or
// at what lies near them, so it is the twin of their folder: as deep, and with links to the same files.
func asideDir(path string) string { return filepath.Dir(path) + ".before-ripple" }

func aside(path, name string) string { return filepath.Join(asideDir(path), name) }

func moveAside(path, name string) error {
	if err := os.MkdirAll(asideDir(path), 0o777); err != nil {
		return err
	}
	if _, err := os.Lstat(aside(path, name)); err == nil {
		return fmt.Errorf("%s holds an earlier hook; remove it, or merge it into %s", aside(path, name), path)
	}
	if err := os.Rename(path, aside(path, name)); err != nil {
		return err
	}
	neighbours, err := os.ReadDir(filepath.Dir(path))
	for _, n := range neighbours {
		if !isHook(n.Name()) && !strings.HasSuffix(n.Name(), ".sample") {
			// The link may be there already, and Windows may allow none; most hooks need none.
			_ = os.Symlink(linkBack(path, n.Name()), aside(path, n.Name()))
		}
	}
	return err
}

func moveBack(path, name string) error {
	if err := os.Rename(aside(path, name), path); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	left, err := os.ReadDir(asideDir(path))
	if err != nil {
		return err
	}
	for _, entry := range left {
		if target, _ := os.Readlink(aside(path, entry.Name())); target != linkBack(path, entry.Name()) {
			return nil
		}
	}
	return os.RemoveAll(asideDir(path))
}

func linkBack(path, name string) string {
	return filepath.Join("..", filepath.Base(filepath.Dir(path)), name)
}

func isHook(name string) bool {
	for _, h := range append(hooksOf(false), hooksOf(true)...) {
		if h.name == name {
			return true
		}
	}
	return false
}
