package typescript

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/lang/semantic"
)

// findModule resolves a specifier as a path, then through tsconfig, then as a package.
func findModule(s *lang.Scope, from, specifier string) semantic.Target {
	dir := path.Dir(from)
	specifier, _, _ = strings.Cut(specifier, "?")
	if specifier == "." || specifier == ".." || strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../") {
		base := path.Join(dir, specifier)
		if name := specifier[strings.LastIndexByte(specifier, '/')+1:]; strings.Trim(name, ".") == "" {
			base += "/"
		}
		return findPath(s, base)
	}
	return lang.Memo(s, "typescript/import:"+dir+":"+specifier, func(s *lang.Scope) semantic.Target {
		return findNamed(s, dir, specifier)
	})
}

// findPath finds the file or folder at a path. A final slash rules out files.
func findPath(s *lang.Scope, base string) semantic.Target {
	return lang.Memo(s, "typescript/path:"+base, func(s *lang.Scope) semantic.Target {
		file, dir := "", path.Clean(base)
		if !strings.HasSuffix(base, "/") {
			file = sourceFile(s, dir)
		}
		if file == "" {
			p, _ := packageAt(s, dir)
			file = firstSource(s, dir, p.Entries)
		}
		if file == "" {
			file = sourceFile(s, path.Join(dir, "index"))
		}
		return targetOf(file)
	})
}

// targetOf tells code from JSON and from assets, of which nothing is known.
func targetOf(file string) semantic.Target {
	switch extension := path.Ext(file); {
	case file == "" || slices.Contains(extensions[:], extension) || extension == ".vue" || extension == ".svelte":
		return semantic.Target{Path: file}
	case extension == ".json":
		return semantic.Target{Path: file, Data: true}
	}
	return semantic.Target{Outside: file}
}

// extensions lists those that an import may leave out, by precedence.
var extensions = [...]string{".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts"}

// sourceFile returns the file that a path means, or "". Imports name a TypeScript file by what it compiles to.
func sourceFile(s *lang.Scope, base string) string {
	if compiled := path.Ext(base); strings.Contains(compiled, "js") && compiled != ".json" {
		stem, source := strings.TrimSuffix(base, compiled), strings.Replace(compiled, "js", "ts", 1)
		for _, file := range [...]string{stem + source, stem + ".tsx", base, stem + ".jsx", stem + ".d" + source} {
			if s.Exists(file) {
				return file
			}
		}
	}
	for _, extension := range append(extensions[:], "", ".json") {
		if s.Exists(base + extension) {
			return base + extension
		}
	}
	return ""
}

// firstSource returns the file behind the first of a package's targets that has one. What a
// build would write is looked for among the sources, under the same name.
func firstSource(s *lang.Scope, dir string, targets []string) string {
	for _, target := range targets {
		if file := path.Join(dir, target); !strings.Contains(target, ".d.") && sourceFile(s, file) != "" {
			return sourceFile(s, file)
		}
	}
	for _, target := range targets {
		folder, name := path.Split(path.Clean(target))
		name, _, _ = strings.Cut(name, ".")
		for rest, more := folder, true; more; _, rest, more = strings.Cut(rest, "/") {
			for _, base := range [...]string{path.Join(dir, "src", rest, name), path.Join(dir, rest, name)} {
				if file := sourceFile(s, base); file != "" {
					return file
				} else if file = sourceFile(s, base+"/index"); file != "" {
					return file
				}
			}
		}
	}
	return ""
}

