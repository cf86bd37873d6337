package python

import (
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/lang/semantic"
	"github.com/ripple-graph/ripple/internal/lang/syntax"
)

// definition lowers a function or class. The whole holds its decorators too.
func (l *lowering) definition(n, whole syntax.Node) {
	name, body := n.Field("name"), n.Field("body")
	if !name.Exists() {
		l.block(body)
		return
	}
	node := l.node(name.Text(), whole)
	node.Signature = header(n)
	node.Summary = lang.Summary(content(body.Child(0).Child(0)))
	if n.Kind() == "class_definition" {
		l.class(n, whole, node)
	} else {
		l.function(n, whole, node)
	}
}

// header returns a definition up to its colon, without the comments that may follow that.
func header(n syntax.Node) string {
	last := n.Field("name")
	for part := range n.Children() {
		if part.Role() != "body" {
			last = part
		}
	}
	return n.Before(last) + last.Text()
}

// node starts the node of a name that the statement declares here.
func (l *lowering) node(name string, statement syntax.Node) graph.Node {
	node := graph.Node{Start: statement.Line(), End: lastLine(statement)}
	if l.Function() == semantic.Root && !strings.HasPrefix(name, "_") {
		node.Traits = graph.Exported
	}
	return node
}

// lastLine leaves out the comments that trail a block, which the grammar counts as part of it.
func lastLine(n syntax.Node) int {
	last := n
	for child := range n.Children() {
		last = child
	}
	kind := last.Kind()
	nests := kind == "block" || n.Kind() == "block" || strings.HasSuffix(kind, "_definition") || strings.HasSuffix(kind, "_clause")
	if last == n || !nests {
		return n.EndLine()
	}
	return lastLine(last)
}

func (l *lowering) class(n, whole syntax.Node, node graph.Node) {
	name := n.Field("name")
	id := l.Declare(semantic.Class, name.Text(), name.Line())
	if node.Type = graph.Class; l.testFile && l.Function() == semantic.Root && isTestClass(n) {
		node.Traits |= graph.Test
	}
	l.Publish(id, node)
	l.Within(id, func() {
		l.decorators(id, whole)
		l.Scoped(semantic.BlockScope, func() {
			l.typeParameters(id, n.Field("type_parameters"))
			for arg := range n.Field("superclasses").Children() {
				base := l.Mark(l.annotation(arg), semantic.Inherited)
				l.Decl(id).Bases = append(l.Decl(id).Bases, base)
			}
			l.Scoped(semantic.ClassScope, func() { l.block(n.Field("body")) })
		})
	})
	l.declareFields(id)
	l.Hoist(id)
}

func (l *lowering) function(n, whole syntax.Node, node graph.Node) {
	name, owner := n.Field("name"), l.Owner()
	id := l.Declare(semantic.Function, name.Text(), name.Line())
	traits, receiver := functionTraits(whole)
	l.Decl(id).Traits = traits
	if node.Type = graph.Method; l.Decl(owner).Kind != semantic.Class {
		node.Type, receiver = graph.Function, noReceiver
	} else if name.Text() == "__new__" || name.Text() == "__init_subclass__" {
		receiver = classReceiver
	}
	test := traits&semantic.Provider == 0 && l.isTest(name.Text())
	if test {
		node.Traits |= graph.Test
	}
	l.PublishFunction(l.Local(name.Text()), id, node)
	l.Within(id, func() {
		l.decorators(id, whole)
		if test {
			l.inject(id, semantic.AutoProvider, name.Line())
		}
		l.Scoped(semantic.BlockScope, func() {
			l.typeParameters(id, n.Field("type_parameters"))
			params := l.parameters(id, n.Field("parameters"), test || traits&semantic.Provider != 0)
			l.result(id, n.Field("return_type"))
			l.documentedTypes(id, params, content(n.Field("body").Child(0).Child(0)))
			if l.Decl(id).Params = params; receiver != noReceiver && len(params) > 0 && !l.Decl(params[0]).Is(semantic.Rest) {
				l.receive(params[0], owner, receiver)
				l.Decl(id).Params = params[1:]
			}
			l.body(params, func() { l.block(n.Field("body")) })
		})
	})
	l.Hoist(id)
}

func (l *lowering) result(function semantic.DeclID, annotation syntax.Node) {
	t := l.annotation(annotation)
	if x := l.Expr(t); x.Op == semantic.Index && len(x.List) == 1 {
		if name := l.Expr(x.A).Name; name == "TypeGuard" || name == "TypeIs" {
			t = x.List[0]
			l.Decl(function).Traits |= semantic.Predicate
		}
	}
	l.Decl(function).Type = t
}

func (l *lowering) body(params []semantic.DeclID, lower func()) {
	l.Scoped(semantic.FunctionScope, func() {
		for _, param := range params {
			l.Bind(param)
		}
		lower()
	})
}

type receiverKind int

const (
	noReceiver receiverKind = iota
	instanceReceiver
	classReceiver
)

