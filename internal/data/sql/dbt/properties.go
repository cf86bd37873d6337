package dbt

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ripple-graph/ripple/internal/lang"
)

// Properties is what a YAML file says of a project's tables.
type Properties struct {
	Sources []Source
	// Queries holds, for each table that the file describes or tests, a query that names the same
	// columns on the same lines.
	Queries []lang.Text
}

// A Source is a table that something other than dbt fills.
type Source struct {
	// Group and Name are what source() is given. Schema and Table are the names in the database.
	Group, Name, Schema, Table string
	Line                       int
	Columns                    []Column
}

// A Column is a column that a source is said to have.
type Column struct {
	Name, Type string
	Line       int
}

// MayHoldProperties spares most YAML files from being parsed.
func MayHoldProperties(text []byte) bool {
	return slices.ContainsFunc([]string{"models:", "sources:", "seeds:", "snapshots:", "semantic_models:", "unit_tests:", "exposures:"}, func(key string) bool {
		return bytes.HasPrefix(text, []byte(key)) || bytes.Contains(text, []byte("\n"+key))
	})
}

// ReadProperties reads sources, and the columns that descriptions, tests and semantic models name.
func ReadProperties(root *yaml.Node) Properties {
	var p Properties
	for _, group := range items(root, "sources") {
		for _, table := range items(group, "tables") {
			p.source(group, table)
		}
	}
	for _, model := range items(root, "models", "seeds", "snapshots") {
		name := field(model, "name")
		p.query("ref('"+name.Value+"')", name.Line, slices.Concat(columnNames(items(model, "columns")), p.tests(model)))
	}
	for _, model := range items(root, "semantic_models") {
		var parts []lang.Text
		for _, part := range items(model, "entities", "dimensions", "measures") {
			if expr := field(part, "expr"); expr.Value != "" {
				parts = append(parts, expression(expr))
			} else {
				parts = append(parts, column(field(part, "name")))
			}
		}
		p.query(field(model, "model").Value, field(model, "model").Line, parts)
	}
	for _, test := range items(root, "unit_tests") {
		model := field(test, "model")
		p.query("ref('"+model.Value+"')", model.Line, rowKeys(field(test, "expect")))
		for _, given := range items(test, "given") {
			p.query(field(given, "input").Value, field(given, "input").Line, rowKeys(given))
		}
	}
	for _, exposure := range items(root, "exposures") {
		for _, table := range items(exposure, "depends_on") {
			p.query(table.Value, table.Line, nil)
		}
	}
	return p
}

func (p *Properties) source(group, table *yaml.Node) {
	s := Source{Group: field(group, "name").Value, Name: field(table, "name").Value, Line: field(table, "name").Line}
	s.Schema, s.Table = cmp.Or(plain(field(group, "schema")), s.Group), cmp.Or(plain(field(table, "identifier")), s.Name)
	for _, c := range items(table, "columns") {
		s.Columns = append(s.Columns, Column{field(c, "name").Value, field(c, "data_type").Value, field(c, "name").Line})
	}
	p.Sources = append(p.Sources, s)
	if parts := p.tests(table); parts != nil {
		p.query("source('"+s.Group+"', '"+s.Name+"')", s.Line, parts)
	}
}

// tests returns what a table's tests and settings name of its own columns, and adds a query for
// each other table that they relate it to.
func (p *Properties) tests(table *yaml.Node) (parts []lang.Text) {
	walk(table, func(key string, value *yaml.Node) {
		switch key {
		case "relationships", "arguments":
			if to := field(value, "to"); field(value, "field").Value != "" {
				p.query(to.Value, to.Line, []lang.Text{column(field(value, "field"))})
			}
		case "where", "column_name", "loaded_at_field", "expression":
			// The expression of a column's test goes on from that column: ">= 0".
			if plain(value) != "" && !strings.ContainsAny(value.Value[:1], "<>=!") {
				parts = append(parts, expression(value))
			}
		case "combination_of_columns":
			for _, name := range value.Content {
				parts = append(parts, expression(name))
			}
		}
	})
	return parts
}

// query adds a query of the table that a call of ref or source gives.
func (p *Properties) query(call string, line int, parts []lang.Text) {
	if call = strings.Trim(call, "{} "); !strings.HasPrefix(call, "ref(") && !strings.HasPrefix(call, "source(") {
		return
	}
	query := at("SELECT 1", line)
	for _, part := range parts {
		query.Value += ", "
		query.Append(part)
	}
	query.Append(at("\nFROM {{ "+call+" }}", line))
	p.Queries = append(p.Queries, query)
}

func columnNames(columns []*yaml.Node) (parts []lang.Text) {
	for _, c := range columns {
		if name := field(c, "name"); name.Value != "" {
			parts = append(parts, column(name))
		}
	}
	return parts
}

// rowKeys returns the columns in the rows of a unit test.
func rowKeys(fixture *yaml.Node) (parts []lang.Text) {
	for _, row := range items(fixture, "rows") {
		for i := 0; row.Kind == yaml.MappingNode && i < len(row.Content); i += 2 {
			parts = append(parts, column(row.Content[i]))
		}
	}
	return parts
}

func column(name *yaml.Node) lang.Text {
	if strings.Contains(strings.Trim(name.Value, "."), ".") {
		return expression(name)
	}
	return at(`"`+strings.Trim(name.Value, "\"`")+`"`, name.Line)
}

func expression(n *yaml.Node) lang.Text {
	if n.Style == yaml.LiteralStyle || n.Style == yaml.FoldedStyle {
		return lang.Text{Value: "(" + n.Value + ")", Spans: []lang.Span{{Line: n.Line + 1, Multiline: n.Style == yaml.LiteralStyle}}}
	}
	return at("("+n.Value+")", n.Line)
}

func at(text string, line int) lang.Text {
	return lang.Text{Value: text, Spans: []lang.Span{{Line: line}}}
}

// plain returns a scalar's text, unless that is a template.
func plain(n *yaml.Node) string {
	if strings.Contains(n.Value, "{") {
		return ""
	}
	return n.Value
}
