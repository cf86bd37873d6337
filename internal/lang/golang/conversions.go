package golang

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/ripple-graph/ripple/internal/lang/golang/outline"
)

// conversions finds where a piece of syntax makes a value of one type stand for an interface.
func (w *walker) conversions(n ast.Node) {
	switch n := n.(type) {
	case *ast.AssignStmt:
		if n.Tok == token.ASSIGN {
			w.assigned(n.Rhs, len(n.Lhs), func(i int) types.Type { return w.typeOf(n.Lhs[i]) })
		}
	case *ast.ValueSpec:
		if n.Type != nil {
			w.assigned(n.Values, len(n.Names), func(int) types.Type { return w.typeOf(n.Type) })
		}
	case *ast.ReturnStmt:
		w.assigned(n.Results, w.results.Len(), func(i int) types.Type { return w.results.At(i).Type() })
	case *ast.SendStmt:
		if channel, ok := w.typeOf(n.Chan).Underlying().(*types.Chan); ok {
			w.convert(n.Value, channel.Elem())
		}
	case *ast.CallExpr:
		w.arguments(n)
	case *ast.CompositeLit:
		w.elements(n)
	case *ast.IndexExpr:
		w.typeArguments(n)
	case *ast.IndexListExpr:
		w.typeArguments(n)
	case *ast.TypeAssertExpr:
		if n.Type != nil {
			w.asserted(n.X, n.Type)
		}
	case *ast.TypeSwitchStmt:
		w.typeSwitch(n)
	}
}

// assigned converts values, or the results of a single call, to as many places.
func (w *walker) assigned(values []ast.Expr, places int, place func(i int) types.Type) {
	if len(values) == places {
		for i, value := range values {
			w.convert(value, place(i))
		}
	} else if len(values) == 1 {
		if results, ok := w.typeOf(values[0]).(*types.Tuple); ok && results.Len() == places {
			for i := range places {
				w.prove(results.At(i).Type(), place(i))
			}
		}
	}
}

func (w *walker) convert(value ast.Expr, to types.Type) {
	if methodsOf(to) != nil {
		w.prove(w.typeOf(value), to)
	}
}

func (w *walker) arguments(call *ast.CallExpr) {
	callee := w.Info.Types[call.Fun]
	if callee.Type == nil {
		return
	}
	if callee.IsType() {
		w.assigned(call.Args, 1, func(int) types.Type { return callee.Type })
		return
	}
	signature, ok := callee.Type.Underlying().(*types.Signature)
	if !ok {
		return
	}
	w.typeArguments(call.Fun)
	params := signature.Params()
	if !signature.Variadic() || call.Ellipsis.IsValid() {
		w.assigned(call.Args, params.Len(), func(i int) types.Type { return params.At(i).Type() })
		return
	}
	last := params.Len() - 1
	for i, arg := range call.Args {
		t := params.At(min(i, last)).Type()
		if rest, ok := t.(*types.Slice); ok && i >= last {
			t = rest.Elem()
		}
		w.convert(arg, t)
	}
}

func (w *walker) elements(lit *ast.CompositeLit) {
	t := pointee(w.typeOf(lit)).Underlying()
	for i, value := range lit.Elts {
		var key ast.Expr
		if pair, ok := value.(*ast.KeyValueExpr); ok {
			key, value = pair.Key, pair.Value
		}
		switch t := t.(type) {
		case *types.Struct:
			if field := w.object(key); field != nil {
				w.convert(value, field.Type())
			} else if key == nil && i < t.NumFields() {
				w.convert(value, t.Field(i).Type())
			}
		case interface{ Elem() types.Type }:
			w.convert(value, t.Elem())
		}
	}
}

// typeArguments proves that those of a generic function or type meet its constraints.
func (w *walker) typeArguments(generic ast.Expr) {
	name := outline.LastName(generic)
	instance, ok := w.Info.Instances[name]
	if !ok || w.Info.Uses[name] == nil {
		return
	}
	if t, ok := w.Info.Uses[name].Type().(interface{ TypeParams() *types.TypeParamList }); ok {
		for i := range min(t.TypeParams().Len(), instance.TypeArgs.Len()) {
			w.prove(instance.TypeArgs.At(i), t.TypeParams().At(i).Constraint())
		}
	}
}

func (w *walker) typeSwitch(n *ast.TypeSwitchStmt) {
	var guard ast.Expr
	switch assign := n.Assign.(type) {
	case *ast.ExprStmt:
		guard = assign.X
	case *ast.AssignStmt:
		guard = assign.Rhs[0]
	}
	if assertion, ok := guard.(*ast.TypeAssertExpr); ok {
		for _, clause := range n.Body.List {
			if clause, ok := clause.(*ast.CaseClause); ok {
				for _, t := range clause.List {
					w.asserted(assertion.X, t)
				}
			}
		}
	}
}

// asserted handles x.(T). If T is an interface, any type that has its methods may turn up in it.
func (w *walker) asserted(x, asserted ast.Expr) {
	t := w.typeOf(asserted)
	if methodsOf(t) == nil {
		w.prove(t, w.typeOf(x))
	} else if pair := [2]types.Type{nil, t}; !w.converted[pair] {
		w.converted[pair] = true
		if _, named := types.Unalias(t).(*types.Named); !named || w.isCommonplace(methodsOf(t)) {
			w.offerInterface(t)
		}
	}
}
