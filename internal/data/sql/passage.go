package sql

import (
	"slices"
	"sort"

	"github.com/ripple-graph/ripple/internal/data/sql/migrate"
	"github.com/ripple-graph/ripple/internal/data/sql/schema"
	"github.com/ripple-graph/ripple/internal/data/sql/syntax"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// A passage is SQL that waits for the schema: a whole file, or one string in code.
type passage struct {
	// From is the id of the node that holds the text.
	From string      `json:"from"`
	Text lang.Text   `json:"text"`
	Form form        `json:"form,omitempty"`
	Rank schema.Rank `json:"rank,omitempty"`
	// Migration means that a tool's comment marks the text as one.
	Migration bool `json:"migration,omitempty"`
	// Model names the table that the text builds, should it be part of a dbt project.
	Model  string  `json:"model,omitempty"`
	Macros []macro `json:"macros,omitempty"`

	// breaks holds the offsets of the text's line ends, once place has needed them.
	breaks []int
}

// A form says how surely a text is SQL.
type form uint8

const (
	// wholeFile is a .sql file.
	wholeFile form = iota
	// evident is a string whose spelling shows it to be SQL.
	evident
	// plausible reads as SQL and as a lower-case phrase. It counts if its tables exist.
	plausible
	// doubtful reads as SQL and as a sentence. It counts if all its names exist.
	doubtful
	// fragment may be a piece of a statement that is put together at run time.
	fragment
	// property is a query that stands for what a YAML file says of a table. It counts in a dbt project.
	property
)

const passages lang.Topic[*passage] = "sql/passage"

// offer leaves the passage for the linker, and its DDL for the schema.
func (p *passage) offer(out *lang.Facts, statements []syntax.Statement) {
	script := migrate.Script{Rank: p.Rank, Model: p.Model}
	if p.Form != wholeFile {
		script.Holder = graph.Qualified(p.From)
	}
	for _, s := range statements {
		if p.defines(s) {
			script.Statements = append(script.Statements, p.Text.Value[s.Start:s.End])
		}
	}
	if p.Model != "" {
		scripts.Export(out, dbtModels, script)
	} else if len(script.Statements) > 0 {
		scripts.Export(out, everything, script)
	}
	passages.Mention(out, p)
}

// defines reports whether the statement is one of the passage's contributions to the schema.
// One that another declaration holds in full is that one's.
func (p *passage) defines(s syntax.Statement) bool {
	switch s.Body.(type) {
	case *syntax.Query:
		return p.Model != ""
	case syntax.Definition:
		first, _ := p.place(s.Start)
		last, _ := p.place(s.End - 1)
		return p.Form == wholeFile || p.Form == evident && (first == p.From || first != last)
	}
	return false
}

// place is [lang.Text.Place] in logarithmic time, since a file may have many thousand uses.
func (p *passage) place(offset int) (node string, line int) {
	if p.breaks == nil {
		p.breaks = []int{}
		for i := range len(p.Text.Value) {
			if p.Text.Value[i] == '\n' {
				p.breaks = append(p.breaks, i)
			}
		}
	}
	var span lang.Span
	if i := sort.Search(len(p.Text.Spans), func(i int) bool { return p.Text.Spans[i].Offset > offset }); i > 0 {
		span = p.Text.Spans[i-1]
	}
	if line = span.Line; span.Multiline && line > 0 {
		before, _ := slices.BinarySearch(p.breaks, span.Offset)
		through, _ := slices.BinarySearch(p.breaks, offset)
		line += through - before
	}
	if span.Node == "" {
		return p.From, line
	}
	return span.Node, line
}
