package typescript

import (
	"strconv"
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang/semantic"
	"github.com/ripple-graph/ripple/internal/lang/syntax"
)

// A definition is a name about to be given a meaning, and all that the code around it says.
type definition struct {
	name string
	line int
	// whole is the statement or member, which gives the node its span and documentation.
	whole      syntax.Node
	annotation syntax.Node
	decorators []syntax.Node
	// owner is what the name is a member of. With none, the name is in the block's scope, or the
	// function's if it is hoisted.
	owner  semantic.DeclID
	traits semantic.Trait
	// exported gives the node that trait. A variable is a node only if it is published.
	hoisted, constant, exported, published bool
}

func (d definition) named(name syntax.Node) definition {
	d.name, d.line = keyName(name), name.Line()
	return d
}

// keyName returns the name that an identifier, a string or a computed key spells.
func keyName(n syntax.Node) string {
	if n.Kind() == "string" {
		return content(n)
	}
	return n.Text()
}

// first returns the first line of the definition and what its comment stands before.
func (d definition) first() syntax.Node {
	if len(d.decorators) > 0 && d.decorators[0].Line() < d.whole.Line() {
		return d.decorators[0]
	}
	return d.whole
}

func (d definition) node(t graph.NodeType, signature string) graph.Node {
	node := graph.Node{Type: t, Signature: signature, Start: d.first().Line(), End: d.whole.EndLine(), Summary: summary(d.first().Comment())}
	if d.exported {
		node.Traits = graph.Exported
	}
	return node
}

// declare adds the definition's declaration, as a node unless that has no type.
func (l *lowering) declare(d definition, kind semantic.Kind, node graph.Node) semantic.DeclID {
	id := l.Declare(kind, d.name, d.line)
	l.Decl(id).Traits = d.traits
	var namesake semantic.DeclID
	if d.owner != 0 {
		l.Decl(id).Parent, namesake = d.owner, l.Attached(d.owner, d.name)
	} else if d.hoisted {
		namesake = l.Local(d.name)
	}
	switch {
	case node.Type == "" || d.name == callSignature || d.name == indexSignature:
	case kind == semantic.Function:
		l.PublishFunction(namesake, id, node)
	default:
		l.Publish(id, node)
	}
	switch {
	case d.owner != 0:
		l.Attach(d.owner, id)
	case d.hoisted:
		l.Hoist(id)
	default:
		l.Bind(id)
	}
	if d.exported && d.owner == 0 && l.Owner() == semantic.Root {
		l.exports = append(l.exports, export{as: d.name, local: d.name})
	}
	return id
}

// declaration lowers a declaration, and reports whether the node is one.
func (l *lowering) declaration(n syntax.Node, d definition) bool {
	switch n.Kind() {
	case "function_declaration", "generator_function_declaration", "function_signature":
		d.hoisted = true
		l.defineFunction(d.named(n.Field("name")), n)
	case "class_declaration", "abstract_class_declaration":
		l.defineClass(d.named(n.Field("name")), n)
	case "interface_declaration":
		l.defineInterface(d.named(n.Field("name")), n)
	case "type_alias_declaration":
		l.defineAlias(d.named(n.Field("name")), n)
	case "enum_declaration":
		l.defineEnum(d.named(n.Field("name")), n)
	case "internal_module", "module":
		d = d.named(n.Field("name"))
		l.defineNamespace(d, n.Field("name").Kind() != "string", n.Field("body"))
	case "lexical_declaration", "variable_declaration":
		l.variables(n, d)
	case "import_alias":
		l.Bind(l.Link(n.Child(0).Text(), l.expr(n.Child(1))))
	case "ambient_declaration":
		if body := n.Child(0); n.Has("global") {
			l.globals(body)
		} else {
			l.declaration(body, d)
		}
	default:
		return false
	}
	return true
}

func (l *lowering) variables(n syntax.Node, d definition) {
	d.hoisted, d.constant, d.published = n.Has("var"), n.Has("const"), !l.nested
	for declarator := range n.Children() {
		name, value := declarator.Field("name"), declarator.Field("value")
		if d.annotation = declarator.Field("type"); n.Child(1).Exists() {
			d.whole = declarator
		}
		switch {
		case declarator.Kind() != "variable_declarator":
			l.statement(declarator)
		case l.required(name, value, d):
		case name.Kind() == "identifier":
			l.define(d.named(name), value)
		default:
			l.bind(name, l.annotated(l.expr(value), l.annotation(d.annotation)), d)
		}
	}
}

// annotated returns a value as being of a type, if one is given.
func (l *lowering) annotated(value, annotation semantic.Ref) semantic.Ref {
	if annotation == 0 {
		return value
	}
	l.ExpectType(value, annotation)
	return l.Add(int(l.Expr(annotation).Line), semantic.Expr{Op: semantic.Cast, A: value, B: annotation})
}

