package lineage

import (
	"slices"

	"github.com/ripple-graph/ripple/internal/data/sql/schema"
	"github.com/ripple-graph/ripple/internal/data/sql/syntax"
)

// Stars and CTEs can multiply columns without end, so both counts are bounded.
const (
	maxOutputs = 2048
	maxSources = 256
)

// A relation is something with columns: a table, a subquery, a CTE or a function.
type relation struct {
	// table is set for a table or view, whose columns then stand for the outputs.
	table   *schema.Table
	outputs []Output
	// open lists the tables of which any further column comes through.
	open []*schema.Table
	// opaque means that there are further columns, which are made of the rest.
	opaque bool
	rest   []Use
	// dynamic means that the relation is a table whose name is known only at run time.
	dynamic bool
}

func relationOf(t *schema.Table) relation {
	r := relation{table: t}
	if t.Open {
		r.open = []*schema.Table{t}
	}
	return r
}

// columns returns the outputs as a star at the offset gives them.
func (r relation) columns(pos int) []Output {
	if r.table == nil {
		return r.outputs
	}
	outputs := make([]Output, len(r.table.Columns))
	for i, c := range r.table.Columns {
		outputs[i] = Output{syntax.Ident{Name: c.Name, Pos: pos}, unspelt(r.table, c.Name, pos)}
	}
	return outputs
}

func unspelt(t *schema.Table, column string, pos int) []Use {
	return []Use{{Table: t, Column: column, Pos: pos, Implicit: true, Named: true}}
}

// A binding is a relation in a FROM clause.
type binding struct {
	relation
	alias string
	// aliased means that the alias is not the table's own name.
	aliased bool
	// hidden means that the columns need a qualifier, as those of EXCLUDED do.
	hidden bool
	// merged lists the columns that USING has joined to an earlier binding's.
	merged []string
}

// A scope holds the names that one level of a query defines.
type scope struct {
	outer    *scope
	ctes     map[string]relation
	bindings []binding
	// items holds the outputs so far, which later clauses may name.
	items []Output
}

func (s *scope) cte(name syntax.Name) (relation, bool) {
	for ; s != nil && !name.Qualified; s = s.outer {
		if r, ok := s.ctes[name.Name]; ok {
			return r, true
		}
	}
	return relation{}, false
}

// qualified returns the bindings that the nearest scope has for an alias. Only NEW and OLD can have several.
func (s *scope) qualified(alias string) (found []binding) {
	for ; s != nil && len(found) == 0; s = s.outer {
		for _, b := range s.bindings {
			if b.alias == alias && alias != "" {
				found = append(found, b)
			}
		}
	}
	return found
}

// ref binds a name in an expression, and returns the columns that its value is made of.
func (a *analysis) ref(ref syntax.Ref, s *scope) []Use {
	path := ref.Path
	if ref.Last().Name == "*" {
		return a.wholeRow(ref, s)
	}
	// The qualifier may follow a schema, and the column may be followed by a struct's fields.
	for i := range len(path) - 1 {
		if bindings := s.qualified(path[i].Name); len(bindings) > 0 {
			a.useQualifier(bindings[0], path[i])
			return a.column(bindings, path[i+1], ref.Maybe || len(bindings) > 1)
		}
	}
	if len(path) == 1 {
		return a.unqualified(ref, s)
	}
	for level := s; level != nil; level = level.outer {
		if sources, ok := a.among(level.bindings, path[0]); ok {
			return sources
		}
	}
	if qualifier := path[len(path)-2].Name; qualifier != "" {
		return a.borrow(qualifier, ref.Last(), ref.Maybe || a.Procedural)
	}
	return a.unqualified(syntax.Ref{Path: path[len(path)-1:], Maybe: true}, s)
}

// useQualifier records that a qualifier spells a table's name.
func (a *analysis) useQualifier(b binding, qualifier syntax.Ident) {
	if b.table != nil && !b.aliased {
		a.Uses = append(a.Uses, Use{Table: b.table, Pos: qualifier.Pos})
	}
}

func (a *analysis) unqualified(ref syntax.Ref, s *scope) []Use {
	name, maybe := ref.Path[0], ref.Maybe || a.Procedural
	hasTables := false
	for level := s; level != nil; level = level.outer {
		if sources, ok := a.among(level.bindings, name); ok {
			return sources
		}
		visible := slices.DeleteFunc(slices.Clone(level.bindings), func(b binding) bool { return b.hidden })
		hasTables = hasTables || len(visible) > 0
		// In "lower(a) AS a ... WHERE a", the name means the input.
		if item, ok := find(level.items, name.Name); ok && !slices.ContainsFunc(item.Sources, func(u Use) bool { return u.Column == name.Name }) {
			return item.Sources
		}
		if whole := level.qualified(name.Name); len(whole) > 0 && len(whole[0].open) == 0 {
			return a.wholeRow(syntax.Ref{Path: []syntax.Ident{name, {Name: "*", Pos: name.Pos}}}, level)
		}
		if slices.ContainsFunc(visible, func(b binding) bool { return b.opaque || len(b.open) > 0 }) {
			return a.unlisted(visible, name, maybe)
		}
	}
	if !hasTables {
		return a.borrow("", name, true)
	}
	a.unknown(name, maybe)
	return nil
}

