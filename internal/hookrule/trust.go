package hookrule

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/trust"
)

// Files returns what a repository has a say in when the rule runs or sends: its file, unless that
// is the user's, and the files under root that its command names, as they are on disk now.
func (r Rule) Files(root string) ([]trust.File, error) {
	var files []trust.File
	if r.fileHash != "" && len(r.Topics()) > 0 {
		files = append(files, trust.File{Path: File, Hash: r.fileHash})
	}
	for _, path := range r.scripts(root) {
		content, err := os.ReadFile(filepath.Join(root, path))
		if err != nil {
			return nil, err
		}
		files = append(files, trust.File{Path: filepath.ToSlash(path), Hash: trust.Hash(content)})
	}
	return files, nil
}

// scripts also looks inside each argument, for sh -c "./build.sh && ./send.sh" and --config=job.yaml.
func (r Rule) scripts(root string) (paths []string) {
	inner := strings.FieldsFunc(strings.Join(r.Command, " "), func(c rune) bool { return strings.ContainsRune(" \t\n\"'`;&|()<=", c) })
	for _, word := range slices.Concat(r.Command, inner) {
		if !filepath.IsAbs(word) {
			word = filepath.Join(root, word)
		}
		path, err := filepath.Rel(root, word)
		if info, missing := os.Stat(word); err == nil && missing == nil && filepath.IsLocal(path) && info.Mode().IsRegular() {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Allowed returns why the rule may not run or send anything, or nil.
func (r Rule) Allowed(root string, trusted trust.Store) error {
	files, err := r.Files(root)
	for _, f := range files {
		if !trusted.Has(f) {
			return fmt.Errorf("%s is not trusted as it is now; read it, then run `ripple trust`", f.Path)
		}
	}
	return err
}
