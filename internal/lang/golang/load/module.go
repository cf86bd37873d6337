package load

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/ripple-graph/ripple/internal/lang"
)

// A manifest is a go.mod or a go.work.
type manifest struct {
	// Module is empty for a go.work.
	Module string
	Dir    string
	// Requires maps the path of a module to what is downloaded for it.
	Requires map[string]module.Version
	// Local maps the path of a module to the folder that replaces it.
	Local map[string]string
	// Uses lists the folders of a go.work.
	Uses []string
}

const manifests lang.Topic[manifest] = "go/manifest"

// ExtractManifest reads a go.mod or a go.work.
func ExtractManifest(file *lang.File, out *lang.Facts) {
	m := manifest{Dir: path.Dir(file.Path), Requires: map[string]module.Version{}, Local: map[string]string{}}
	keepVersion := func(_, version string) (string, error) { return version, nil }
	var replaces []*modfile.Replace
	if strings.EqualFold(path.Ext(file.Path), ".work") {
		work, err := modfile.ParseWork(file.Path, file.Text, keepVersion)
		if err != nil {
			out.Partial(0, "the workspace was not read, so mend it: %s", lang.OneLine(err.Error()))
			return
		}
		for _, use := range work.Use {
			m.Uses = append(m.Uses, path.Join(m.Dir, use.Path))
		}
		replaces = work.Replace
	} else {
		mod, err := modfile.Parse(file.Path, file.Text, keepVersion)
		if err != nil {
			out.Partial(0, "the module was read in part, so mend it: %s", lang.OneLine(err.Error()))
			if mod, err = modfile.ParseLax(file.Path, file.Text, keepVersion); err != nil {
				mod = &modfile.File{}
			}
		}
		if m.Module = modfile.ModulePath(file.Text); m.Module == "" {
			return
		}
		for _, r := range mod.Require {
			m.Requires[r.Mod.Path] = r.Mod
		}
		replaces = mod.Replace
	}
	for _, r := range replaces {
		switch {
		case r.Old.Version != "" && r.Old != m.Requires[r.Old.Path]:
		case r.New.Version != "":
			m.Requires[r.Old.Path] = r.New
		case !path.IsAbs(r.New.Path):
			m.Local[r.Old.Path] = path.Join(m.Dir, r.New.Path)
		}
	}
	manifests.Export(out, "", m)
}

// A tree is the repository's modules and workspaces.
type tree struct {
	// modules has the longest module path first.
	modules, workspaces []*manifest
	byDir               map[string]*manifest
}

func readTree(s *lang.Scope) *tree {
	return lang.Memo(s, "go/tree", func(s *lang.Scope) *tree {
		t := &tree{byDir: map[string]*manifest{}}
		for _, found := range manifests.Lookup(s, "") {
			if m := &found.Value; m.Module == "" {
				t.workspaces = append(t.workspaces, m)
			} else {
				t.modules, t.byDir[m.Dir] = append(t.modules, m), m
			}
		}
		slices.SortStableFunc(t.modules, func(a, b *manifest) int { return cmp.Compare(len(b.Module), len(a.Module)) })
		return t
	})
}

// moduleOf returns the module that holds the folder, or nil.
func (t *tree) moduleOf(dir string) *manifest {
	for t.byDir[dir] == nil && dir != "." {
		dir = path.Dir(dir)
	}
	return t.byDir[dir]
}

// governing returns the module followed by the workspaces that use it.
func (t *tree) governing(m *manifest) []*manifest {
	all := []*manifest{m}
	for _, w := range t.workspaces {
		if slices.Contains(w.Uses, m.Dir) {
			all = append(all, w)
		}
	}
	return all
}

// ModuleDir returns the folder of the module that holds the folder, and "." if there is none.
func ModuleDir(s *lang.Scope, dir string) string {
	if m := readTree(s).moduleOf(dir); m != nil {
		return m.Dir
	}
	return "."
}

// below returns the rest of a path below a prefix, which is empty for the prefix itself.
func below(prefix, full string) (rest string, ok bool) {
	if prefix == "" || prefix == "." {
		return full, true
	}
	rest, ok = strings.CutPrefix(full, prefix)
	return strings.TrimPrefix(rest, "/"), ok && (rest == "" || rest[0] == '/')
}

// looksStandard reports whether the import path has no host name.
func looksStandard(importPath string) bool {
	first, _, _ := strings.Cut(importPath, "/")
	return !strings.Contains(first, ".")
}
