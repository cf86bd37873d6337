package runs

import (
	"path"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/index"
)

// Over returns the graph with a step for each run, joined to what that read and wrote.
func Over(g *index.Graph, all []Run) *index.Graph {
	if len(all) == 0 {
		return g
	}
	o := &overlay{base: g, nodes: map[string]graph.Node{}, edges: map[string][]graph.Edge{}, wholly: map[string][]graph.Edge{}}
	for _, run := range all {
		o.add(run)
	}
	return g.With(o)
}

type overlay struct {
	base *index.Graph
	// nodes holds those that the base lacks, and order their ids.
	nodes map[string]graph.Node
	order []string
	edges map[string][]graph.Edge
	// wholly holds the reads of files and tables of which it is not known which parts are used.
	wholly map[string][]graph.Edge
}

func (o *overlay) add(run Run) {
	step := o.node(graph.Node{ID: run.ID(), Type: graph.Step, Name: run.Name, Summary: run.Command})
	var traced []Dataset
	for _, output := range run.Writes {
		o.edge(graph.Edge{From: step, Type: graph.Produces, To: o.dataset(output), Confidence: graph.Observed})
		for _, origin := range output.Lineage {
			from := o.column(origin.From, origin.FromColumn)
			o.edge(graph.Edge{From: step, Type: graph.Consumes, To: from, Confidence: graph.Observed})
			o.edge(graph.Edge{From: o.column(output, origin.Column), Type: graph.DerivedFrom, To: from, Confidence: graph.Observed, Implicit: true})
			traced = append(traced, origin.From)
		}
	}
	for _, input := range run.Reads {
		e := graph.Edge{From: step, Type: graph.Consumes, To: o.dataset(input), Confidence: graph.Observed, Implicit: true}
		if run.Untraced {
			e.Confidence, e.Rule = graph.Inferred, "the run's command names it"
		}
		if o.edge(e); !slices.ContainsFunc(traced, input.is) {
			o.wholly[e.To] = append(o.wholly[e.To], e)
		}
	}
}

func (o *overlay) node(n graph.Node) string {
	if _, known := o.Node(n.ID); !known {
		n.Layer = graph.DataLayer
		o.nodes[n.ID], o.order = n, append(o.order, n.ID)
	}
	return n.ID
}

func (o *overlay) edge(e graph.Edge) {
	o.edges[e.From], o.edges[e.To] = append(o.edges[e.From], e), append(o.edges[e.To], e)
}

// dataset returns the id of a file, of the repository's table that a database's dataset is, or else of a node of its own.
func (o *overlay) dataset(d Dataset) string {
	if d.Namespace == "" {
		return o.node(graph.Node{ID: graph.FileID(d.Name), Type: graph.File, Name: path.Base(d.Name), Path: d.Name})
	}
	for _, id := range tablesFor(d) {
		if _, ok := o.base.Node(id); ok {
			return id
		}
	}
	return o.node(graph.Node{ID: "dataset:" + d.String(), Type: graph.Table, Name: d.Name})
}

// tablesFor returns the ids that a dataset named database.schema.table or database.table may have.
func tablesFor(d Dataset) []string {
	scheme, _, _ := strings.Cut(d.Namespace, ":")
	if strings.Contains(d.Name, "/") || slices.Contains([]string{"file", "kafka", "s3", "gs", "hdfs", "pubsub"}, scheme) {
		return nil
	}
	names := append([]string{""}, strings.Split(strings.ToLower(d.Name), ".")...)
	schema, table := names[len(names)-2], names[len(names)-1]
	ids := []string{graph.TableID(schema, table)}
	if scheme == "mysql" || scheme == "sqlite" || schema == "public" || schema == "main" || schema == "dbo" {
		ids = append(ids, graph.TableID("", table))
	}
	return ids
}

// column returns the id of a column, or of its whole if the repository gives that other columns today.
func (o *overlay) column(d Dataset, name string) string {
	whole, _ := o.Node(o.dataset(d))
	id := whole.ID + "#" + name
	if table, ok := strings.CutPrefix(whole.ID, "table:"); ok {
		id = graph.ColumnID("", table, name)
	}
	if _, known := o.Node(id); !known && len(o.base.Parts(whole)) > 0 {
		return whole.ID
	}
	return o.node(graph.Node{ID: id, Type: graph.Column, Name: name, Parent: whole.ID, Path: whole.Path})
}

func (o *overlay) Node(id string) (graph.Node, bool) {
	if n, ok := o.nodes[id]; ok {
		return n, true
	}
	return o.base.Node(id)
}

// Edges counts a run that read a whole as a reader of each symbol or column in it.
func (o *overlay) Edges(id string) []graph.Edge {
	edges := slices.Clip(o.edges[id])
	if n, ok := o.Node(id); ok && n.Type != graph.File && len(o.wholly) > 0 {
		for _, e := range slices.Concat(o.wholly[graph.FileID(n.Path)], o.wholly[n.Parent]) {
			e.To = id
			edges = append(edges, e)
		}
	}
	return edges
}

func (o *overlay) Parts(whole graph.Node) []graph.Node {
	return o.filter(func(n graph.Node) bool { return n.Parent == whole.ID })
}

func (o *overlay) Named(name string) []graph.Node {
	return o.filter(func(n graph.Node) bool { return strings.EqualFold(n.Name, name) && n.Type != graph.File })
}

func (o *overlay) filter(keep func(graph.Node) bool) (nodes []graph.Node) {
	for _, id := range o.order {
		if keep(o.nodes[id]) {
			nodes = append(nodes, o.nodes[id])
		}
	}
	return nodes
}

func (*overlay) Problems() []graph.Gap     { return nil }
func (*overlay) Twins(string) []graph.Node { return nil }
