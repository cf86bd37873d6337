package load

import (
	"path"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/lang/golang/outline"
	"github.com/ripple-graph/ripple/internal/lang/golang/platform"
	"github.com/ripple-graph/ripple/internal/pack"
)

// Tests have a key of their own, so that importers do not depend on them.
func folderKey(dir string, tests bool) string {
	if tests {
		return "go/tests:" + dir
	}
	return "go/package:" + dir
}

// Export offers a file's outline to later passes, with the qualified names that other files can
// reach and all its imports.
func Export(out *lang.Facts, f *outline.File, declared []string, imports []outline.Import) {
	var w, names pack.Writer
	f.Write(&w)
	pack.WriteList(&names, declared, names.String)
	w.Bytes(names.Record())
	out.Export(folderKey(path.Dir(f.Path), outline.IsTest(f.Path)), w.Record())
	exportImports(out, f.Package, imports)
}

// A Folder holds the outlines of the Go files in one folder, or of the tests there.
type Folder struct {
	// Files is sorted by path.
	Files     []*outline.File
	declaring func() map[string][]*outline.File
}

// ReadFolder returns the folder's tests, or its other files.
func ReadFolder(s *lang.Scope, dir string, tests bool) *Folder {
	key := folderKey(dir, tests)
	return lang.Memo(s, key, func(s *lang.Scope) *Folder {
		var files []*outline.File
		var names [][]byte
		for _, e := range s.Lookup(key) {
			r := pack.NewReader(e.Value)
			files = append(files, outline.Read(e.Path, r))
			names = append(names, r.Bytes())
		}
		return &Folder{files, sync.OnceValue(func() map[string][]*outline.File {
			declaring := map[string][]*outline.File{}
			for i := range files {
				r := pack.NewReader(names[i])
				for range r.Len() {
					name := r.String()
					if others := declaring[name]; others != nil {
						declaring[name] = append(others, files[i])
					} else {
						declaring[name] = files[i : i+1 : i+1]
					}
				}
			}
			return declaring
		})}
	})
}

// Declaring returns the files that declare the qualified name. The result is shared.
func (f *Folder) Declaring(qualified string) []*outline.File { return f.declaring()[qualified] }

// folderVersion returns a hash of the outlines that ReadFolder gives, without decoding them.
func folderVersion(s *lang.Scope, dir string, tests bool) uint64 {
	h := xxhash.New()
	for _, e := range s.Lookup(folderKey(dir, tests)) {
		_, _ = h.WriteString(e.Path)
		_, _ = h.Write(e.Value)
	}
	return h.Sum64()
}

func hasPackage(s *lang.Scope, dir string) bool { return len(s.Lookup(folderKey(dir, false))) > 0 }

// importable returns the files of the package that an import of their folder means. Those of the
// default platform come first, and the others add the names that it lacks.
func importable(files []*outline.File, dir string) []*outline.File {
	var usual, others []*outline.File
	weight := map[string]int{}
	best := ""
	for _, f := range files {
		switch {
		case isExternalTest(f):
			continue
		case f.Condition.Holds(platform.Default):
			usual = append(usual, f)
		case f.Condition.Buildable():
			others = append(others, f)
		default:
			continue
		}
		switch f.Package {
		case path.Base(dir):
			weight[f.Package] = 2 * (len(files) + 1)
		case "main":
			weight[f.Package] = 1
		default:
			weight[f.Package] += 2
		}
		if weight[f.Package] > weight[best] {
			best = f.Package
		}
	}
	return slices.DeleteFunc(append(usual, others...), func(f *outline.File) bool { return f.Package != best })
}
