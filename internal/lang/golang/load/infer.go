package load

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/lang/golang/outline"
)

const importsKey = "go/imports"

// exportImports writes the package's name and then its imports, one on each line.
func exportImports(out *lang.Facts, pkg string, imports []outline.Import) {
	lines := []byte(pkg)
	for _, i := range imports {
		lines = append(append(lines, '\n'), i.Path...)
	}
	out.Export(importsKey, lines)
}

// A root is a folder and the import path that it has.
type root struct{ dir, prefix string }

// inferRoot returns the root under which the most imports of the files around a folder land in
// the repository. There is none for a module whose files import it by its declared path.
func inferRoot(s *lang.Scope, dir string, m *manifest) (root, bool) {
	c := lang.Memo(s, importsKey, takeCensus)
	if m != nil && c.importsItself[m.Dir] {
		return root{}, false
	}
	for _, r := range c.roots {
		if _, around := below(r.dir, dir); !around {
			continue
		}
		if m == nil {
			return r, true
		}
		if _, inModule := below(m.Dir, r.dir); inModule {
			return r, true
		}
	}
	return root{}, false
}

type census struct {
	// roots has the best supported first.
	roots []root
	// importsItself is keyed by a module's folder.
	importsItself map[string]bool
}

func takeCensus(s *lang.Scope) census {
	type use struct{ dir, importPath string }
	uses := map[use]bool{}         // true if a file other than an external test has it
	named := map[string][]string{} // folders by the last element that an import of them would have
	for _, e := range s.Lookup(importsKey) {
		dir := path.Dir(e.Path)
		pkg, imports, _ := strings.Cut(string(e.Value), "\n")
		external, last := strings.HasSuffix(pkg, "_test"), path.Base(dir)
		if dir == "." {
			last = pkg
		}
		if !external && pkg != "main" && !slices.Contains(named[last], dir) {
			named[last] = append(named[last], dir)
		}
		for importPath := range strings.SplitSeq(imports, "\n") {
			uses[use{dir, importPath}] = uses[use{dir, importPath}] || !external
		}
	}
	t, c := readTree(s), census{importsItself: map[string]bool{}}
	support := map[root]map[string]bool{}
	for u, inPackage := range uses {
		if m := t.moduleOf(u.dir); m != nil {
			_, itself := below(m.Module, u.importPath)
			c.importsItself[m.Dir] = c.importsItself[m.Dir] || itself
		}
		targets := named[path.Base(u.importPath)]
		if name := (outline.Import{Path: u.importPath}).Qualifier(); name != path.Base(u.importPath) && slices.Contains(named[name], ".") {
			targets = append(slices.Clip(targets), ".")
		}
		for _, target := range targets {
			r := rootOf(target, u.importPath)
			if _, around := below(r.dir, u.dir); around && (target != u.dir || !inPackage) {
				if support[r] == nil {
					support[r] = map[string]bool{}
				}
				support[r][u.importPath] = true
			}
		}
	}
	// One folder that is named like a standard package proves nothing.
	maps.DeleteFunc(support, func(_ root, paths map[string]bool) bool {
		return len(paths) == 1 && slices.ContainsFunc(slices.Collect(maps.Keys(paths)), looksStandard)
	})
	c.roots = slices.SortedFunc(maps.Keys(support), func(a, b root) int {
		return cmp.Or(cmp.Compare(len(support[b]), len(support[a])), cmp.Compare(a.dir, b.dir), cmp.Compare(a.prefix, b.prefix))
	})
	return c
}

// rootOf returns the root under which the import path means the folder.
func rootOf(dir, importPath string) root {
	for dir != "." && importPath != "." && path.Base(dir) == path.Base(importPath) {
		dir, importPath = path.Dir(dir), path.Dir(importPath)
	}
	return root{dir, importPath}
}
