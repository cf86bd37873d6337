package typescript

import (
	"strings"

	"github.com/ripple-graph/ripple/internal/lang/semantic"
	"github.com/ripple-graph/ripple/internal/lang/syntax"
)

// annotation lowers a type. A missing one gives 0.
func (l *lowering) annotation(n syntax.Node) semantic.Ref {
	if !n.Exists() {
		return 0
	}
	var x semantic.Expr
	switch n.Kind() {
	case "type_annotation", "opting_type_annotation", "omitting_type_annotation", "adding_type_annotation", "constraint",
		"default_type", "parenthesized_type", "readonly_type", "optional_type", "flow_maybe_type":
		return l.annotation(n.Child(0))
	case "required_parameter", "optional_parameter":
		return l.annotation(n.Field("type"))
	case "type_identifier", "identifier":
		if strings.HasPrefix(n.Text(), "import(") {
			return l.spelt(n.Text(), n.Line()) // hideNewSyntax made one name of it
		}
		return l.Name(n.Text(), n.Line(), semantic.InType)
	case "predefined_type":
		x = predefined(n.Text())
	case "nested_type_identifier", "nested_identifier", "member_expression":
		return l.Mark(l.Member(l.annotation(n.Child(0)), n.Child(1).Text(), n.Child(1).Line()), semantic.InType)
	case "call_expression":
		x = semantic.Expr{Op: semantic.Module, Name: content(n.Field("arguments").Child(0))}
	case "generic_type":
		return l.generic(n)
	case "literal_type":
		return l.Mark(l.expr(n.Child(0)), semantic.Quiet)
	case "this_type", "this":
		x = l.this
	case "union_type", "intersection_type":
		if x = (semantic.Expr{Op: semantic.Either, List: l.flattened(n, nil)}); joiner(n) == "&" {
			x.Op = semantic.Both
		}
	case "array_type":
		x = semantic.Expr{Op: semantic.Sequence, Name: "Array", List: l.annotations(n)}
	case "tuple_type":
		x = semantic.Expr{Op: semantic.Sequence, List: l.annotations(n)}
	case "function_type", "constructor_type":
		return l.anonymous(n)
	case "object_type":
		return l.objectType(n)
	default:
		return l.computed(n)
	}
	return l.Add(n.Line(), x)
}

// computed lowers the types that an operator makes of others.
func (l *lowering) computed(n syntax.Node) semantic.Ref {
	x := semantic.Expr{Op: semantic.Compute, Name: string(semantic.MemberOf)}
	switch n.Kind() {
	case "type_query":
		if x = (semantic.Expr{Op: semantic.TypeOf}); n.Child(0).Kind() == "call_expression" {
			x.A = l.annotation(n.Child(0))
		} else {
			x.A = l.expr(n.Child(0))
		}
	case "lookup_type":
		x.List = []semantic.Ref{l.annotation(n.Child(0)), l.annotation(n.Child(1))}
		l.useKeys(x.List[0], x.List[1])
	case "index_type_query":
		x.Name, x.List = string(semantic.KeyOf), l.annotations(n)
	case "rest_type":
		x.List = []semantic.Ref{l.annotation(n.Child(0)), l.Derive(semantic.Expr{Op: semantic.Scalar})}
	case "conditional_type":
		l.Scoped(semantic.BlockScope, func() {
			x.Name = string(semantic.Conditional)
			for _, part := range [...]string{"left", "right", "consequence", "alternative"} {
				x.List = append(x.List, l.annotation(n.Field(part)))
			}
		})
	case "infer_type":
		id := l.Bind(l.Declare(semantic.TypeParameter, n.Child(0).Text(), n.Line()))
		l.SetType(id, l.annotation(n.Child(1)))
		x = semantic.Expr{Op: semantic.Name, Marks: semantic.InType, Decl: id}
	default:
		l.annotations(n)
		x = semantic.Expr{Op: semantic.Scalar}
	}
	return l.Add(n.Line(), x)
}

func predefined(name string) semantic.Expr {
	switch name {
	case "any", "unknown", "object":
		return semantic.Expr{}
	case "void", "never":
		return semantic.Expr{Op: semantic.Null}
	}
	return semantic.Expr{Op: semantic.Name, Marks: semantic.Quiet, Name: name}
}

func (l *lowering) annotations(n syntax.Node) (refs []semantic.Ref) {
	for child := range n.Children() {
		refs = append(refs, l.annotation(child))
	}
	return refs
}

// joiner returns the operator of a union or an intersection as it is written.
func joiner(n syntax.Node) string { return n.Find("|").Text() + n.Find("&").Text() }

// flattened lowers the operands of a union or an intersection, which the grammar nests in pairs.
func (l *lowering) flattened(n syntax.Node, refs []semantic.Ref) []semantic.Ref {
	for child := range n.Children() {
		if child.Kind() == n.Kind() && joiner(child) == joiner(n) {
			refs = l.flattened(child, refs)
		} else {
			refs = append(refs, l.annotation(child))
		}
	}
	return refs
}

func (l *lowering) generic(n syntax.Node) semantic.Ref {
	name := n.Field("name")
	t := l.applied(l.annotation(name), n)
	if args := l.Expr(t).List; len(args) == 2 && (name.Text() == "Pick" || name.Text() == "Omit") {
		l.useKeys(args[0], args[1])
	}
	return t
}

// applied returns a generic type with the arguments that the node gives it, if any.
func (l *lowering) applied(generic semantic.Ref, n syntax.Node) semantic.Ref {
	args := l.annotations(n.Field("type_arguments"))
	if args == nil {
		return generic
	}
	return l.Add(n.Line(), semantic.Expr{Op: semantic.Index, Marks: semantic.Quiet, A: generic, List: args})
}

// useKeys adds a use of each member of a type that the literal keys name.
func (l *lowering) useKeys(t, keys semantic.Ref) {
	switch x := *l.Expr(keys); x.Op {
	case semantic.String:
		l.Member(l.Derive(semantic.Expr{Op: semantic.Cast, B: t}), x.Name, int(x.Line))
	case semantic.Either:
		for _, key := range x.List {
			l.useKeys(t, key)
		}
	}
}

// objectType lowers "{ ... }". A mapped type that keeps the members of another stands for that one.
func (l *lowering) objectType(n syntax.Node) (t semantic.Ref) {
	id := l.Declare(semantic.Object, "", n.Line())
	t = l.literal(id)
	mapping := n.Child(0).Find("mapped_type_clause")
	l.Within(id, func() {
		if !mapping.Exists() {
			l.members(id, n)
			return
		}
		l.Scoped(semantic.BlockScope, func() {
			key, keys := mapping.Field("name").Text(), mapping.Field("type")
			l.Bind(l.Declare(semantic.TypeParameter, key, n.Line()))
			l.annotation(mapping.Field("alias"))
			l.members(id, n)
			if keys.Kind() == "index_type_query" && !mapping.Field("alias").Exists() && strings.Contains(n.Child(0).Field("type").Text(), "["+key+"]") {
				t = l.annotation(keys.Child(0))
			} else {
				l.annotation(keys)
			}
		})
	})
	return t
}
