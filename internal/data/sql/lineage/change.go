package lineage

import (
	"slices"

	"github.com/ripple-graph/ripple/internal/data/sql/syntax"
)

func (a *analysis) change(c *syntax.Change, outer *scope) relation {
	outer = a.with(c.With, outer)
	s := &scope{outer: outer}
	target := a.target(c, s)
	columns := a.written(target, c.Columns)
	if c.Rows != nil {
		if len(c.Columns) == 0 {
			columns = a.writtenWhole(target, c.Target.Table.Pos)
		}
		rows := a.query(c.Rows, outer, nil)
		for i, output := range rows.outputs {
			// Columns of unknown number would shift the positions.
			if a.useImplicit(output.Sources); i < len(columns) && !rows.opaque && len(rows.open) == 0 {
				a.flow(output.Sources, columns[i])
			}
		}
		s.outer = a.rowScope(c, outer)
	}
	for _, alias := range []string{"excluded", "inserted", "deleted"} {
		s.bindings = append(s.bindings, binding{alias: alias, relation: target.relation, aliased: true, hidden: true})
	}
	for _, set := range c.Sets {
		sources := a.expr(&set.Value, s)
		for _, column := range set.Columns {
			a.flow(sources, a.assigned(column, target, s))
		}
	}
	a.expr(&c.Filter, s)
	return a.items(c.Returning, s)
}

// target binds the tables of a change, and returns the one that it writes.
func (a *analysis) target(c *syntax.Change, s *scope) binding {
	name := c.Target.Table
	// In UPDATE u SET ... FROM users u, the FROM clause defines the target.
	i := slices.IndexFunc(c.From, func(from syntax.Source) bool {
		return from.Alias.Name == name.Name || from.Alias.Name == "" && from.Table.Name == name.Name && from.Table.Schema == name.Schema
	})
	if i < 0 || name.Name == "" || c.Target.Alias.Name != "" {
		s.bindings = append(s.bindings, a.source(&c.Target, s, true))
		a.from(c.From, s)
		return s.bindings[0]
	}
	a.from(c.From, s)
	if t := s.bindings[i].table; t != nil {
		a.Uses = append(a.Uses, Use{Table: t, Pos: c.From[i].Table.Pos, Write: true})
	}
	return s.bindings[i]
}

// rowScope returns the scope in which MySQL's ON DUPLICATE KEY UPDATE sees the inserted query's tables.
func (a *analysis) rowScope(c *syntax.Change, outer *scope) *scope {
	if len(c.Sets) == 0 {
		return outer
	}
	s := &scope{outer: outer}
	again := analysis{Context: a.Context, guessed: a.guessed}
	again.from(c.Rows.Arms[0].From, s)
	return s
}

// written binds a list of columns that are written, and returns each one's uses.
func (a *analysis) written(target binding, names []syntax.Ident) (columns [][]Use) {
	for _, name := range names {
		var uses []Use
		if name.Name != "" {
			uses = a.writing(func() { a.column([]binding{target}, name, false) })
		}
		columns = append(columns, uses)
	}
	return columns
}

// writtenWhole records that all columns are written, by position.
func (a *analysis) writtenWhole(target binding, pos int) (columns [][]Use) {
	for _, output := range target.columns(pos) {
		columns = append(columns, a.writing(func() { a.useImplicit(output.Sources) }))
	}
	return columns
}

// assigned binds the left side of an assignment, which in MySQL may be a column of a joined table.
func (a *analysis) assigned(column syntax.Ref, target binding, s *scope) []Use {
	return a.writing(func() {
		if len(column.Path) > 1 {
			a.ref(column, s)
		} else if _, ok := a.listed(target.relation, column.Last()); ok {
			return
		} else if len(target.open) > 0 || target.opaque {
			a.column([]binding{target}, column.Last(), false)
		} else if _, ok := a.among(s.bindings, column.Last()); !ok {
			a.unknown(column.Last(), false)
		}
	})
}

// writing marks the uses that bind records as writes, and returns them.
func (a *analysis) writing(bind func()) []Use {
	before := len(a.Uses)
	bind()
	for i := before; i < len(a.Uses); i++ {
		a.Uses[i].Write = true
	}
	return slices.Clone(a.Uses[before:])
}

func (a *analysis) flow(sources, targets []Use) {
	for _, to := range targets {
		for _, from := range sources {
			if to.Column != "" && (from.Table != to.Table || from.Column != to.Column) {
				a.Flows = append(a.Flows, Flow{from, to})
			}
		}
	}
}

func (a *analysis) touch(t *syntax.Touch) {
	for _, name := range t.Tables {
		target := binding{relation: a.table(name, t.Writes)}
		if t.Writes {
			a.written(target, t.Columns)
			continue
		}
		for _, column := range t.Columns {
			a.column([]binding{target}, column, false)
		}
	}
}
