package intent

import (
	"maps"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/config"
	"github.com/ripple-graph/ripple/internal/graph"
)

// EdgeTypes holds a project's own edge types, as its settings give them. The built-in ones are always known.
type EdgeTypes map[string]config.Direction

var builtInTypes = []graph.EdgeType{
	graph.Produces, graph.Writes, graph.Feeds, graph.RefinedBy,
	graph.Consumes, graph.Reads, graph.DependsOn, graph.Calls, graph.Imports, graph.Implements, graph.Tests, graph.DerivedFrom,
	graph.Contains,
}

// Forward reports whether a change travels from the start of such an edge to its end.
func (own EdgeTypes) Forward(t graph.EdgeType) (forward, known bool) {
	if slices.Contains(builtInTypes, t) {
		return t.Forward(), true
	}
	direction, known := own[string(t)]
	return direction == config.Forward, known
}

// Check returns a fault for each edge that the intent would create with an unknown type.
func (own EdgeTypes) Check(in *Intent) (faults Faults) {
	for i, e := range in.EdgesToCreate {
		if _, known := own.Forward(e.Type); !known {
			faults.Add(Field{edgesToCreate, i, "type"}, "unknown type %s; use one of %s, or add it to edge_types in %s", e.Type, own, config.File)
		}
	}
	return faults
}

func (own EdgeTypes) String() string {
	names := slices.Collect(maps.Keys(own))
	for _, t := range builtInTypes {
		names = append(names, string(t))
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}
