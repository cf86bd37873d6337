package typescript

import (
	"strings"

	"github.com/ripple-graph/ripple/internal/lang/semantic"
	"github.com/ripple-graph/ripple/internal/lang/syntax"
)

// expr lowers an expression. A missing one gives 0.
func (l *lowering) expr(n syntax.Node) semantic.Ref {
	var x semantic.Expr
	switch n.Kind() {
	case "", "jsx_text", "jsx_closing_element":
		return 0
	case "identifier", "shorthand_property_identifier":
		return l.name(n)
	case "member_expression", "nested_identifier":
		return l.property(n)
	case "this":
		x = l.this
	case "super":
		if l.this.Op == semantic.This {
			x = semantic.Expr{Op: semantic.Super, Decl: l.this.Decl}
		}
	case "call_expression":
		return l.call(n)
	case "new_expression":
		return l.invoke(l.expr(n.Field("constructor")), l.operands(n.Field("arguments")), n, semantic.Constructs)
	case "string":
		return l.Text(content(n), n.Line(), false)
	case "template_string":
		return l.template(n)
	case "number", "true", "false":
		x = semantic.Expr{Op: semantic.Scalar, Name: n.Text()}
	case "null", "undefined":
		x.Op = semantic.Null
	case "arrow_function", "function_expression", "generator_function":
		return l.anonymous(n)
	case "class":
		id := l.Declare(semantic.Class, n.Field("name").Text(), n.Line())
		l.class(id, n, nil)
		return l.literal(id)
	case "object":
		return l.object(n)
	case "array":
		if x = (semantic.Expr{Op: semantic.Sequence, List: l.operands(n)}); x.List == nil {
			x.Name = "Array"
		}
	case "spread_element":
		x = semantic.Expr{Op: semantic.Spread, A: l.expr(n.Child(0))}
	case "await_expression":
		x = semantic.Expr{Op: semantic.Await, A: l.expr(n.Child(0))}
	case "subscript_expression":
		x = semantic.Expr{Op: semantic.Index, A: l.expr(n.Field("object")), List: []semantic.Ref{l.expr(n.Field("index"))}}
		return l.Add(n.Field("index").Line(), x)
	case "binary_expression":
		ref, _ := l.binary(n)
		return ref
	case "ternary_expression":
		x = l.choice(n)
	case "assignment_expression":
		return l.assignment(n, n)
	case "augmented_assignment_expression":
		return l.augmented(n)
	case "yield_expression":
		l.yield(n)
	case "jsx_opening_element", "jsx_self_closing_element":
		return l.tag(n)
	case "ERROR":
		l.block(n)
	default:
		return l.wrapper(n)
	}
	return l.Add(n.Line(), x)
}

// wrapper lowers the expressions that yield an operand, and those that yield nothing of interest.
func (l *lowering) wrapper(n syntax.Node) semantic.Ref {
	switch n.Kind() {
	case "parenthesized_expression", "non_null_expression", "jsx_expression":
		return l.expr(n.Child(0))
	case "instantiation_expression":
		l.annotations(n.Field("type_arguments"))
		return l.expr(n.Child(0))
	case "as_expression":
		return l.annotated(l.expr(n.Child(0)), l.annotation(n.Child(1)))
	case "type_assertion":
		return l.annotated(l.expr(n.Child(1)), l.annotation(n.Child(0).Child(0)))
	case "satisfies_expression":
		value := l.expr(n.Child(0))
		l.ExpectType(value, l.annotation(n.Child(1)))
		return value
	}
	if operands := l.operands(n); n.Kind() == "sequence_expression" {
		return operands[len(operands)-1]
	}
	return l.Add(n.Line(), semantic.Expr{Op: semantic.Scalar})
}

func (l *lowering) operands(n syntax.Node) (refs []semantic.Ref) {
	for child := range n.Children() {
		refs = append(refs, l.expr(child))
	}
	return refs
}

