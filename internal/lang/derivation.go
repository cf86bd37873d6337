package lang

import "iter"

// An Access is a subscript, or a member that is read and not called: row["price"], row.price.
type Access struct {
	// From is the id of the node that holds it.
	From string
	Line int
	// Stored means that it is the target of an assignment.
	Stored bool
	Derivation
}

// A Derivation is the last step by which a value was made, where that is no call or literal.
type Derivation struct {
	Kind DerivationKind
	Name string
	Of   []Expr
}

// DerivationKind says what the fields of a Derivation hold.
type DerivationKind uint8

// The kinds of derivation.
const (
	// Opaque is any other value.
	Opaque DerivationKind = iota
	// Member is Of[0].Name.
	Member
	// Item is Of[0] with the subscripts that follow it, or with none for what a loop over it yields.
	Item
	// Choice is any one of Of: the values of branches, or of several assignments.
	Choice
	// Operation is Of joined by the operator Name, which is "+" for a template too.
	Operation
	// Callback is a parameter of a function literal that is given to the call Of[0]. Name is its position.
	Callback
)

// Accesses shows a file's accesses.
func (os *Observers) Accesses(s *Scope, accesses iter.Seq[Access]) {
	for _, o := range os.all {
		if o.Accesses != nil {
			o.Accesses(s, accesses)
		}
	}
}
