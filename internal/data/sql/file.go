package sql

import (
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/data/sql/dbt"
	"github.com/ripple-graph/ripple/internal/data/sql/migrate"
	"github.com/ripple-graph/ripple/internal/data/sql/syntax"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

func extractFile(file *lang.File, out *lang.Facts) {
	if migrate.Undoes(file.Path, "") {
		return
	}
	text, marked := migrate.Up(string(file.Text))
	p := &passage{From: graph.FileID(file.Path), Rank: migrate.RankOf(file.Path, "", marked), Migration: marked}
	p.Text = lang.Text{Value: text, Spans: append([]lang.Span{{Line: 1, Multiline: true}}, namedQueries(file.Path, text, out)...)}
	out.Comments = append(out.Comments, comments(text)...)
	defineMacros(p, file.Path, out)
	statements := parse(p)
	if isOneQuery(statements) && len(p.Text.Spans) == 1 && p.Macros == nil {
		p.Model = dbt.ModelName(file.Path, text)
		statements = parse(p)
	}
	p.offer(out, statements)
}

// isOneQuery reports whether the statements could be a dbt model, of which a macro may make any part.
func isOneQuery(statements []syntax.Statement) bool {
	return !slices.ContainsFunc(statements, func(s syntax.Statement) bool {
		_, isQuery := s.Body.(*syntax.Query)
		return s.Body != nil && !isQuery
	})
}

// parse reads a passage's statements. A named query ends where the next begins, with or without a semicolon.
func parse(p *passage) []syntax.Statement {
	if p.Model != "" {
		return []syntax.Statement{syntax.ParseModel(p.Text.Value)}
	}
	if p.Form != wholeFile {
		return syntax.Parse(p.Text.Value)
	}
	var statements []syntax.Statement
	for i, span := range p.Text.Spans {
		end := len(p.Text.Value)
		if i+1 < len(p.Text.Spans) {
			end = p.Text.Spans[i+1].Offset
		}
		statements = append(statements, syntax.ParseFrom(p.Text.Value[:end], span.Offset)...)
	}
	return statements
}

// namedQueries makes a node of each query that a "-- name:" comment starts, as in the files of sqlc,
// aiosql and their like, and returns the spans that they hold.
func namedQueries(path, text string, out *lang.Facts) (spans []lang.Span) {
	seen := map[string]int{}
	var query *graph.Node
	offset, number := 0, 0
	for line := range strings.Lines(text) {
		number++
		if name := queryName(line); name != "" {
			seen[name]++
			id := graph.CodeID(path, graph.Nth(name, seen[name]))
			out.Nodes = append(out.Nodes, graph.Node{
				ID: id, Type: graph.Query, Layer: graph.DataLayer, Name: name, Line: number, Start: number,
				Signature: strings.Trim(lang.OneLine(line), "-/* "),
			})
			query = &out.Nodes[len(out.Nodes)-1]
			spans = append(spans, lang.Span{Offset: offset, Node: id, Line: number, Multiline: true})
		}
		if query != nil && strings.TrimSpace(line) != "" {
			query.End = number
		}
		offset += len(line)
	}
	return spans
}

// queryName returns the name in a comment such as "-- name: GetUser :one", or "".
func queryName(line string) string {
	line = strings.TrimSpace(line)
	if !strings.HasPrefix(line, "--") && !strings.HasPrefix(line, "/*") {
		return ""
	}
	rest, named := strings.CutPrefix(strings.TrimLeft(line[2:], " \t"), "name:")
	words := strings.Fields(strings.TrimSuffix(rest, "*/"))
	if !named || len(words) == 0 || len(words) > 1 && words[1][0] != ':' && !strings.Contains(words[0], "(") {
		return ""
	}
	name, _, _ := strings.Cut(words[0], "(")
	return strings.TrimRight(name, "^$!<*#")
}

// comments returns the comments that end a line, in which requirements may be mentioned.
func comments(text string) (list []lang.Comment) {
	number := 0
	for line := range strings.Lines(text) {
		number++
		if code, comment, ok := strings.Cut(line, "--"); ok && strings.Count(code, "'")%2 == 0 {
			list = append(list, lang.Comment{Line: number, Text: strings.TrimSpace(comment)})
		}
	}
	return list
}
