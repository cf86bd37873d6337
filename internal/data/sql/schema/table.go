package schema

import (
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/data/sql/syntax"
	"github.com/ripple-graph/ripple/internal/graph"
)

// A Table is a table or a view.
type Table struct {
	Schema, Name string
	View         bool
	Columns      []*Column
	// Open means that the table may have columns besides these.
	Open bool
	// Objects holds the indexes, constraints, policies and triggers.
	Objects []*Object
	// Former gives, for each name that a column has lost, its next name, or "" if it was dropped.
	Former map[string]string
	// Named is where the table got its name, and Created is where it was created.
	Named, Created Place
	// Query fills the table, and is part of the statement at Created.
	Query *syntax.Query
	// Listed names the query's outputs by position, where the statement does.
	Listed []syntax.Column
	// Model means that the table is a dbt model, and so is built anew from its query.
	Model bool
	// Aliases and Otherwise are those of the table's declaration.
	Aliases, Otherwise []syntax.Name
}

// A Column is a column of a table or view.
type Column struct {
	Name, Type, Constraints string
	// Named is where the column got its name.
	Named Place
}

// A Place is an offset in a statement.
type Place struct {
	Origin
	Pos int
}

// An Origin identifies a statement in a way that edits elsewhere in its file leave alone.
type Origin struct {
	Path string
	// Script counts the file's texts that define something, and Statement such statements in the text.
	Script, Statement int
	Rank              Rank
}

// Same reports whether both are one statement. A temporary table has a rank of its own.
func (o Origin) Same(other Origin) bool {
	return o.key() == other.key() && (o.Rank == Declared) == (other.Rank == Declared)
}

func (o Origin) key() Origin { return Origin{Path: o.Path, Script: o.Script, Statement: o.Statement} }

// Rank says how much a definition counts. Of several, the one of the lowest rank wins.
type Rank uint8

// The ranks.
const (
	// Applied is DDL in a migration. It is history, and is never edited.
	Applied Rank = iota
	// Written is any other DDL.
	Written
	// Declared is a model's class or a dbt source.
	Declared
	// Scratch is a temporary table, or one that a test creates.
	Scratch
	// Guessed is a table that only queries name.
	Guessed
)

// NameOf returns the name of a table as a query would spell it.
func NameOf(schema, table string) syntax.Name {
	return syntax.Name{Schema: syntax.SchemaName(schema), Qualified: schema != "", Ident: syntax.Ident{Name: strings.ToLower(table)}}
}

// ID returns the id that a table of just that name would have.
func ID(name syntax.Name) string { return graph.TableID(name.Schema, name.Name) }

// ID returns the id of the table's node.
func (t *Table) ID() string { return graph.TableID(t.Schema, t.Name) }

// ColumnID returns the id of the node of one of the table's columns.
func (t *Table) ColumnID(column string) string { return graph.ColumnID(t.Schema, t.Name, column) }

// Column returns the column with the name, in any letter case, or nil.
func (t *Table) Column(name string) *Column {
	name = strings.ToLower(name)
	if i := slices.IndexFunc(t.Columns, func(c *Column) bool { return c.Name == name }); i >= 0 {
		return t.Columns[i]
	}
	return nil
}

// Successor returns the column that has or once had the name, or nil.
func (t *Table) Successor(name string) *Column {
	for range len(t.Former) + 1 {
		if c := t.Column(name); c != nil {
			return c
		}
		name = t.Former[name]
	}
	return nil
}

// PrimaryKey returns the columns of the table's primary key.
func (t *Table) PrimaryKey() (key []*Column) {
	for _, o := range t.Objects {
		if o.Rule != nil && o.Rule.Primary {
			for _, ref := range o.Rule.Expr.Refs {
				key = append(key, t.Successor(ref.Last().Name))
			}
			return slices.DeleteFunc(key, func(c *Column) bool { return c == nil })
		}
	}
	return slices.DeleteFunc(slices.Clone(t.Columns), func(c *Column) bool { return !strings.Contains(c.Constraints, "primary key") })
}

// Signature returns the column's type and constraints.
func (c *Column) Signature() string { return strings.TrimSpace(c.Type + " " + c.Constraints) }
