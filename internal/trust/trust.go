// Package trust records which files of a repository the user has allowed to run commands and to
// name endpoints. The records are among the user's own settings, where no repository can put one.
package trust

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/ripple-graph/ripple/internal/config"
)

// A Store holds the records of one repository. Each is a file, so no write needs a lock.
type Store struct {
	// dir is empty for a user without a home, who trusts nothing.
	dir        string
	repository string
}

// For returns the store of the repository at an absolute path. A copy elsewhere has its own.
func For(repository string) Store {
	if config.UserDir() == "" {
		return Store{}
	}
	return Store{filepath.Join(config.UserDir(), "trust", Hash([]byte(repository))), repository}
}

// Hash names one content of a file.
func Hash(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// A File is one content of the file at a path from the root.
type File struct {
	Path string `json:"path"`
	Hash string `json:"sha256"`
}

// Has reports whether the file was trusted while it had that content.
func (s Store) Has(f File) bool {
	if s.dir == "" {
		return false
	}
	_, err := os.Stat(s.record(f))
	return err == nil
}

// Add trusts a file for as long as it has the hash. Contents trusted earlier stay so, since
// another branch may still have them.
func (s Store) Add(f File) error {
	if s.dir == "" {
		return errors.New("there is no folder for your own settings; set HOME or RIPPLE_CONFIG_DIR to an absolute path")
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(s.record(f), fmt.Appendf(nil, "%s\n%s  %s\n", s.repository, f.Hash, f.Path), 0o600)
}

// Revoke forgets every record.
func (s Store) Revoke() error { return os.RemoveAll(s.dir) }

func (s Store) record(f File) string {
	return filepath.Join(s.dir, Hash([]byte(f.Hash+f.Path)))
}
