package typescript

import (
	"strings"
	"unicode"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang/semantic"
	"github.com/ripple-graph/ripple/internal/lang/syntax"
)

func isFunction(n syntax.Node) bool {
	kind := n.Kind()
	return kind == "arrow_function" || kind == "function_expression" || kind == "generator_function"
}

// defineFunction lowers a function that has a name: declared, a method, or the value of a variable.
func (l *lowering) defineFunction(d definition, n syntax.Node) semantic.DeclID {
	node := d.node(graph.Function, header(n))
	if isFunction(n) {
		node.Signature = d.name + d.annotation.Text() + " = " + node.Signature
	}
	if !n.Field("body").Exists() {
		d.traits |= semantic.Overload
	}
	if d.owner > semantic.Root {
		node.Type = graph.Method
	}
	d.traits |= functionTraits(n)
	id := l.declare(d, semantic.Function, node)
	this := receiver(d.owner, d.traits)
	if d.owner == 0 && !l.typed && strings.IndexFunc(d.name, unicode.IsUpper) == 0 {
		this = receiver(id, 0)
	}
	l.Within(id, func() {
		l.decorate(id, d.decorators)
		l.function(id, n, this, d.first())
		if t := l.typeOf(d.annotation, d.first(), "@type", ""); t != 0 {
			l.ExpectType(l.literal(id), t)
		}
	})
	return id
}

func header(n syntax.Node) string {
	return strings.TrimRight(n.Before(n.Field("body")), " \t\n;")
}

func functionTraits(n syntax.Node) (traits semantic.Trait) {
	if n.Has("async") {
		traits |= semantic.Async
	}
	if n.Has("get") {
		return traits | semantic.Getter
	} else if n.Has("set") {
		return traits | semantic.Setter
	}
	return traits
}

// receiver returns what "this" means in a member of the owner. With no owner it is unknown.
func receiver(owner semantic.DeclID, traits semantic.Trait) semantic.Expr {
	switch {
	case owner == 0:
		return semantic.Expr{}
	case traits&semantic.Static != 0:
		return semantic.Expr{Op: semantic.This, Decl: owner, Marks: semantic.OfClass}
	}
	return semantic.Expr{Op: semantic.This, Decl: owner}
}

// literal returns the expression that stands for a declaration, and proves no edge.
func (l *lowering) literal(id semantic.DeclID) semantic.Ref {
	return l.Add(int(l.Decl(id).Line), semantic.Expr{Op: semantic.Literal, Marks: semantic.Quiet, Decl: id})
}

// anonymous lowers a function, or the type of one, that is no node.
func (l *lowering) anonymous(n syntax.Node) semantic.Ref {
	return l.callback(l.Declare(semantic.Function, "", n.Line()), n)
}

func (l *lowering) callback(id semantic.DeclID, n syntax.Node) semantic.Ref {
	l.Decl(id).Traits = functionTraits(n)
	l.Within(id, func() { l.function(id, n, semantic.Expr{}, n) })
	return l.literal(id)
}

// function lowers the signature and the body of the current declaration. The comment before
// documented may give its types.
func (l *lowering) function(id semantic.DeclID, n syntax.Node, this semantic.Expr, documented syntax.Node) {
	outer := l.this
	if n.Kind() != "arrow_function" && n.Field("body").Exists() {
		l.this = this
	}
	l.Scoped(semantic.FunctionScope, func() {
		if name := n.Field("name"); isFunction(n) && name.Exists() {
			l.Bind(l.Link(name.Text(), l.literal(id)))
		}
		l.typeParameters(id, n)
		if only := n.Field("parameter"); only.Exists() {
			l.parameter(id, only, only, documented)
		}
		for p := range n.Field("parameters").Children() {
			l.parameter(id, p, p.Field("pattern"), documented)
		}
		l.result(id, n, documented)
		nested := l.nested
		l.nested = true
		if body := n.Field("body"); body.Kind() == "statement_block" {
			l.block(body)
		} else {
			l.Return(l.expr(body), false)
		}
		l.nested = nested
	})
	l.this = outer
}

func (l *lowering) result(id semantic.DeclID, n, documented syntax.Node) {
	t := n.Field("return_type")
	if !t.Exists() {
		t = n.Field("type")
	}
	for strings.HasPrefix(t.Kind(), "asserts") || t.Kind() == "type_predicate_annotation" {
		t = t.Child(0)
	}
	if t.Kind() == "type_predicate" {
		t = t.Field("type")
		l.Decl(id).Traits |= semantic.Predicate
	}
	l.SetType(id, l.typeOf(t, documented, "@return", ""))
}

func (l *lowering) parameter(function semantic.DeclID, p, pattern, documented syntax.Node) {
	annotation := l.typeOf(p.Field("type"), documented, "@param", strings.TrimPrefix(pattern.Text(), "..."))
	if pattern.Kind() == "this" {
		l.this = semantic.Expr{Op: semantic.Cast, B: annotation}
		return
	}
	fallback := l.expr(p.Field("value"))
	l.ExpectType(fallback, annotation)
	id := l.Declare(semantic.Parameter, "", p.Line())
	l.Decl(function).Params = append(l.Decl(function).Params, id)
	param := l.Decl(id)
	if param.Type = annotation; fallback != 0 {
		param.Values = []semantic.Ref{fallback}
	}
	if pattern.Kind() == "rest_pattern" {
		pattern, param.Traits = pattern.Child(0), semantic.Rest
	} else if fallback != 0 || p.Kind() == "optional_parameter" {
		param.Traits = semantic.Optional
	}
	value := semantic.Expr{Op: semantic.Name, Decl: id}
	if pattern.Kind() != "identifier" {
		l.decorate(id, decoratorsOf(p))
		l.bind(pattern, l.Derive(value), definition{})
		return
	}
	param.Name = pattern.Text()
	l.Bind(id)
	if p.Has("accessibility_modifier") || p.Has("readonly") || p.Has("override_modifier") {
		field := member(l.Decl(function).Parent, p).named(pattern)
		id = l.variable(field)
		l.SetType(id, annotation)
		l.Assign(id, l.Derive(value))
		l.Within(id, func() { l.Echo(annotation) })
	}
	l.decorate(id, decoratorsOf(p))
}

func (l *lowering) typeParameters(owner semantic.DeclID, n syntax.Node) {
	for p := range n.Field("type_parameters").Children() {
		id := l.Bind(l.Declare(semantic.TypeParameter, p.Field("name").Text(), p.Line()))
		l.Decl(owner).TypeParams = append(l.Decl(owner).TypeParams, id)
		l.SetType(id, l.annotation(p.Field("constraint")))
		if fallback := l.annotation(p.Field("value")); fallback != 0 {
			l.Decl(id).Values = []semantic.Ref{fallback}
		}
	}
}
