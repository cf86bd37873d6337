// Package lineage binds the names in a statement to the tables and columns of a schema, and follows
// each value from the columns that it is made of to the column that it ends in.
package lineage

import (
	"strings"

	"github.com/ripple-graph/ripple/internal/data/sql/schema"
	"github.com/ripple-graph/ripple/internal/data/sql/syntax"
)

// A Context is what a statement is read against.
type Context struct {
	Schema *schema.Schema
	// Historic means that the statement may spell names that were changed after it ran.
	Historic bool
	// Procedural means that a name without a qualifier may be a variable.
	Procedural bool
	// Subject is the table whose columns need no FROM clause, as in an index.
	Subject *schema.Table
	// Joined holds further tables that need none, as in a piece of a query that a model builds.
	Joined []Binding
	// Rows holds the tables that a trigger's NEW and OLD stand for.
	Rows []*schema.Table
	// Around is asked for a column whose table the text does not show. The qualifier may be empty.
	Around func(qualifier, column string) *schema.Table
}

// A Result is what a statement does with tables and columns.
type Result struct {
	Uses  []Use
	Flows []Flow
	// Outputs lists the columns that the statement returns. Open means that there may be more.
	Outputs []Output
	Open    bool
	// Bindings lists the tables of all FROM clauses.
	Bindings []Binding
	Calls    []syntax.Name
	// Unknown lists the names that should be tables or columns, but are not.
	Unknown []syntax.Ident
	// Dynamic lists the offsets of tables whose names are known only at run time.
	Dynamic []int
}

// A Use is a place that refers to a column or, if Column is empty, to a table.
type Use struct {
	Table  *schema.Table
	Column string
	Pos    int
	Write  bool
	// Implicit means that the place does not spell the name.
	Implicit bool
	// Borrowed means that the table comes from Context.Around.
	Borrowed bool
	// Named means, for an output's source, that the output has its name from this column.
	Named bool
}

// ID returns the id of the column or table.
func (u Use) ID() string {
	if u.Column == "" {
		return u.Table.ID()
	}
	return u.Table.ColumnID(u.Column)
}

// An Output is a column of a query's result. Its name is empty if the database makes one up.
type Output struct {
	syntax.Ident
	Sources []Use
}

// A Flow says that a statement stores a value that is made of one column in another.
type Flow struct{ From, To Use }

// A Binding is a table under the name by which a query knows it.
type Binding struct {
	Alias string
	Table *schema.Table
}

type analysis struct {
	Context
	Result
	guessed map[string]*schema.Table
}

// Analyze reads a query, a change, a touch or an expression.
func Analyze(node syntax.Node, c Context) Result {
	a := &analysis{Context: c}
	r := a.node(node, a.outermost(), nil)
	a.Outputs, a.Open = r.outputs, r.opaque || len(r.open) > 0
	for _, output := range a.Outputs {
		a.useImplicit(output.Sources)
	}
	return a.Result
}

// outermost returns the scope around a statement.
func (a *analysis) outermost() *scope {
	s := &scope{}
	if a.Subject != nil {
		s.bindings = append(s.bindings, binding{alias: a.Subject.Name, relation: relationOf(a.Subject)})
	}
	for _, b := range a.Joined {
		s.bindings = append(s.bindings, binding{alias: b.Alias, relation: relationOf(b.Table), aliased: b.Alias != b.Table.Name})
	}
	for _, table := range a.Rows {
		for _, alias := range []string{"new", "old"} {
			s.bindings = append(s.bindings, binding{alias: alias, relation: relationOf(table), aliased: true, hidden: true})
		}
	}
	return s
}

// node reads a statement. The callback, if any, gets the first arm of a query that has more.
func (a *analysis) node(node syntax.Node, outer *scope, firstArm func(relation)) relation {
	switch node := node.(type) {
	case *syntax.Query:
		return a.query(node, outer, firstArm)
	case *syntax.Change:
		return a.change(node, outer)
	case *syntax.Touch:
		a.touch(node)
	case *syntax.Expr:
		a.expr(node, outer)
	}
	return relation{}
}

// useImplicit records the sources that only a star has read. A star whose columns go nowhere uses none.
func (a *analysis) useImplicit(sources []Use) {
	for _, u := range sources {
		if u.Implicit {
			a.Uses = append(a.Uses, u)
		}
	}
}

// table binds a table's name, and records the use.
func (a *analysis) table(name syntax.Name, write bool) relation {
	if name.Name == "" {
		a.Dynamic = append(a.Dynamic, name.Pos)
		return relation{opaque: true, dynamic: true}
	}
	t := a.Schema.Find(name)
	if successor, removed := a.Schema.Former[schema.ID(name)]; t == nil && removed {
		if t = successor; t == nil || !a.Historic {
			a.Unknown = append(a.Unknown, name.Ident)
			return relation{opaque: true}
		}
	}
	if t == nil {
		if isSystemTable(name) || len(a.Rows) > 0 && (name.Name == "inserted" || name.Name == "deleted") {
			return relation{opaque: true}
		}
		t = a.guess(name)
	}
	a.Uses = append(a.Uses, Use{Table: t, Pos: name.Pos, Write: write})
	return relationOf(t)
}

// guess returns a table of unknown columns for a name that the schema lacks.
func (a *analysis) guess(name syntax.Name) *schema.Table {
	id := schema.ID(name)
	if a.guessed[id] == nil {
		if a.guessed == nil {
			a.guessed = map[string]*schema.Table{}
		}
		a.guessed[id] = &schema.Table{Schema: name.Schema, Name: name.Name, Open: true}
		a.guessed[id].Named.Rank = schema.Guessed
	}
	if a.Schema.HasDDL {
		a.Unknown = append(a.Unknown, name.Ident)
	}
	return a.guessed[id]
}

func isSystemTable(name syntax.Name) bool {
	switch name.Schema {
	case "information_schema", "pg_catalog", "performance_schema", "mysql", "sys":
		return true
	}
	return name.Name == "dual" || name.Name == syntax.This || strings.HasPrefix(name.Name, "pg_") || strings.HasPrefix(name.Name, "sqlite_")
}