// define gives a name a value. One that holds a function or a class is that function or class.
func (l *lowering) define(d definition, value syntax.Node) semantic.DeclID {
	switch held := unwrap(value); {
	case isFunction(held):
		if !d.annotation.Exists() && held != value && value.Kind() != "parenthesized_expression" {
			d.annotation = value.Child(1)
		}
		return l.defineFunction(d, held)
	case held.Kind() == "class":
		return l.defineClass(d, held)
	}
	id := l.variable(d)
	lower := func() {
		l.decorate(id, d.decorators)
		if l.Decl(id).Type == 0 {
			l.SetType(id, l.typeOf(d.annotation, d.first(), "@type", ""))
		}
		if l.Decl(id).ID != "" {
			l.owned = objectIn(value)
		}
		if value.Exists() {
			l.Assign(id, l.expr(value))
		}
	}
	if l.Decl(id).ID == "" {
		lower()
	} else {
		l.Within(id, lower)
	}
	return id
}

// variable declares a variable or a field, unless "var" or an assignment declares it again.
func (l *lowering) variable(d definition) semantic.DeclID {
	var id semantic.DeclID
	if d.owner != 0 {
		id = l.Attached(d.owner, d.name)
	} else if d.hoisted {
		id = l.Local(d.name)
	}
	if known := l.Decl(id); (known.Kind == semantic.Variable || known.Kind == semantic.Parameter) && known.Traits&semantic.Static == d.traits&semantic.Static {
		return id
	}
	if !d.published {
		return l.declare(d, semantic.Variable, graph.Node{})
	}
	t, signature := graph.Variable, d.name
	if d.constant {
		t = graph.Constant
	} else if d.owner > semantic.Root {
		t = graph.Field
	}
	if d.whole.Has("?") {
		signature += "?"
	}
	if d.annotation.Exists() {
		signature += outline(d.annotation.Text(), d.annotation.Child(0))
	}
	return l.declare(d, semantic.Variable, d.node(t, signature))
}

// outline returns a text that ends with a type, less that type's members, which are nodes of their own.
func outline(text string, t syntax.Node) string {
	if t.Kind() == "object_type" && !t.Has("index_signature") && !t.Has("call_signature") {
		return strings.TrimSuffix(text, t.Text()) + "{…}"
	}
	return text
}

// unwrap looks through what changes no value.
func unwrap(n syntax.Node) syntax.Node {
	for {
		switch n.Kind() {
		case "parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression":
			n = n.Child(0)
		default:
			return n
		}
	}
}

// objectIn returns the expression that gives a variable its entries, if it is an object literal.
// That of a Zod schema is its shape.
func objectIn(value syntax.Node) syntax.Node {
	if value = unwrap(value); value.Kind() != "call_expression" {
		return value
	}
	callee := value.Field("function")
	receiver := callee.Field("object")
	switch owner, method := receiver.Text(), callee.Field("property").Text(); {
	case owner == "Object" && method == "freeze",
		owner == "z" && (method == "array" || strings.HasSuffix(strings.ToLower(method), "object")),
		method == "extend" && (strings.HasPrefix(owner, "z.") || strings.Contains(owner, "chema")):
		return objectIn(value.Field("arguments").Child(0))
	case receiver.Kind() == "call_expression":
		return objectIn(receiver)
	}
	return value
}

func (l *lowering) decorate(id semantic.DeclID, decorators []syntax.Node) {
	for _, decorator := range decorators {
		l.Decorate(id, l.expr(decorator.Child(0)))
	}
}

func decoratorsOf(n syntax.Node) (decorators []syntax.Node) {
	for child := range n.Children() {
		if child.Kind() == "decorator" {
			decorators = append(decorators, child)
		}
	}
	return decorators
}

func (l *lowering) defineAlias(d definition, n syntax.Node) {
	value := n.Field("value")
	id := l.declare(d, semantic.Alias, d.node(graph.TypeAlias, outline(n.Before(value)+value.Text(), value)))
	l.Within(id, func() {
		l.Scoped(semantic.BlockScope, func() {
			l.typeParameters(id, n)
			l.SetType(id, l.annotation(value))
		})
	})
}

func (l *lowering) defineEnum(d definition, n syntax.Node) {
	id := l.declare(d, semantic.Namespace, d.node(graph.Enum, "enum "+d.name))
	l.Within(id, func() {
		l.Scoped(semantic.MemberScope, func() {
			next := 0
			for item := range n.Field("body").Children() {
				member := definition{whole: item, owner: id, constant: true, published: true, exported: d.exported}
				if value := item.Field("value"); value.Exists() {
					l.define(member.named(item.Field("name")), value)
					next, _ = strconv.Atoi(value.Text())
				} else {
					l.Assign(l.variable(member.named(item)), l.Derive(semantic.Expr{Op: semantic.Scalar, Name: strconv.Itoa(next)}))
				}
				next++
			}
		})
	})
}

// defineNamespace lowers a namespace, whose name may be a dotted path, or a module's declaration.
func (l *lowering) defineNamespace(d definition, dotted bool, body syntax.Node) {
	inner := d
	if inner.name = ""; dotted {
		d.name, inner.name, _ = strings.Cut(d.name, ".")
	}
	id := l.declare(d, semantic.Namespace, d.node(graph.Namespace, "namespace "+d.name))
	l.Within(id, func() {
		l.scoped(semantic.MemberScope, func() {
			if inner.name != "" {
				l.defineNamespace(inner, true, body)
			} else {
				l.block(body)
			}
		})
	})
}