func (l *lowering) name(n syntax.Node) semantic.Ref {
	switch name := n.Text(); {
	case strings.HasPrefix(name, "import("):
		return l.annotation(n)
	case name == "__filename":
		return l.Add(n.Line(), semantic.Expr{Op: semantic.ThisFile})
	case name == "__dirname":
		return l.Add(n.Line(), semantic.Expr{Op: semantic.ThisFile, Name: "/.."})
	case l.isExports(n):
		return l.literal(semantic.Root)
	default:
		return l.Name(name, n.Line(), 0)
	}
}

func (l *lowering) property(n syntax.Node) semantic.Ref {
	object, name := n.Field("object"), n.Field("property")
	switch text := n.Text(); {
	case text == "import.meta.url" || text == "import.meta.filename":
		return l.Add(n.Line(), semantic.Expr{Op: semantic.ThisFile})
	case text == "import.meta.dirname":
		return l.Add(n.Line(), semantic.Expr{Op: semantic.ThisFile, Name: "/.."})
	case l.isExports(n):
		return l.literal(semantic.Root)
	case name.Text() == "prototype":
		return l.Add(n.Line(), semantic.Expr{Op: semantic.Cast, B: l.expr(object)})
	}
	return l.Member(l.expr(object), name.Text(), name.Line())
}

func (l *lowering) call(n syntax.Node) semantic.Ref {
	if module := l.loaded(n); module != 0 {
		return module
	}
	return l.callOf(n.Field("function"), n)
}

// callOf also mends the grammar's reading of "await f<T>()" or "a && f<T>()" as a call of the whole operation.
func (l *lowering) callOf(function, n syntax.Node) semantic.Ref {
	switch function.Kind() {
	case "await_expression":
		return l.Add(n.Line(), semantic.Expr{Op: semantic.Await, A: l.callOf(function.Child(0), n)})
	case "unary_expression":
		return l.callOf(function.Field("argument"), n)
	case "binary_expression":
		l.expr(function.Field("left"))
		return l.callOf(function.Field("right"), n)
	}
	callee, args := l.expr(function), n.Field("arguments")
	if args.Kind() == "template_string" {
		// hideMisread left the type arguments between the two.
		l.spelt(strings.TrimPrefix(n.Before(args)[len(n.Before(function))+len(function.Text()):], "<"), function.EndLine())
		return l.Call(callee, []semantic.Ref{l.template(args)}, 0)
	}
	refs := l.arguments(n)
	l.inherits(function, refs)
	switch method := function.Field("property").Text(); {
	case method == "push" && len(refs) > 0:
		l.Fill(l.Expr(callee).A, refs[0])
	case method == "spyOn" && len(refs) > 1 && content(args.Child(1)) != "":
		l.Member(refs[0], content(args.Child(1)), args.Child(1).Line())
	}
	return l.invoke(callee, refs, n, 0)
}

// invoke adds a call with the type arguments that the node gives.
func (l *lowering) invoke(callee semantic.Ref, args []semantic.Ref, n syntax.Node, marks semantic.Mark) semantic.Ref {
	call := l.Call(callee, args, marks)
	if types := l.annotations(n.Field("type_arguments")); types != nil {
		tuple := l.Derive(semantic.Expr{Op: semantic.Sequence, List: types})
		l.Expr(call).B = tuple
	}
	return call
}

func (l *lowering) yield(n syntax.Node) {
	value := l.expr(n.Child(0))
	if n.Has("*") {
		value = l.Derive(semantic.Expr{Op: semantic.Element, A: value})
	}
	l.Return(value, true)
}

func (l *lowering) template(n syntax.Node) semantic.Ref {
	var parts []semantic.Ref
	var written strings.Builder
	line := n.Line()
	flush := func() {
		if written.Len() > 0 {
			parts = append(parts, l.Text(written.String(), line, false))
			written.Reset()
		}
	}
	for part := range n.Children() {
		if part.Kind() != "template_substitution" {
			written.WriteString(part.Text())
			continue
		}
		flush()
		parts, line = append(parts, l.expr(part.Child(0))), part.EndLine()
	}
	flush()
	return l.Template(n.Line(), parts)
}

// content returns what is written between the quotes of a string or template, or "" for any other node.
func content(n syntax.Node) string {
	if text := n.Text(); len(text) >= 2 && (n.Kind() == "string" || n.Kind() == "template_string") {
		return text[1 : len(text)-1]
	}
	return ""
}
