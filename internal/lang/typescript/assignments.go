package typescript

import (
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang/semantic"
	"github.com/ripple-graph/ripple/internal/lang/syntax"
)

// bind declares the names in a pattern, and gives each its part of the value.
func (l *lowering) bind(pattern syntax.Node, value semantic.Ref, d definition) {
	d.annotation = pattern.Field("type")
	l.unpack(pattern, value, func(name syntax.Node, part semantic.Ref) {
		id := l.variable(d.named(name))
		if l.Assign(id, part); d.published {
			l.Within(id, func() { l.Echo(part) })
		}
	})
}

// assign gives a value to a target that is declared elsewhere.
func (l *lowering) assign(target syntax.Node, value semantic.Ref) {
	l.unpack(unwrap(target), value, func(target syntax.Node, value semantic.Ref) {
		if strings.Contains(target.Kind(), "identifier") {
			l.Reassign(l.Name(target.Text(), target.Line(), 0), value)
			return
		}
		ref := l.Mark(l.expr(target), semantic.Stored)
		x := *l.Expr(ref)
		if x.Op == semantic.Member {
			l.Forget(ref)
		}
		if this := l.Expr(x.A); x.Op == semantic.Member && this.Op == semantic.This {
			l.fields = append(l.fields, fieldAssignment{ref, value, l.Decl(l.Function()).Name == "constructor" || l.Function() == this.Decl})
		} else {
			l.Expect(value, ref)
		}
	})
}

// unpack hands each target in a pattern its part of the value.
func (l *lowering) unpack(pattern syntax.Node, value semantic.Ref, give func(syntax.Node, semantic.Ref)) {
	switch pattern.Kind() {
	case "":
	case "object_pattern":
		for entry := range pattern.Children() {
			key := entry
			if entry.Child(0).Exists() {
				key = entry.Child(0)
			}
			part := value
			if key.Kind() == "computed_property_name" {
				part = l.Add(key.Line(), semantic.Expr{Op: semantic.Index, A: value, List: []semantic.Ref{l.expr(key.Child(0))}})
			} else if entry.Kind() != "rest_pattern" {
				part = l.Member(value, keyName(key), key.Line())
			}
			l.unpack(entry, part, give)
		}
	case "array_pattern":
		for item := range pattern.Children() {
			if item.Kind() == "rest_pattern" {
				l.unpack(item, value, give)
			} else {
				l.unpack(item, l.Item(value, position(pattern, item)), give)
			}
		}
	case "pair_pattern":
		l.unpack(pattern.Field("value"), value, give)
	case "rest_pattern":
		l.unpack(pattern.Child(0), value, give)
	case "assignment_pattern", "object_assignment_pattern":
		fallback := l.expr(pattern.Field("right"))
		if l.Expect(fallback, value); !l.typed {
			value = l.Derive(semantic.Expr{Op: semantic.Either, List: []semantic.Ref{value, fallback}})
		}
		l.unpack(pattern.Field("left"), value, give)
	default:
		give(pattern, value)
	}
}

// position counts the commas before an item of an array pattern, which may skip places.
func position(pattern, item syntax.Node) int {
	commas := strings.Count(pattern.Before(item), ",")
	for earlier := range pattern.Children() {
		if earlier == item {
			break
		}
		commas -= strings.Count(earlier.Text(), ",")
	}
	return commas
}

// assignment lowers "left = right", which in JavaScript may declare an export, a method or a base.
func (l *lowering) assignment(n, whole syntax.Node) semantic.Ref {
	left, right := n.Field("left"), n.Field("right")
	if l.isExports(left) {
		return l.exportWhole(left, right, whole)
	}
	if left.Kind() == "member_expression" {
		if value, ok := l.addMember(definition{whole: whole}.named(left.Field("property")), left.Field("object"), right); ok {
			return value
		}
	}
	value := l.expr(right)
	l.assign(left, value)
	return value
}

