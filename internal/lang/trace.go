package lang

// A Tracer is an Expr that can be followed back one step at a time, for an observer to which the
// members and functions on the way matter. Tracers are equal if they are the same expression.
type Tracer interface {
	// Holder is the id of the node in which the expression stands.
	Holder() string
	// Step is the expression's own derivation, without looking through a name to its value.
	// A plain name is Opaque, with its Name. A Callback may also be a member of the call's argument.
	Step() Derivation
	// Sources lists the expressions whose value this one may merely pass on: what a name or member is
	// assigned, what a called function returns, the branches of a choice, and any annotation.
	Sources() []Expr
	// Spreads lists what Items lacks: what is spread into an object, or pushed on a list that starts empty.
	Spreads() []Expr
}
