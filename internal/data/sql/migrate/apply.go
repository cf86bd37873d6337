package migrate

import (
	"slices"

	"github.com/ripple-graph/ripple/internal/data/sql/lineage"
	"github.com/ripple-graph/ripple/internal/data/sql/schema"
	"github.com/ripple-graph/ripple/internal/data/sql/syntax"
)

// A database is a schema that is being folded.
type database struct {
	*schema.Schema
	// last marks the merged schema, beyond which no table can be found.
	last bool
	// foreign holds the steps that are about tables of other series.
	foreign []step
	// unfilled holds the views whose columns depend on tables of other series.
	unfilled map[*schema.Table]bool
	// creators gives the holder of each table's CREATE, and dropped marks the tables that a
	// schema file drops, most likely to reset a database.
	creators map[*schema.Table]string
	dropped  map[*schema.Table]bool
}

func newDatabase(unfilled map[*schema.Table]bool) *database {
	return &database{Schema: schema.New(), unfilled: unfilled, creators: map[*schema.Table]string{}, dropped: map[*schema.Table]bool{}}
}

func (db *database) apply(s step) {
	switch d := s.Definition.(type) {
	case *syntax.CreateTable:
		db.create(d, s)
	case *syntax.AlterTable:
		if t := db.subject(d.Table, s); t != nil {
			for _, action := range d.Actions {
				db.alter(t, action, s.origin)
			}
		}
	case *syntax.Rename:
		for i, from := range d.From {
			db.rename(d.Kind, from, d.To[i], s)
		}
	case *syntax.Drop:
		for _, name := range d.Names {
			s.Definition = &syntax.Drop{Kind: d.Kind, Names: []syntax.Name{name}, On: d.On}
			db.drop(d, name, s)
		}
	case *syntax.Routine:
		o := &schema.Object{Kind: d.Kind, Schema: d.Name.Schema, Name: d.Name.Name, Created: schema.Place{Origin: s.origin, Pos: d.Name.Pos}, Routine: d}
		if d.Kind == syntax.Function {
			db.Functions[o.Name] = o
		} else if t := db.subject(d.On, s); t != nil {
			attach(t, o)
		}
	case *syntax.Use:
		db.Defaults[d.Schema] = true
	}
}

// subject returns the table that a step changes. If another series may have it, the step waits.
func (db *database) subject(name syntax.Name, s step) *schema.Table {
	t := db.Find(name)
	switch _, removed := db.Former[schema.ID(name)]; {
	case t != nil && s.origin.Rank == schema.Scratch && t.Named.Rank != schema.Scratch, name.Name == "", removed && t == nil:
		return nil
	case t != nil:
		return t
	case !db.last:
		db.foreign = append(db.foreign, s)
		return nil
	}
	if _, drops := s.Definition.(*syntax.Drop); drops || s.origin.Rank == schema.Scratch {
		return nil
	}
	// Something that Ripple does not read creates the table.
	at := schema.Place{Origin: s.origin, Pos: name.Pos}
	t = &schema.Table{Schema: name.Schema, Name: name.Name, Open: true, Named: at, Created: at}
	db.Put(t)
	return t
}

func (db *database) create(c *syntax.CreateTable, s step) {
	old := db.Exact(c.Name.Schema, c.Name.Name)
	if c.Name.Name == "" || old != nil && (c.IfNotExists || c.Temporary) && !db.dropped[old] {
		return
	}
	at := schema.Place{Origin: s.origin, Pos: c.Name.Pos}
	t := &schema.Table{Schema: c.Name.Schema, Name: c.Name.Name, View: c.Kind == syntax.View, Open: c.Open, Named: at, Created: at, Query: c.Query}
	if c.Temporary {
		t.Named.Rank = schema.Scratch
	}
	for _, name := range c.Like {
		parent := db.Find(name)
		if t.Open = t.Open || parent == nil || parent.Open; parent != nil {
			for _, column := range parent.Columns {
				addColumn(t, syntax.Column{Ident: syntax.Ident{Name: column.Name, Pos: name.Pos}, Type: column.Type, Constraints: column.Constraints}, s.origin)
			}
		}
	}
	if c.Query != nil {
		t.Listed = c.Columns
		result := db.analyze(t)
		describe(t, result)
		if slices.ContainsFunc(result.Uses, func(u lineage.Use) bool { return u.Table.Named.Rank == schema.Guessed || db.unfilled[u.Table] }) {
			db.unfilled[t] = true
		}
	} else {
		for _, column := range c.Columns {
			addColumn(t, column, s.origin)
		}
	}
	for _, rule := range c.Rules {
		db.alter(t, syntax.Action{Verb: syntax.AddRule, Rule: rule}, s.origin)
	}
	db.put(t)
	db.creators[t] = s.holder
}

// put adds a table, and forgets what the series did to any table that had the name before.
func (db *database) put(t *schema.Table) {
	db.Put(t)
	db.foreign = slices.DeleteFunc(db.foreign, func(s step) bool {
		switch d := s.Definition.(type) {
		case *syntax.AlterTable:
			return schema.ID(d.Table) == t.ID()
		case *syntax.Drop:
			return schema.ID(d.Names[0]) == t.ID()
		}
		return false
	})
}

func (db *database) rename(kind syntax.Kind, from, to syntax.Name, s step) {
	if kind == syntax.Table {
		s.Definition = &syntax.AlterTable{Table: from, Actions: []syntax.Action{{Verb: syntax.RenameTable, To: to}}}
		db.apply(s)
		return
	}
	for _, t := range db.Tables() {
		db.alter(t, syntax.Action{Verb: syntax.RenameRule, Old: from.Name, To: to}, s.origin)
	}
}

func (db *database) drop(d *syntax.Drop, name syntax.Name, s step) {
	switch {
	case s.origin.Rank != schema.Applied:
		// Outside migrations, only a table that its own creator drops is not meant to last.
		if t := db.Find(name); t != nil && (d.Kind == syntax.Table || d.Kind == syntax.View) {
			if db.dropped[t] = true; db.creators[t] == s.holder {
				t.Named.Rank = schema.Scratch
			}
		}
	case d.Kind == syntax.Table || d.Kind == syntax.View:
		if t := db.subject(name, s); t != nil {
			db.Remove(t)
			db.Former[t.ID()] = nil
		}
	case d.Kind == syntax.Function:
		delete(db.Functions, name.Name)
	default:
		found := false
		for _, t := range db.Tables() {
			if d.On.Name == "" || d.On.Name == t.Name {
				found = detach(t, func(o *schema.Object) bool {
					return o.Name == name.Name && (o.Kind == d.Kind || o.Kind == syntax.Check)
				}) || found
			}
		}
		if !found && !db.last {
			db.foreign = append(db.foreign, s)
		}
	}
}
