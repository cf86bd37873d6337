package typescript

import (
	"strings"

	"github.com/ripple-graph/ripple/internal/lang/semantic"
	"github.com/ripple-graph/ripple/internal/lang/syntax"
)

// condition lowers an expression and returns what its truth proves.
func (l *lowering) condition(n syntax.Node) (semantic.Ref, semantic.Proofs) {
	switch n.Kind() {
	case "parenthesized_expression", "expression_statement":
		return l.condition(n.Child(0))
	case "binary_expression":
		return l.binary(n)
	case "unary_expression":
		if n.Has("!") {
			_, proofs := l.condition(n.Field("argument"))
			return l.Add(n.Line(), semantic.Expr{Op: semantic.Scalar}), proofs.Not()
		}
	}
	ref := l.expr(n)
	return ref, l.guarded(ref)
}

// guarded returns what a call proves if it is of a predicate, which may be a method.
func (l *lowering) guarded(call semantic.Ref) semantic.Proofs {
	if x := l.Expr(call); x.Op == semantic.Call && len(x.List) > 0 {
		return semantic.Proves(x.List[0], semantic.Expr{Op: semantic.Guard, B: call})
	}
	return semantic.Proofs{}
}

// asserted records what a statement proves if it calls an assertion function.
func (l *lowering) asserted(call semantic.Ref) {
	if strings.HasPrefix(l.Expr(l.Expr(call).A).Name, "assert") {
		l.Assume(l.guarded(call), true)
	}
}

func (l *lowering) binary(n syntax.Node) (semantic.Ref, semantic.Proofs) {
	operator := n.Field("operator").Text()
	if operator == "&&" || operator == "||" || operator == "??" {
		return l.Logical(n.Line(), operator == "&&",
			func() (semantic.Ref, semantic.Proofs) { return l.condition(n.Field("left")) },
			func() (semantic.Ref, semantic.Proofs) { return l.condition(n.Field("right")) })
	}
	left, right := l.expr(n.Field("left")), l.expr(n.Field("right"))
	var proofs semantic.Proofs
	switch operator {
	case "+":
		return l.Concat(n.Line(), left, right), proofs
	case "instanceof":
		proofs = semantic.Proves(left, semantic.Expr{Op: semantic.Narrow, B: right})
	case "===", "==":
		proofs = l.equals(left, right)
	case "!==", "!=":
		proofs = l.equals(left, right).Not()
	}
	return l.Add(n.Line(), semantic.Expr{Op: semantic.Scalar}), proofs
}

// equals returns what it proves of an object that its member has a value.
func (l *lowering) equals(member, value semantic.Ref) semantic.Proofs {
	if x := l.Expr(member); x.Op == semantic.Member && l.Expr(value).Op != semantic.Null {
		return semantic.Discriminates(x.A, x.Name, value)
	}
	return semantic.Proofs{}
}

func (l *lowering) choice(n syntax.Node) semantic.Expr {
	_, proofs := l.condition(n.Field("condition"))
	return l.Choice(proofs,
		func() semantic.Ref { return l.expr(n.Field("consequence")) },
		func() semantic.Ref { return l.expr(n.Field("alternative")) })
}