// addMember lowers an assignment to a member of an object, if that is what declares the member.
func (l *lowering) addMember(d definition, object, value syntax.Node) (semantic.Ref, bool) {
	if l.isExports(object) {
		return l.exportValue(d, value), true
	}
	d.owner, d.traits = l.extended(object)
	callable := isFunction(unwrap(value)) || unwrap(value).Kind() == "class"
	switch owner := l.Decl(d.owner); {
	case d.owner == 0, l.typed && (owner.Kind != semantic.Function || value.Kind() == "string"):
		return 0, false
	case d.name == "prototype" && value.Kind() == "object":
		l.entries(d.owner, value, true)
		return 0, true
	case d.name == "prototype":
		l.AddBase(d.owner, l.Derive(semantic.Expr{Op: semantic.Spread, A: l.expr(value)}))
		return 0, true
	case d.name == "constructor", !callable && (l.nested || owner.Kind == semantic.Variable), l.nested && l.Attached(d.owner, d.name) != 0:
		return 0, false
	}
	d.published, d.exported = true, true
	id := l.define(d, value)
	if l.Within(id, func() { l.expr(object) }); l.Holder() != semantic.Root {
		l.Mention(id)
	}
	return l.literal(id), true
}

// extended returns the declaration of this file that gets what is assigned to the object's
// members, and whether they are static.
func (l *lowering) extended(object syntax.Node) (semantic.DeclID, semantic.Trait) {
	if object.Kind() == "member_expression" && object.Field("property").Text() == "prototype" {
		id, _ := l.extended(object.Field("object"))
		return id, 0
	}
	if object.Kind() != "identifier" {
		return 0, 0
	}
	id := l.Visible(object.Text())
	switch d := l.Decl(id); {
	case d.Kind == semantic.Function || d.Kind == semantic.Class:
		return id, semantic.Static
	case d.Kind != semantic.Variable:
		return 0, 0
	case len(d.Values) == 1:
		held := l.Expr(d.Values[0])
		if class := l.Expr(held.B); held.Op == semantic.Cast && held.A == 0 && class.Op == semantic.Name {
			return class.Decl, 0
		} else if held.Op == semantic.Literal {
			return held.Decl, 0
		}
	}
	if l.Decl(id).ID == "" {
		return 0, 0
	}
	return id, 0
}

// inherits records the base that a call gives to a constructor function.
func (l *lowering) inherits(function syntax.Node, args []semantic.Ref) {
	if name := function.Text(); len(args) != 2 || name != "inherits" && name != "util.inherits" && name != "Object.setPrototypeOf" {
		return
	}
	class := func(arg semantic.Ref) semantic.Ref {
		if x := l.Expr(arg); x.Op == semantic.Cast && x.A == 0 {
			return x.B
		}
		return arg
	}
	if derived := l.Expr(class(args[0])); derived.Op == semantic.Name && l.Decl(derived.Decl).Kind == semantic.Function {
		id := derived.Decl
		l.Within(id, func() { l.AddBase(id, l.Mark(l.Echo(class(args[1])), semantic.Inherited)) })
	}
}

// augmented lowers "left += right" and its like.
func (l *lowering) augmented(n syntax.Node) semantic.Ref {
	left := n.Field("left")
	before, value := l.expr(left), l.expr(n.Field("right"))
	switch n.Field("operator").Kind() {
	case "+=":
		if l.Expr(before).Op == semantic.Name {
			l.Reassign(before, l.Extend(before, value))
		}
	case "??=", "||=", "&&=":
		l.Maybe(func() { l.assign(left, value) })
		return l.Add(n.Line(), semantic.Expr{Op: semantic.Either, List: []semantic.Ref{before, value}})
	}
	return before
}

// A fieldAssignment is "this.name = value".
type fieldAssignment struct {
	member, value semantic.Ref
	inConstructor bool
}

// assignFields gives fields their values. In JavaScript it also declares them, preferably where
// a constructor assigns them.
func (l *lowering) assignFields() {
	for _, inConstructor := range [...]bool{true, false} {
		for _, a := range l.fields {
			if a.inConstructor != inConstructor {
				continue
			}
			x := *l.Expr(a.member)
			owner := l.Expr(x.A).Decl
			id := l.Attached(owner, x.Name)
			if id == 0 && !l.typed {
				id = l.Field(owner, x.Name, graph.Node{Start: int(x.Line), End: int(x.Line), Signature: x.Name, Traits: graph.Exported})
			}
			if id == 0 {
				l.Expect(a.value, a.member)
			} else {
				l.Assign(id, a.value)
			}
		}
	}
}
