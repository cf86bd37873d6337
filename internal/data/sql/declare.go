package sql

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/data/sql/schema"
	"github.com/ripple-graph/ripple/internal/data/sql/syntax"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// A Declaration is a table as something other than DDL describes it, such as a model's class.
type Declaration struct {
	// Schema is empty for the default one. Names may be in any letter case.
	Schema  string           `json:"schema,omitempty"`
	Name    string           `json:"name"`
	Line    int              `json:"line,omitempty"`
	Columns []DeclaredColumn `json:"columns,omitempty"`
	// Open means that the table may have more columns, so that SQL which names another is not at fault.
	Open bool `json:"open,omitempty"`
	// Aliases lists further names by which queries know the table.
	Aliases []TableName `json:"aliases,omitempty"`
	// Otherwise lists the names that other settings would give the table. If DDL creates one, the
	// declaration is void.
	Otherwise []TableName `json:"otherwise,omitempty"`
	// If is a key under which something must be exported for the declaration to count.
	If string `json:"if,omitempty"`
	// Data is the CSV file that the table is loaded from. Its lines then count in that file.
	Data string `json:"data,omitempty"`
}

// A TableName is a table's name with its schema, which is empty for the default one.
type TableName struct {
	Schema string `json:"schema,omitempty"`
	Name   string `json:"name"`
}

func spelt(names []TableName) (list []syntax.Name) {
	for _, name := range names {
		list = append(list, schema.NameOf(name.Schema, name.Name))
	}
	return list
}

// A DeclaredColumn is a column of a Declaration.
type DeclaredColumn struct {
	Name string `json:"name"`
	Type string `json:"type,omitempty"`
	// Line is 0 for a column that comes from another file, which then stands at the table's line.
	Line int `json:"line,omitempty"`
}

const declarations lang.Topic[Declaration] = "sql/declaration"

// Declare offers a table, during extraction or resolution. Unless DDL creates or has dropped a table
// of that name, [Today] will have it, SQL will bind to it, and its nodes will stand at the declared lines.
// Several declarations of one table add up.
func Declare(out *lang.Facts, d Declaration) {
	declarations.Mention(out, d)
	d.Line, d.Columns = 0, slices.Clone(d.Columns)
	for i := range d.Columns {
		d.Columns[i].Line = 0
	}
	declarations.Export(out, everything, d)
}

// declaredTables puts first the tables that are loaded from data, since others may be their aliases.
func declaredTables(s *lang.Scope) []*schema.Table {
	var loaded, tables []*schema.Table
	counts := map[string]int{}
	for _, found := range declarations.Lookup(s, everything) {
		at := declaredAt(found.Path, counts[found.Path])
		counts[found.Path]++
		name := schema.NameOf(found.Value.Schema, found.Value.Name)
		t := &schema.Table{Schema: name.Schema, Name: name.Name, Open: found.Value.Open, Named: at, Created: at}
		t.Aliases, t.Otherwise = spelt(found.Value.Aliases), spelt(found.Value.Otherwise)
		for i, c := range found.Value.Columns {
			if at.Pos = i; c.Name != "" && t.Column(c.Name) == nil {
				t.Columns = append(t.Columns, &schema.Column{Name: strings.ToLower(c.Name), Type: c.Type, Named: at})
			}
		}
		switch {
		case t.Name == "" || found.Value.If != "" && len(s.Lookup(found.Value.If)) == 0:
		case found.Value.Data != "":
			loaded = append(loaded, t)
		default:
			tables = append(tables, t)
		}
	}
	return append(loaded, tables...)
}

// declaredAt returns the place of a file's nth declaration. A column's Pos is its index in that.
func declaredAt(path string, n int) schema.Place {
	return schema.Place{Origin: schema.Origin{Path: path, Script: n, Rank: schema.Declared}}
}

// linkDeclarations makes the nodes of what only this file's declarations define.
func linkDeclarations(s *lang.Scope, list []Declaration) {
	today := Today(s)
	for n, d := range list {
		name, origin := schema.NameOf(d.Schema, d.Name), declaredAt(s.Path, n).Origin
		t := cmp.Or(today.Exact(name.Schema, name.Name), today.Aliases[schema.ID(name)])
		if t == nil {
			continue
		}
		add := func(n graph.Node) {
			n.Path = d.Data
			s.Nodes = append(s.Nodes, n)
		}
		if t.Named.Origin == origin {
			add(tableNode(t, d.Line))
		}
		for i, declared := range d.Columns {
			switch c := t.Column(declared.Name); {
			case c == nil:
			case c.Named.Origin == origin && c.Named.Pos == i:
				add(columnNode(t, c, cmp.Or(declared.Line, d.Line)))
			case len(d.Aliases) > 0 && declared.Line > 0:
				// A source describes a column that is defined elsewhere.
				s.Exact(graph.FileID(s.Path), graph.Reads, t.ColumnID(c.Name), declared.Line)
			}
			if d.Data != "" && t.Column(declared.Name) != nil {
				s.Exact(t.ColumnID(declared.Name), graph.Mirrors, graph.FilePartID(d.Data, declared.Name), 0)
			}
		}
		if d.Data != "" {
			s.Exact(graph.FileID(d.Data), graph.Feeds, t.ID(), 0)
		}
	}
}

// tableNode returns a node without a span, as befits one whose lines belong to something else.
func tableNode(t *schema.Table, line int) graph.Node {
	n := graph.Node{ID: t.ID(), Type: graph.Table, Layer: graph.DataLayer, Name: t.Name, Line: line}
	if t.View {
		n.Type = graph.View
	}
	return n
}

func columnNode(t *schema.Table, c *schema.Column, line int) graph.Node {
	return graph.Node{
		ID: t.ColumnID(c.Name), Type: graph.Column, Layer: graph.DataLayer, Name: c.Name, Parent: t.ID(),
		Line: line, Signature: c.Signature(),
	}
}
