package sql

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ripple-graph/ripple/internal/data/sql/migrate"
	"github.com/ripple-graph/ripple/internal/data/sql/syntax"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// observeText keeps a string that may be SQL. It sees every string of every file, and turns most
// away by their first two words, without allocating.
func observeText(s *lang.Scope, from string, text lang.Text) {
	opening := syntax.Opens(text.Value)
	if opening == syntax.NoSQL || !utf8.ValidString(text.Value) {
		return
	}
	holder := graph.Qualified(from)
	if migrate.Undoes(s.Path, holder) {
		return
	}
	p := &passage{From: from, Text: text, Rank: migrate.RankOf(s.Path, holder, false)}
	if opening == syntax.OpensStatement {
		p.Text.Value, p.Migration = migrate.Up(text.Value)
		statements := syntax.Parse(p.Text.Value)
		if form, ok := formOf(p.Text.Value, statements); ok {
			p.Form = form
			p.offer(&s.Facts, statements)
			return
		}
	}
	if _, ok := syntax.ParseFragment(text.Value); ok {
		p.Form, p.Text = fragment, text
		p.offer(&s.Facts, nil)
	}
}

// formOf tells SQL from prose that starts like it, by the first statement that names a table.
func formOf(text string, statements []syntax.Statement) (form, bool) {
	i := slices.IndexFunc(statements, func(s syntax.Statement) bool { return hasSubject(s.Body) })
	if i < 0 {
		return 0, false
	}
	s := statements[i]
	spelt := text[s.Start:s.End]
	// The program may go on where the string ends.
	understood := s.Fault == syntax.NoFault || s.Fault == len(text)
	punctuated := strings.ContainsAny(spelt, "*=(") || strings.Contains(spelt, " ?") || strings.Contains(spelt, " $")
	_, defines := s.Body.(syntax.Definition)
	shouted, capitalised := keywordCase(spelt)
	switch {
	case shouted && (understood || punctuated || spelt != strings.ToUpper(spelt)):
		return evident, true
	case capitalised && !punctuated:
		return doubtful, understood && !defines
	case understood && (punctuated || defines):
		return evident, true
	}
	return plausible, understood || punctuated && !capitalised
}

// keywordCase reports whether the statement's first word and a later keyword are in upper case, and
// else whether it starts as a sentence does.
func keywordCase(statement string) (shouted, capitalised bool) {
	words := strings.FieldsFunc(statement, func(r rune) bool { return r|0x20 < 'a' || r|0x20 > 'z' })
	if len(words) == 0 || words[0] == strings.ToLower(words[0]) {
		return false, false
	}
	shouted = words[0] == strings.ToUpper(words[0]) && slices.ContainsFunc(words[1:], func(word string) bool {
		switch word {
		case "FROM", "INTO", "SET", "WHERE", "TABLE", "VIEW", "INDEX", "TRIGGER", "FUNCTION", "PROCEDURE", "POLICY":
			return true
		}
		return false
	})
	return shouted, !shouted
}

// hasSubject reports whether a statement has the parts that make it one: FROM after SELECT, SET after UPDATE.
func hasSubject(body syntax.Node) bool {
	switch body := body.(type) {
	case *syntax.Query:
		return len(body.With) > 0 || slices.ContainsFunc(body.Arms, func(arm *syntax.Select) bool {
			return len(arm.From) > 0 || arm.Nested != nil && hasSubject(arm.Nested) || slices.ContainsFunc(arm.Items, func(item syntax.Item) bool {
				return len(item.Queries) > 0 || len(item.Calls) > 0
			})
		})
	case *syntax.Change:
		return body.Deletes || body.Rows != nil || len(body.Columns)+len(body.Sets) > 0
	case *syntax.Expr:
		return len(body.Queries) > 0
	case *syntax.AlterTable:
		return len(body.Actions) > 0
	case *syntax.Use, nil:
		return false
	}
	return true
}
