package sql

import (
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ripple-graph/ripple/internal/data/sql/dbt"
	"github.com/ripple-graph/ripple/internal/data/sql/schema"
	"github.com/ripple-graph/ripple/internal/data/tabular"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

const (
	projects lang.Topic[dbt.Project] = "dbt/project"
	// macros holds ids by the name under which they are called.
	macros lang.Topic[string] = "dbt/macro"
)

// inProject reports whether one of the repository's dbt projects has the relation to the file.
func inProject(s *lang.Scope, relation func(dbt.Project, string) bool, file string) bool {
	all := lang.Memo(s, string(projects), func(s *lang.Scope) []lang.Found[dbt.Project] { return projects.Lookup(s, everything) })
	return slices.ContainsFunc(all, func(p lang.Found[dbt.Project]) bool { return relation(p.Value, file) })
}

func extractProject(file *lang.File, out *lang.Facts) {
	root := tabular.ParseYAML(file, out)
	if root == nil {
		root = &yaml.Node{}
	}
	projects.Export(out, everything, dbt.ReadProject(path.Dir(file.Path), root))
}

func extractProperties(file *lang.File, out *lang.Facts) {
	if !dbt.MayHoldProperties(file.Text) || strings.EqualFold(path.Base(file.Path), projectFile) {
		return
	}
	root := tabular.ParseYAML(file, out)
	if root == nil {
		return
	}
	properties := dbt.ReadProperties(root)
	for _, source := range properties.Sources {
		d := Declaration{
			Schema: source.Schema, Name: source.Table, Line: source.Line, Open: true,
			Aliases: []TableName{{source.Group, source.Name}}, If: string(projects) + ":" + everything,
		}
		for _, c := range source.Columns {
			d.Columns = append(d.Columns, DeclaredColumn(c))
		}
		Declare(out, d)
	}
	for _, query := range properties.Queries {
		passages.Mention(out, &passage{From: graph.FileID(file.Path), Text: query, Form: property, Rank: schema.Written})
	}
}

// declareSeeds is the second pass over dbt_project.yml. It makes a table of each seed, whose nodes
// stand in the seed's file.
func declareSeeds(s *lang.Scope) {
	for _, project := range projects.Lookup(s, everything) {
		for _, file := range tabular.Files(s) {
			if project.Path != s.Path || !project.Value.Loads(file) {
				continue
			}
			d := Declaration{Name: dbt.ModelName(file, ""), Line: 1, Data: file}
			for _, loadedInto := range project.Value.SeedSchemas {
				d.Aliases = append(d.Aliases, TableName{loadedInto, d.Name})
			}
			for _, part := range tabular.PartsOf(s, file) {
				d.Columns = append(d.Columns, DeclaredColumn{Name: part.Name()})
			}
			d.Open = d.Columns == nil
			Declare(&s.Facts, d)
		}
	}
}

// defineMacros makes a node of each macro.
func defineMacros(p *passage, file string, out *lang.Facts) {
	seen := map[string]int{}
	for _, m := range dbt.Macros(p.Text.Value) {
		seen[m.Text]++
		n := graph.Node{
			ID: graph.CodeID(file, graph.Nth(m.Text, seen[m.Text])), Type: graph.Function, Layer: graph.DataLayer,
			Name: m.Text, Signature: lang.OneLine(m.Signature),
		}
		_, n.Line = p.place(m.Offset)
		_, n.End = p.place(m.End - 1)
		n.Start = n.Line
		out.Nodes = append(out.Nodes, n)
		// adapter.dispatch runs default__name or postgres__name for name.
		if _, dispatched, ok := strings.Cut(m.Text, "__"); ok {
			macros.Export(out, dispatched, n.ID)
		}
		macros.Export(out, m.Text, n.ID)
		p.Macros = append(p.Macros, macro{n.ID, m.Offset, m.End})
	}
}

// A macro is the node that holds a passage's text between two offsets.
type macro struct {
	ID    string `json:"id"`
	Start int    `json:"start"`
	End   int    `json:"end"`
}

// linkMacros adds the calls of macros. A model's columns have no edges to them, so all of it depends on each.
func (l *linker) linkMacros(p *passage) {
	if !strings.Contains(p.Text.Value, "{") || !inProject(l.Scope, dbt.Project.Holds, l.Path) {
		return
	}
	for _, call := range dbt.Calls(p.Text.Value) {
		e := graph.Edge{Type: graph.Calls}
		if i := slices.IndexFunc(p.Macros, func(m macro) bool { return m.Start <= call.Offset && call.Offset < m.End }); i >= 0 {
			if e.From = p.Macros[i].ID; call.Offset == p.Macros[i].Start {
				continue
			}
		} else if t := l.today.Table("", p.Model); t != nil {
			e.From, e.Type = t.ID(), graph.DerivedFrom
		}
		for _, found := range macros.Lookup(l.Scope, call.Text) {
			e.To = found.Value
			l.edge(site{p, 0}, call.Offset, e)
		}
	}
}
