package typescript

import (
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang/semantic"
	"github.com/ripple-graph/ripple/internal/lang/syntax"
)

// An export offers a name of the file's scope. Its line is 0 if it is a part of the declaration.
type export struct {
	as, local string
	line      int
}

func (l *lowering) exportStatement(n syntax.Node) {
	d := definition{whole: n, exported: true, published: true, decorators: decoratorsOf(n)}
	declaration, top := n.Field("declaration"), l.Owner() == semantic.Root
	l.modular = l.modular || top
	switch {
	case declaration.Exists() && n.Has("default") && top:
		d.exported = false
		l.declaration(declaration, d)
		l.exports = append(l.exports, export{as: defaultExport, local: declaration.Field("name").Text()})
	case declaration.Exists():
		l.declaration(declaration, d)
	case !top || n.Has("namespace"):
	case n.Has("="):
		l.exportWhole(n, n.Child(0), n)
	case n.Has("default"):
		d.name, d.line = defaultExport, n.Line()
		l.exportValue(d, n.Field("value"))
	case n.Field("source").Exists():
		l.exportFrom(n)
	default:
		for item := range n.Find("export_clause").Children() {
			name, alias := aliased(item)
			l.exports = append(l.exports, export{alias, name, item.Line()})
		}
	}
}

func (l *lowering) exportFrom(n syntax.Node) {
	module := l.module(n.Field("source"), 0)
	if namespace := n.Find("namespace_export"); namespace.Exists() {
		l.offer(keyName(namespace.Child(0)), l.Mark(module, semantic.Imported))
	} else if n.Has("*") {
		l.AddBase(semantic.Root, l.Mark(module, semantic.Imported))
	}
	for item := range n.Find("export_clause").Children() {
		name, alias := aliased(item)
		l.offer(alias, l.imported(module, name, item.Line()))
	}
}

func (l *lowering) offer(name string, target semantic.Ref) {
	l.Attach(semantic.Root, l.Link(name, target))
}

// isExports reports whether an expression is CommonJS's object of exports.
func (l *lowering) isExports(n syntax.Node) bool {
	return n.Text() == "module.exports" || n.Text() == "exports" && l.Visible("exports") == 0
}

// exportValue exports an expression under the definition's name, and returns it.
func (l *lowering) exportValue(d definition, value syntax.Node) semantic.Ref {
	l.modular = true
	switch kind := value.Kind(); {
	case isVoid(value):
		// Compilers announce their exports so, before they assign them.
		return 0
	case strings.HasSuffix(kind, "identifier") && !l.nested:
		l.exports = append(l.exports, export{d.name, value.Text(), value.Line()})
		return l.Name(value.Text(), value.Line(), semantic.Quiet)
	case isRequired(value), strings.HasSuffix(kind, "identifier"), kind == "assignment_expression":
		target := l.expr(value)
		l.offer(d.name, target)
		return target
	}
	d.owner, d.exported, d.published = semantic.Root, true, true
	return l.literal(l.define(d, value))
}

// isVoid reports whether an expression, or the end of a chain of assignments, is "void 0".
func isVoid(n syntax.Node) bool {
	return n.Text() == "void 0" || n.Kind() == "assignment_expression" && isVoid(n.Field("right"))
}

// exportWhole lowers "module.exports = value" and "export = value", and returns the value.
func (l *lowering) exportWhole(target, value, whole syntax.Node) semantic.Ref {
	l.modular = true
	switch {
	case l.isExports(value), value.Kind() == "assignment_expression" && l.isExports(value.Field("left")):
		return l.expr(value)
	case value.Kind() == "object" && !value.Child(0).Exists():
		object := l.expr(value)
		l.offer(semantic.WholeExport, object)
		return object
	case value.Kind() == "object":
		l.exportEntries(value)
		return l.literal(semantic.Root)
	case strings.HasSuffix(value.Kind(), "identifier") || value.Kind() == "assignment_expression" || isRequired(value):
		return l.exportValue(definition{name: semantic.WholeExport}, value)
	}
	d := definition{name: defaultExport, line: target.Line(), whole: whole, published: true, hoisted: true}
	if name := value.Field("name"); name.Exists() {
		d = d.named(name)
	}
	id := l.define(d, value)
	l.markExported(id)
	l.offer(semantic.WholeExport, l.literal(id))
	return l.literal(id)
}

func (l *lowering) exportEntries(object syntax.Node) {
	for entry := range object.Children() {
		d := definition{whole: entry, owner: semantic.Root, exported: true}
		switch entry.Kind() {
		case "pair":
			l.exportValue(d.named(entry.Field("key")), entry.Field("value"))
		case "shorthand_property_identifier":
			l.exportValue(d.named(entry), entry)
		case "method_definition":
			l.defineFunction(d.named(entry.Field("name")), entry)
		case "spread_element":
			l.AddBase(semantic.Root, l.expr(entry.Child(0)))
		}
	}
}

func (l *lowering) markExported(first semantic.DeclID) {
	for id := first; id != 0; id = l.Decl(id).Next {
		if node := l.Node(id); node != nil {
			node.Traits |= graph.Exported
		}
	}
}

// finishExports offers the file's names: to its importers or, if it is no module, to everyone.
func (l *lowering) finishExports(file string) {
	offered := map[string]bool{}
	for _, e := range l.exports {
		x := semantic.Expr{Op: semantic.Name, Marks: semantic.Imported, Name: e.local, Decl: l.Local(e.local)}
		if e.line == 0 {
			x.Marks = semantic.Quiet
		}
		if ref := l.Add(e.line, x); !offered[e.as] {
			offered[e.as] = true
			l.markExported(x.Decl)
			l.offer(e.as, ref)
		}
	}
	l.extendWhole()
	declarations := strings.Contains(file, ".d.")
	switch {
	case l.modular && declarations:
		// What a declaration file declares is exported without the word.
		for _, id := range l.Names() {
			if name := l.Decl(id).Name; l.Decl(id).Kind != semantic.Link && l.Attached(semantic.Root, name) == 0 {
				l.offer(name, l.Derive(semantic.Expr{Op: semantic.Name, Name: name, Decl: id}))
			}
		}
	case !l.modular && !l.testFile:
		if !declarations {
			l.Decl(semantic.Root).Traits = semantic.Script
		}
		l.Global(l.Names())
	}
}

// extendWhole makes what is exported beside the whole export a member of that too.
func (l *lowering) extendWhole() {
	link := l.Decl(l.Attached(semantic.Root, semantic.WholeExport))
	if link.Kind != semantic.Link {
		return
	}
	whole := l.Expr(link.Values[0]).Decl
	if kind := l.Decl(whole).Kind; kind == 0 || kind == semantic.Link || kind == semantic.Namespace {
		return
	}
	for _, id := range l.MembersSoFar(semantic.Root) {
		if name := l.Decl(id).Name; name != semantic.WholeExport && l.Attached(whole, name) == 0 {
			l.Attach(whole, l.Link(name, l.Derive(semantic.Expr{Op: semantic.Name, Name: name, Decl: id})))
		}
	}
}

// globals lowers "declare global { ... }".
func (l *lowering) globals(body syntax.Node) {
	l.Scoped(semantic.FunctionScope, func() {
		l.block(body)
		l.Global(l.Names())
	})
}
