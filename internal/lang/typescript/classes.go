package typescript

import (
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang/semantic"
	"github.com/ripple-graph/ripple/internal/lang/syntax"
)

func (l *lowering) defineClass(d definition, n syntax.Node) semantic.DeclID {
	signature := "class " + d.name + n.Field("type_parameters").Text() + " " + n.Find("class_heritage").Text()
	id := l.declare(d, semantic.Class, d.node(graph.Class, signature))
	l.class(id, n, d.decorators)
	return id
}

func (l *lowering) class(id semantic.DeclID, n syntax.Node, decorators []syntax.Node) {
	outer, nested := l.this, l.nested
	l.Within(id, func() {
		l.decorate(id, append(decorators, decoratorsOf(n)...))
		l.Scoped(semantic.BlockScope, func() {
			if name := n.Field("name"); n.Kind() == "class" && name.Exists() {
				l.Bind(l.Link(name.Text(), l.literal(id)))
			}
			l.typeParameters(id, n)
			heritage := n.Find("class_heritage")
			if extends := heritage.Find("extends_clause"); extends.Exists() {
				l.AddBase(id, l.Mark(l.applied(l.expr(extends.Field("value")), extends), semantic.Inherited))
			}
			for t := range heritage.Find("implements_clause").Children() {
				l.AddBase(id, l.Mark(l.annotation(t), semantic.Implemented))
			}
			l.nested = false
			l.members(id, n.Field("body"))
		})
	})
	l.this, l.nested = outer, nested
}

func (l *lowering) defineInterface(d definition, n syntax.Node) {
	body, outer := n.Field("body"), l.this
	id := l.declare(d, semantic.Interface, d.node(graph.Interface, n.Before(body)))
	l.Within(id, func() {
		l.Scoped(semantic.BlockScope, func() {
			l.typeParameters(id, n)
			for t := range n.Find("extends_type_clause").Children() {
				l.AddBase(id, l.Mark(l.annotation(t), semantic.Inherited))
			}
			l.members(id, body)
		})
	})
	l.this = outer
}

// member starts the definition of a member, with what its modifiers say.
func member(owner semantic.DeclID, n syntax.Node) definition {
	d := definition{whole: n, owner: owner, annotation: n.Field("type"), published: true}.named(n.Field("name"))
	d.exported = n.Find("accessibility_modifier").Text() != "private" && !strings.HasPrefix(d.name, "#")
	if n.Has("static") {
		d.traits = semantic.Static
	}
	return d
}

// members lowers the body of a class, an interface or an object type.
func (l *lowering) members(owner semantic.DeclID, body syntax.Node) {
	var decorators []syntax.Node
	literal := l.Decl(owner).Kind == semantic.Object
	for n := range body.Children() {
		if n.Kind() == "decorator" {
			decorators = append(decorators, n)
			continue
		}
		d := member(owner, n)
		d.decorators, decorators = append(decorators, decoratorsOf(n)...), nil
		if literal {
			d.published = !l.nested || l.Decl(l.Holder()).Kind == semantic.Alias
		} else {
			l.this = receiver(owner, d.traits)
		}
		switch n.Kind() {
		case "method_definition", "method_signature", "abstract_method_signature":
			l.defineFunction(d, n)
		case "public_field_definition", "property_signature":
			l.define(d, n.Field("value"))
		case "call_signature", "construct_signature", "index_signature":
			if d.name, d.annotation = callSignature, n.Field("value"); n.Kind() == "index_signature" {
				d.name = indexSignature
			}
			l.defineFunction(d, n)
		case "class_static_block":
			l.this = receiver(owner, semantic.Static)
			l.block(n)
		default:
			l.statement(n)
		}
	}
}
