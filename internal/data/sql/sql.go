// Package sql puts databases into the graph: the tables that DDL leaves, and every use of them in
// .sql files and in strings in code.
//
// The first two passes export each text's DDL and leave the text as a mention. Linking folds all DDL
// into [Today]'s schema and binds each text against it. Models join in through [Declare].
package sql

import (
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

const projectFile = "dbt_project.yml"

// Set returns the readers of SQL and of dbt projects. It claims all YAML, so it belongs after the
// sets that resolve particular YAML files.
func Set() lang.Set {
	seeds := &lang.Resolver{Resolve: func(run lang.Run, paths []string) { lang.Each(run, paths, declareSeeds) }}
	return lang.Set{
		Languages: []*lang.Language{
			{Name: "sql", Layer: graph.DataLayer, Files: []string{"*.sql", "*.ddl", "*.pgsql", "*.psql"}, Extract: extractFile},
			{Name: "dbt", Layer: graph.DataLayer, Files: []string{projectFile}, Extract: extractProject, Resolver: seeds},
			{Name: "yaml", Layer: graph.DataLayer, Files: []string{"*.yml", "*.yaml"}, Extract: extractProperties},
		},
		Observers: []*lang.Observer{{Text: observeText}},
		Linkers:   []*lang.Linker{passages.Linker(link), declarations.Linker(linkDeclarations)},
	}
}
