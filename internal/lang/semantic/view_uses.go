package semantic

import (
	"slices"

	"github.com/ripple-graph/ripple/internal/lang"
)

// A reach tells where the values of the file's expressions go.
type reach struct {
	// users holds the expressions that have each as an operand, and holders the declarations that
	// are given it or return it.
	users   map[Ref][]Ref
	holders map[Ref][]DeclID
	// names holds the expressions that name each declaration.
	names map[DeclID][]Ref
}

func newReach(u *Unit) *reach {
	r := &reach{map[Ref][]Ref{}, map[Ref][]DeclID{}, map[DeclID][]Ref{}}
	for i := range u.Exprs {
		ref, x := Ref(i), &u.Exprs[i]
		if x.A != 0 {
			r.users[x.A] = append(r.users[x.A], ref)
		}
		if x.Op == Call || x.Op == Either {
			for _, operand := range x.List {
				r.users[operand] = append(r.users[operand], ref)
			}
		}
		if x.Op == Name && x.A == 0 {
			r.names[x.Decl] = append(r.names[x.Decl], ref)
		}
	}
	for id := range u.Decls {
		for _, ref := range u.Decls[id].Values {
			r.holders[ref] = append(r.holders[ref], DeclID(id))
		}
	}
	return r
}

// A following is one value on its way through the file.
type following struct {
	*evaluator
	seen map[Ref]bool
	uses []lang.Use
}

const maxUses = 500

func (e *evaluator) follow(m *module, start func(f *following)) []lang.Use {
	if m != e.own {
		return nil
	}
	if e.reach == nil {
		e.reach = newReach(m.Unit)
	}
	f := &following{evaluator: e, seen: map[Ref]bool{}}
	start(f)
	return f.uses
}

// Uses implements lang.Expr.
func (v view) Uses() []lang.Use {
	return v.e.follow(v.m, func(f *following) { f.expr(v.ref, nil) })
}

func (p paramView) Uses() []lang.Use {
	return p.e.follow(p.m, func(f *following) { f.variable(p.id, 0, nil) })
}

func (f *following) note(ref Ref, path []string, t *value, returned bool) {
	x := &f.own.Exprs[ref]
	f.uses = append(f.uses, lang.Use{From: f.own.Decls[x.From].ID, Line: int(x.Line), Path: path, Type: f.describeType(t, 0), Returned: returned})
}

func (f *following) expr(ref Ref, path []string) {
	if f.seen[ref] || len(f.seen) > maxUses {
		return
	}
	f.seen[ref] = true
	for _, user := range f.reach.users[ref] {
		f.operand(ref, user, path)
	}
	for _, id := range f.reach.holders[ref] {
		if f.own.Decls[id].Kind == Function {
			f.note(ref, path, f.typeOf(f.own, f.own.Decls[id].Type), true)
		} else {
			f.variable(id, ref, path)
		}
	}
}

func (f *following) variable(id DeclID, given Ref, path []string) {
	if t := f.typeOf(f.own, f.own.Decls[id].Type); t != nil && given != 0 {
		f.note(given, path, t, false)
	}
	for _, name := range f.reach.names[id] {
		f.expr(name, path)
	}
}

// operand follows a value into an expression that is made from it.
func (f *following) operand(ref, user Ref, path []string) {
	switch x := &f.own.Exprs[user]; x.Op {
	case Name, Await, Enter, Element, Narrow, Guard, Select, Either:
		f.expr(user, path)
	case Cast:
		f.note(ref, path, f.typeOf(f.own, x.B), false)
		f.expr(user, path)
	case Member:
		if !f.method(user, path) {
			f.part(user, path, x.Name)
		}
	case Index:
		if key := f.key(x); key != nil {
			f.part(user, path, key.Name)
		} else {
			f.expr(user, path)
		}
	case Call:
		if x.A != ref {
			f.note(ref, path, f.expected(site{f.own, x}, ref), false)
			return
		}
		if x.B != 0 && len(f.own.Exprs[x.B].List) > 0 {
			f.note(user, path, f.typeOf(f.own, f.own.Exprs[x.B].List[0]), false)
		}
		f.expr(user, path)
	}
}

// part follows the expression that takes the named part of a value.
func (f *following) part(ref Ref, whole []string, name string) {
	path := append(slices.Clip(whole), name)
	f.note(ref, path, nil, false)
	f.expr(ref, path)
}

// key returns the string that is the first of an index's or a call's operands, or nil.
func (f *following) key(x *Expr) *Expr {
	if len(x.List) > 0 && f.own.Exprs[x.List[0]].Op == String {
		return &f.own.Exprs[x.List[0]]
	}
	return nil
}

// method follows a value through the methods of promises, lists and dictionaries, and reports
// whether the member is one of them.
func (f *following) method(member Ref, path []string) bool {
	for _, ref := range f.reach.users[member] {
		call := &f.own.Exprs[ref]
		if call.Op != Call || call.A != member || len(call.List) == 0 {
			continue
		}
		switch name := f.own.Exprs[member].Name; {
		case name == "get" && f.key(call) != nil:
			f.part(ref, path, f.key(call).Name)
		case name == "then" || name == "map" || name == "forEach" || name == "subscribe":
			f.callback(call.List[0], path)
		case name == "filter" || name == "find":
			f.callback(call.List[0], path)
			f.expr(ref, path)
		case slices.Contains([]string{"catch", "finally", "sort", "slice", "pipe"}, name):
			f.expr(ref, path)
		default:
			continue
		}
		return true
	}
	return false
}

// callback gives a value to a function as its first argument.
func (f *following) callback(ref Ref, path []string) {
	function := f.signature(f.value(f.own, ref), site{})
	if function == nil || len(function.decl().Params) == 0 {
		return
	}
	f.note(ref, path, f.parameterType(function, 0, ""), false)
	if function.m != f.own {
		return
	}
	// Several promises may share one named callback, so its result goes on from this call alone.
	through := &following{evaluator: f.evaluator, seen: map[Ref]bool{}}
	if !f.descend() {
		return
	}
	defer f.ascend()
	through.variable(function.decl().Params[0], 0, path)
	for _, use := range through.uses {
		if !use.Returned {
			f.uses = append(f.uses, use)
			continue
		}
		for _, call := range f.reach.users[ref] {
			if x := &f.own.Exprs[call]; x.Op == Call && f.own.Exprs[x.A].Name == "then" {
				f.expr(call, use.Path)
			}
		}
	}
}
