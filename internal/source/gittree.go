package source

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/ripple-graph/ripple/internal/git"
)

// A GitTree is the files of a tree in git's object store.
type GitTree struct {
	// Files is sorted by path.
	Files []Entry
	blobs map[string]string
	git   *git.BlobReader
	// work gives the files that git does not hold.
	work *WorkTree
}

// OpenGitTree lists the tree with the given id, or only some folders of it. The caller must close it.
func OpenGitTree(ctx context.Context, repo git.Repo, id string, filter Filter, folders ...string) (*GitTree, error) {
	blobs, err := repo.Blobs(ctx, id, folders...)
	if err != nil {
		return nil, err
	}
	t := &GitTree{blobs: map[string]string{}, git: repo.NewBlobReader(ctx)}
	for _, blob := range blobs {
		if blob.Link {
			continue
		}
		t.blobs[blob.Path] = blob.ID
		if filter.keeps(blob.Path) {
			t.Files = append(t.Files, Entry{Path: blob.Path, Version: xxhash.Sum64String(blob.ID)})
		}
	}
	t.sort()
	return t, nil
}

// GitTree is OpenGitTree for a tree that resembles the work tree, whose listed files are given.
// A file that is the same in both keeps its entry, so nothing is derived from it again. Files that
// no tree can hold, such as ignored ones that the filter adds, count as being in it.
func (w *WorkTree) GitTree(ctx context.Context, id string, files []Entry) (*GitTree, error) {
	differing, err := w.Repo.Differing(ctx, id)
	if err != nil {
		return nil, err
	}
	t, err := OpenGitTree(ctx, *w.Repo, id, w.Filter)
	if err != nil {
		return nil, err
	}
	t.work = w
	inTree := t.Files
	var added []string
	for _, file := range files {
		if i, ok := Find(inTree, file.Path); ok && !differing[file.Path] {
			inTree[i] = Entry{Path: file.Path, Version: file.Version, Skip: file.Skip}
		} else if !ok && (file.Skip != "" || w.Filter.adds(file.Path)) {
			added = append(added, file.Path)
		}
	}
	if len(added) == 0 {
		return t, nil
	}
	ignored, err := w.Repo.Ignored(ctx, added)
	for _, path := range added {
		if i, _ := Find(files, path); ignored[path] || files[i].Skip != "" {
			t.Files = append(t.Files, files[i])
		}
	}
	t.sort()
	return t, err
}

func (t *GitTree) sort() {
	slices.SortFunc(t.Files, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
}

// Find returns the position of a path among sorted entries.
func Find(entries []Entry, path string) (i int, ok bool) {
	return slices.BinarySearchFunc(entries, path, func(e Entry, path string) int { return strings.Compare(e.Path, path) })
}

// Read implements Tree. It also reads the files that the filter leaves out, such as the settings.
func (t *GitTree) Read(path string, use func(raw *io.SectionReader) error) error {
	id, ok := t.blobs[path]
	if _, listed := Find(t.Files, path); !ok && listed {
		return t.work.Read(path, use)
	} else if !ok {
		return ErrMissing
	}
	return t.git.Read(id, use)
}

// Close releases the tree.
func (t *GitTree) Close() error { return t.git.Close() }
