package declared

import (
	"encoding/json"
	"fmt"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/intent"
	"github.com/ripple-graph/ripple/internal/pack"
)

// The keys of a table, and the prefixes of those that end in a name.
const (
	nodeKey     = "node "
	pointersKey = "pointers "
	intentKey   = "intent "
	idsKey      = "ids"
	problemsKey = "problems"
)

// An entry is all that a walk needs of one id.
type entry struct {
	// node has the trait FromIntent if the id is declared.
	node    graph.Node
	pointer intent.Pointer
	edges   []graph.Edge
	// stated is an intent.Node as JSON, which few questions need.
	stated []byte
}

type namedPointer struct {
	intent.Pointer
	id string
}

// records folds intents into what a table holds.
func records(intents []*intent.Intent, unreadable intent.Faults, types intent.EdgeTypes) map[string][]byte {
	g := intent.Fold(intents)
	all := map[string][]byte{problemsKey: encodeJSON(problems(g, unreadable, types))}
	for _, in := range intents {
		all[intentKey+in.Name] = encodeJSON(intent.Intent{TaskID: in.TaskID, SubmittedAt: in.SubmittedAt, Actor: in.Actor, Summary: in.Summary, WorkNotes: in.WorkNotes})
	}
	edges := map[string][]*intent.DeclaredEdge{}
	for _, e := range g.Edges() {
		if edges[e.From] = append(edges[e.From], &e); e.To != e.From {
			edges[e.To] = append(edges[e.To], &e)
		}
	}
	var ids []string
	pointers := map[string][]namedPointer{}
	for _, n := range append(g.Nodes(), g.Annotated()...) {
		all[nodeKey+n.ID] = encodeEntry(n, edges[n.ID], types)
		if delete(edges, n.ID); n.CreatedBy == "" {
			continue
		}
		ids = append(ids, n.ID)
		if p := n.Pointer(); p.Local() {
			pointers[p.Base()] = append(pointers[p.Base()], namedPointer{p, n.ID})
		}
	}
	for id, atDerived := range edges {
		all[nodeKey+id] = encodeEntry(intent.Node{ID: id}, atDerived, types)
	}
	for base, list := range pointers {
		all[pointersKey+base] = encodePointers(list)
	}
	all[idsKey] = encodeJSON(ids)
	return all
}

func problems(g *intent.Graph, unreadable intent.Faults, types intent.EdgeTypes) (gaps []graph.Gap) {
	for _, fault := range unreadable {
		gaps = append(gaps, graph.Gap{Kind: graph.Skipped, Path: fault.Path, Reason: fault.Message})
	}
	for _, c := range g.Conflicts() {
		gaps = append(gaps, graph.Gap{Kind: graph.Partial, Path: intent.Path(c.Intents[0]), Reason: c.Error()})
	}
	reported := map[graph.EdgeType]bool{}
	for _, e := range g.Edges() {
		if _, known := types.Forward(e.Type); !known && !reported[e.Type] {
			reported[e.Type] = true
			reason := fmt.Sprintf("the edge type %s is unknown, and is followed as DEPENDS_ON is; add it to edge_types", e.Type)
			gaps = append(gaps, graph.Gap{Kind: graph.Partial, Path: intent.Path(e.CreatedBy), Reason: reason})
		}
	}
	return gaps
}

func encodeEntry(n intent.Node, edges []*intent.DeclaredEdge, types intent.EdgeTypes) []byte {
	var traits graph.Traits
	switch n.Status() {
	case intent.Stale:
		traits = graph.Stale
	case intent.Deprecated:
		traits = graph.Deprecated
	}
	pointer := ""
	if n.CreatedBy != "" {
		traits, pointer = traits|graph.FromIntent, n.Props.Text(intent.PathProp)
	}
	var w pack.Writer
	for _, text := range [...]string{string(n.Type()), n.Name(), n.Props.Text(intent.SummaryProp), pointer} {
		w.String(text)
	}
	w.Int(int(traits))
	w.Bytes(encodeJSON(n))
	pack.WriteList(&w, edges, func(e *intent.DeclaredEdge) {
		forward, _ := types.Forward(e.Type)
		for _, text := range [...]string{e.From, string(e.Type), e.To, e.CreatedBy} {
			w.String(text)
		}
		w.Bool(forward)
	})
	return w.Record()
}

func decodeEntry(id string, record []byte) *entry {
	if record == nil {
		return &entry{}
	}
	r := pack.NewReader(record)
	e := &entry{node: graph.Node{ID: id, Type: graph.NodeType(r.String()), Name: r.String(), Summary: r.String(), Path: r.String(), Traits: graph.Traits(r.Int())}}
	e.node.Layer, _ = intent.LayerOf(id)
	e.pointer, e.stated = intent.ParsePointer(e.node.Path), r.Bytes()
	e.edges = pack.ReadList(r, func() graph.Edge {
		return graph.Edge{
			From: r.String(), Type: graph.EdgeType(r.String()), To: r.String(), Path: intent.Path(r.String()),
			Onward: r.Bool(), Confidence: graph.Declared,
		}
	})
	return e
}

func encodePointers(list []namedPointer) []byte {
	var w pack.Writer
	pack.WriteList(&w, list, func(p namedPointer) {
		w.String(p.Path)
		w.String(p.Symbol)
		w.String(p.id)
	})
	return w.Record()
}

func decodePointers(record []byte) []namedPointer {
	r := pack.NewReader(record)
	return pack.ReadList(r, func() namedPointer {
		return namedPointer{intent.Pointer{Path: r.String(), Symbol: r.String()}, r.String()}
	})
}

// The values came out of JSON, and their records have passed a checksum, so neither way can fail.

func encodeJSON(value any) []byte {
	text, _ := json.Marshal(value)
	return text
}

func decodeJSON[T any](text []byte) (value T) {
	_ = json.Unmarshal(text, &value)
	return value
}
