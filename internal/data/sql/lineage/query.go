package lineage

import (
	"cmp"
	"slices"

	"github.com/ripple-graph/ripple/internal/data/sql/syntax"
)

func (a *analysis) query(q *syntax.Query, outer *scope, firstArm func(relation)) relation {
	outer = a.with(q.With, outer)
	r := a.arm(q.Arms[0], outer, nil)
	if len(q.Arms) == 1 {
		return r
	}
	if firstArm != nil {
		firstArm(r)
	}
	r.outputs = slices.Clone(r.outputs)
	for _, arm := range q.Arms[1:] {
		next := a.arm(arm, outer, r.outputs)
		for i, output := range next.outputs[:min(len(next.outputs), len(r.outputs))] {
			r.outputs[i].Sources = appendSources(slices.Clone(r.outputs[i].Sources), renamed(output.Sources)...)
		}
	}
	return r
}

func (a *analysis) with(ctes []syntax.CTE, outer *scope) *scope {
	if len(ctes) == 0 {
		return outer
	}
	s := &scope{outer: outer, ctes: map[string]relation{}}
	for _, cte := range ctes {
		// A recursive CTE sees its own first arm.
		define := func(r relation) { s.ctes[cte.Name.Name] = withColumns(r, cte.Columns) }
		define(a.node(cte.Body, s, define))
	}
	return s
}

// withColumns gives a relation's first columns other names.
func withColumns(r relation, names []syntax.Ident) relation {
	if len(names) == 0 {
		return r
	}
	outputs := slices.Clone(r.columns(names[0].Pos))
	for i, name := range names {
		if i == len(outputs) {
			outputs = append(outputs, Output{Sources: r.rest})
		}
		outputs[i] = Output{name, renamed(outputs[i].Sources)}
	}
	return relation{outputs: outputs}
}

// arm reads one SELECT. In a later arm of a UNION, ORDER BY names the first arm's outputs.
func (a *analysis) arm(sel *syntax.Select, outer *scope, first []Output) relation {
	s := &scope{outer: outer}
	var r relation
	if sel.Nested != nil {
		r = a.query(sel.Nested, outer, nil)
		s.bindings = []binding{{relation: r}}
	} else {
		a.from(sel.From, s)
		r = a.items(sel.Items, s)
	}
	a.expr(&sel.Filter, s)
	order := sel.Order
	order.Refs = slices.DeleteFunc(slices.Clone(order.Refs), func(ref syntax.Ref) bool {
		if len(ref.Path) > 1 {
			return false
		}
		output, ok := find(first, ref.Last().Name)
		if !ok {
			output, ok = find(r.outputs, ref.Last().Name)
		}
		a.spell(output.Sources, ref.Last().Pos)
		return ok
	})
	a.expr(&order, s)
	return r
}

func (a *analysis) from(sources []syntax.Source, s *scope) {
	first := len(s.bindings)
	for i := range sources {
		s.bindings = append(s.bindings, a.source(&sources[i], s, false))
	}
	for i := range sources {
		source, b := &sources[i], &s.bindings[first+i]
		earlier := s.bindings[:first+i]
		a.expr(&source.On, s)
		for _, name := range source.Using {
			a.unqualified(syntax.Ref{Path: []syntax.Ident{name}}, &scope{bindings: earlier})
			a.column([]binding{*b}, name, false)
			b.merged = append(b.merged, name.Name)
		}
		if source.Natural {
			a.joinNaturally(b, earlier, source.Table.Pos)
		}
	}
}

func (a *analysis) joinNaturally(b *binding, earlier []binding, pos int) {
	for _, other := range earlier {
		columns := other.columns(pos)
		for _, output := range b.columns(pos) {
			if same, ok := find(columns, output.Name); ok {
				a.useImplicit(slices.Concat(same.Sources, output.Sources))
				b.merged = append(b.merged, output.Name)
			}
		}
	}
}

