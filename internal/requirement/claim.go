package requirement

import (
	"path"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/data/files"
	"github.com/ripple-graph/ripple/internal/data/sql"
	"github.com/ripple-graph/ripple/internal/data/sql/schema"
	"github.com/ripple-graph/ripple/internal/data/tabular"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// A claimed passage holds the words of a requirement's text that may name a file or a column.
type claimed struct {
	ID   string
	Line int
	// Names holds the words with a dot or a slash, and Quoted those in backticks or quotes.
	Names, Quoted []string
}

const (
	claimTopic lang.Topic[claimed] = "requirement/claim"
	// routeTopic holds the ids of the requirements that name a route, under routeKey.
	routeTopic lang.Topic[string] = "requirement/route"

	ruleNamed = "the requirement's text names it"
)

func claim(out *lang.Facts, id string, in passage) {
	c := claimed{ID: id, Line: in.line}
	previous := ""
	for word := range strings.FieldsFuncSeq(in.text, func(r rune) bool { return strings.ContainsRune(" `\"'“”()[],;|*", r) }) {
		word = strings.TrimRight(word, ".:!?")
		if strings.HasPrefix(word, "/") {
			if !slices.Contains([]string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"}, previous) {
				previous = ""
			}
			routeTopic.Export(out, routeKey(previous, word), id)
		} else if strings.ContainsAny(word, "./") && !strings.Contains(word, "://") {
			c.Names = append(c.Names, word)
		}
		previous = word
	}
	for i, quoted := range strings.Split(strings.NewReplacer(`"`, "`", "“", "`", "”", "`").Replace(in.text), "`") {
		if i%2 == 1 {
			c.Quoted = append(c.Quoted, quoted)
		}
	}
	if len(c.Names)+len(c.Quoted) > 0 {
		claimTopic.Mention(out, c)
	}
}

// LinkRoute links a route to the requirements that name it, with its method or without any. The
// linker that makes the route's node calls it.
func LinkRoute(s *lang.Scope, route, method, pattern string, line int) {
	for _, found := range slices.Concat(routeTopic.Lookup(s, routeKey(method, pattern)), routeTopic.Lookup(s, routeKey("", pattern))) {
		s.Infer(route, graph.Implements, graph.RequirementID(found.Value), line, ruleNamed)
	}
}

// routeKey makes {id}, :id and <id> alike.
func routeKey(method, pattern string) string {
	pattern, _, _ = strings.Cut(pattern, "?")
	segments := strings.Split(strings.Trim(pattern, "/"), "/")
	for i, segment := range segments {
		if strings.IndexAny(segment, "{:<") == 0 {
			segments[i] = "{}"
		}
	}
	return method + " /" + strings.Join(segments, "/")
}

func linkClaims(s *lang.Scope, claims []claimed) {
	link := func(c claimed, node string) {
		s.Infer(node, graph.Implements, graph.RequirementID(c.ID), c.Line, ruleNamed)
	}
	// columns holds, by requirement, a search of each file and table that it names.
	columns := map[string][]func(name string) []string{}
	for _, c := range claims {
		for _, name := range slices.Concat(c.Names, c.Quoted) {
			if file := fileNamed(s, name); file != "" {
				link(c, files.Node(s, file))
				columns[c.ID] = append(columns[c.ID], func(name string) (ids []string) {
					for _, part := range tabular.PartsOf(s, file).Named(name) {
						ids = append(ids, part.ID(file))
					}
					return ids
				})
			} else if table := tableNamed(s, name); table != nil {
				link(c, table.ID())
				columns[c.ID] = append(columns[c.ID], func(name string) []string { return columnOf(table, name) })
			} else if dot := strings.LastIndexByte(name, '.'); dot > 0 {
				for _, column := range columnOf(tableNamed(s, name[:dot]), name[dot+1:]) {
					link(c, column)
				}
			}
		}
	}
	// A quoted word is a column if just one of the files and tables that the requirement names has it.
	for _, c := range claims {
		for _, name := range c.Quoted {
			var found []string
			for _, search := range columns[c.ID] {
				found = append(found, search(name)...)
			}
			if slices.Sort(found); len(slices.Compact(found)) == 1 {
				link(c, found[0])
			}
		}
	}
}

// tableNamed returns the database's table for users or billing.users, or nil.
func tableNamed(s *lang.Scope, name string) *schema.Table {
	if in, table, ok := strings.Cut(name, "."); ok {
		return sql.Today(s).Exact(strings.ToLower(in), strings.ToLower(table))
	}
	return sql.Today(s).Table("", name)
}

func columnOf(table *schema.Table, name string) []string {
	if table == nil || table.Column(strings.ToLower(name)) == nil {
		return nil
	}
	return []string{table.ColumnID(name)}
}

// fileNamed returns the one file whose path is, or ends in, the name. Other documents implement nothing.
func fileNamed(s *lang.Scope, name string) string {
	if !strings.ContainsAny(name, "./") || slices.Contains([]string{".md", ".markdown", ".mdx", ".feature"}, path.Ext(name)) {
		return ""
	}
	for _, file := range []string{path.Clean(name), path.Join(path.Dir(s.Path), name)} {
		if s.Exists(file) || path.Ext(file) != "" && files.IsOutput(s, file) {
			return file
		}
	}
	matches := slices.DeleteFunc(s.Named(path.Base(name)), func(file string) bool { return !strings.HasSuffix(file, "/"+name) })
	if len(matches) != 1 {
		return ""
	}
	return matches[0]
}
