package sql

import (
	"slices"

	"github.com/ripple-graph/ripple/internal/data/sql/lineage"
	"github.com/ripple-graph/ripple/internal/data/sql/schema"
	"github.com/ripple-graph/ripple/internal/data/sql/syntax"
	"github.com/ripple-graph/ripple/internal/graph"
)

// A definition is a statement of DDL in the file that is being linked.
type definition struct {
	site
	origin schema.Origin
	// length is that of the statement's text.
	length int
}

// linkDefinitions makes the nodes and edges of what is left today of a passage's DDL, and reports
// whether it has any. The script's number counts the earlier passages of the file that have.
func (l *linker) linkDefinitions(p *passage, statements []syntax.Statement, script int) bool {
	origin := schema.Origin{Path: l.Path, Script: script, Rank: p.Rank}
	for _, st := range statements {
		if !p.defines(st) {
			continue
		}
		d := definition{site{p, st.Start}, origin, st.End - st.Start}
		for _, t := range l.today.ShapedBy(origin) {
			l.linkTable(d, t)
		}
		for _, f := range l.today.Functions {
			if d.holds(f.Created) {
				l.linkObject(d, nil, f)
			}
		}
		l.noteFault(p, st)
		origin.Statement++
	}
	return origin.Statement > 0
}

func (d definition) holds(place schema.Place) bool { return place.Same(d.origin) }

func (d definition) applied() bool { return d.origin.Rank == schema.Applied }

// spanning returns the statement's node, with the lines of two offsets in it.
func (d definition) spanning(n graph.Node, start, end int) graph.Node {
	// The name may come from a constant in another place.
	if holder, line := d.place(start); line == 0 || d.Form != wholeFile && holder != d.From {
		start = 0
	}
	n.Start = max(1, d.line(start))
	n.End = max(n.Start, d.line(end-1))
	if !n.Holds(n.Line) {
		n.Line = n.Start
	}
	if d.applied() {
		n.Traits, n.Summary = graph.Applied, "An applied migration defines it: change it in a new migration."
	}
	return n
}

// linkTable adds those parts of a table that the statement has given their present names.
func (l *linker) linkTable(d definition, t *schema.Table) {
	live := l.today.Exact(t.Schema, t.Name)
	if d.holds(t.Named) && t == live {
		l.Nodes = append(l.Nodes, d.spanning(tableNode(t, d.line(t.Named.Pos)), 0, d.length))
	} else if d.holds(t.Named) && live != nil && !d.applied() {
		l.edge(d.site, t.Named.Pos, graph.Edge{Type: graph.DependsOn, To: live.ID()})
	}
	for _, c := range t.Columns {
		switch {
		case !d.holds(c.Named) || live == nil:
		case live.Column(c.Name) == c:
			l.Nodes = append(l.Nodes, d.spanning(columnNode(live, c, d.line(c.Named.Pos)), c.Named.Pos, c.Named.Pos+1))
		case d.applied():
		case live.Column(c.Name) != nil:
			// A snapshot or a test defines the table again, and has to keep up.
			l.edge(d.site, c.Named.Pos, graph.Edge{Type: graph.DependsOn, To: live.ColumnID(c.Name)})
		case t.Named.Rank != schema.Scratch:
			l.Unresolved(c.Name, d.line(c.Named.Pos))
		}
	}
	if t.Query != nil && d.holds(t.Created) {
		l.linkQuery(d, t, t == live)
	}
	for _, o := range t.Objects {
		if d.holds(o.Created) && live != nil {
			l.linkObject(d, live, o)
		}
	}
}

// linkQuery derives a view, a model or a copied table from what its query reads: each column from
// its sources, and the whole from the rest.
func (l *linker) linkQuery(d definition, t *schema.Table, live bool) {
	if d.applied() && !t.View {
		// The rows were copied once.
		return
	}
	result := lineage.Analyze(t.Query, lineage.Context{Schema: l.today, Historic: d.applied()})
	if !live && !d.applied() {
		l.record(d.site, "", result)
		return
	}
	if l.today.Exact(t.Schema, t.Name) == nil {
		return
	}
	claimed := map[lineage.Use]bool{}
	for i, output := range result.Outputs {
		if i < len(t.Listed) {
			output.Ident = t.Listed[i].Ident
		}
		c := l.today.Exact(t.Schema, t.Name).Successor(output.Name)
		if c == nil {
			continue
		}
		for _, u := range output.Sources {
			verb := graph.DerivedFrom
			if u.Implicit && u.Named && u.Column == c.Name && !d.applied() {
				// A star hands on the column under whatever name it has.
				verb = graph.Inherits
			}
			l.use(d.site, t.ColumnID(c.Name), verb, u)
			u.Named = false
			claimed[u] = true
		}
	}
	for _, u := range result.Uses {
		if u.Named = false; !claimed[u] {
			l.use(d.site, t.ID(), graph.DerivedFrom, u)
		}
	}
	l.recordRest(d.site, t.ID(), result)
}

