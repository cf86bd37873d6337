// Package migrate folds a repository's DDL into today's schema, without running any of it.
//
// Scripts that run one after the other form a series: a folder of migrations, or one schema file.
// Each series is folded on its own, so that the folders of two dialects leave each other alone.
// The results are then merged, and what a series did to another's tables is applied last.
package migrate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/data/sql/lineage"
	"github.com/ripple-graph/ripple/internal/data/sql/schema"
	"github.com/ripple-graph/ripple/internal/data/sql/syntax"
)

// A Script is the DDL of one file, or of one string in it.
type Script struct {
	Path string `json:"-"`
	// Number counts the scripts of the file.
	Number int `json:"-"`
	// Holder names the declaration that holds the string.
	Holder     string      `json:"holder,omitempty"`
	Rank       schema.Rank `json:"rank,omitempty"`
	Statements []string    `json:"statements"`
	// Model names the table that the script's one query builds, for a dbt model.
	Model string `json:"model,omitempty"`
}

// A step is a definition and where it stands.
type step struct {
	syntax.Definition
	origin schema.Origin
	holder string
}

// Fold returns the schema that the scripts leave. The declared tables fill in what no script creates.
func Fold(scripts []Script, declared []*schema.Table) *schema.Schema {
	scripts = slices.Clone(scripts)
	slices.SortStableFunc(scripts, func(a, b Script) int {
		return cmp.Or(cmp.Compare(a.Rank, b.Rank), comparePaths(a.Path, b.Path), a.Number-b.Number)
	})
	unfilled := map[*schema.Table]bool{}
	var all []*database
	bySeries := map[string]*database{}
	for _, script := range scripts {
		key := series(script)
		if bySeries[key] == nil {
			bySeries[key] = newDatabase(unfilled)
			all = append(all, bySeries[key])
		}
		bySeries[key].run(script)
	}

	today := newDatabase(unfilled)
	today.last = true
	today.merge(all)
	for _, db := range all {
		for _, s := range db.foreign {
			today.apply(s)
		}
	}
	for _, t := range declared {
		today.declare(t)
	}
	for _, t := range slices.Concat(today.Tables(), today.Copies) {
		today.fill(t)
		t.Open = t.Open || t.Named.Rank == schema.Scratch && t.Query == nil
		today.HasDDL = today.HasDDL || t.Named.Rank <= schema.Written && !t.Open && t.Query == nil
	}
	for _, script := range scripts {
		if script.Rank == schema.Applied {
			today.Migrations = append(today.Migrations, script.Path)
		}
	}
	today.Finish()
	return today.Schema
}

func (db *database) run(script Script) {
	for i, text := range script.Statements {
		s := step{origin: schema.Origin{Path: script.Path, Script: script.Number, Statement: i, Rank: script.Rank}, holder: script.Path + script.Holder}
		parse := syntax.ParseStatement
		if script.Model != "" {
			parse = syntax.ParseModel
		}
		switch body := parse(text).Body.(type) {
		case syntax.Definition:
			s.Definition = body
			db.apply(s)
		case *syntax.Query:
			at := schema.Place{Origin: s.origin}
			t := &schema.Table{Name: strings.ToLower(script.Model), Named: at, Created: at, Query: body, Model: true}
			db.Put(t)
			db.unfilled[t] = true
		}
	}
}

// merge joins the series' tables. The first definition of the lowest rank wins, and gains the
// columns that only other dialects have.
func (db *database) merge(all []*database) {
	var tables []*schema.Table
	for _, other := range all {
		tables = append(tables, other.Tables()...)
		maps.Copy(db.Defaults, other.Defaults)
		for id, t := range other.Former {
			db.Former[id] = t
		}
		for name, f := range other.Functions {
			db.Functions[name] = cmp.Or(db.Functions[name], f)
		}
	}
	slices.SortStableFunc(tables, func(a, b *schema.Table) int { return cmp.Compare(a.Named.Rank, b.Named.Rank) })
	for _, t := range tables {
		first := db.Exact(t.Schema, t.Name)
		if _, removed := db.Former[t.ID()]; first == nil && (!removed || t.Named.Rank == schema.Applied) {
			db.Put(t)
			continue
		}
		db.Copies = append(db.Copies, t)
		if first != nil && (t.Named.Rank < schema.Scratch || first.Named.Rank == schema.Scratch) && t.Query == nil {
			adoptColumns(first, t)
		}
	}
}

// adoptColumns adds the other table's columns, except those that a snapshot has kept after a migration removed them.
func adoptColumns(t, other *schema.Table) {
	for _, c := range other.Columns {
		if _, removed := t.Former[c.Name]; t.Column(c.Name) == nil && (!removed || c.Named.Rank == schema.Applied) {
			t.Columns = append(t.Columns, c)
		}
	}
}

func (db *database) declare(t *schema.Table) {
	first := cmp.Or(db.Exact(t.Schema, t.Name), db.Aliases[t.ID()])
	for _, name := range t.Otherwise {
		if other := db.Find(name); first == nil && other != nil && other.Named.Rank < schema.Declared {
			return
		}
	}
	switch _, removed := db.Former[t.ID()]; {
	case removed:
		return
	case first == nil:
		db.Put(t)
	case first.Named.Rank == schema.Scratch:
		db.Put(t)
		db.Copies = append(db.Copies, first)
	case first.Open || first.Named.Rank == schema.Declared:
		adoptColumns(first, t)
	}
	for _, alias := range t.Aliases {
		db.Aliases[schema.ID(alias)] = cmp.Or(db.Exact(t.Schema, t.Name), first)
	}
}

// fill gives a view its columns, after the views that it reads.
func (db *database) fill(t *schema.Table) {
	if !db.unfilled[t] {
		return
	}
	delete(db.unfilled, t)
	for _, u := range db.analyze(t).Uses {
		db.fill(u.Table)
	}
	describe(t, db.analyze(t))
}

func (db *database) analyze(t *schema.Table) lineage.Result {
	return lineage.Analyze(t.Query, lineage.Context{Schema: db.Schema, Historic: t.Created.Rank == schema.Applied})
}

// describe makes a query's outputs the columns of its table. Columns that were added later stay.
func describe(t *schema.Table, result lineage.Result) {
	later := slices.DeleteFunc(t.Columns, func(c *schema.Column) bool { return c.Named.Origin == t.Created.Origin })
	t.Columns, t.Open = nil, result.Open && len(t.Listed) == 0
	for i := range max(len(result.Outputs), len(t.Listed)) {
		var c syntax.Column
		if i < len(t.Listed) {
			c = t.Listed[i]
		} else {
			c.Ident = result.Outputs[i].Ident
		}
		if _, removed := t.Former[c.Name]; !removed && t.Column(c.Name) == nil {
			addColumn(t, c, t.Created.Origin)
		}
	}
	t.Columns = append(t.Columns, slices.DeleteFunc(later, func(c *schema.Column) bool { return t.Column(c.Name) != nil })...)
}
