package typescript

import (
	"strings"
	"unicode"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang/semantic"
	"github.com/ripple-graph/ripple/internal/lang/syntax"
)

// object lowers an object literal. Its functions are nodes, and so are its other entries if it is
// the value of a node and no mere table of data.
func (l *lowering) object(n syntax.Node) semantic.Ref {
	id := l.Declare(semantic.Object, "", n.Line())
	owned := n == l.owned && !n.Child(semantic.MaxEntries).Exists()
	l.Within(id, func() { l.entries(id, n, owned) })
	return l.literal(id)
}

// entries makes the entries of an object literal members of the owner. The code around them is taken
// to use their functions, unless the owner has a name through which others do.
func (l *lowering) entries(owner semantic.DeclID, n syntax.Node, owned bool) {
	around := l.Node(l.Holder())
	exported := owned && (around == nil || around.Is(graph.Exported))
	for entry := range n.Children() {
		d := definition{whole: entry, owner: owner, published: owned, exported: exported}
		var id semantic.DeclID
		switch entry.Kind() {
		case "pair":
			if key := entry.Field("key"); key.Kind() == "computed_property_name" {
				l.expr(key.Child(0))
			}
			id = l.define(d.named(entry.Field("key")), entry.Field("value"))
		case "shorthand_property_identifier":
			id = l.define(d.named(entry), entry)
		case "method_definition":
			id = l.defineFunction(d.named(entry.Field("name")), entry)
		case "spread_element":
			l.AddBase(owner, l.expr(entry))
		default:
			l.statement(entry)
		}
		if l.Decl(id).Kind == semantic.Function {
			self := l.literal(id)
			if l.Decl(id).Self = self; !owned {
				l.Mention(id)
			}
		}
	}
}

// tag lowers a JSX tag. A component's is a call with the attributes as one object.
func (l *lowering) tag(n syntax.Node) semantic.Ref {
	name := n.Field("name")
	if name.Kind() != "member_expression" && (name.Kind() != "identifier" || strings.IndexFunc(name.Text(), unicode.IsLower) == 0) {
		// What the browser passes to a handler comes from outside.
		handler := semantic.Expr{Op: semantic.Name, Name: "React_handler"}
		for attribute := range n.Children() {
			if attribute.Kind() == "jsx_attribute" {
				l.Expect(l.expr(attribute.Child(1)), l.Derive(handler))
			} else if attribute != name {
				l.expr(attribute)
			}
		}
		return 0
	}
	component := l.expr(name)
	props := l.Declare(semantic.Object, "", n.Line())
	for attribute := range n.Children() {
		if attribute.Kind() == "jsx_attribute" {
			id := l.variable(definition{owner: props}.named(attribute.Child(0)))
			l.Assign(id, l.expr(attribute.Child(1)))
		} else if attribute.Kind() == "jsx_expression" {
			l.AddBase(props, l.expr(attribute))
		}
	}
	return l.invoke(component, []semantic.Ref{l.literal(props)}, n, 0)
}
