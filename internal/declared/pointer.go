package declared

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/index"
	"github.com/ripple-graph/ripple/internal/intent"
	"github.com/ripple-graph/ripple/internal/source"
)

// Target returns the one file or symbol that a pointer names. A symbol is given by its qualified
// name, or by its last name if no other in the file has that.
func Target(g *index.Graph, p intent.Pointer) (graph.Node, bool) {
	if !p.Local() {
		return graph.Node{}, false
	}
	if p.Symbol == "" {
		return g.Node(graph.FileID(p.Path))
	}
	if n, ok := g.Node(graph.CodeID(p.Path, p.Symbol)); ok {
		return n, true
	}
	var namesakes []graph.Node
	for _, n := range g.NodesIn(p.Path) {
		if graph.Qualified(n.ID) == p.Symbol {
			return n, true
		} else if n.Name == p.Symbol {
			namesakes = append(namesakes, n)
		}
	}
	if len(namesakes) != 1 {
		return graph.Node{}, false
	}
	return namesakes[0], true
}

// Files yields those of some sorted files that a pointer covers.
func Files(among []source.Entry, p intent.Pointer) iter.Seq[string] {
	prefix := p.Base()
	if prefix == "." {
		prefix = ""
	}
	first, _ := source.Find(among, prefix)
	return func(yield func(string) bool) {
		for _, file := range among[first:] {
			if !p.Local() || !strings.HasPrefix(file.Path, prefix) || p.Covers(file.Path) && !yield(file.Path) {
				return
			}
		}
	}
}

// Holds reports whether a derived node is what the pointer names, or lies in it.
func Holds(g *index.Graph, p intent.Pointer, n graph.Node) bool {
	if p.Symbol == "" {
		return p.Covers(n.Path)
	}
	target, ok := Target(g, p)
	return ok && (target.ID == n.ID || slices.ContainsFunc(Wholes(g, n), func(whole graph.Node) bool { return whole.ID == target.ID }))
}

// Wholes returns what a derived node is a part of, from the nearest out to its file.
func Wholes(g *index.Graph, n graph.Node) (all []graph.Node) {
	if n.Type == graph.Method {
		for e := range g.Edges(n.ID) {
			if e.Type == graph.Contains && e.To == n.ID && e.From != n.Parent && e.Confidence != graph.Declared {
				owner, _ := g.Node(e.From)
				all = append(all, owner)
			}
		}
	}
	for n.Type != graph.File {
		whole, ok := g.Node(cmp.Or(n.Parent, graph.FileID(n.Path)))
		if !ok || slices.Contains(all, whole) {
			break
		}
		all, n = append(all, whole), whole
	}
	return all
}

// PointerOf returns where the node with the id lies, be it declared or derived.
func PointerOf(g *index.Graph, declared *intent.Graph, id string) intent.Pointer {
	if n, ok := declared.Node(id); ok && n.Pointer().Local() {
		return n.Pointer()
	}
	switch n, ok := g.Node(id); {
	case !ok || n.Is(graph.FromIntent):
		return intent.Pointer{}
	case n.Type == graph.File:
		return intent.Pointer{Path: n.Path}
	default:
		return intent.Pointer{Path: n.Path, Symbol: graph.Qualified(id)}
	}
}

// Supports returns an edge of the code that says what a declared edge says: it runs from within the
// one end to within the other, and means the same. An exact one is preferred.
func Supports(g *index.Graph, declared *intent.Graph, e intent.Edge) (found graph.Edge, ok bool) {
	from, to := PointerOf(g, declared, e.From), PointerOf(g, declared, e.To)
	within := func(p intent.Pointer, end, id string) bool {
		n, isNode := g.Node(id)
		return id == end || isNode && Holds(g, p, n)
	}
	for file := range Files(g.Files(), from) {
		for _, derived := range g.Contents(file).Edges {
			if !means(derived.Type, e.Type) || !within(to, e.To, derived.To) || !within(from, e.From, derived.From) || within(to, e.To, derived.From) {
				continue
			}
			if derived.Confidence == graph.Exact {
				return derived, true
			}
			found, ok = cmp.Or(found, derived), true
		}
	}
	return found, ok
}

// means reports whether an edge of the code bears out one of a declared type.
func means(derived, declared graph.EdgeType) bool {
	switch declared {
	case graph.DependsOn:
		return derived != graph.Contains && derived != graph.Mirrors && derived != graph.Implements
	case graph.Imports:
		return derived == graph.Imports || derived == graph.Calls || derived == graph.Uses || derived == graph.Inherits
	case graph.Calls:
		return derived == graph.Calls || derived == graph.Requests
	case graph.Consumes, graph.Reads:
		return derived == graph.Consumes || derived == graph.Reads
	case graph.Produces, graph.Writes:
		return derived == graph.Produces || derived == graph.Writes
	}
	return derived == declared
}
