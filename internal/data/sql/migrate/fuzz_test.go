package migrate_test

import (
	"path/filepath"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/ripple-graph/ripple/internal/data/sql/lineage"
	"github.com/ripple-graph/ripple/internal/data/sql/migrate"
	"github.com/ripple-graph/ripple/internal/data/sql/syntax"
)

// FuzzSQL checks that any text can be parsed, folded and bound, and that all positions lie in it.
func FuzzSQL(f *testing.F) {
	paths, _ := filepath.Glob("../testdata/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			if filepath.Ext(file.Name) == ".sql" {
				f.Add(string(file.Data))
			}
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		syntax.Opens(text)
		text, _ = migrate.Up(text)
		statements := syntax.Parse(text)
		script := migrate.Script{Statements: []string{"CREATE TABLE users (id int, email text)"}}
		for _, s := range statements {
			if s.Start < 0 || s.End < s.Start || s.End > len(text) || s.Fault > len(text) {
				t.Fatalf("a statement spans %d to %d, with a fault at %d, in %d bytes", s.Start, s.End, s.Fault, len(text))
			}
			if _, defines := s.Body.(syntax.Definition); defines {
				script.Statements = append(script.Statements, text[s.Start:s.End])
			}
		}
		today := migrate.Fold([]migrate.Script{script, {Path: "model.sql", Model: "model", Statements: []string{text}}}, nil)
		statements = append(statements, syntax.ParseModel(text))
		if fragment, ok := syntax.ParseFragment(text); ok {
			statements = append(statements, syntax.Statement{Body: fragment})
		}
		for _, s := range statements {
			for _, u := range lineage.Analyze(s.Body, lineage.Context{Schema: today}).Uses {
				if u.Pos < 0 || u.Pos > len(text) {
					t.Fatalf("a use of %s is at %d, in %d bytes", u.ID(), u.Pos, len(text))
				}
			}
		}
	})
}
