package sql_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ripple-graph/ripple/internal/data/sql"
	"github.com/ripple-graph/ripple/internal/marker"
)

// What is nested too deeply is a gap, and what multiplies is bounded; the next statement is read all the same.
func TestLimits(t *testing.T) {
	const n = 300
	var doubling strings.Builder
	doubling.WriteString("WITH c0 AS (SELECT * FROM users)")
	for i := 1; i < 40; i++ {
		fmt.Fprintf(&doubling, ", c%d AS (SELECT * FROM c%d a, c%[2]d b)", i, i-1)
	}
	for name, statement := range map[string]string{
		"parentheses": "SELECT " + strings.Repeat("(", n) + "1" + strings.Repeat(")", n) + "; --@ partial()",
		"subqueries":  strings.Repeat("SELECT * FROM (", n) + "SELECT 1" + strings.Repeat(") t", n) + "; --@ partial()",
		"cases":       "SELECT " + strings.Repeat("CASE WHEN ", n) + "1; --@ partial()",
		"intervals":   "SELECT " + strings.Repeat("INTERVAL (", n) + "1; --@ partial()",
		"open quote":  "SELECT 'never closed; --@ partial()",
		"stars":       doubling.String() + " SELECT * FROM c39; --@ implicit(column:users.id)",
	} {
		t.Run(name, func(t *testing.T) {
			marker.Check(t, sql.Set(), marker.Files{
				"schema.sql": "CREATE TABLE users (id int, email text);\n",
				"query.sql":  statement + "\nSELECT email FROM users; --@ reads(column:users.email)\n",
			}, "")
		})
	}
}
