package outline

import (
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"
)

// A Package is the files that are checked together. Of two declarations of a name, the first counts.
type Package struct {
	files []*File
	first map[name]place
	// methods lists the methods that count, by the name of their type.
	methods map[string][]place
	clashes map[*File]bool
}

type (
	name  struct{ receiver, name string }
	place struct{ file, decl int }
)

// NewPackage returns the package that the files make up.
func NewPackage(files []*File) *Package {
	size := 0
	for _, f := range files {
		size += len(f.Decls)
	}
	p := &Package{files, make(map[name]place, size), map[string][]place{}, map[*File]bool{}}
	for i, f := range files {
		for j, d := range f.Decls {
			for _, n := range d.Names {
				if earlier, taken := p.first[name{d.Receiver, n}]; taken {
					p.clashes[f] = p.clashes[f] || earlier.file != i
					continue
				}
				p.first[name{d.Receiver, n}] = place{i, j}
				if d.Receiver != "" {
					p.methods[d.Receiver] = append(p.methods[d.Receiver], place{i, j})
				}
			}
		}
	}
	return p
}

// Clashes reports whether the file declares a name that an earlier file has taken.
func (p *Package) Clashes(f *File) bool { return p.clashes[f] }

// Exported returns the files cut down to what importers need, which is at least the package's name.
func (p *Package) Exported() []*File {
	files := p.Reached(nil, token.IsExported)
	if files == nil && len(p.files) > 0 {
		return []*File{{Path: p.files[0].Path, Package: p.files[0].Package}}
	}
	return files
}

// Reached returns the other files, cut down to the declarations that are needed to check the whole
// files, whose texts are given, and the names for which root, if any, is true.
func (p *Package) Reached(whole map[*File]string, root func(name string) bool) []*File {
	if !slices.ContainsFunc(p.files, func(f *File) bool { _, has := whole[f]; return !has }) {
		return nil
	}
	seen := map[place]bool{}
	var texts []string
	own := map[name]bool{}
	for f, text := range whole {
		texts = append(texts, text)
		for _, d := range f.Decls {
			for _, n := range d.Names {
				own[name{d.Receiver, n}] = true
			}
		}
	}
	take := func(at place, n name) {
		if f := p.files[at.file]; !seen[at] && !own[n] {
			seen[at] = true
			texts = append(texts, f.Decls[at.decl].Text)
		}
	}
	asked := map[string]bool{}
	need := func(word string) {
		at, declared := p.first[name{"", word}]
		if !declared || asked[word] {
			return
		}
		asked[word] = true
		take(at, name{"", word})
		for _, method := range p.methods[word] {
			take(method, name{word, p.files[method.file].Decls[method.decl].Names[0]})
		}
	}
	if root != nil {
		for n := range p.first {
			if n.receiver == "" && root(n.name) {
				need(n.name)
			}
		}
	}
	for receiver := range p.methods { // Methods of an alias belong to a type whose text does not name it.
		if at, ok := p.first[name{"", receiver}]; ok && strings.HasPrefix(p.files[at.file].Decls[at.decl].Text, "type "+receiver+" =") {
			need(receiver)
		}
	}
	for i := 0; i < len(texts); i++ {
		for word := range words(texts[i]) {
			need(word)
		}
	}
	return p.only(seen)
}

func (p *Package) only(seen map[place]bool) (files []*File) {
	for i, f := range p.files {
		part := *f
		part.Decls = nil
		for j, d := range f.Decls {
			if seen[place{i, j}] {
				part.Decls = append(part.Decls, d)
			}
		}
		if part.Decls != nil {
			part.Imports = needed(f.Imports, part.Decls, func(word string) bool {
				_, declared := p.first[name{"", word}]
				return declared
			})
			files = append(files, &part)
		}
	}
	return files
}

// needed returns the imports that the declarations may use. A package's name need not follow from
// its path, so a qualifier that nothing explains keeps every import that has no name of its own.
func needed(imports []Import, decls []Decl, declared func(name string) bool) (kept []Import) {
	qualifiers := map[string]bool{}
	for _, d := range decls {
		for word, dotted := range words(d.Text) {
			if dotted {
				qualifiers[word] = true
			}
		}
	}
	unexplained := false
	for word := range qualifiers {
		unexplained = unexplained || !slices.ContainsFunc(imports, func(i Import) bool { return i.Qualifier() == word }) && !declared(word)
	}
	for _, i := range imports {
		if i.Name == "." || qualifiers[i.Qualifier()] || i.Name == "" && unexplained {
			kept = append(kept, i)
		}
	}
	return kept
}

// Qualifier returns the name that the import gives its package, or else the one that its path suggests.
func (i Import) Qualifier() string {
	if i.Name != "" {
		return i.Name
	}
	dir, last := path.Split(i.Path)
	if major, err := strconv.Atoi(strings.TrimPrefix(last, "v")); err == nil && major > 1 && dir != "" {
		last = path.Base(dir)
	}
	last = strings.TrimPrefix(strings.TrimPrefix(last, "go-"), "go.")
	last, _, _ = strings.Cut(last, ".")
	last = strings.TrimSuffix(last, "-go")
	if last = last[strings.LastIndexByte(last, '-')+1:]; !token.IsIdentifier(last) {
		return "unnamed"
	}
	return last
}

// Source returns the outline as the text of a Go file.
func (f *File) Source() string {
	var b strings.Builder
	b.WriteString("package " + f.Package + "\n")
	for _, i := range f.Imports {
		b.WriteString("import " + i.Name + " " + strconv.Quote(i.Path) + "\n")
	}
	for _, d := range f.Decls {
		b.WriteString(d.Text)
		b.WriteByte('\n')
	}
	return b.String()
}