// linkObject adds an index, a constraint, a policy or a trigger of a table, or a function.
func (l *linker) linkObject(d definition, t *schema.Table, o *schema.Object) {
	n := graph.Node{ID: o.ID, Type: o.NodeType(), Layer: graph.DataLayer, Name: o.Name, Line: d.line(o.Created.Pos)}
	owner := o.ID
	if t != nil && !slices.Contains(t.Objects, o) && !d.applied() {
		// It belongs to a second definition of the table, for which the file stands.
		owner = ""
	}
	if o.Routine != nil {
		n.Signature = o.Routine.Signature
		if l.linkRoutine(d, owner, t, o.Routine); owner != "" {
			l.Nodes = append(l.Nodes, d.spanning(n, 0, d.length))
		}
		return
	}
	start := o.Rule.Pos
	if o.Rule.Statement {
		start = 0
	}
	if l.linkRule(d, owner, t, o.Rule) && owner != "" {
		l.Nodes = append(l.Nodes, d.spanning(n, start, o.Rule.End))
	}
}

// linkRule adds the uses of a rule, and reports whether it needs a node for them. A database renames
// the columns of a constraint by itself, so in an applied migration those uses are implicit.
func (l *linker) linkRule(d definition, owner string, t *schema.Table, r *syntax.Rule) (used bool) {
	context := lineage.Context{Schema: l.today, Historic: d.applied(), Subject: t}
	result := lineage.Analyze(&r.Expr, context)
	follows := d.applied() && (r.Kind == syntax.Check || r.Kind == syntax.ForeignKey)
	if r.Kind == syntax.ForeignKey {
		l.linkForeignKey(d, owner == "", r, result.Uses)
	}
	// A constraint within a column's definition goes with that.
	result.Uses = slices.DeleteFunc(result.Uses, func(u lineage.Use) bool { return u.Pos < r.Pos && !r.Statement })
	if r.Statement {
		result.Uses = append(result.Uses, lineage.Use{Table: t, Pos: r.TablePos})
	}
	for i := range result.Uses {
		result.Uses[i].Implicit = result.Uses[i].Implicit || follows
	}
	if d.applied() {
		result.Unknown = nil
	}
	l.record(d.site, owner, result)
	return len(result.Uses)+len(result.Calls) > 0
}

// linkForeignKey makes each referring column depend on the one that it refers to.
func (l *linker) linkForeignKey(d definition, copied bool, r *syntax.Rule, referring []lineage.Use) {
	columns := r.TargetColumns
	target := l.today.Find(r.Target)
	if len(columns) == 0 && target != nil {
		for _, c := range target.PrimaryKey() {
			columns = append(columns, syntax.Ident{Name: c.Name, Pos: r.Target.Pos})
		}
	}
	result := lineage.Analyze(&syntax.Touch{Tables: []syntax.Name{r.Target}, Columns: columns}, lineage.Context{Schema: l.today, Historic: d.applied()})
	// The first use is that of the table, which goes with the first column.
	for i, u := range result.Uses {
		if i = max(0, i-1); i >= len(referring) {
			break
		}
		owner := referring[i].ID()
		if copied {
			owner = ""
		}
		u.Implicit = d.applied() || u.Column != "" && len(r.TargetColumns) == 0
		l.use(d.site, owner, graph.DependsOn, u)
	}
	if !d.applied() {
		l.recordRest(d.site, "", result)
	}
}

func (l *linker) linkRoutine(d definition, owner string, t *schema.Table, r *syntax.Routine) {
	// A database rewrites its triggers when a column is renamed, but not the text of a function.
	context := lineage.Context{Schema: l.today, Historic: d.applied() && t != nil, Procedural: true}
	if t == nil {
		context.Rows = l.today.Triggering(r.Name.Name)
	} else {
		context.Rows = []*schema.Table{t}
		head := context
		head.Subject, head.Procedural = t, false
		l.record(d.site, owner, lineage.Analyze(&r.Head, head))
		l.use(d.site, owner, graph.DependsOn, lineage.Use{Table: t, Pos: r.On.Pos})
	}
	for _, st := range r.Body {
		l.record(d.site, owner, lineage.Analyze(st.Body, context))
	}
}
