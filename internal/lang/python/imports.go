package python

import (
	"strings"

	"github.com/ripple-graph/ripple/internal/lang/semantic"
	"github.com/ripple-graph/ripple/internal/lang/syntax"
)

// importModules lowers "import a.b" and "import a.b as c".
func (l *lowering) importModules(n syntax.Node) {
	for item := range n.Children() {
		name, alias := aliased(item)
		module := l.Add(item.Line(), semantic.Expr{Op: semantic.Module, Marks: semantic.Imported, Name: name})
		if top, _, dotted := strings.Cut(alias, "."); dotted {
			alias, module = top, l.Derive(semantic.Expr{Op: semantic.Module, Name: top})
		}
		l.Hoist(l.Link(alias, module))
	}
}

// importNames lowers "from a import b as c" and "from a import *".
func (l *lowering) importNames(n syntax.Node) {
	specifier := strings.ReplaceAll(n.Field("module_name").Text(), " ", "")
	module := l.Add(n.Line(), semantic.Expr{Op: semantic.Module, Name: specifier})
	if n.Has("wildcard_import") {
		root := l.Decl(semantic.Root)
		root.Bases = append(root.Bases, l.Mark(module, semantic.Imported))
	}
	for item := range n.Children() {
		if item.Role() == "name" {
			name, alias := aliased(item)
			l.Hoist(l.Link(alias, l.Mark(l.Member(module, name, item.Line()), semantic.Imported)))
		}
	}
}

func aliased(item syntax.Node) (name, alias string) {
	if item.Kind() == "aliased_import" {
		return item.Field("name").Text(), item.Field("alias").Text()
	}
	return item.Text(), item.Text()
}

// publicNames lowers a value of __all__. Anything but one literal list leaves every name public.
func (l *lowering) publicNames(value syntax.Node, complete bool) {
	names := []string{}
	for item := range value.Children() {
		if complete = complete && item.Kind() == "string"; item.Kind() == "string" {
			names = append(names, content(item))
			l.Name(content(item), item.Line(), semantic.Imported)
		}
	}
	if l.Public = nil; complete && value.Kind() != "binary_operator" {
		l.Public = names
	}
}