// functionTraits reads what the well-known decorators make of a function, were it a method.
func functionTraits(whole syntax.Node) (traits semantic.Trait, receiver receiverKind) {
	receiver = instanceReceiver
	for decorator := range whole.Children() {
		if decorator.Kind() != "decorator" {
			break
		}
		switch name := lastName(decorator.Child(0)); {
		case name == "staticmethod":
			receiver = noReceiver
		case name == "classmethod":
			receiver = classReceiver
		case name == "overload":
			traits |= semantic.Overload
		case name == "fixture":
			traits |= semantic.Provider
		case name == "setter" || name == "deleter":
			traits |= semantic.Setter
		case strings.HasSuffix(name, "property") || name == "declared_attr":
			traits |= semantic.Getter
		}
	}
	return traits, receiver
}

// lastName returns the last name in a name, an attribute or a call of either.
func lastName(n syntax.Node) string {
	switch n.Kind() {
	case "call":
		return lastName(n.Field("function"))
	case "attribute":
		return n.Field("attribute").Text()
	}
	return n.Text()
}

func (l *lowering) decorators(id semantic.DeclID, whole syntax.Node) {
	for decorator := range whole.Children() {
		if x := decorator.Child(0); decorator.Kind() == "decorator" && x.Field("object").Text() != l.Decl(id).Name {
			l.Decorate(id, l.expr(x))
			l.fixtureOptions(id, x)
		}
	}
}

// receive makes a parameter the receiver of a class's method.
func (l *lowering) receive(param, class semantic.DeclID, kind receiverKind) {
	this := semantic.Expr{Op: semantic.This, Decl: class}
	if kind == classReceiver {
		this.Marks = semantic.OfClass
	}
	ref := l.Derive(this)
	l.Decl(param).Type, l.Decl(param).Values = ref, nil
	l.receivers[param] = class
}

// parameters declares the parameters of a function, which may ask for fixtures by their names.
func (l *lowering) parameters(function semantic.DeclID, list syntax.Node, injected bool) (params []semantic.DeclID) {
	for p := range list.Children() {
		name := p
		if p.Field("name").Exists() {
			name = p.Field("name")
		} else if p.Kind() == "typed_parameter" {
			name = p.Child(0)
		}
		d := semantic.Decl{Type: l.annotation(p.Field("type"))}
		switch name.Kind() {
		case "identifier":
		case "list_splat_pattern":
			name, d.Traits = name.Child(0), semantic.Rest
			d.Type = l.Derive(semantic.Expr{Op: semantic.Sequence, Name: "list", List: []semantic.Ref{d.Type}})
		case "dictionary_splat_pattern":
			name, d.Traits = name.Child(0), semantic.Optional
			d.Type = l.Derive(semantic.Expr{Op: semantic.Sequence, Name: "dict", List: []semantic.Ref{0, d.Type}})
		default:
			continue
		}
		if fallback := p.Field("value"); fallback.Exists() {
			d.Traits, d.Values = semantic.Optional, []semantic.Ref{l.expr(fallback)}
		} else if injected && d.Traits == 0 {
			d.Values = []semantic.Ref{l.inject(function, name.Text(), name.Line())}
		}
		id := l.Declare(semantic.Parameter, name.Text(), name.Line())
		param := l.Decl(id)
		param.Traits, param.Type, param.Values = d.Traits, d.Type, d.Values
		params = append(params, id)
	}
	return params
}

func (l *lowering) typeParameters(owner semantic.DeclID, list syntax.Node) {
	for p := range list.Children() {
		name, bound := p.Child(0), p.Child(0).Child(1)
		for name.Child(0).Exists() {
			name = name.Child(0)
		}
		id := l.Bind(l.Declare(semantic.TypeParameter, name.Text(), name.Line()))
		t := l.oneOf(bound)
		l.Decl(id).Type = t
		l.Decl(owner).TypeParams = append(l.Decl(owner).TypeParams, id)
	}
}

// alias lowers "type X[T] = ...".
func (l *lowering) alias(n syntax.Node) {
	left := n.Field("left").Child(0)
	name := left
	if left.Kind() == "generic_type" {
		name = left.Child(0)
	}
	if name.Kind() != "identifier" {
		// The grammar takes "type(x).y = z" for an alias.
		l.operands(n)
		return
	}
	id := l.Hoist(l.Declare(semantic.Alias, name.Text(), name.Line()))
	node := l.node(name.Text(), n)
	node.Type, node.Signature = graph.TypeAlias, n.Text()
	l.Publish(id, node)
	l.Within(id, func() {
		l.Scoped(semantic.BlockScope, func() {
			l.typeParameters(id, left.Find("type_parameter"))
			t := l.annotation(n.Field("right"))
			l.Decl(id).Type = t
		})
	})
}

// A fieldAssignment is "self.name: annotation = value".
type fieldAssignment struct {
	name              string
	node              graph.Node
	annotation, value semantic.Ref
	inConstructor     bool
}

// declareFields declares what the methods of a class assign and its body does not declare.
func (l *lowering) declareFields(class semantic.DeclID) {
	all := l.fields[class]
	others := slices.DeleteFunc(slices.Clone(all), func(a fieldAssignment) bool { return a.inConstructor })
	for _, a := range append(slices.DeleteFunc(all, func(a fieldAssignment) bool { return !a.inConstructor }), others...) {
		id := l.Field(class, a.name, a.node)
		if d := l.Decl(id); d.Kind == semantic.Variable && d.Type == 0 {
			d.Type = a.annotation
		}
		if a.value != 0 {
			l.Assign(id, a.value)
		}
	}
}
