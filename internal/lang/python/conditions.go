package python

import (
	"github.com/ripple-graph/ripple/internal/lang/semantic"
	"github.com/ripple-graph/ripple/internal/lang/syntax"
)

// test lowers a condition and returns what it proves.
func (l *lowering) test(n syntax.Node) semantic.Proofs {
	_, proofs := l.condition(n)
	return proofs
}

func (l *lowering) condition(n syntax.Node) (semantic.Ref, semantic.Proofs) {
	switch n.Kind() {
	case "parenthesized_expression":
		return l.condition(n.Child(0))
	case "boolean_operator":
		return l.logical(n)
	case "not_operator":
		proofs := l.test(n.Field("argument")).Not()
		return l.Add(n.Line(), semantic.Expr{Op: semantic.Scalar}), proofs
	case "call":
		if args := n.Field("arguments"); n.Field("function").Text() == "isinstance" {
			proofs := semantic.Proves(l.expr(args.Child(0)), semantic.Expr{Op: semantic.Narrow, B: l.oneOf(args.Child(1))})
			return l.Add(n.Line(), semantic.Expr{Op: semantic.Scalar}), proofs
		}
	}
	ref := l.expr(n)
	return ref, l.Guarded(ref)
}

func (l *lowering) logical(n syntax.Node) (semantic.Ref, semantic.Proofs) {
	return l.Logical(n.Line(), n.Has("and"),
		func() (semantic.Ref, semantic.Proofs) { return l.condition(n.Field("left")) },
		func() (semantic.Ref, semantic.Proofs) { return l.condition(n.Field("right")) })
}

// choice lowers "a if condition else b".
func (l *lowering) choice(n syntax.Node) semantic.Expr {
	return l.Choice(l.test(n.Child(1)),
		func() semantic.Ref { return l.expr(n.Child(0)) },
		func() semantic.Ref { return l.expr(n.Child(2)) })
}
