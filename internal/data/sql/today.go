package sql

import (
	"github.com/ripple-graph/ripple/internal/data/sql/dbt"
	"github.com/ripple-graph/ripple/internal/data/sql/migrate"
	"github.com/ripple-graph/ripple/internal/data/sql/schema"
	"github.com/ripple-graph/ripple/internal/lang"
)

// scripts holds the DDL of all files under the one key, everything, and under dbtModels the files
// that are models if a project has them.
const scripts lang.Topic[migrate.Script] = "sql/script"

const (
	everything = ""
	dbtModels  = "models"
)

// Today returns the schema that all DDL and all declarations leave. It is for linkers, which must
// not change it. Each of its tables and columns has a node.
func Today(s *lang.Scope) *schema.Schema {
	return lang.Memo(s, "sql/today", func(s *lang.Scope) *schema.Schema {
		var all []migrate.Script
		counts := map[string]int{}
		for _, found := range scripts.Lookup(s, everything) {
			script := found.Value
			script.Path, script.Number = found.Path, counts[found.Path]
			counts[found.Path]++
			all = append(all, script)
		}
		if len(projects.Lookup(s, everything)) > 0 {
			for _, found := range scripts.Lookup(s, dbtModels) {
				if script := found.Value; inProject(s, dbt.Project.Builds, found.Path) {
					script.Path, script.Rank = found.Path, schema.Written
					all = append(all, script)
				}
			}
		}
		return migrate.Fold(all, declaredTables(s))
	})
}