func findNamed(s *lang.Scope, dir, specifier string) semantic.Target {
	aliases := lang.Memo(s, "typescript/aliases:"+dir, func(s *lang.Scope) aliases { return aliasesFor(s, dir) })
	candidates := substitute(aliases.paths, specifier)
	if aliases.baseURL != "" {
		candidates = append(candidates, path.Join(aliases.baseURL, specifier))
	}
	for _, base := range candidates {
		if target := findPath(s, base); target != (semantic.Target{}) {
			return target
		}
	}
	if strings.HasPrefix(specifier, "#") {
		return findPrivate(s, dir, specifier)
	}
	if strings.HasPrefix(specifier, "/") && targetOf(specifier).Outside != "" {
		return targetOf(specifier) // an asset that the bundler serves from its public folder
	}
	name, subpath := splitPackage(specifier)
	if root := linkedPackage(s, dir, name); root != "" {
		return findExported(s, root, subpath)
	}
	if name == "" || strings.HasPrefix(name, "@/") || strings.HasPrefix(name, "~") {
		return semantic.Target{}
	}
	return semantic.Target{Outside: strings.Replace(strings.TrimPrefix(specifier, "node:"), "fs/promises", "fs.promises", 1)}
}

// splitPackage splits "@scope/name/sub" into the package's name and "./sub".
func splitPackage(specifier string) (name, subpath string) {
	name, rest, _ := strings.Cut(specifier, "/")
	if strings.HasPrefix(name, "@") {
		second, after, _ := strings.Cut(rest, "/")
		name, rest = name+"/"+second, after
	}
	return name, strings.TrimSuffix("./"+rest, "/")
}

// substitute returns the targets of the pattern that fits a name best, with its "*" filled in.
func substitute(patterns map[string][]string, name string) (targets []string) {
	if exact, ok := patterns[name]; ok {
		return slices.Clone(exact)
	}
	best, filling := "", ""
	for pattern := range patterns {
		before, after, wild := strings.Cut(pattern, "*")
		rest, starts := strings.CutPrefix(name, before)
		middle, ends := strings.CutSuffix(rest, after)
		longest := strings.Index(best, "*")
		if wild && starts && ends && (len(before) > longest || len(before) == longest && pattern > best) {
			best, filling = pattern, middle
		}
	}
	for _, target := range patterns[best] {
		targets = append(targets, strings.ReplaceAll(target, "*", filling))
	}
	return targets
}

// packageAt returns the package.json in a folder, if there is one.
func packageAt(s *lang.Scope, dir string) (manifest, bool) {
	if found := packages.Lookup(s, dir); len(found) > 0 {
		return found[0].Value, true
	}
	return manifest{}, false
}

// findPrivate resolves "#name" through the nearest package.
func findPrivate(s *lang.Scope, dir, specifier string) semantic.Target {
	for _, above := range semantic.Ancestors(dir) {
		if p, ok := packageAt(s, above); ok {
			return targetOf(firstSource(s, above, substitute(p.Subpaths, specifier)))
		}
	}
	return semantic.Target{}
}

// findExported finds what a package of the repository offers under a subpath.
func findExported(s *lang.Scope, root, subpath string) semantic.Target {
	p, _ := packageAt(s, root)
	fallbacks := []string{subpath}
	if subpath == "." {
		fallbacks = append(p.Entries, "index")
	}
	return targetOf(firstSource(s, root, append(substitute(p.Subpaths, subpath), fallbacks...)))
}

// linkedPackage returns the folder of the repository's package that a name means in a folder, or "".
// It is the package around that folder, one of its workspace, or one that it depends on by path.
func linkedPackage(s *lang.Scope, dir, name string) string {
	namesakes := packageNames.Lookup(s, name)
	if len(namesakes) == 0 {
		return ""
	}
	for _, above := range semantic.Ancestors(dir) {
		importer, _ := packageAt(s, above)
		linked := slices.Contains(importer.Linked, name)
		for _, p := range namesakes {
			if root := path.Dir(p.Path); root == above || inWorkspace(s, above, root) || linked && len(namesakes) == 1 {
				return root
			}
		}
	}
	return ""
}

func inWorkspace(s *lang.Scope, dir, root string) (member bool) {
	for _, workspace := range workspaces.Lookup(s, dir) {
		for _, pattern := range workspace.Value {
			pattern, excludes := strings.CutPrefix(pattern, "!")
			if doublestar.MatchUnvalidated(path.Join(dir, pattern), root) {
				member = !excludes
			}
		}
	}
	return member
}
