package semantic

import (
	"slices"
	"strings"
)

// A referent is what a name refers to: a declaration, something outside, or a bare value.
// A declaration of the prelude has its outside name too.
type referent struct {
	entity
	outside string
	// owner is the receiver seen as the class that declares the member.
	owner, receiver *value
	value           *value
	// part is the id of the node, for a part of a data file.
	part string
	// injected means that the name yields what the declaration provides.
	injected bool
	// inferred means that the receiver's class follows from what Dialect.Fetches says.
	inferred bool
}

// referents returns what a name, a member or an import refers to; nothing if that is unknown.
// Callers must not change the result.
func (e *evaluator) referents(m *module, ref Ref) []referent {
	if int(ref) < len(m.found) && m.found[ref] != nil {
		return m.found[ref]
	}
	if !e.descend() {
		return nil
	}
	defer e.ascend()
	found := e.findReferents(m, ref)
	if int(ref) < len(m.found) && e.depth == 1 && e.steps >= 0 {
		m.found[ref] = found // deeper down, a cycle may have cut it short
	}
	return found
}

func (e *evaluator) findReferents(m *module, ref Ref) []referent {
	switch x := &m.Exprs[ref]; x.Op {
	case Name:
		if x.Decl != 0 {
			return e.named(entity{m, x.Decl}, x.Is(InType))
		}
		if e.StarsInScope {
			if found := e.starred(entity{m, Root}, x.Name, false, new(string), nil); found != nil {
				return found
			}
		}
		if found := e.global(m, x.Name, x.Is(InType)); found != nil {
			return found
		}
		return []referent{e.builtin(x.Name)}
	case Member:
		var found []referent
		if op := m.Exprs[x.A].Op; op == Name || op == Member || op == Module {
			found = e.addedMember(e.referents(m, x.A), x.Name, x.Is(InType))
		}
		if found == nil {
			found = e.member(e.value(m, x.A), x.Name, x.Is(InType))
		}
		return found
	case Module:
		found := e.imported(m, x.Name)
		if len(found) == 1 && found[0].m != nil && x.Is(Whole) {
			if whole := e.named(entity{found[0].m, found[0].m.member(Root, WholeExport)}, false); whole != nil {
				return whole
			}
		}
		return found
	case Injected:
		return e.provider(entity{m, x.Decl}, x.Name)
	case Literal:
		return []referent{{entity: entity{m, x.Decl}}}
	case Super:
		if lineage := e.lineage(receiver(entity{m, x.Decl}, nil)); len(lineage) > 1 {
			return []referent{{entity: lineage[1].entity, outside: strings.TrimSuffix(lineage[1].name, "()")}}
		}
		return nil
	}
	if v := e.value(m, ref); v != nil {
		return []referent{{value: v}}
	}
	return nil
}

// addedMember finds a member that was added to a variable, whatever the variable holds.
func (e *evaluator) addedMember(owners []referent, name string, inType bool) []referent {
	for _, r := range owners {
		if r.m != nil && r.decl().Kind == Variable {
			if found := e.named(entity{r.m, r.m.member(r.id, name)}, inType); found != nil {
				return found
			}
		}
	}
	return nil
}

// named returns a declaration and its namesakes, following links. Where types and values share the
// name, it keeps the kind that is wanted. Overloads and accessors count once.
func (e *evaluator) named(first entity, inType bool) []referent {
	var found []referent
	for n := first; n.id != 0; n.id = n.decl().Next {
		if d := n.decl(); d.Kind == Link {
			found = append(found, e.linked(n)...)
		} else if last := len(found) - 1; last < 0 || found[last].m != n.m || !found[last].covers(n) {
			found = append(found, referent{entity: n})
		}
	}
	unfit := func(r referent) bool { return r.m != nil && !r.decl().Kind.fits(inType) }
	if len(found) > 1 && slices.ContainsFunc(found, func(r referent) bool { return !unfit(r) }) {
		return slices.DeleteFunc(found, unfit)
	}
	return found
}

// covers reports whether a later namesake is a part of this function.
func (n entity) covers(later entity) bool {
	d, l := n.decl(), later.decl()
	return l.Kind == Function && d.ID == l.ID && (d.Is(Overload) || d.Is(Getter)) && d.Is(Static) == l.Is(Static)
}

// linked returns all that a link leads to, types and values alike.
func (e *evaluator) linked(link entity) []referent {
	found, known := e.links[link]
	if known {
		return found
	}
	e.links[link] = nil
	target := link.decl().Values[0]
	x := &link.m.Exprs[target]
	found = e.referents(link.m, target)
	var types []referent
	if x.Op == Name && x.Decl != 0 {
		types = e.named(entity{link.m, x.Decl}, true)
	} else if x.Op == Member {
		types = e.member(e.value(link.m, x.A), x.Name, true)
	}
	for _, r := range types {
		if r.m != nil && !slices.ContainsFunc(found, func(f referent) bool { return f.entity == r.entity }) {
			found = append(slices.Clip(found), r)
		}
	}
	e.links[link] = found
	return found
}

// builtin returns something outside, with its declaration if the prelude has one.
func (e *evaluator) builtin(name string) referent {
	if id := e.prelude.member(Root, e.Builtin(name)); id != 0 {
		return referent{entity: entity{e.prelude, id}, outside: name}
	}
	return referent{outside: name}
}

