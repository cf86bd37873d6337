package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/gate"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/index"
	"github.com/ripple-graph/ripple/internal/project"
)

// A line is a place in a file, counted from 1.
type line struct {
	path   string
	number int
}

// plant makes unfinished changes one at a time, a rename and a removal in turn. Ripple only lists the
// definitions. Their uses are found in the text, so one that Ripple cannot resolve counts as a miss.
func (c *clone) plant(kind string, count int) {
	definitions, texts := c.definitions(kind)
	random := rand.New(rand.NewPCG(1, 2))
	random.Shuffle(len(definitions), func(i, j int) { definitions[i], definitions[j] = definitions[j], definitions[i] })
	var planted, refused, warned int
	for _, n := range definitions {
		uses := usesInText(n, texts)
		if planted == count || len(uses) == 0 {
			continue
		}
		left, how := uses[random.IntN(len(uses))], "renamed"
		// Only a declaration that has its lines to itself can be cut out whole.
		if planted++; planted%2 == 0 && kind != "column" && !strings.Contains(texts[n.Path][n.Line-1], ";") {
			how = "removed"
			c.write(n.Path, strings.Join(slices.Delete(slices.Clone(texts[n.Path]), n.Start-1, n.End), "\n"))
		} else {
			c.rename(n, left, texts)
		}
		c.git("add", "--update")
		switch report := c.review(); {
		case slices.ContainsFunc(report.Failures, func(f gate.Finding) bool { return f.Rule == gate.Dangling }):
			refused++
		case len(report.Warnings) > 0:
			warned++
			fmt.Printf("only a warning: %s %s: %s\n", n.ID, how, report.Warnings[0])
		default:
			fmt.Printf("missed: %s %s, used at %s:%d: %.100s\n", n.ID, how, left.path, left.number, strings.TrimSpace(texts[left.path][left.number-1]))
		}
		c.git("reset", "--quiet", "--hard")
	}
	fmt.Printf("%d planted: %d refused, %d more with a warning\n", planted, refused, warned)
}

// definitions returns the nodes of a kind whose names are long and defined once, and the lines of all source files.
func (c *clone) definitions(kind string) (nodes []graph.Node, texts map[string][]string) {
	const shortest = 8
	types := map[string][]graph.NodeType{"function": {graph.Function, graph.Method}, "field": {graph.Field}, "column": {graph.Column}}[kind]
	texts = map[string][]string{}
	p, err := project.Open(project.Options{Dir: c.dir})
	if err == nil {
		defer p.Close()
		err = p.View(context.Background(), func(g *index.Graph) error {
			for _, file := range g.Files() {
				if language := g.Language(file.Path); language == nil || language.Resolver == nil && path.Ext(file.Path) != ".sql" {
					continue
				}
				texts[file.Path] = g.Lines(file.Path)
				for _, n := range g.NodesIn(file.Path) {
					namesakes := slices.DeleteFunc(g.Named(n.Name), func(other graph.Node) bool { return other.Name != n.Name || other.Layer != n.Layer })
					if slices.Contains(types, n.Type) && len(n.Name) >= shortest && len(namesakes) == 1 && g.Runner(n.Path) == "" {
						nodes = append(nodes, n)
					}
				}
			}
			return nil
		})
	}
	c.err = errors.Join(c.err, err)
	return nodes, texts
}

// usesInText returns the lines of other files in the same language that spell a use of the node, outside comments.
func usesInText(n graph.Node, texts map[string][]string) (uses []line) {
	const code = "^[^\"'`#/]*"
	pattern := map[graph.NodeType]string{
		graph.Function: code + `\b%s\(`, graph.Method: code + `\.%s\(`, graph.Field: code + `\.%s\b`,
		graph.Column: `^\s*(\w+\.)?%s,?$|(SELECT|WHERE|SET|AND|INTO) .*\b%[1]s\b`,
	}[n.Type]
	use := regexp.MustCompile(fmt.Sprintf(pattern, regexp.QuoteMeta(n.Name)))
	for _, file := range slices.Sorted(maps.Keys(texts)) {
		for i, text := range texts[file] {
			if file != n.Path && path.Ext(file) == path.Ext(n.Path) && strings.Contains(text, n.Name) && use.MatchString(text) {
				uses = append(uses, line{file, i + 1})
			}
		}
	}
	return uses
}

// rename replaces a name wherever it stands as a word, but for one line.
func (c *clone) rename(n graph.Node, left line, texts map[string][]string) {
	word := regexp.MustCompile(`\b` + regexp.QuoteMeta(n.Name) + `\b`)
	for file, lines := range texts {
		renamed := slices.Clone(lines)
		for i, text := range lines {
			if (line{file, i + 1}) != left && strings.Contains(text, n.Name) {
				renamed[i] = word.ReplaceAllLiteralString(text, n.Name+"_new")
			}
		}
		if !slices.Equal(lines, renamed) {
			c.write(file, strings.Join(renamed, "\n"))
		}
	}
}
