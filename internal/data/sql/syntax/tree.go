// Package syntax reads SQL of any common dialect, far enough to tell which names it spells.
//
// It never rejects a text: what it cannot read is skipped, and the statement keeps the offset of
// its first fault. Names are folded to lower case, and positions are byte offsets.
package syntax

// A Statement is one statement of a script.
type Statement struct {
	Start, End int
	// Body is nil for a statement that names nothing of interest, such as COMMIT.
	Body Node
	// Fault is the offset of the first token that was not understood, or NoFault.
	Fault int
}

// NoFault is the Fault of a statement that was wholly understood.
const NoFault = -1

// A Node is a *Query, *Change, *Touch, *Expr or Definition.
type Node interface{ node() }

// An Ident is a name where it is spelt. The name is empty if it is known only at run time.
type Ident struct {
	Name string
	Pos  int
}

// A Name is the name of a table or of another object of a database.
type Name struct {
	// Schema is empty for a default schema, and Qualified tells whether one was spelt.
	Schema    string
	Qualified bool
	Ident
}

// An Expr holds what one or more expressions refer to. Their operators do not matter to lineage.
type Expr struct {
	Refs    []Ref
	Queries []*Query
	Calls   []Name
}

// A Ref is a dotted name in an expression, such as u.email or u.*.
type Ref struct {
	Path []Ident
	// Maybe means that the name need not be a column: it could be a string, a unit or a variable.
	Maybe bool
}

// Last returns the name after the last dot.
func (r Ref) Last() Ident { return r.Path[len(r.Path)-1] }

// A Query is a SELECT or VALUES, or several of them joined by UNION and its like.
type Query struct {
	With []CTE
	Arms []*Select
}

// A CTE is one entry of a WITH clause.
type CTE struct {
	Name    Ident
	Columns []Ident
	Body    Node
}

// A Select is one arm of a query.
type Select struct {
	// Nested is set for an arm in parentheses.
	Nested *Query
	Items  []Item
	From   []Source
	// Filter holds the clauses in which a name means an input column before it means an item.
	Filter Expr
	// Order holds the clauses in which it is the other way round.
	Order Expr
}

// An Item is an entry of a select list.
type Item struct {
	Expr
	Pos   int
	Alias Ident
	// Bare means that the item is Refs[0] and takes its name.
	Bare bool
	// Unknown means that the item stands for any number of columns that are known only at run time.
	Unknown bool
	// Except lists the columns that a star leaves out.
	Except []Ident
}

// A Source is an entry of a FROM clause: a table, a subquery or a function.
type Source struct {
	Table Name
	Query *Query
	// Args is set for a function.
	Args    *Expr
	Alias   Ident
	Columns []Ident
	On      Expr
	Using   []Ident
	Natural bool
	// Pivoted means that PIVOT or UNPIVOT has given the source other columns.
	Pivoted bool
}

// A Change is an INSERT, UPDATE, DELETE or MERGE.
type Change struct {
	With   []CTE
	Target Source
	// Columns and Rows are what is inserted.
	Columns []Ident
	Rows    *Query
	Sets    []Assignment
	From    []Source
	// Deletes means that whole rows go.
	Deletes   bool
	Filter    Expr
	Returning []Item
}

// An Assignment gives a value to columns.
type Assignment struct {
	Columns []Ref
	Value   Expr
}

// A Touch is a statement that only names tables and their columns, such as TRUNCATE or COPY.
type Touch struct {
	Tables  []Name
	Columns []Ident
	Writes  bool
}

func (*Query) node()  {}
func (*Change) node() {}
func (*Touch) node()  {}
func (*Expr) node()   {}
