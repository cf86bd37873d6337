package marker

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/index"
)

var (
	markerStart = regexp.MustCompile(`(//|#|--|/\*)@ `)
	markerCall  = regexp.MustCompile(`(\w+)\(([^()]*)\)`)
)

// A note is one marker, and what was derived from its line.
type note struct {
	place string
	name  string
	args  []string
	index.Contents
}

// checkMarkers returns how many markers there are.
func (c *checker) checkMarkers(files Files) int {
	var notes []note
	for _, file := range c.graph.Files() {
		for i, text := range strings.Split(files[file.Path], "\n") {
			start := markerStart.FindStringIndex(text)
			if start == nil {
				continue
			}
			for _, call := range markerCall.FindAllStringSubmatch(text[start[1]:], -1) {
				n := note{place: fmt.Sprintf("%s:%d", file.Path, i+1), name: call[1], Contents: c.onLine(file.Path, i+1)}
				for arg := range strings.SplitSeq(call[2], ",") {
					if arg = strings.TrimSpace(arg); arg != "" {
						n.args = append(n.args, arg)
					}
				}
				notes = append(notes, n)
			}
		}
	}
	for _, n := range notes {
		if n.name == "def" {
			c.define(n)
		}
	}
	for _, n := range notes {
		if n.name != "def" {
			c.checkNote(n)
		}
	}
	return len(notes)
}

func (c *checker) onLine(path string, line int) index.Contents {
	contents := c.graph.Contents(path)
	return index.Contents{
		Nodes: slices.DeleteFunc(contents.Nodes, func(n graph.Node) bool { return n.Line != line || n.Path != path || n.Type == graph.File }),
		Edges: slices.DeleteFunc(contents.Edges, func(e graph.Edge) bool { return e.Line != line }),
		Gaps:  slices.DeleteFunc(contents.Gaps, func(g graph.Gap) bool { return g.Line != line }),
	}
}

// define takes the line's first node unless a name is given.
func (c *checker) define(n note) {
	for _, node := range n.Nodes {
		if len(n.args) == 1 || len(n.args) == 2 && (node.Name == n.args[1] || graph.Qualified(node.ID) == n.args[1]) {
			c.labels[n.args[0]] = node.ID
			return
		}
	}
	c.Errorf("%s: def(%s): no such node is declared here", n.place, strings.Join(n.args, ", "))
}

func (c *checker) checkNote(n note) {
	wholeLine := map[string]bool{
		"none":     len(n.Edges) == 0,
		"resolved": len(n.Gaps) == 0,
		"partial":  slices.ContainsFunc(n.Gaps, func(g graph.Gap) bool { return g.Kind == graph.Partial }),
	}
	if holds, known := wholeLine[n.name]; known != (len(n.args) == 0) || known && !holds {
		c.Errorf("%s: %s() does not hold", n.place, n.name)
	}
	for _, arg := range n.args {
		if !c.holds(n, arg) {
			c.Errorf("%s: %s(%s) does not hold", n.place, n.name, arg)
		}
	}
}

func (c *checker) holds(n note, arg string) bool {
	if n.name == "unresolved" {
		return slices.ContainsFunc(n.Gaps, func(g graph.Gap) bool { return g.Name == arg })
	}
	id := c.id(arg)
	endsThere := func(also func(graph.Edge) bool) bool {
		return slices.ContainsFunc(n.Edges, func(e graph.Edge) bool { return e.To == id && also(e) })
	}
	switch n.name {
	case "from":
		return len(n.Edges) > 0 && !slices.ContainsFunc(n.Edges, func(e graph.Edge) bool { return e.From != id })
	case "no":
		return !endsThere(func(graph.Edge) bool { return true })
	case "inferred":
		return endsThere(func(e graph.Edge) bool { return e.Confidence == graph.Inferred })
	case "implicit":
		return endsThere(func(e graph.Edge) bool { return e.Implicit })
	}
	return endsThere(func(e graph.Edge) bool { return strings.EqualFold(string(e.Type), n.name) })
}