// column binds a name that a qualifier or a statement's form assigns to the bindings.
func (a *analysis) column(bindings []binding, name syntax.Ident, maybe bool) (sources []Use) {
	for _, b := range bindings {
		if found, ok := a.listed(b.relation, name); ok {
			sources = append(sources, found...)
		} else {
			sources = append(sources, a.unlisted([]binding{b}, name, maybe)...)
		}
	}
	return sources
}

// among binds a name to every visible binding that is known to have it: to several, after USING.
func (a *analysis) among(bindings []binding, name syntax.Ident) (sources []Use, found bool) {
	for _, b := range bindings {
		if b.hidden || found && !slices.Contains(b.merged, name.Name) {
			continue
		}
		if more, ok := a.listed(b.relation, name); ok {
			sources, found = append(sources, more...), true
		}
	}
	return sources, found
}

// listed binds a name to a column that the relation is known to have.
func (a *analysis) listed(r relation, name syntax.Ident) ([]Use, bool) {
	if r.table == nil {
		output, ok := find(r.outputs, name.Name)
		return a.spell(output.Sources, name.Pos), ok
	}
	c := r.table.Column(name.Name)
	if c == nil && a.Historic {
		c = r.table.Successor(name.Name)
	}
	if c == nil {
		return nil, false
	}
	return a.spell(unspelt(r.table, c.Name, name.Pos), name.Pos), true
}

// unlisted binds a name that none of the bindings is known to have, if just one table can have it.
func (a *analysis) unlisted(bindings []binding, name syntax.Ident, maybe bool) (rest []Use) {
	var open []*schema.Table
	opaque := false
	for _, b := range bindings {
		if b.dynamic && len(bindings) == 1 {
			return a.borrow("", name, true)
		}
		open, opaque, rest = appendNew(open, b.open...), opaque || b.opaque, append(rest, b.rest...)
	}
	if opaque || name.Name == "" {
		return rest
	}
	spelt := func(u Use) bool { return u.Table == open[0] && u.Column == name.Name }
	if len(open) == 1 && (!maybe || slices.ContainsFunc(a.Uses, spelt)) {
		if _, removed := open[0].Former[name.Name]; !removed {
			return a.spell(unspelt(open[0], name.Name, name.Pos), name.Pos)
		}
	}
	a.unknown(name, maybe || name.Name == "rowid" || name.Name == "ctid")
	return nil
}

// borrow binds a column whose table the text does not show.
func (a *analysis) borrow(qualifier string, name syntax.Ident, maybe bool) []Use {
	if a.Around != nil {
		if t := a.Around(qualifier, name.Name); t != nil {
			u := Use{Table: t, Column: name.Name, Pos: name.Pos, Borrowed: true}
			a.Uses = append(a.Uses, u)
			return []Use{u}
		}
	}
	a.unknown(name, maybe)
	return nil
}

func (a *analysis) unknown(name syntax.Ident, maybe bool) {
	if !maybe {
		a.Unknown = append(a.Unknown, name)
	}
}

// spell records that the offset spells the name of a column with these sources. It so spells the
// name of each source that has given the column its own.
func (a *analysis) spell(sources []Use, pos int) (spelt []Use) {
	for _, u := range sources {
		if !u.Named || !u.Implicit {
			spelt = appendSources(spelt, u)
		}
		if u.Named {
			u.Pos, u.Implicit = pos, false
			if !slices.ContainsFunc(a.Uses[max(0, len(a.Uses)-len(sources)):], func(v Use) bool { return v == u }) {
				a.Uses = append(a.Uses, u)
			}
			spelt = appendSources(spelt, u)
		}
	}
	return spelt
}

// wholeRow returns the sources of all columns of u.* within an expression.
func (a *analysis) wholeRow(star syntax.Ref, s *scope) (sources []Use) {
	r := a.star(star, nil, s)
	for _, output := range r.outputs {
		sources = appendSources(sources, output.Sources...)
	}
	a.useImplicit(sources)
	return renamed(appendSources(sources, r.rest...))
}

func find(outputs []Output, name string) (Output, bool) {
	if i := slices.IndexFunc(outputs, func(o Output) bool { return o.Name == name }); i >= 0 && name != "" {
		return outputs[i], true
	}
	return Output{}, false
}

// renamed returns the sources for an output that does not have its name from them.
func renamed(sources []Use) []Use {
	sources = slices.Clone(sources)
	for i := range sources {
		sources[i].Named = false
	}
	return sources
}

func appendSources(sources []Use, more ...Use) []Use {
	return appendNew(sources, more[:max(0, min(len(more), maxSources-len(sources)))]...)
}

func appendNew[T comparable](list []T, more ...T) []T {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
