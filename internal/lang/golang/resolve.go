package golang

import (
	"cmp"
	"go/token"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/lang/golang/load"
	"github.com/ripple-graph/ripple/internal/lang/golang/outline"
	"github.com/ripple-graph/ripple/internal/lang/golang/platform"
)

// A build is a package as one platform sees it. Each file is resolved in the build nearest to the
// default that includes it.
type build struct {
	dir, pkg string
	tests    bool
	platform platform.Platform
}

func buildOf(f *outline.File) build {
	p, _ := f.Condition.Platform()
	return build{path.Dir(f.Path), f.Package, outline.IsTest(f.Path), p}
}

// files returns the outlines of the build's files.
func (b build) files(s *lang.Scope) []*outline.File {
	files := slices.Clone(load.ReadFolder(s, b.dir, false).Files)
	if b.tests {
		files = append(files, load.ReadFolder(s, b.dir, true).Files...)
	}
	return slices.DeleteFunc(files, func(f *outline.File) bool { return f.Package != b.pkg || !f.Condition.Holds(b.platform) })
}

// A batch is the files of a pass that are checked in one go.
type batch struct {
	build
	pkg   *outline.Package
	files []*outline.File
	// scope has read the package's outlines.
	scope *lang.Scope
}

func resolve(run lang.Run, paths []string) {
	loader := load.New(run)
	batches := plan(run, paths)
	lang.Parallel(len(batches), func(i int) {
		batches[i].resolve(run, loader)
		batches[i] = nil
	})
}

// plan groups the files by build. A file is checked on its own if others must see its outline and
// not its syntax: if it is broken, or declares a name that is taken.
func plan(run lang.Run, paths []string) (batches []*batch) {
	byBuild := map[build]*batch{}
	for _, file := range paths {
		s := run.Scope()
		folder := load.ReadFolder(s, path.Dir(file), outline.IsTest(file)).Files
		at, ok := slices.BinarySearchFunc(folder, file, func(f *outline.File, p string) int { return strings.Compare(f.Path, p) })
		if !ok {
			run.Do(file, func(own *lang.Scope) { own.Adopt(s) })
			continue
		}
		f := folder[at]
		b := buildOf(f)
		shared := byBuild[b]
		if shared == nil {
			shared = &batch{build: b, pkg: outline.NewPackage(b.files(s)), scope: s}
			byBuild[b], batches = shared, append(batches, shared)
		}
		if f.Broken || shared.pkg.Clashes(f) || !f.Condition.Holds(b.platform) {
			batches = append(batches, &batch{b, shared.pkg, []*outline.File{f}, shared.scope})
		} else {
			shared.files = append(shared.files, f)
		}
	}
	// The largest start first, so that no core is left with one at the end.
	slices.SortStableFunc(batches, func(a, b *batch) int { return cmp.Compare(len(b.files), len(a.files)) })
	return batches
}

func (b *batch) resolve(run lang.Run, loader *load.Loader) {
	imports := run.Scope()
	check := sync.OnceValue(func() *load.Checked {
		fset := token.NewFileSet()
		var whole []*load.File
		texts := map[*outline.File]string{}
		for _, f := range b.files {
			p := parse(fset, f.Path, run.Text(f.Path), 0)
			if p.syntax == nil {
				return nil
			}
			whole, texts[f] = append(whole, &load.File{File: f, Text: p.text, Syntax: p.syntax}), p.text
		}
		return loader.Check(imports, b.dir, fset, whole, b.pkg.Reached(texts, nil))
	})
	for i, f := range b.files {
		run.Do(f.Path, func(s *lang.Scope) {
			s.Adopt(b.scope)
			s.Adopt(imports)
			if b.tests {
				s.Runner = runner(s, b.dir, b.platform)
			}
			if checked := check(); checked != nil {
				s.Show(newSource(s, loader, checked, checked.Files[i]).resolve)
			}
		})
	}
}
