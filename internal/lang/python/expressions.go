package python

import (
	"strings"

	"github.com/ripple-graph/ripple/internal/lang/semantic"
	"github.com/ripple-graph/ripple/internal/lang/syntax"
)

// expr lowers an expression. A missing one gives 0.
func (l *lowering) expr(n syntax.Node) semantic.Ref {
	var x semantic.Expr
	switch n.Kind() {
	case "":
		return 0
	case "identifier":
		if n.Text() != "__file__" {
			return l.Name(n.Text(), n.Line(), 0)
		}
		x.Op = semantic.ThisFile
	case "attribute":
		name := n.Field("attribute")
		if name.Text() != "__class__" {
			return l.Member(l.expr(n.Field("object")), name.Text(), name.Line())
		}
		return l.Derive(semantic.Expr{Op: semantic.Call, A: l.Derive(semantic.Expr{Op: semantic.Name, Name: "type"}), List: []semantic.Ref{l.expr(n.Field("object"))}})
	case "call":
		return l.call(n)
	case "string", "concatenated_string":
		return l.text(n)
	case "integer", "float", "true", "false":
		x = semantic.Expr{Op: semantic.Scalar, Name: n.Text()}
	case "none", "ellipsis":
		x.Op = semantic.Null
	case "assignment":
		return l.assignment(n)
	case "augmented_assignment":
		l.augmented(n)
		return 0
	case "named_expression":
		l.assign(n.Field("name"), l.expr(n.Field("value")), n)
		return l.Mark(l.expr(n.Field("name")), semantic.Quiet)
	case "parenthesized_expression":
		return l.expr(n.Child(0))
	case "keyword_argument":
		x = semantic.Expr{Op: semantic.Keyword, Name: n.Field("name").Text(), A: l.expr(n.Field("value"))}
	case "pair":
		x = l.pair(n)
	case "list_splat", "dictionary_splat":
		x = semantic.Expr{Op: semantic.Spread, A: l.expr(n.Child(0))}
	case "await":
		x = semantic.Expr{Op: semantic.Await, A: l.expr(n.Child(0))}
	case "subscript":
		return l.subscript(n)
	case "binary_operator":
		return l.binary(n)
	case "boolean_operator":
		ref, _ := l.logical(n)
		return ref
	case "conditional_expression":
		x = l.choice(n)
	case "tuple", "expression_list":
		x = semantic.Expr{Op: semantic.Sequence, List: l.operands(n)}
	case "list", "set":
		x = semantic.Expr{Op: semantic.Sequence, Name: n.Kind(), List: l.operands(n)}
	case "dictionary":
		x = semantic.Expr{Op: semantic.Sequence, Name: "dict", List: l.operands(n)}
	case "list_comprehension", "set_comprehension", "generator_expression":
		x = l.comprehension(n, "list")
	case "dictionary_comprehension":
		x = l.comprehension(n, "dict")
	case "lambda":
		x = l.lambda(n)
	case "yield":
		l.yield(n)
	case "type":
		return l.annotation(n)
	case "ERROR", "block":
		l.block(n)
	default:
		l.operands(n)
		x.Op = semantic.Scalar
	}
	return l.Add(n.Line(), x)
}

func (l *lowering) operands(n syntax.Node) (refs []semantic.Ref) {
	for child := range n.Children() {
		refs = append(refs, l.expr(child))
	}
	return refs
}

func (l *lowering) call(n syntax.Node) semantic.Ref {
	function, args := n.Field("function"), n.Field("arguments")
	if class := l.enclosingClass(); class != 0 && function.Text() == "super" {
		l.operands(args)
		return l.Add(n.Line(), semantic.Expr{Op: semantic.Super, Decl: class})
	}
	if function.Field("object").Text() == "__all__" {
		l.publicNames(args, false)
		return 0
	}
	if lastName(function) == "cast" && args.Child(1).Exists() && l.fromTyping(function) {
		return l.Add(n.Line(), semantic.Expr{Op: semantic.Cast, B: l.annotation(args.Child(0)), A: l.expr(args.Child(1))})
	}
	callee := l.expr(function)
	if args.Kind() == "generator_expression" {
		return l.Call(callee, []semantic.Ref{l.expr(args)}, 0)
	}
	refs := l.operands(args)
	l.reflected(l.Expr(callee).Name, refs)
	if method := l.Expr(callee); method.Op == semantic.Member && len(refs) == 1 && (method.Name == "append" || method.Name == "add") {
		l.Fill(method.A, refs[0])
	}
	return l.Call(callee, refs, 0)
}

// fromTyping reports whether a name, or the module before its dot, was imported from typing.
func (l *lowering) fromTyping(n syntax.Node) bool {
	name, _, _ := strings.Cut(n.Text(), ".")
	link := l.Decl(l.Visible(name))
	if link.Kind != semantic.Link {
		return false
	}
	module := l.Expr(link.Values[0])
	if module.Op == semantic.Member {
		module = l.Expr(module.A)
	}
	return strings.HasPrefix(module.Name, "typing")
}

