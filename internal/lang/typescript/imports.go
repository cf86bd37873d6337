package typescript

import (
	"github.com/ripple-graph/ripple/internal/lang/semantic"
	"github.com/ripple-graph/ripple/internal/lang/syntax"
)

// module adds the module that a string names.
func (l *lowering) module(specifier syntax.Node, marks semantic.Mark) semantic.Ref {
	l.modular = true
	l.noteRunner(content(specifier))
	return l.Add(specifier.Line(), semantic.Expr{Op: semantic.Module, Marks: marks, Name: content(specifier)})
}

// imported adds the import of one name from a module.
func (l *lowering) imported(module semantic.Ref, name string, line int) semantic.Ref {
	return l.Mark(l.Member(module, name, line), semantic.Imported)
}

func (l *lowering) importStatement(n syntax.Node) {
	if clause := n.Find("import_require_clause"); clause.Exists() {
		l.Bind(l.Link(clause.Child(0).Text(), l.module(clause.Field("source"), semantic.Imported|semantic.Whole)))
		return
	}
	module, clause := l.module(n.Field("source"), 0), n.Find("import_clause")
	if !clause.Exists() {
		l.Mark(module, semantic.Imported)
	}
	for part := range clause.Children() {
		switch part.Kind() {
		case "identifier":
			l.Bind(l.Link(part.Text(), l.imported(module, defaultExport, part.Line())))
		case "namespace_import":
			l.Bind(l.Link(part.Child(0).Text(), l.Mark(module, semantic.Imported)))
		case "named_imports":
			for item := range part.Children() {
				name, alias := aliased(item)
				l.Bind(l.Link(alias, l.imported(module, name, item.Line())))
			}
		}
	}
}

func aliased(item syntax.Node) (name, alias string) {
	name = keyName(item.Field("name"))
	if as := item.Field("alias"); as.Exists() {
		return name, keyName(as)
	}
	return name, name
}

// loaded lowers require("x") and import("x"), and gives 0 for any other call.
func (l *lowering) loaded(call syntax.Node) semantic.Ref {
	function, specifier := call.Field("function").Text(), call.Field("arguments").Child(0)
	switch {
	case function != "require" && function != "import":
		return 0
	case content(specifier) == "" || specifier.Has("template_substitution"):
		l.out.Partial(call.Line(), "the module to load is computed, so what is used of it is unknown")
		l.expr(specifier)
		return l.Add(call.Line(), semantic.Expr{})
	case function == "require":
		return l.module(specifier, semantic.Imported|semantic.Whole)
	}
	module := l.module(specifier, semantic.Imported)
	// Loading a module lazily uses its default export without naming it.
	l.Add(call.Line(), semantic.Expr{Op: semantic.Member, Marks: semantic.Tentative, A: module, Name: defaultExport})
	return l.Derive(semantic.Expr{Op: semantic.Sequence, Name: "Promise", List: []semantic.Ref{module}})
}

// isRequired reports whether an expression is require("x") or a member of it.
func isRequired(n syntax.Node) bool {
	for n.Kind() == "member_expression" {
		n = n.Field("object")
	}
	return n.Kind() == "call_expression" && n.Field("function").Text() == "require" && n.Field("arguments").Child(0).Kind() == "string"
}

// required lowers a declaration that only names a required module or its members, and reports
// whether it is one.
func (l *lowering) required(pattern, value syntax.Node, d definition) bool {
	if !isRequired(value) || d.exported {
		return false
	}
	l.unpack(pattern, l.expr(value), func(name syntax.Node, part semantic.Ref) {
		if link := l.Link(name.Text(), l.Mark(part, semantic.Imported)); d.hoisted {
			l.Hoist(link)
		} else {
			l.Bind(link)
		}
	})
	return true
}
