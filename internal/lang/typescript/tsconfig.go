package typescript

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/lang/semantic"
)

// aliases is how a tsconfig maps names to paths from the root. An empty baseURL means none.
type aliases struct {
	baseURL string
	paths   map[string][]string
}

// aliasesFor returns those of the nearest folder with a tsconfig that has any. In it tsconfig.json
// comes first, and then those beside it, which it may only refer to. A jsconfig comes last.
func aliasesFor(s *lang.Scope, dir string) aliases {
	for _, above := range semantic.Ancestors(dir) {
		all := configs.Lookup(s, above)
		slices.SortStableFunc(all, func(a, b lang.Found[config]) int {
			return cmp.Or(strings.Compare(configKind(b.Path), configKind(a.Path)), cmp.Compare(len(a.Path), len(b.Path)))
		})
		for _, c := range all {
			var merged options
			if merged.apply(s, c, 0); merged.baseURL != "" || merged.paths != nil {
				return merged.aliases()
			}
		}
	}
	return aliases{}
}

func configKind(file string) string {
	if strings.HasPrefix(path.Base(file), "jsconfig") {
		return "jsconfig"
	}
	return "tsconfig"
}

// options holds what a chain of tsconfig files says. The paths were written in the folder pathsDir.
type options struct {
	baseURL, pathsDir string
	paths             map[string][]string
}

const maxExtends = 8

func (o *options) apply(s *lang.Scope, c lang.Found[config], depth int) {
	dir := path.Dir(c.Path)
	for _, base := range leaves(c.Value.Extends) {
		file := path.Join(dir, base)
		if name, subpath := splitPackage(base); !strings.HasPrefix(base, ".") {
			file = path.Join(cmp.Or(linkedPackage(s, dir, name), "node_modules"), subpath)
		}
		for _, parent := range slices.Concat(configs.Lookup(s, path.Dir(file)), configs.Lookup(s, file)) {
			if depth < maxExtends && (parent.Path == file || parent.Path == file+".json" || parent.Path == file+"/tsconfig.json") {
				o.apply(s, parent, depth+1)
			}
		}
	}
	if base := c.Value.Options.BaseURL; base != nil {
		o.baseURL = path.Join(dir, *base)
	}
	if paths := c.Value.Options.Paths; paths != nil {
		o.paths, o.pathsDir = paths, dir
	}
}

func (o *options) aliases() aliases {
	a := aliases{o.baseURL, map[string][]string{}}
	for pattern, targets := range o.paths {
		for _, target := range targets {
			a.paths[pattern] = append(a.paths[pattern], path.Join(cmp.Or(o.baseURL, o.pathsDir), target))
		}
	}
	return a
}
