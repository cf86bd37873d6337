package semantic

import "slices"

// flow tracks which value each variable holds at the place being lowered. It follows branches,
// and takes a loop for a branch that runs once or not at all.
type flow struct {
	// current holds, by first namesake, the value that reaches this place, or 0 for any of its values.
	current []Ref
	// trail holds what current held before each change.
	trail []change
	// paths holds a stand-in declaration for each member of a variable that was narrowed.
	paths map[memberPath]DeclID
}

type change struct {
	id    DeclID
	value Ref
}

type memberPath struct {
	of   DeclID
	name string
}

// Assign records that a variable, a parameter or a field is given a value.
func (b *Builder) Assign(first DeclID, value Ref) {
	id := first
	for id != 0 && b.Decls[id].Kind != Variable && b.Decls[id].Kind != Parameter {
		id = b.Decls[id].Next
	}
	if id == 0 {
		return
	}
	if value == 0 {
		value = b.Derive(Expr{})
	}
	if d := &b.Decls[id]; d.Kind == Variable {
		d.Values = append(d.Values, value)
	}
	held := value
	for b.Exprs[held].Op == Await || b.Exprs[held].Op == Cast || b.Exprs[held].Op == Enter {
		held = b.Exprs[held].A
	}
	if x := &b.Exprs[held]; x.Op == Call && x.Decl == 0 {
		x.Decl = id
	}
	b.ExpectType(value, b.Decls[id].Type)
	b.set(first, value)
}

// Reassign records that what a name means is given a value, even if it is declared further on.
func (b *Builder) Reassign(name, value Ref) {
	if id := b.Exprs[name].Decl; id != 0 {
		b.Assign(id, value)
	} else {
		b.early = append(b.early, [2]Ref{name, value})
	}
}

// Fill records that an item is put into a container. That tells the type of one which starts empty.
func (b *Builder) Fill(container, item Ref) { b.fillings = append(b.fillings, [2]Ref{container, item}) }

func (b *Builder) fill(container, item Ref) {
	x := &b.Exprs[container]
	id := x.Decl
	if x.Op == Member {
		receiver := &b.Exprs[x.A]
		if receiver.Op == Name {
			receiver = &b.Exprs[b.Decls[receiver.Decl].Type]
		}
		if receiver.Op == This {
			id = b.Attached(receiver.Decl, x.Name)
		}
	} else if x.Op != Name {
		return
	}
	d := &b.Decls[id]
	if op := b.Exprs[item].Op; d.Kind != Variable || d.Type != 0 || len(d.Values) == 0 || String <= op && op <= Binary {
		return
	}
	if first := b.Exprs[d.Values[0]]; first.Op == Sequence && len(first.List) == 0 && first.Name != "" {
		d.Items = append(d.Items, item)
	}
}

// Extend returns the value of a name after more is added to it. The text so far is then only a part.
func (b *Builder) Extend(name, more Ref) Ref {
	b.Mark(b.Exprs[name].A, Part)
	return b.Concat(int(b.Exprs[name].Line), name, more)
}

// Refine records what a test has proved of a name or of its member, as a Narrow, Guard or Select.
func (b *Builder) Refine(subject Ref, proof Expr) {
	x := b.Exprs[subject]
	id := x.Decl
	if x.Op == Member {
		path := b.pathOf(x.A, x.Name)
		if id = b.paths[path]; id == 0 && path.of != 0 {
			if b.paths == nil {
				b.paths = map[memberPath]DeclID{}
			}
			id = b.Declare(0, "", 0)
			b.paths[path] = id
		}
	} else if x.Op != Name {
		return
	}
	if id != 0 {
		proof.A = subject
		b.set(id, b.Derive(proof))
	}
}

// Forget drops what was proved of a member, once it is assigned.
func (b *Builder) Forget(member Ref) {
	if id := b.paths[b.pathOf(b.Exprs[member].A, b.Exprs[member].Name)]; id != 0 {
		b.set(id, 0)
	}
}

func (b *Builder) pathOf(of Ref, name string) memberPath {
	if x := &b.Exprs[of]; x.Op == Name || x.Op == This {
		return memberPath{x.Decl, name}
	}
	return memberPath{}
}

// Branch lowers alternatives, of which one runs. Each reports whether it never reaches its end.
func (b *Builder) Branch(arms ...func() (exits bool)) (exits bool) {
	mark := len(b.trail)
	var changed []DeclID
	var ends map[DeclID][]Ref
	open := 0
	for _, arm := range arms {
		if !arm() {
			open++
			for _, c := range b.trail[mark:] {
				if ends == nil {
					ends = map[DeclID][]Ref{}
				}
				if value := b.current[c.id]; value >= 0 {
					if ends[c.id] == nil {
						changed = append(changed, c.id)
					}
					ends[c.id] = append(ends[c.id], value)
					b.current[c.id] = -1 // seen; the rewind restores it
				}
			}
		}
		b.rewind(mark)
	}
	for _, id := range changed {
		values := ends[id]
		if len(values) < open {
			values = append(values, b.current[id])
		}
		b.set(id, b.merge(id, values))
	}
	return open == 0
}

// Maybe lowers code that may not run.
func (b *Builder) Maybe(lower func()) {
	b.Branch(func() bool { lower(); return false }, func() bool { return false })
}

func (b *Builder) merge(id DeclID, values []Ref) Ref {
	before := b.current[id]
	if len(values) > 1 && !slices.ContainsFunc(values, func(v Ref) bool { return b.unrefined(v) != b.unrefined(before) }) {
		return before
	}
	if len(values) == 1 {
		return values[0]
	}
	if b.Decls[id].Kind == 0 {
		return 0
	}
	for i, value := range values {
		if value == 0 {
			values[i] = b.Derive(Expr{Op: Name, Name: b.Decls[id].Name, Decl: id})
		}
	}
	return b.Derive(Expr{Op: Either, List: values})
}

// unrefined returns the value that reached a place before any test of it.
func (b *Builder) unrefined(value Ref) Ref {
	for b.Exprs[value].refines() {
		if subject := &b.Exprs[b.Exprs[value].A]; subject.Op == Name {
			value = subject.A
		} else {
			value = subject.B
		}
	}
	return value
}

func (x *Expr) refines() bool { return Narrow <= x.Op && x.Op <= Reject }

// reaching returns the value of a variable here. A function may run at any time, so of the
// variables around it only what tests have proved is known.
func (b *Builder) reaching(id DeclID) Ref {
	value := b.current[id]
	if value == 0 || b.Exprs[value].refines() {
		return value
	}
	owner := b.Decls[id].Parent
	for owner > Root && b.Decls[owner].Kind != Function {
		owner = b.Decls[owner].Parent
	}
	if owner != b.function {
		return 0
	}
	return value
}

func (b *Builder) set(id DeclID, value Ref) {
	b.trail = append(b.trail, change{id, b.current[id]})
	b.current[id] = value
}

func (b *Builder) rewind(mark int) {
	for _, c := range slices.Backward(b.trail[mark:]) {
		b.current[c.id] = c.value
	}
	b.trail = b.trail[:mark]
}