func (a *analysis) source(source *syntax.Source, s *scope, write bool) binding {
	b := binding{alias: cmp.Or(source.Alias.Name, source.Table.Name), aliased: source.Alias.Name != ""}
	cte, isCTE := s.cte(source.Table)
	switch {
	case source.Query != nil:
		b.relation = a.query(source.Query, s, nil)
	case source.Args != nil:
		b.relation = relation{opaque: true, rest: renamed(a.expr(source.Args, s))}
	case isCTE:
		b.relation = cte
	case slices.ContainsFunc(s.bindings, func(b binding) bool { return b.aliased && b.alias == source.Table.Schema }) && a.Schema.Find(source.Table) == nil:
		// BigQuery joins a row with its own array: FROM orders o, o.items.
		array := syntax.Ref{Path: []syntax.Ident{{Name: source.Table.Schema}, source.Table.Ident}}
		b.relation = relation{opaque: true, rest: renamed(a.ref(array, s))}
	default:
		if b.relation = a.table(source.Table, write); b.table != nil {
			a.Bindings = append(a.Bindings, Binding{b.alias, b.table})
		}
	}
	b.relation = withColumns(b.relation, source.Columns)
	b.opaque = b.opaque || source.Pivoted
	return b
}

func (a *analysis) items(items []syntax.Item, s *scope) (r relation) {
	for i := range items {
		item := &items[i]
		if item.Bare && item.Refs[0].Last().Name == "*" {
			star := a.star(item.Refs[0], item.Except, s)
			a.expr(&syntax.Expr{Refs: item.Refs[1:], Queries: item.Queries}, s)
			r.outputs = append(r.outputs, star.outputs...)
			r.open, r.rest = appendNew(r.open, star.open...), appendSources(r.rest, star.rest...)
			r.opaque = r.opaque || star.opaque
			continue
		}
		output := Output{item.Alias, a.expr(&item.Expr, s)}
		switch {
		case item.Unknown:
			r.opaque = true
			continue
		case item.Alias.Name != "":
			output.Sources = renamed(output.Sources)
			s.items = append(s.items, output)
		case item.Bare:
			output.Ident = item.Refs[0].Last()
		default:
			// PostgreSQL names the column after the outermost function.
			output = Output{syntax.Ident{Pos: item.Pos}, renamed(output.Sources)}
			if len(item.Calls) > 0 && item.Calls[0].Pos == item.Pos {
				s.items = append(s.items, Output{item.Calls[0].Ident, output.Sources})
				output.Name = item.Calls[0].Name
			}
		}
		r.outputs = append(r.outputs, output)
	}
	if len(r.outputs) > maxOutputs {
		r.outputs, r.opaque = r.outputs[:maxOutputs], true
	}
	return r
}

// star expands * or u.* without the excepted columns.
func (a *analysis) star(star syntax.Ref, except []syntax.Ident, s *scope) (r relation) {
	bindings, qualified := s.bindings, len(star.Path) > 1
	if qualified {
		qualifier := star.Path[len(star.Path)-2]
		if bindings = s.qualified(qualifier.Name); len(bindings) > 0 {
			a.useQualifier(bindings[0], qualifier)
		}
	}
	r.opaque = len(bindings) == 0
	for _, name := range except {
		a.unqualified(syntax.Ref{Path: []syntax.Ident{name}}, &scope{bindings: bindings})
	}
	for _, b := range bindings {
		if b.hidden && !qualified {
			continue
		}
		for _, output := range b.columns(star.Last().Pos) {
			excepted := slices.ContainsFunc(except, func(name syntax.Ident) bool { return name.Name == output.Name })
			if !excepted && (qualified || !slices.Contains(b.merged, output.Name)) && len(r.outputs) <= maxOutputs {
				r.outputs = append(r.outputs, output)
			}
		}
		r.open, r.rest = appendNew(r.open, b.open...), appendSources(r.rest, b.rest...)
		r.opaque = r.opaque || b.opaque
	}
	return r
}

// expr binds an expression's names, and returns the columns that its value is made of.
func (a *analysis) expr(e *syntax.Expr, s *scope) (sources []Use) {
	a.Calls = append(a.Calls, e.Calls...)
	for _, ref := range e.Refs {
		sources = appendSources(sources, a.ref(ref, s)...)
	}
	for _, q := range e.Queries {
		for _, output := range a.query(q, s, nil).outputs {
			// The star of EXISTS (SELECT * ...) yields no value.
			spelt := slices.DeleteFunc(renamed(output.Sources), func(u Use) bool { return u.Implicit })
			sources = appendSources(sources, spelt...)
		}
	}
	return sources
}
