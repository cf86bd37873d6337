package sql

import (
	"slices"

	"github.com/ripple-graph/ripple/internal/data/sql/lineage"
	"github.com/ripple-graph/ripple/internal/data/sql/schema"
	"github.com/ripple-graph/ripple/internal/data/sql/syntax"
	"github.com/ripple-graph/ripple/internal/lang"
)

// linkFragment binds a piece of a statement to the tables of the statements around it. Since it may
// be no SQL at all, it defines nothing and leaves a gap only if some of it binds.
func (l *linker) linkFragment(p *passage) {
	query, _ := syntax.ParseFragment(p.Text.Value)
	result := lineage.Analyze(query, lineage.Context{Schema: l.today, Around: l.around.lookup(l.today, p.From)})
	result.Uses = slices.DeleteFunc(result.Uses, func(u lineage.Use) bool { return u.Table.Named.Rank == schema.Guessed })
	if len(result.Uses) > 0 {
		result.Dynamic = nil
		l.record(site{p, 0}, "", result)
	}
}

// A Clause is a piece of a query on a known table, such as the condition that a model's Where is given.
type Clause struct {
	// From is the id of the node that holds the text.
	From  string
	Text  lang.Text
	Table *schema.Table
	// Alias is a second name of the table, if it has one.
	Alias string
}

// LinkClauses adds the uses in a file's clauses. Each sees the tables that its holder's clauses join.
func LinkClauses(s *lang.Scope, clauses []Clause) {
	l := &linker{Scope: s, today: Today(s), guessed: map[string]bool{}}
	queries := make([]*syntax.Query, len(clauses))
	for i, c := range clauses {
		if c.Alias != "" {
			l.around.add(c.From, []lineage.Binding{{Alias: c.Alias, Table: c.Table}})
		}
		if queries[i], _ = syntax.ParseFragment(c.Text.Value); queries[i] != nil {
			l.around.add(c.From, lineage.Analyze(queries[i], lineage.Context{Schema: l.today}).Bindings)
		}
	}
	named := func(qualifier, column string) *schema.Table {
		if t := l.today.Table("", qualifier); t != nil && t.Column(column) != nil {
			return t
		}
		return nil
	}
	for i, c := range clauses {
		if queries[i] != nil {
			context := lineage.Context{Schema: l.today, Subject: c.Table, Joined: l.around.byHolder[c.From], Around: named}
			l.record(site{&passage{From: c.From, Text: c.Text, Form: fragment}, 0}, "", lineage.Analyze(queries[i], context))
		}
	}
}

// surroundings holds the tables that a file's statements bind, by the node that holds each statement.
type surroundings struct {
	inFile   []lineage.Binding
	byHolder map[string][]lineage.Binding
}

func (s *surroundings) add(holder string, bindings []lineage.Binding) {
	if s.byHolder == nil {
		s.byHolder = map[string][]lineage.Binding{}
	}
	for _, b := range bindings {
		if !slices.Contains(s.byHolder[holder], b) {
			s.byHolder[holder] = append(s.byHolder[holder], b)
		}
		if !slices.Contains(s.inFile, b) {
			s.inFile = append(s.inFile, b)
		}
	}
}

// lookup returns the function that finds a column's table for the SQL of one holder. The holder's
// own statements decide. A qualifier may also be an alias from elsewhere in the file, or a table's name.
func (s *surroundings) lookup(today *schema.Schema, holder string) func(qualifier, column string) *schema.Table {
	return func(qualifier, column string) *schema.Table {
		found := having(s.byHolder[holder], qualifier, column)
		if len(found) == 0 && qualifier != "" {
			found = having(s.inFile, qualifier, column)
		}
		if t := today.Table("", qualifier); len(found) == 0 && t != nil && len(s.inFile) > 0 && t.Column(column) != nil {
			return t
		}
		if len(found) != 1 {
			return nil
		}
		return found[0]
	}
}

// having returns the tables that have the column, among those that the qualifier may mean.
func having(bindings []lineage.Binding, qualifier, column string) (tables []*schema.Table) {
	for _, b := range bindings {
		if (qualifier == "" || qualifier == b.Alias) && b.Table.Column(column) != nil && !slices.Contains(tables, b.Table) {
			tables = append(tables, b.Table)
		}
	}
	return tables
}
