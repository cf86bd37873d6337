package semantic

import (
	"slices"
	"strconv"

	"github.com/ripple-graph/ripple/internal/lang"
)

// Holder implements lang.Tracer.
func (v view) Holder() string { return v.m.Decls[v.expr().From].ID }

// Step implements lang.Tracer.
func (v view) Step() lang.Derivation {
	x := v.expr()
	if x.Op != Name {
		return v.derive()
	}
	if d := &v.m.Decls[x.Decl]; d.Kind == Parameter && x.A == 0 {
		function := &v.m.Decls[d.Parent]
		context := &v.m.Exprs[function.Context]
		if context.Op == Member {
			context = &v.m.Exprs[context.A]
		}
		if context.Op == Expected {
			return lang.Derivation{Kind: lang.Callback, Name: strconv.Itoa(slices.Index(function.Params, x.Decl)), Of: v.exprs(context.A)}
		}
	}
	return lang.Derivation{Name: x.Name}
}

// Sources implements lang.Tracer.
func (v view) Sources() []lang.Expr {
	switch x := v.expr(); x.Op {
	case Await, Enter, Narrow, Guard, Select, Keyword, TypeOf:
		return v.given(x.A)
	case Cast:
		return v.given(x.B, x.A)
	case Either, Both:
		return v.given(x.List...)
	case Call:
		if function := v.e.value(v.m, x.A); function.is(functionValue) && function.m != v.e.prelude {
			return v.held(function.entity)
		}
	case Name, Member, Module:
		if x.Op == Name && x.A != 0 {
			return v.given(v.m.Decls[x.Decl].Type, x.A)
		}
		found := v.e.referents(v.m, v.ref)
		if len(found) != 1 || found[0].m == nil || found[0].m == v.e.prelude {
			break
		}
		if d := found[0].decl(); d.Kind == Variable || d.Kind == Parameter || d.Kind == Alias || d.Is(Getter) {
			return v.held(found[0].entity)
		}
	}
	return nil
}

// Spreads implements lang.Tracer.
func (v view) Spreads() []lang.Expr {
	v = v.source()
	x := v.expr()
	if x.Op == Literal && v.m.Decls[x.Decl].Kind == Object {
		return v.given(v.m.Decls[x.Decl].Bases...)
	}
	var pushed []Ref
	for ref := int(v.ref); x.Op == Sequence && len(x.List) == 0 && ref < len(v.m.Exprs); ref++ {
		call := &v.m.Exprs[ref]
		if callee := &v.m.Exprs[call.A]; call.Op == Call && (callee.Name == "push" || callee.Name == "append") && v.at(callee.A).source() == v {
			pushed = append(pushed, call.List...)
		}
	}
	return v.given(pushed...)
}

// held returns a declaration's annotation and values.
func (v view) held(n entity) []lang.Expr {
	return view{e: v.e, m: n.m}.given(append([]Ref{n.decl().Type}, n.decl().Values...)...)
}

func (v view) given(refs ...Ref) []lang.Expr {
	return v.exprs(slices.DeleteFunc(slices.Clone(refs), func(ref Ref) bool { return ref == 0 })...)
}