func (l *lowering) enclosingClass() semantic.DeclID {
	id := l.Function()
	for id != 0 && l.Decl(id).Kind != semantic.Class {
		id = l.Decl(id).Parent
	}
	return id
}

// pair lowers an entry of a dictionary. Only a literal key names it.
func (l *lowering) pair(n syntax.Node) semantic.Expr {
	x := semantic.Expr{Op: semantic.Keyword}
	if key := l.Expr(l.expr(n.Field("key"))); key.Op == semantic.String {
		x.Name = key.Name
	}
	x.A = l.expr(n.Field("value"))
	return x
}

func (l *lowering) subscript(n syntax.Node) semantic.Ref {
	all := l.operands(n)
	if n.Field("subscript").Kind() == "slice" {
		return l.Add(n.Line(), semantic.Expr{Op: semantic.Binary, Name: ":", A: all[0]})
	}
	return l.Add(n.Field("subscript").Line(), semantic.Expr{Op: semantic.Index, A: all[0], List: all[1:]})
}

func (l *lowering) binary(n syntax.Node) semantic.Ref {
	left, right := l.expr(n.Field("left")), l.expr(n.Field("right"))
	switch operator := n.Field("operator").Kind(); operator {
	case "+":
		return l.Concat(n.Line(), left, right)
	case "|":
		return l.Add(n.Line(), semantic.Expr{Op: semantic.Either, List: []semantic.Ref{left, right}})
	default:
		return l.Add(n.Line(), semantic.Expr{Op: semantic.Binary, Name: operator, A: left, B: right})
	}
}

func (l *lowering) comprehension(n syntax.Node, container string) semantic.Expr {
	var item semantic.Ref
	var bind func(target syntax.Node, value semantic.Ref)
	bind = func(target syntax.Node, value semantic.Ref) {
		if target.Kind() == "identifier" {
			l.Assign(l.Bind(l.Declare(semantic.Variable, target.Text(), target.Line())), value)
		} else {
			l.unpack(target, value, bind)
		}
	}
	l.Scoped(semantic.BlockScope, func() {
		l.Maybe(func() {
			for clause := range n.Children() {
				switch clause.Kind() {
				case "for_in_clause":
					bind(clause.Field("left"), l.element(clause.Field("right")))
				case "if_clause":
					l.Assume(l.test(clause.Child(0)), true)
				}
			}
			item = l.expr(n.Field("body"))
		})
	})
	// The items are not spelt out, so they stand as one spread of a list of any length.
	some := l.Derive(semantic.Expr{Op: semantic.Sequence, List: []semantic.Ref{item}})
	return semantic.Expr{Op: semantic.Sequence, Name: container, List: []semantic.Ref{l.Derive(semantic.Expr{Op: semantic.Spread, A: some})}}
}

// element lowers what a loop runs over, and returns what it yields.
func (l *lowering) element(n syntax.Node) semantic.Ref {
	return l.Add(n.Line(), semantic.Expr{Op: semantic.Element, A: l.expr(n)})
}

func (l *lowering) lambda(n syntax.Node) semantic.Expr {
	id := l.Declare(semantic.Function, "", n.Line())
	l.Within(id, func() {
		params := l.parameters(id, n.Field("parameters"), false)
		l.Decl(id).Params = params
		l.body(params, func() { l.Return(l.expr(n.Field("body")), false) })
	})
	return semantic.Expr{Op: semantic.Literal, Decl: id}
}

func (l *lowering) yield(n syntax.Node) {
	value := l.expr(n.Child(0))
	if n.Has("from") {
		value = l.Derive(semantic.Expr{Op: semantic.Element, A: value})
	}
	l.Return(value, true)
}

// text lowers a string literal, or several side by side.
func (l *lowering) text(n syntax.Node) semantic.Ref {
	var parts []semantic.Ref
	prefix := strings.ToLower(n.Child(0).Text())
	for part := range n.Children() {
		switch part.Kind() {
		case "string":
			parts = append(parts, l.text(part))
		case "interpolation":
			parts = append(parts, l.expr(part.Field("expression")))
			for nested := range part.Field("format_specifier").Children() {
				l.expr(nested.Field("expression"))
			}
		case "string_content":
			written := part.Text()
			if part.Has("escape_interpolation") {
				written = strings.ReplaceAll(strings.ReplaceAll(written, "{{", "{"), "}}", "}")
			}
			if strings.Count(written, ".") > 1 {
				l.importPath(written, part.Line())
			}
			parts = append(parts, l.Text(written, part.Line(), strings.Contains(prefix, "r")))
		}
	}
	return l.Template(n.Line(), parts)
}

// content returns what is written between the quotes of a plain string, or "" for any other node.
func content(n syntax.Node) string {
	if n.Kind() != "string" {
		return ""
	}
	return n.Find("string_content").Text()
}
