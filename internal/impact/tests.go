package impact

import (
	"cmp"
	"slices"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/index"
)

// A Test is a test that a change can affect.
type Test struct {
	Path string `json:"path"`
	// Name is empty when the whole file is meant.
	Name string `json:"name"`
	// Command runs it from the root of the repository.
	Command string `json:"command"`
}

// Tests returns the tests that the change can affect, nearest first. It leaves their commands to
// TestCommand, since few of many are shown.
func (r *Reach) Tests() []Test {
	var tests []Test
	runners := map[string]string{}
	seen := map[Test]bool{}
	add := func(path, name string) {
		if key := (Test{Path: path, Name: name}); !seen[key] {
			seen[key], seen[Test{Path: path}] = true, true
			tests = append(tests, key)
		}
	}
	var imported []string
	for _, s := range slices.Concat(r.Roots, r.Steps) {
		path := s.Node.Path
		if _, known := runners[path]; !known {
			runners[path] = r.graph.Runner(path)
		}
		switch {
		case runners[path] == "" || s.Node.Is(graph.FromIntent):
		case s.only == nothing:
			imported = append(imported, path)
		default:
			for _, name := range r.testsAround(s.Node) {
				add(path, name)
			}
		}
	}
	for _, path := range imported {
		add(path, "") // unless one of its tests is listed already
	}
	return tests
}

// testsAround names the tests that run a node of a test file. For a helper there are none, since
// the walk goes on to its users. What has no users is run by the framework itself, as set-up.
func (r *Reach) testsAround(n graph.Node) []string {
	for around, ok := n, true; ok; around, ok = r.graph.Node(around.Parent) {
		if around.Is(graph.Test) {
			return []string{graph.Qualified(around.ID)}
		}
	}
	if n.Type != graph.File && (r.hasUsers(n) || n.Type == graph.Field) {
		return nil
	}
	var names []string
	for _, test := range r.graph.NodesIn(n.Path) {
		if test.Is(graph.Test) {
			names = append(names, graph.Qualified(test.ID))
		}
	}
	if names == nil {
		return []string{""}
	}
	return names
}

func (r *Reach) hasUsers(n graph.Node) bool {
	for e := range r.graph.Edges(n.ID) {
		used := e.To == n.ID && e.From != n.ID && e.Type != graph.Contains
		if used || e.From == n.ID && e.Type == graph.Implements && isMember(n) {
			return true
		}
	}
	return false
}

// TestCommand returns the command for some tests of a file, or with no names for all of them.
func TestCommand(g *index.Graph, path string, names ...string) string {
	language := g.Language(path)
	if language == nil || language.TestCommand == nil {
		return ""
	}
	if slices.Contains(names, "") {
		names = nil
	}
	return language.TestCommand(path, g.Runner(path), names)
}

// Commands returns the fewest commands that run the tests. Files share one if their runner cannot
// tell them apart, as the files of a Go package do.
func Commands(g *index.Graph, tests []Test) []string {
	var first []Test
	names := map[string][]string{}
	for _, test := range tests {
		whole := cmp.Or(TestCommand(g, test.Path), test.Path)
		if names[whole] == nil {
			first = append(first, Test{Path: test.Path, Command: whole})
		}
		names[whole] = append(names[whole], test.Name)
	}
	commands := make([]string, len(first))
	for i, test := range first {
		commands[i] = cmp.Or(TestCommand(g, test.Path, names[test.Command]...), test.Path)
	}
	return commands
}
