package semantic

import "slices"

// Proofs is what a condition proves of names and members, when it is true and when it is false.
type Proofs struct{ ifTrue, ifFalse []Expr }

// Proves returns that a true condition makes the subject a Narrow, Guard or Select of itself.
func Proves(subject Ref, refinement Expr) Proofs {
	refinement.A = subject
	return Proofs{ifTrue: []Expr{refinement}}
}

// Discriminates returns what it proves of the subject that its member equals a value, or does not.
func Discriminates(subject Ref, member string, value Ref) Proofs {
	return Proofs{[]Expr{{Op: Select, A: subject, Name: member, B: value}}, []Expr{{Op: Reject, A: subject, Name: member, B: value}}}
}

// Not returns what the opposite condition proves.
func (p Proofs) Not() Proofs { return Proofs{p.ifFalse, p.ifTrue} }

// Guarded returns what a condition proves if it is a call, which may be of a predicate.
func (b *Builder) Guarded(condition Ref) Proofs {
	if x := &b.Exprs[condition]; x.Op == Call && len(x.List) > 0 && b.Exprs[x.A].Op == Name {
		return Proves(x.List[0], Expr{Op: Guard, B: condition})
	}
	return Proofs{}
}

// Assume records what is proved from here on, given the condition's outcome.
func (b *Builder) Assume(p Proofs, outcome bool) {
	if !outcome {
		p = p.Not()
	}
	for _, proof := range p.ifTrue {
		b.Refine(proof.A, proof)
	}
}

// Logical lowers an "and" or an "or", whose right side runs only if the left does not decide it.
func (b *Builder) Logical(line int, and bool, left, right func() (Ref, Proofs)) (Ref, Proofs) {
	first, before := left()
	var second Ref
	var after Proofs
	b.Maybe(func() {
		b.Assume(before, and)
		second, after = right()
	})
	if and {
		return b.Add(line, Expr{Op: Either, List: []Ref{second}}), Proofs{ifTrue: slices.Concat(before.ifTrue, after.ifTrue)}
	}
	return b.Add(line, Expr{Op: Either, List: []Ref{first, second}}), Proofs{ifFalse: slices.Concat(before.ifFalse, after.ifFalse)}
}

// Choice lowers the two values between which a condition chooses.
func (b *Builder) Choice(p Proofs, then, otherwise func() Ref) Expr {
	x := Expr{Op: Either}
	arm := func(outcome bool, lower func() Ref) func() bool {
		return func() bool {
			b.Assume(p, outcome)
			x.List = append(x.List, lower())
			return false
		}
	}
	b.Branch(arm(true, then), arm(false, otherwise))
	return x
}
