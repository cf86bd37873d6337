package semantic

import (
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
)

// linkArguments adds the edges that a call's arguments prove through the types wanted of them.
func (e *evaluator) linkArguments(at site) {
	for position, arg := range at.args() {
		switch x := &e.own.Exprs[arg]; x.Op {
		case String:
			if function := e.signature(e.value(e.own, at.call.A), at); function != nil {
				e.linkKey(x, e.keysOf(e.parameterType(function, position, "")), function, at)
			}
		case Name:
			if v := e.value(e.own, arg); hasEntries(v) {
				e.linkPassed(x, v, e.expected(at, arg))
			}
		}
	}
}

// linkEntry is linkArguments for the value of an object literal's entry, which sets the field.
func (e *evaluator) linkEntry(object, entry *Decl, field referent) {
	if !e.Structural || object.Kind != Object || len(entry.Values) != 1 {
		return
	}
	switch x := &e.own.Exprs[entry.Values[0]]; x.Op {
	case String:
		e.linkEntryKey(x, object, field)
	case Name:
		if v := e.value(e.own, entry.Values[0]); hasEntries(v) {
			e.linkPassed(x, v, e.valueOf(field))
		}
	}
}

// linkEntryKey lets the other entries of an argument say whose key is wanted.
func (e *evaluator) linkEntryKey(key *Expr, object *Decl, field referent) {
	var at site
	var function *value
	context := &e.own.Exprs[object.Context]
	for context.Op == Select {
		context = &e.own.Exprs[context.A]
	}
	keyed := e.keysOf(e.valueOf(field))
	if context.Op == Expected && keyed.isOpen() {
		at = site{e.own, &e.own.Exprs[context.A]}
		function = e.signature(e.value(e.own, at.call.A), at)
	}
	e.linkKey(key, keyed, function, at)
}

// keysOf returns T for the type keyof T, and for a type parameter with that bound.
func (e *evaluator) keysOf(t *value) *value {
	return each(t, func(v *value) *value {
		if v.is(variableValue) {
			v = e.bound(v)
		}
		if v.is(plainValue) {
			return v.arg(0)
		}
		return nil
	})
}

// linkKey adds a use of each member that a string such as "address.city" names in a type. The
// call of the function, which may be nil, says what the type's parameters stand for.
func (e *evaluator) linkKey(key *Expr, keyed, function *value, at site) {
	if keyed.isOpen() && function != nil {
		keyed = e.substitute(e.substitute(keyed, function.env), e.infer(function, function.entity, at, 0))
	}
	if keyed == nil {
		return
	}
	for name := range strings.SplitSeq(key.Name, ".") {
		found := e.keyed(keyed, &value{kind: textValue, name: name})
		for _, r := range found {
			if r.m != nil {
				e.edge(key.From, graph.Uses, r.decl().ID, key.Line)
			}
		}
		keyed = e.valueOfAll(found)
	}
}

// hasEntries reports whether a value is an object literal whose entries are nodes.
func hasEntries(v *value) bool {
	if !v.is(instanceValue) || v.decl().Kind != Object || len(v.decl().Members) == 0 {
		return false
	}
	first := &v.m.Decls[v.decl().Members[0]]
	return first.ID != "" && len(first.Values) > 0
}

// linkPassed joins the entries of an object to the fields of the type that it is passed as.
func (e *evaluator) linkPassed(x *Expr, object, wanted *value) {
	for _, entry := range object.all(object.decl().Members) {
		d, line := entry.decl(), x.Line
		if entry.m == e.own {
			line = d.Line
		}
		for _, r := range e.member(wanted, d.Name, false) {
			if r.m != nil && r.entity != entry && d.Kind == Variable && d.ID != "" && r.decl().ID != "" {
				e.scope.Infer(d.ID, graph.Mirrors, r.decl().ID, int(line), "an object passed as that type")
			}
		}
	}
}
