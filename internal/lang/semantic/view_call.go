package semantic

import (
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
)

// Call implements lang.Expr.
func (v view) Call() *lang.Call { return v.source().describe() }

// callName returns the last name of what a call, an index or an operator calls.
func (v view) callName() string {
	x := v.expr()
	switch x.Op {
	case Index:
		return "[]"
	case Binary:
		return x.Name
	}
	callee := &v.m.Exprs[x.A]
	if callee.Op == Name && v.m.Decls[callee.Decl].Kind == Link {
		for _, r := range v.e.referents(v.m, x.A) {
			if r.outside != "" {
				return r.outside[strings.LastIndexByte(r.outside, '.')+1:]
			} else if r.m != nil && r.decl().Name != "" && r.decl().Name != v.e.Default {
				return r.decl().Name
			}
		}
	}
	if callee.Op == Name || callee.Op == Member {
		return callee.Name
	}
	return ""
}

// describe returns the expression itself as a call, or nil.
func (v view) describe() *lang.Call {
	x := v.expr()
	call := &lang.Call{From: v.m.Decls[x.From].ID, Line: int(x.Line), Result: v}
	switch {
	case x.Op == Call:
		callee := v.at(x.A)
		call.Called, call.Callee, call.Args = callee, callee.Symbol(), v.args(x.List)
		if held := v.e.value(v.m, x.A); held.is(outsideValue) {
			call.Callee = lang.Symbol{Outside: held.name}
		}
		if member := callee.expr(); member.Op == Member {
			call.Receiver = v.at(member.A)
		}
		for _, t := range v.m.Exprs[x.B].List {
			call.TypeArgs = append(call.TypeArgs, v.e.describeType(v.e.typeOf(v.m, t), 0))
		}
		if x.Is(Decorates) {
			call.Decorates = v.m.Decls[x.Decl].ID
		}
	case x.Op == Index && len(x.List) == 1 && v.at(x.List[0]).isKey():
		call.Receiver, call.Args = v.at(x.A), v.args(x.List)
	case x.Op == Binary && (x.Name != "/" || v.at(x.A).isText() || v.at(x.B).isText()):
		call.Receiver, call.Args = v.at(x.A), v.args([]Ref{x.B})
	default:
		return nil
	}
	call.Name = v.callName()
	return call
}

// isKey reports whether an index is a string, or a list of them, as selects columns.
func (v view) isKey() bool {
	if x := v.expr(); x.Op == Sequence && len(x.List) > 0 {
		return v.at(x.List[0]).isText()
	}
	return v.isText()
}

func (v view) isText() bool {
	if v.source().expr().Op == Scalar {
		return false
	}
	_, ok := v.Text()
	return ok
}

func (v view) args(refs []Ref) []lang.Arg {
	return mapped(refs, func(ref Ref) lang.Arg {
		if x := &v.m.Exprs[ref]; x.Op == Keyword {
			return lang.Arg{Name: x.Name, Expr: v.at(x.A)}
		}
		return lang.Arg{Expr: v.at(ref)}
	})
}
