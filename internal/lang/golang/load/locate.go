package load

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
)

// A package's key is its types.Package.Path: one of these prefixes and then its folder or its
// import path, or else the import path of a package outside the repository.
const (
	repositoryPrefix = "./"
	missingPrefix    = "?"
)

// Dir returns the folder of a package of the repository, given its types.Package.Path.
func Dir(key string) (dir string, ok bool) { return strings.CutPrefix(key, repositoryPrefix) }

// IsMissing reports whether the types.Package.Path is that of a package whose source was not found.
func IsMissing(key string) bool { return strings.HasPrefix(key, missingPrefix) }

// OutsidePath returns the import path of an outside or vendored package, given its
// types.Package.Path, and "" for the repository's own.
func OutsidePath(key string) string {
	if _, vendored, ok := strings.Cut(key, "/vendor/"); ok {
		return vendored
	}
	if _, own := Dir(key); own {
		return ""
	}
	return strings.TrimPrefix(strings.TrimPrefix(key, missingPrefix), "vendor/")
}

// locate returns the key of what an import path means in the package with the key from, and the
// folder on disk if that is outside the repository.
func (l *Loader) locate(s *lang.Scope, from, importPath string) (key, disk string) {
	t := readTree(s)
	dir, own := Dir(from)
	if !own {
		if key, disk = l.toolchain.vendored(from, importPath); disk != "" {
			return key, disk
		}
		dir = "."
	}
	if own || len(t.modules) == 0 || t.byDir["."] != nil {
		for _, candidate := range l.candidates(s, t, dir, importPath) {
			if hasPackage(s, candidate) {
				return repositoryPrefix + candidate, ""
			}
		}
	}
	if disk = l.toolchain.standard(importPath); disk != "" {
		return importPath, disk
	}
	if disk = l.downloaded(t, importPath); disk != "" {
		return importPath, disk
	}
	if m := t.moduleOf(dir); own && (m == nil || m.mayBeMadeUp()) { // A piece of GOROOT, perhaps.
		for _, user := range []string{"std", "cmd"} {
			if key, disk = l.toolchain.vendored(user, importPath); disk != "" {
				return key, disk
			}
		}
	}
	return missingPrefix + importPath, ""
}

// candidates returns the folders of the repository that an import may mean, the likeliest first.
func (l *Loader) candidates(s *lang.Scope, t *tree, dir, importPath string) (dirs []string) {
	offer := func(prefix, base string) {
		if rest, ok := below(prefix, importPath); ok {
			dirs = append(dirs, path.Join(base, rest))
		}
	}
	if importPath == "." || importPath == ".." || strings.HasPrefix(importPath, "./") || strings.HasPrefix(importPath, "../") {
		return []string{path.Join(dir, importPath)}
	}
	m, standard := t.moduleOf(dir), l.toolchain.standard(importPath) != ""
	if m == nil {
		for above := dir; !standard; above = path.Dir(above) {
			if offer("", path.Join(above, "vendor")); above == "." {
				break
			}
		}
	} else {
		offer(m.Module, m.Dir)
		for _, g := range t.governing(m) {
			for _, replaced := range slices.Backward(slices.Sorted(maps.Keys(g.Local))) {
				offer(replaced, g.Local[replaced])
			}
			for _, used := range g.Uses {
				if sibling := t.byDir[used]; sibling != nil {
					offer(sibling.Module, used)
				}
			}
			if !standard {
				offer("", path.Join(g.Dir, "vendor"))
			}
		}
	}
	for _, other := range t.modules {
		if _, within := below(other.Dir, dir); other.Module == "std" && within {
			offer("", other.Dir)
		} else if _, ok := below(other.Module, importPath); ok && !standard &&
			(m == nil || l.toolchain.module(m.Requires[other.Module]) == "") {
			offer(other.Module, other.Dir)
		}
	}
	if m == nil || m.mayBeMadeUp() {
		if r, ok := inferRoot(s, dir, m); ok {
			offer(r.prefix, r.dir)
		}
	}
	return dirs
}

// mayBeMadeUp reports whether the go.mod could have been put on a copy of a part of GOROOT.
func (m *manifest) mayBeMadeUp() bool {
	for required := range m.Requires {
		if !strings.HasPrefix(required, "golang.org/x/") {
			return false
		}
	}
	return m.Module != "std" && m.Module != "cmd"
}
