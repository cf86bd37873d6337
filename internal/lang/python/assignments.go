package python

import (
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang/semantic"
	"github.com/ripple-graph/ripple/internal/lang/syntax"
)

// assignment lowers "left: type = right". What the right side uses belongs to the variable on the
// left, if that is a node.
func (l *lowering) assignment(n syntax.Node) (value semantic.Ref) {
	left, right := n.Field("left"), n.Field("right")
	if left.Kind() == "attribute" {
		annotation := l.annotation(n.Field("type"))
		value = l.expr(right)
		l.assignAttribute(left, annotation, value, n)
		return value
	}
	if left.Kind() != "identifier" {
		value = l.expr(right)
		l.assign(left, value, n)
		return value
	}
	if left.Text() == "__all__" && l.Owner() == semantic.Root {
		l.publicNames(right, true)
		return 0
	}
	id, fresh := l.variable(left, n)
	var annotation semantic.Ref
	l.Within(id, func() { annotation, value = l.annotation(n.Field("type")), l.expr(right) })
	if fresh {
		l.Hoist(id)
	}
	if d := l.Decl(id); d.Type == 0 {
		d.Type = annotation
	}
	if right.Kind() == "call" && lastName(right) == "TypeVar" {
		l.typeVariable(id, value)
	} else if right.Exists() {
		l.Assign(l.Local(left.Text()), value)
	}
	return value
}

// variable returns the variable that assigning a name here sets. A fresh one is not yet in scope.
func (l *lowering) variable(name, statement syntax.Node) (id semantic.DeclID, fresh bool) {
	first := l.Local(name.Text())
	for id = first; id != 0; id = l.Decl(id).Next {
		if kind := l.Decl(id).Kind; kind == semantic.Variable || kind == semantic.Parameter {
			break
		}
	}
	if fresh = id == 0; fresh {
		id = l.Declare(semantic.Variable, name.Text(), name.Line())
		l.Decl(id).Parent = l.Declarer()
	}
	// Another value for a function, a class or an import makes no second node.
	owner := l.Decl(l.Declarer())
	if l.Decl(id).ID != "" || owner.Kind == semantic.Function || first != 0 && first != id {
		return id, fresh
	}
	node := l.node(name.Text(), statement)
	node.Signature = signature(name, statement)
	switch {
	case owner.Kind == semantic.Class:
		node.Type = graph.Field
	case name.Text() == strings.ToUpper(name.Text()):
		node.Type = graph.Constant
	default:
		node.Type = graph.Variable
	}
	l.Decl(id).Line = int32(name.Line())
	l.Publish(id, node)
	return id, fresh
}

func signature(name, statement syntax.Node) string {
	if annotation := statement.Field("type"); annotation.Exists() {
		return name.Text() + ": " + annotation.Text()
	}
	return name.Text()
}

// typeVariable turns the variable that holds a call of TypeVar into a type parameter.
func (l *lowering) typeVariable(id semantic.DeclID, call semantic.Ref) {
	l.Decl(id).Kind = semantic.TypeParameter
	for _, arg := range l.Expr(call).List {
		if option := *l.Expr(arg); option.Op == semantic.Keyword && option.Name == "bound" {
			bound := option.A
			if x := l.Expr(bound); x.Op == semantic.String {
				bound = l.SpeltType(x.Name, int(x.Line), "list", 0)
			}
			l.Decl(id).Type = bound
		}
	}
}

// assign gives a value to a target, which may take it apart.
func (l *lowering) assign(target syntax.Node, value semantic.Ref, statement syntax.Node) {
	switch target.Kind() {
	case "identifier":
		if id, fresh := l.variable(target, statement); fresh {
			l.Hoist(id)
		}
		l.Assign(l.Local(target.Text()), value)
	case "attribute":
		l.assignAttribute(target, 0, value, statement)
	case "subscript":
		l.Fill(l.Expr(l.Mark(l.expr(target), semantic.Stored)).A, value)
	default:
		l.unpack(target, value, func(part syntax.Node, value semantic.Ref) { l.assign(part, value, statement) })
	}
}

// unpack hands each part of a compound target its part of the value.
func (l *lowering) unpack(target syntax.Node, value semantic.Ref, assign func(syntax.Node, semantic.Ref)) {
	switch target.Kind() {
	case "pattern_list", "tuple_pattern", "list_pattern", "tuple", "list":
		position := 0
		for part := range target.Children() {
			if strings.HasPrefix(part.Kind(), "list_splat") {
				assign(part.Child(0), value)
			} else {
				assign(part, l.Item(value, position))
			}
			position++
		}
	default:
		l.Mark(l.expr(target), semantic.Stored)
	}
}

func (l *lowering) assignAttribute(target syntax.Node, annotation, value semantic.Ref, statement syntax.Node) {
	member := l.expr(target)
	l.Forget(member)
	object := l.Expr(l.Expr(member).A)
	class, ok := l.receivers[object.Decl]
	if object.Op != semantic.Name || !ok {
		return
	}
	name := target.Field("attribute")
	node := graph.Node{Start: name.Line(), End: name.Line(), Signature: signature(name, statement)}
	if !strings.HasPrefix(name.Text(), "_") {
		node.Traits = graph.Exported
	}
	l.fields[class] = append(l.fields[class], fieldAssignment{name.Text(), node, annotation, value, l.Decl(l.Function()).Name == "__init__"})
}

// augmented lowers "left += right" and its like.
func (l *lowering) augmented(n syntax.Node) {
	left := n.Field("left")
	if left.Text() == "__all__" {
		l.publicNames(n.Field("right"), false)
		return
	}
	before, more := l.expr(left), l.expr(n.Field("right"))
	if left.Kind() == "identifier" && n.Has("+=") {
		l.assign(left, l.Extend(before, more), n)
	}
}