// member returns what a member of a value refers to.
func (e *evaluator) member(v *value, name string, inType bool) []referent {
	if v == nil || !e.descend() {
		return nil
	}
	defer e.ascend()
	switch v.kind {
	case plainValue, textValue:
		return []referent{{value: plain}}
	case outsideValue:
		return e.outsideMember(v, name)
	case dataValue:
		return e.dataMember(v, name)
	case moduleValue:
		if v.id != Root {
			return e.inherited(v, []*value{v}, name, inType)
		}
		return e.moduleMember(v.entity, name, inType)
	case classValue, instanceValue:
		found := e.inherited(v, e.lineage(v), name, inType)
		if e.DotIndexes && (found == nil || found[0].m == nil) {
			if item := e.call(e.valueOfAll(e.declaredIn(v, e.Subscript)), site{}); item != nil {
				return []referent{{value: item}}
			}
		}
		return found
	case functionValue:
		if found := e.inherited(v, []*value{v}, name, inType); found != nil {
			return found
		}
		if found := e.declaredIn(e.container(e.Callable, v), name); found != nil {
			return found
		}
		return []referent{{value: plain}}
	case superValue:
		if !v.args[0].is(instanceValue) {
			return nil
		}
		if found := e.inherited(v.args[0], e.lineage(v.args[0])[1:], name, inType); found != nil {
			return found
		}
		if slices.Contains(e.Constructors, name) {
			return []referent{{value: plain}}
		}
	case tupleValue:
		return e.member(e.container(e.List, union(v.args...)), name, inType)
	case variableValue:
		return e.member(e.bound(v), name, inType)
	case pendingValue:
		return e.member(e.settle(v), name, inType)
	case unionValue, bothValue:
		return e.memberOfParts(v, name, inType)
	}
	return nil
}

// declaredIn finds a member that a class or one of its ancestors declares.
func (e *evaluator) declaredIn(v *value, name string) []referent {
	if !v.is(instanceValue) && !v.is(classValue) {
		return nil
	}
	if found := e.inherited(v, e.lineage(v), name, false); found != nil && found[0].m != nil {
		return found
	}
	return nil
}

func (e *evaluator) outsideMember(v *value, name string) []referent {
	switch {
	case len(v.args) > 0 && e.operator(strings.TrimSuffix(v.name, "()")) == Wrapper:
		return e.member(v.args[0], name, false)
	case name == e.Default && !strings.HasSuffix(v.name, ")"):
		return []referent{{outside: v.name}}
	}
	if e.isFetched(v) {
		found := e.declaredIn(v.subject.as(instanceValue), name)
		for i := range found {
			found[i].inferred = true
		}
		if found != nil {
			return found
		}
		// An undeclared member, such as a reverse relation, may lead to any other class.
		v = outside(v.name, plain)
	}
	r := e.builtin(v.name + "." + name)
	r.receiver = v
	return []referent{r}
}

// memberOfParts finds the member in every alternative of a union, or in the parts of an
// intersection. What the repository declares hides what may come from outside.
func (e *evaluator) memberOfParts(v *value, name string, inType bool) []referent {
	var found []referent
	for _, part := range v.args {
		found = append(found, e.member(part, name, inType)...)
	}
	foreign := func(r referent) bool { return r.m == nil }
	if slices.ContainsFunc(found, func(r referent) bool { return !foreign(r) }) {
		return slices.DeleteFunc(found, foreign)
	}
	if slices.ContainsFunc(v.args, func(part *value) bool { return part.is(variableValue) }) {
		return nil
	}
	return found
}

// inherited finds a member in the first of the owners that declares it, or else in an outside base.
func (e *evaluator) inherited(v *value, owners []*value, name string, inType bool) []referent {
	var found []referent
	for _, owner := range owners {
		if owner.m == nil {
			continue
		}
		for n := owner.entity; n.id != 0 && found == nil; n.id = n.merged() {
			found = e.named(entity{n.m, n.m.member(n.id, name)}, inType)
		}
		if found == nil {
			continue
		}
		if static := v.kind != instanceValue; len(found) > 1 {
			other := func(r referent) bool { return r.m != nil && r.decl().Is(Static) != static }
			if slices.ContainsFunc(found, func(r referent) bool { return !other(r) }) {
				found = slices.DeleteFunc(found, other)
			}
		}
		for i := range found {
			found[i].owner, found[i].receiver = owner, v
			if found[i].m == e.prelude {
				found[i].outside = e.outsideName(owner, v) + "." + name
			}
		}
		return found
	}
	for _, owner := range owners {
		if owner.kind == outsideValue || owner.m == e.prelude {
			return []referent{{outside: e.outsideName(owner, v) + "." + name, receiver: v}}
		}
	}
	return nil
}

// merged returns the next declaration whose members are this one's too, or 0.
func (n entity) merged() DeclID {
	d := n.decl()
	for id := d.Next; id != 0; id = n.m.Decls[id].Next {
		if kind := n.m.Decls[id].Kind; kind == Interface && d.Kind != Function || kind == Namespace || kind == Class && d.Kind != Class {
			return id
		}
	}
	return 0
}

// outsideName names an outside or built-in base, as a class or as an instance like the receiver.
func (e *evaluator) outsideName(base, receiver *value) string {
	name := strings.TrimSuffix(base.name, "()")
	if base.m != nil {
		name = base.decl().Name
	}
	if receiver.kind == instanceValue {
		return name + "()"
	}
	return name
}

func (e *evaluator) memberValue(v *value, name string) *value {
	return e.valueOfAll(e.member(v, name, false))
}

// declaredMember is memberValue for members that the repository or the prelude declares.
func (e *evaluator) declaredMember(v *value, names ...string) *value {
	for _, name := range names {
		if found := e.member(v, name, false); len(found) > 0 && found[0].m != nil {
			return e.valueOfAll(found)
		}
	}
	return nil
}
