// Package load finds the package that an import means and gives its types, without the go command.
//
// An imported package is always decoded from its [typedata] record, which is made by checking its
// outlines. So its types are the same whether or not its files are in the pass.
package load

import (
	"go/token"
	"go/types"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/lang/golang/outline"
	"github.com/ripple-graph/ripple/internal/lang/golang/typedata"
)

// A Loader holds the packages that one pass has imported. It is safe for concurrent use.
type Loader struct {
	run       lang.Run
	toolchain *toolchain
	cache     diskCache
	members   members
	opaque    opaque

	mu    sync.Mutex // guards the search of the import graph
	units map[string]*unit
	stack []*unit
	// visited holds the units by key, for decoders, which run outside the lock.
	visited sync.Map
}

// New returns the loader for a pass.
func New(run lang.Run) *Loader {
	t := findToolchain()
	if t.root != "" {
		run.Watch(filepath.Join(t.root, "VERSION"))
	}
	return &Loader{run: run, toolchain: t, cache: findCache(t), units: map[string]*unit{}}
}

// A unit is an importable package.
type unit struct {
	key string
	// scope has read all that the unit depends on.
	scope *lang.Scope
	// imports holds what its exported declarations import, by import path. An import that is
	// missing or part of a cycle is absent.
	imports map[string]*unit
	stamp   uint64
	// local means that the unit depends on files of the repository.
	local  bool
	record func() []byte
	pkg    func() *types.Package
	// low is the lowest place on the loader's stack that the unit reaches, or -1 once it has left it.
	low int
}

// find returns the unit that an import means in the package with the key from, or nil if it is missing.
func (l *Loader) find(s *lang.Scope, from, importPath string) *unit {
	key, disk := l.locate(s, from, importPath)
	if IsMissing(key) {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	u := l.unit(key, disk)
	s.Adopt(u.scope)
	return u
}

func (l *Loader) unit(key, disk string) *unit {
	u := l.units[key]
	if u != nil {
		return u
	}
	u = &unit{key: key, scope: l.run.Scope(), local: disk == ""}
	l.units[key] = u
	if dir, own := Dir(key); own {
		l.visit(u, key, folderVersion(u.scope, dir, false), func() []*outline.File {
			return importable(ReadFolder(l.run.Scope(), dir, false).Files, dir)
		})
	} else {
		l.visit(u, disk, xxhash.Sum64String(runtime.Version()+typedata.Version), func() []*outline.File {
			return importable(readDisk(disk), key)
		})
	}
	l.visited.Store(key, u)
	return u
}

// withTests returns the package in a folder as its external tests see it.
func (l *Loader) withTests(s *lang.Scope, dir string) *unit {
	l.mu.Lock()
	defer l.mu.Unlock()
	slot := "tests of " + dir
	u := l.units[slot]
	if u == nil {
		u = &unit{key: repositoryPrefix + dir, scope: l.run.Scope(), local: true}
		l.units[slot] = u
		l.visit(u, slot, folderVersion(u.scope, dir, false)^folderVersion(u.scope, dir, true), func() []*outline.File {
			s := l.run.Scope()
			return importable(slices.Concat(ReadFolder(s, dir, false).Files, ReadFolder(s, dir, true).Files), dir)
		})
	}
	s.Adopt(u.scope)
	return u
}

// visit finds a unit's imports and its stamp. It is Tarjan's search, so that just the imports within
// a cycle are cut, wherever the search enters it.
func (l *Loader) visit(u *unit, slot string, version uint64, read func() []*outline.File) {
	exported := func() []*outline.File { return outline.NewPackage(read()).Exported() }
	var files []*outline.File
	list := l.store(u).Cached("go/imports:"+slot, version)
	if list == nil {
		files = exported()
		list = []byte(strings.Join(importPaths(files), "\n") + "\n")
		l.store(u).Cache("go/imports:"+slot, version, list)
	}

	place := len(l.stack)
	u.low, u.imports, l.stack = place, map[string]*unit{}, append(l.stack, u)
	stamp := xxhash.NewWithSeed(version)
	for importPath := range strings.FieldsSeq(string(list)) {
		key, disk := l.locate(u.scope, u.key, importPath)
		if IsMissing(key) {
			continue
		}
		imported := l.unit(key, disk)
		u.scope.Adopt(imported.scope)
		if imported.low >= 0 {
			u.low = min(u.low, imported.low)
			continue
		}
		u.imports[importPath], u.local = imported, u.local || imported.local
		_, _ = stamp.WriteString(importPath + " " + key + " " + disk + " " + hex(imported.stamp))
	}
	if u.stamp = stamp.Sum64(); u.low == place {
		for _, done := range l.stack[place:] {
			done.low = -1
		}
		l.stack = l.stack[:place]
	}

	u.record = sync.OnceValue(func() []byte {
		record := l.store(u).Cached("go/types:"+slot, u.stamp)
		if record == nil {
			if files == nil {
				files = exported()
			}
			record = l.encode(u, files)
			l.store(u).Cache("go/types:"+slot, u.stamp, record)
		}
		return record
	})
	u.pkg = sync.OnceValue(func() *types.Package { return l.decode(u, (*unit).shared) })
}

func (u *unit) shared() *types.Package { return u.pkg() }

func (l *Loader) store(u *unit) store {
	if u.local {
		return l.run
	}
	return l.cache
}

func importPaths(files []*outline.File) (paths []string) {
	for _, f := range files {
		for _, i := range f.Imports {
			if !builtIn(i.Path) {
				paths = append(paths, i.Path)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (l *Loader) encode(u *unit, files []*outline.File) []byte {
	c := l.newChecked(token.NewFileSet(), nil, files)
	c.check(u.key, func(importPath string) *types.Package {
		if imported := u.imports[importPath]; imported != nil {
			return imported.pkg()
		}
		return nil
	})
	return typedata.Encode(c.Pkg, c.Qualified)
}

// decode makes a unit's package from its record. View gives the packages that it refers to.
func (l *Loader) decode(u *unit, view func(*unit) *types.Package) *types.Package {
	return typedata.Decode(u.key, u.record(), typedata.Links{
		Position: l.members.position,
		Package: func(key, typeName string) *types.Package {
			if IsMissing(key) {
				return l.opaque.holder(key, typeName)
			}
			if other, ok := l.visited.Load(key); ok {
				return view(other.(*unit))
			}
			return nil
		},
	})
}

// underTest returns a view in which the tested unit stands in for the plain one of its key, also
// within the packages that import it.
func (l *Loader) underTest(tested *unit) (view func(*unit) *types.Package) {
	reaches := map[*unit]bool{}
	var affected func(u *unit) bool
	affected = func(u *unit) bool {
		yes, known := reaches[u]
		if !known && u.local {
			yes = u.key == tested.key
			for _, imported := range u.imports {
				yes = yes || affected(imported)
			}
			reaches[u] = yes
		}
		return yes
	}
	again := map[*unit]*types.Package{}
	return func(u *unit) *types.Package {
		switch {
		case u.key == tested.key:
			return tested.pkg()
		case !affected(u):
			return u.pkg()
		case again[u] == nil:
			again[u] = l.decode(u, view)
		}
		return again[u]
	}
}

// members keeps the qualified names of decoded fields and interface methods. Such an object has no
// place in any file, so its position is the negated number of its name.
type members struct {
	mu    sync.RWMutex
	names []string
}

func (m *members) position(qualified string) token.Pos {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.names = append(m.names, qualified)
	return token.Pos(-len(m.names))
}

func (m *members) qualified(pos token.Pos) string {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.names[-pos-1]
}
