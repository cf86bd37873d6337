package sql_test

import (
	"strings"
	"testing"

	"github.com/ripple-graph/ripple/internal/catalog"
	"github.com/ripple-graph/ripple/internal/config"
	"github.com/ripple-graph/ripple/internal/data/sql"
	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/marker"
)

func TestMarkers(t *testing.T) {
	marker.Run(t, catalog.For(config.Default()), "testdata/*.txtar")
}

func TestDeclare(t *testing.T) {
	// A model file holds a table's name and then its columns, one to a line.
	models := &lang.Language{Name: "model", Files: []string{"*.model"}, Extract: func(file *lang.File, out *lang.Facts) {
		names := strings.Fields(string(file.Text))
		d := sql.Declaration{Name: names[0], Line: 1}
		for i, name := range names[1:] {
			d.Columns = append(d.Columns, sql.DeclaredColumn{Name: name, Line: i + 2})
		}
		sql.Declare(out, d)
	}}
	marker.Check(t, lang.Join(sql.Set(), lang.Set{Languages: []*lang.Language{models}}), marker.Files{
		"user.model":  "Users\nid\nEmail\n",
		"order.model": "orders\nid\nstale\n",
		"schema.sql":  "CREATE TABLE orders (id int, user_id int);\n",
		"report.sql": `SELECT email --@ reads(column:users.email)
			FROM users JOIN orders ON user_id = users.id --@ reads(column:orders.user_id, column:users.id)
			WHERE stale --@ unresolved(stale)`,
	}, `node column:users.email @ user.model:3
		node table:orders @ schema.sql:1
		no node column:orders.stale`)
}
