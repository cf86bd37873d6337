package git

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// IsBare reports whether dir is itself a git directory, without running git.
func IsBare(dir string) bool {
	for _, name := range []string{"HEAD", "objects", "refs"} {
		if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
			return false
		}
	}
	return true
}

// CommonDir returns the git directory that all work trees share, free of links, without running git.
func (r Repo) CommonDir() (string, error) {
	dir := r.Dir
	if top, ok := Top(dir); ok && (top == dir || !IsBare(dir)) {
		dir = follow(filepath.Join(top, ".git"), "gitdir: ", filepath.Join(top, ".git"))
		dir = follow(filepath.Join(dir, "commondir"), "", dir)
	}
	common, err := filepath.EvalSymlinks(dir)
	if err != nil || !IsBare(common) {
		return "", fmt.Errorf("%s is not a git directory; if the repository was moved, run git worktree repair", dir)
	}
	return common, nil
}

// MergeHeads returns the commits that an unfinished merge is bringing into HEAD, without running git.
func (r Repo) MergeHeads() []string {
	top, _ := Top(r.Dir)
	own := follow(filepath.Join(top, ".git"), "gitdir: ", filepath.Join(top, ".git"))
	text, _ := os.ReadFile(filepath.Join(own, "MERGE_HEAD")) // without a merge there is no such file
	return strings.Fields(string(text))
}

// follow returns the path that a file holds after a prefix, or otherwise if it is no such file.
func follow(file, prefix, otherwise string) string {
	text, err := os.ReadFile(file)
	path, ok := strings.CutPrefix(strings.TrimRight(string(text), "\r\n"), prefix)
	switch {
	case err != nil || !ok:
		return otherwise
	case filepath.IsAbs(path):
		return path
	}
	return filepath.Join(filepath.Dir(file), path)
}
