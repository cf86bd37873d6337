package semantic

import (
	"slices"
	"strings"
)

func (e *evaluator) valueOfAll(found []referent) *value {
	if len(found) == 1 {
		return e.valueOf(found[0])
	}
	return union(mapped(found, e.valueOf)...)
}

func (e *evaluator) valueOf(r referent) *value {
	switch {
	case r.injected:
		return e.provided(r.entity)
	case r.value != nil:
		return r.value
	case r.m == nil:
		return outside(r.outside, e.subjectOf(r.receiver))
	}
	v := e.declValue(r.entity)
	if r.owner == nil {
		return v
	}
	if d := r.decl(); d.Is(Assigned) && d.Type == 0 {
		// An assignment says less than a base's declaration of the same field.
		vague := v == nil || v.kind == nullValue || v.kind == variableValue
		if above := e.redeclared(r); len(above) > 0 && (above[0].decl().Type != 0 || vague) {
			return e.valueOfAll(above)
		}
	}
	if v.isOpen() {
		env := e.bindingsOf(r.owner)
		if r.receiver.kind == instanceValue || r.receiver.kind == classValue {
			env = append(slices.Clip(env), binding{r.owner.entity, r.receiver.as(instanceValue)})
		}
		v = e.refined(func() *value { return e.substitute(v, env) })
	}
	if d := r.decl(); e.Describe != "" && d.Kind == Variable && !d.Is(Assigned) && r.owner.is(instanceValue) {
		return e.classField(r, v)
	}
	return v
}

// classField returns what reading a field of a class's body yields, given what the field holds.
func (e *evaluator) classField(r referent, held *value) *value {
	isEnum := func(base *value) bool {
		return base.kind == outsideValue && e.IsEnum(strings.TrimSuffix(base.name, "()"))
	}
	if r.decl().Type == 0 && slices.ContainsFunc(e.lineage(r.owner), isEnum) {
		return r.owner
	}
	if r.receiver.kind != instanceValue || !held.is(instanceValue) {
		return held
	}
	describe := e.valueOfAll(e.declaredIn(held, e.Describe))
	if !describe.is(functionValue) {
		return held
	}
	// The overload for a read through the class takes no instance.
	for forInstance := *describe; forInstance.decl().Is(Overload) && forInstance.decl().Next != 0; describe = &forInstance {
		if !e.parameterType(&forInstance, 0, "").is(nullValue) {
			break
		}
		forInstance.id = forInstance.decl().Next
	}
	return e.call(describe, site{})
}

// isFetched reports whether an outside value is taken to be an instance of its subject: the result
// of a query for that class, or one of its items.
func (e *evaluator) isFetched(v *value) bool {
	if !v.subject.is(classValue) {
		return false
	}
	chain, called := strings.CutSuffix(v.name, "()")
	return called && e.Fetches(chain[strings.LastIndexByte(chain, '.')+1:]) || !called && strings.HasSuffix(chain, "[]")
}

// redeclared returns a base's declaration of a field that an assignment declares again.
func (e *evaluator) redeclared(r referent) []referent {
	if !r.decl().Is(Assigned) || !r.owner.is(instanceValue) {
		return nil
	}
	if above := e.inherited(r.receiver, e.lineage(r.owner)[1:], r.decl().Name, false); len(above) > 0 && above[0].m != nil && above[0].entity != r.entity {
		return above
	}
	return nil
}

// subjectOf returns the repository's class that a value is, or was derived from.
func (e *evaluator) subjectOf(v *value) *value {
	switch {
	case v.is(outsideValue):
		return v.subject
	case v.is(classValue) && v.m != e.prelude:
		return v
	}
	return nil
}
