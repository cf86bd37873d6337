package source

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"
)

// found is what a walk has gathered, as paths.
type found struct {
	files, dirs, controls []string
}

// A folder awaits its visit. In one that is only searched, just the filter's additions count.
type folder struct {
	path     string
	searched bool
}

// walk finds the files, and every folder in which one could appear. Git names the files; the walk
// goes level by level so that one call can ask git which of the folders without files it ignores.
func (w *WorkTree) walk(ctx context.Context) (found, error) {
	var f found
	occupied := map[string]bool{}
	if w.Repo != nil {
		listed, err := w.Repo.Files(ctx)
		if err != nil {
			return f, err
		}
		if f.controls, err = w.Repo.Controls(ctx); err != nil {
			return f, err
		}
		f.files = slices.DeleteFunc(listed, func(file string) bool { return strings.HasSuffix(file, "/") || !w.Filter.keeps(file) })
		for _, file := range f.files {
			for dir := path.Dir(file); !occupied[dir]; dir = path.Dir(dir) {
				occupied[dir] = true
			}
		}
	}

	var empty []string
	for queue := []folder{{path: "."}}; len(queue) > 0; {
		next := queue[0]
		queue = queue[1:]
		for _, dir := range w.visit(next, &f) {
			switch {
			case occupied[dir]:
				queue = append(queue, folder{path: dir})
			case next.searched || !w.Filter.mayKeepIn(dir):
				if w.Filter.mayAddIn(dir) {
					queue = append(queue, folder{dir, true})
				}
			case w.Repo == nil:
				queue = append(queue, folder{path: dir})
			default:
				empty = append(empty, dir)
			}
		}
		if len(queue) == 0 && len(empty) > 0 {
			ignored, err := w.Repo.Ignored(ctx, empty)
			if err != nil {
				return f, err
			}
			for _, dir := range empty {
				if !ignored[dir] || w.Filter.mayAddIn(dir) {
					queue = append(queue, folder{dir, ignored[dir]})
				}
			}
			empty = nil
		}
	}
	slices.Sort(f.files)
	f.files = slices.Compact(f.files)
	return f, ctx.Err()
}

// visit gathers what is in one folder and returns its subfolders. A nested repository or work tree
// has an index of its own, and is not entered.
func (w *WorkTree) visit(dir folder, f *found) (subfolders []string) {
	f.dirs = append(f.dirs, dir.path)
	children, _ := os.ReadDir(w.absolute(dir.path)) // what cannot be read holds nothing to list
	if dir.path != "." && w.Repo != nil && slices.ContainsFunc(children, func(c os.DirEntry) bool { return c.Name() == ".git" }) {
		return nil
	}
	for _, child := range children {
		switch name := path.Join(dir.path, child.Name()); {
		case child.Name() == ".git" || name == LocalDir:
		case child.IsDir():
			subfolders = append(subfolders, name)
		case child.Name() == ".gitignore":
			f.controls = append(f.controls, name)
		case w.Filter.adds(name) || w.Repo == nil && w.Filter.keeps(name):
			f.files = append(f.files, name)
		}
	}
	return subfolders
}
