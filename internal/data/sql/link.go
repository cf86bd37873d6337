package sql

import (
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/data/sql/dbt"
	"github.com/ripple-graph/ripple/internal/data/sql/lineage"
	"github.com/ripple-graph/ripple/internal/data/sql/migrate"
	"github.com/ripple-graph/ripple/internal/data/sql/schema"
	"github.com/ripple-graph/ripple/internal/data/sql/syntax"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// A linker binds the SQL of one file.
type linker struct {
	*lang.Scope
	today *schema.Schema
	// guessed holds the ids of the nodes that were made because only queries name them.
	guessed map[string]bool
	around  surroundings
}

// A site is a passage, and the offset in it from which a statement's positions count.
type site struct {
	*passage
	base int
}

func (at site) place(pos int) (node string, line int) { return at.passage.place(at.base + pos) }

func (at site) line(pos int) int {
	_, line := at.place(pos)
	return line
}

func link(s *lang.Scope, all []*passage) {
	l := &linker{Scope: s, today: Today(s), guessed: map[string]bool{}}
	parsed := make([][]syntax.Statement, len(all))
	script := 0
	for i, p := range all {
		if p.Form == fragment || p.Form == property && !inProject(s, dbt.Project.Holds, s.Path) {
			continue
		}
		if p.Model != "" && inProject(s, dbt.Project.Builds, s.Path) {
			p.Rank, p.Migration = schema.Written, false
		} else {
			p.Model = ""
		}
		if p.Form == wholeFile {
			l.linkMacros(p)
		}
		parsed[i] = parse(p)
		if l.linkDefinitions(p, parsed[i], script) {
			script++
		}
		parsed[i] = slices.DeleteFunc(parsed[i], func(st syntax.Statement) bool {
			return p.defines(st) || l.isHistory(p) || !l.believes(p, st)
		})
	}
	for i, p := range all {
		for _, st := range parsed[i] {
			l.linkStatement(p, st)
		}
	}
	for _, p := range all {
		if p.Form == fragment && !l.isHistory(p) {
			l.linkFragment(p)
		}
	}
}

// isHistory reports whether the passage is part of a migration that has run, and so uses nothing any more.
func (l *linker) isHistory(p *passage) bool {
	return p.Migration && p.Rank != schema.Scratch || p.Rank == schema.Applied && migrate.Among(l.Path, l.today.Migrations)
}

// believes reports whether a statement is SQL, which for some only the schema can tell. It notes the tables of those that are.
func (l *linker) believes(p *passage, st syntax.Statement) bool {
	result := lineage.Analyze(st.Body, lineage.Context{Schema: l.today})
	defined := slices.ContainsFunc(result.Uses, func(u lineage.Use) bool { return u.Table.Named.Rank != schema.Guessed })
	if p.Form == plausible && !defined || p.Form == doubtful && (!defined || len(result.Unknown) > 0) {
		return false
	}
	l.around.add(p.From, result.Bindings)
	return true
}

func (l *linker) linkStatement(p *passage, st syntax.Statement) {
	context := lineage.Context{Schema: l.today}
	if p.Form != wholeFile {
		context.Around = l.around.lookup(l.today, p.From)
	}
	result := lineage.Analyze(st.Body, context)
	l.record(site{p, 0}, "", result)
	l.noteFault(p, st)
}

func (l *linker) noteFault(p *passage, st syntax.Statement) {
	if st.Fault == syntax.NoFault || p.Form != wholeFile && (st.Body == nil || st.Fault == len(p.Text.Value)) {
		return
	}
	near, _, _ := strings.Cut(p.Text.Value[st.Fault:min(st.Fault+30, len(p.Text.Value))], "\n")
	near = strings.ToValidUTF8(strings.ReplaceAll(near, lang.Hole, "…"), "")
	if near == "" {
		l.Partial(site{p, 0}.line(st.End-1), "the SQL ends in the middle of a statement, so its columns may be incomplete")
		return
	}
	l.Partial(site{p, 0}.line(st.Fault), "the SQL was not understood near %q, so the statement's columns may be incomplete", near)
}

// record adds a statement's edges and gaps. They start at the owner or, if that is empty, at what holds each use.
func (l *linker) record(at site, owner string, result lineage.Result) {
	for _, u := range result.Uses {
		verb := graph.Reads
		if u.Write {
			verb = graph.Writes
		}
		l.use(at, owner, verb, u)
	}
	for _, flow := range result.Flows {
		// The statement spells both names, and so it is what a rename breaks, not the column that it fills.
		flow.From.Implicit = true
		l.use(at, flow.To.ID(), graph.DerivedFrom, flow.From)
	}
	l.recordRest(at, owner, result)
}

// recordRest adds a statement's calls of stored functions, and the names that mean nothing.
func (l *linker) recordRest(at site, owner string, result lineage.Result) {
	for _, call := range result.Calls {
		if f := l.today.Functions[call.Name]; f != nil && (call.Schema == "" || call.Schema == f.Schema) {
			l.edge(at, call.Pos, graph.Edge{From: owner, Type: graph.Calls, To: f.ID})
		}
	}
	for _, name := range result.Unknown {
		l.Unresolved(name.Name, at.line(name.Pos))
	}
	for _, pos := range result.Dynamic {
		l.Partial(at.line(pos), "a table's name in this SQL is known only at run time, so its columns are not traced")
	}
}

// use adds the edge of one use, and the nodes of a table or column that nothing defines.
func (l *linker) use(at site, owner string, verb graph.EdgeType, u lineage.Use) {
	e := graph.Edge{From: owner, Type: verb, To: u.ID(), Implicit: u.Implicit}
	if u.Borrowed {
		e.Confidence, e.Rule = graph.Inferred, "table of the SQL around it"
	}
	l.edge(at, u.Pos, e)
	if u.Table.Named.Rank == schema.Guessed {
		l.guess(tableNode(u.Table, at.line(u.Pos)))
	}
	if u.Column != "" && u.Table.Column(u.Column) == nil {
		l.guess(columnNode(u.Table, &schema.Column{Name: u.Column}, at.line(u.Pos)))
	}
}

func (l *linker) edge(at site, pos int, e graph.Edge) {
	holder, line := at.place(pos)
	if e.Line = line; e.From == "" {
		e.From = holder
	}
	if e.Confidence == "" {
		e.Confidence = graph.Exact
	}
	if e.From != e.To {
		l.Edges = append(l.Edges, e)
	}
}

func (l *linker) guess(n graph.Node) {
	if !l.guessed[n.ID] {
		l.guessed[n.ID] = true
		n.Line, n.Signature, n.Summary = max(n.Line, 1), "undefined", "Queries name it, but nothing in the repository defines it."
		l.Nodes = append(l.Nodes, n)
	}
}
