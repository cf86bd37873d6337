package workbook

import (
	"net/url"
	"path"
	"strings"

	"github.com/ripple-graph/ripple/internal/data/tabular"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// A link is a formula's use of another workbook. That one is never opened for it: the link is
// matched against what the index knows.
type link struct {
	From   string
	Target string
	// Sheet is empty if the formula uses one of the other workbook's names.
	Sheet       string
	First, Last int
}

const linkTopic lang.Topic[link] = "workbook/link"

func (t *tracer) traceLink(sheet, column int, r reference) {
	if _, known := t.linked[r.book]; !known {
		t.linked[r.book] = t.linkedPath(r.book)
	}
	if t.linked[r.book] == "" {
		t.report(sheet, "a formula uses another workbook whose path is not recorded; open both and save this one again")
		return
	}
	l := link{From: t.column(sheet, column), Target: t.linked[r.book]}
	if r.name == "" && r.firstSheet == r.lastSheet {
		l.Sheet, l.First, l.Last = r.firstSheet, r.first.column, r.last.column
	}
	linkTopic.Mention(t.out, l)
}

func linkBooks(s *lang.Scope, links []link) {
	reported := map[string]bool{}
	for _, l := range links {
		file, exact := locate(s, l.Target)
		if file == "" {
			if !reported[l.Target] {
				reported[l.Target] = true
				s.Partial(0, "formulas use the workbook %s, which is not in the repository", l.Target)
			}
			continue
		}
		edges := []graph.Edge{derivation(graph.FileID(s.Path), graph.FileID(file)), derivation(l.From, graph.FileID(file))}
		for _, column := range tabular.PartsOf(s, file).In(l.Sheet) {
			if within(column.Position, l.First, l.Last) {
				edges = append(edges, derivation(l.From, column.ID(file)))
			}
		}
		if sheet, ok := tabular.PartsOf(s, file).Find(l.Sheet); ok {
			// A closed workbook's links are not mended when a sheet is renamed.
			e := derivation(l.From, sheet.ID(file))
			e.Implicit = false
			edges = append(edges, e)
		}
		for _, e := range edges {
			if !exact {
				e.Confidence, e.Rule = graph.Inferred, "the only workbook of the linked name"
			}
			s.Edges = append(s.Edges, e)
		}
	}
}

// locate finds a linked workbook by its relative path or, since links often hold a path on their
// author's machine, by its name.
func locate(s *lang.Scope, target string) (file string, exact bool) {
	if unescaped, err := url.PathUnescape(target); err == nil {
		target = unescaped
	}
	target = strings.ReplaceAll(target, `\`, "/")
	if file := path.Join(path.Dir(s.Path), target); s.Exists(file) {
		return file, true
	}
	for _, candidate := range tabular.Files(s) {
		if candidate != s.Path && strings.EqualFold(path.Base(candidate), path.Base(target)) {
			if file != "" {
				return "", false
			}
			file = candidate
		}
	}
	return file, false
}
