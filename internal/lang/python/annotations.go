package python

import (
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/lang/semantic"
	"github.com/ripple-graph/ripple/internal/lang/syntax"
)

// annotation lowers an expression that stands for a type, in which a string spells one.
func (l *lowering) annotation(n syntax.Node) semantic.Ref {
	switch n.Kind() {
	case "type", "parenthesized_expression", "splat_type":
		return l.annotation(n.Child(0))
	case "string":
		return l.SpeltType(content(n), n.Line(), "list", 0)
	case "member_type":
		return l.Member(l.annotation(n.Child(0)), n.Child(1).Text(), n.Child(1).Line())
	case "union_type", "binary_operator":
		return l.Add(n.Line(), semantic.Expr{Op: semantic.Either, List: l.annotations(n)})
	case "list", "tuple":
		return l.Add(n.Line(), semantic.Expr{Op: semantic.Sequence, List: l.annotations(n)})
	case "generic_type":
		return l.applied(n.Child(0), n.Child(1))
	case "subscript":
		return l.applied(n.Field("value"), n)
	}
	return l.expr(n)
}

func (l *lowering) annotations(n syntax.Node) (refs []semantic.Ref) {
	for child := range n.Children() {
		refs = append(refs, l.annotation(child))
	}
	return refs
}

// applied lowers a generic type with its arguments. Those of Literal are values, as are all but the first of Annotated.
func (l *lowering) applied(generic, args syntax.Node) semantic.Ref {
	x := semantic.Expr{Op: semantic.Index, A: l.expr(generic)}
	name := lastName(generic)
	for arg := range args.Children() {
		switch {
		case arg == generic:
		case name == "Literal" || name == "Annotated" && x.List != nil:
			if arg.Kind() == "type" {
				arg = arg.Child(0)
			}
			l.expr(arg)
		default:
			x.List = append(x.List, l.annotation(arg))
		}
	}
	return l.Add(generic.Line(), x)
}

// oneOf lowers a class, or a tuple of classes that stands for any of them.
func (l *lowering) oneOf(n syntax.Node) semantic.Ref {
	t := l.annotation(n)
	if x := l.Expr(t); x.Op == semantic.Sequence {
		x.Op = semantic.Either
	}
	return t
}

// documentedTypes reads the types in a docstring's fields: ":param T name:", ":type name: T" and
// ":rtype: T". Nothing checks those, so one counts only if it names a class of the repository.
func (l *lowering) documentedTypes(function semantic.DeclID, params []semantic.DeclID, doc string) {
	for line := range strings.Lines(doc) {
		rest, isField := strings.CutPrefix(strings.TrimSpace(line), ":")
		if !isField {
			continue
		}
		field, spelt, _ := strings.Cut(rest, ":")
		words, id := strings.Fields(field), function
		if len(words) == 3 && words[0] == "param" {
			words, spelt = []string{"type", words[2]}, words[1]
		}
		if len(words) == 2 && words[0] == "type" {
			i := slices.IndexFunc(params, func(p semantic.DeclID) bool { return l.Decl(p).Name == words[1] })
			if i < 0 {
				continue
			}
			id = params[i]
		} else if field != "rtype" {
			continue
		}
		if d := l.Decl(id); d.Type == 0 {
			spelt = strings.TrimLeft(strings.TrimPrefix(strings.TrimSpace(spelt), ":class:"), "`~.")
			d.Hint = l.SpeltType(spelt, int(d.Line), "list", semantic.Quiet)
		}
	}
}
