package project

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/ripple-graph/ripple/internal/git"
	"github.com/ripple-graph/ripple/internal/source"
)

// resolve returns a folder's absolute path, free of links.
func resolve(dir string) (string, error) {
	absolute, err := filepath.Abs(dir)
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	if info, statErr := os.Stat(absolute); err != nil || statErr != nil || !info.IsDir() {
		return "", fmt.Errorf("there is no folder %s", dir)
	}
	return absolute, nil
}

// findRoot returns the top of the git work tree that dir is in. Outside git it is the nearest
// folder that has an index, or else dir. A home folder kept in git does not claim the projects in it.
func findRoot(dir string) string {
	if git.IsBare(dir) && filepath.Base(dir) != ".git" {
		return dir
	}
	if top, ok := git.Top(dir); ok && !isHome(top) {
		return top
	}
	for above := dir; !isHome(above) && above != filepath.Dir(above); above = filepath.Dir(above) {
		if _, err := os.Stat(filepath.Join(above, filepath.FromSlash(source.LocalDir))); err == nil {
			return above
		}
	}
	return dir
}

// InRepository reports whether the folder is in a project's git work tree.
func InRepository(dir string) bool {
	dir, err := resolve(dir)
	if err != nil {
		return false
	}
	top, ok := git.Top(dir)
	return ok && !isHome(top)
}

// ignoredIn reports whether git, in the work tree at top, would list nothing of the folder.
func ignoredIn(top, dir string) bool {
	if top == dir {
		return false
	}
	relative, _ := filepath.Rel(top, dir)
	ignored, _ := git.Repo{Dir: top}.Ignored(context.Background(), []string{filepath.ToSlash(relative)})
	return len(ignored) > 0
}

// Check returns why nothing can be done in the project: it is no project, or its settings are wrong.
func (p *Project) Check() error {
	_, err := p.Settings()
	return cmp.Or(refuseRoot(p.Root), err)
}

// refuseRoot keeps an agent that was started in the wrong place from indexing a whole disk.
func refuseRoot(root string) error {
	if isHome(root) || root == filepath.Dir(root) {
		return fmt.Errorf("%s is a home or top folder, not a project, so nothing is indexed; start Ripple in a project, or pass --root", root)
	}
	return nil
}

func isHome(dir string) bool {
	home, err := os.UserHomeDir()
	if err == nil {
		home, err = filepath.EvalSymlinks(home)
	}
	return err == nil && dir == home
}
