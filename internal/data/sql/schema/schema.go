// Package schema describes the tables of a repository's databases as they are today.
package schema

import (
	"maps"
	"slices"

	"github.com/ripple-graph/ripple/internal/data/sql/syntax"
)

// A Schema holds tables, views and functions. Its names are in lower case. Once folded it is
// shared between goroutines, and must not be changed.
type Schema struct {
	// tables holds the namesakes of all schemas under their one name.
	tables    map[string][]*Table
	Functions map[string]*Object
	// Copies holds further definitions of tables: a snapshot's, another dialect's or a test's.
	Copies []*Table
	// Former gives, for the id of a table that migrations removed, the table that has taken its
	// place, or nil.
	Former map[string]*Table
	// Aliases gives the tables that have a second name, as dbt's sources do, by that name's id.
	Aliases map[string]*Table
	// Defaults holds the schemas and databases that scripts make the default one.
	Defaults map[string]bool
	// HasDDL means that the repository creates tables, outside its tests.
	HasDDL bool
	// Migrations lists the files of applied DDL.
	Migrations []string

	shaped map[Origin][]*Table
}

// New returns an empty schema.
func New() *Schema {
	return &Schema{
		tables: map[string][]*Table{}, Functions: map[string]*Object{},
		Former: map[string]*Table{}, Aliases: map[string]*Table{}, Defaults: map[string]bool{},
	}
}

// Table returns the table that a query means by a name, in any letter case, or nil.
// The schema's name may be empty.
func (s *Schema) Table(schema, name string) *Table {
	return s.Find(NameOf(schema, name))
}

// Find returns the table that a query means by a name, or nil. A name without a schema means the
// table of the default schema, or else the only one of that name.
func (s *Schema) Find(name syntax.Name) *Table {
	if t := s.Exact(name.Schema, name.Name); t != nil {
		return t
	}
	if t := s.Aliases[ID(name)]; t != nil {
		return t
	}
	if s.Defaults[name.Schema] {
		return s.Exact("", name.Name)
	}
	if namesakes := s.tables[name.Name]; len(namesakes) == 1 && !name.Qualified {
		return namesakes[0]
	}
	return nil
}

// Exact returns the table of just that schema and name, or nil.
func (s *Schema) Exact(schema, name string) *Table {
	for _, t := range s.tables[name] {
		if t.Schema == schema {
			return t
		}
	}
	return nil
}

// Tables returns all tables and views, ordered by name.
func (s *Schema) Tables() []*Table {
	var all []*Table
	for _, name := range slices.Sorted(maps.Keys(s.tables)) {
		all = append(all, s.tables[name]...)
	}
	return all
}

// Put adds a table, in place of any other of its name.
func (s *Schema) Put(t *Table) {
	s.Remove(t)
	s.tables[t.Name] = append(s.tables[t.Name], t)
	delete(s.Former, t.ID())
}

// Remove takes out the table of that table's name.
func (s *Schema) Remove(t *Table) {
	s.tables[t.Name] = slices.DeleteFunc(s.tables[t.Name], func(other *Table) bool { return other.Schema == t.Schema })
}
