// Package intent reads the files that state what no parser can see, and folds them into the declared graph.
//
// The graph is a pure function of those files. Their order comes from what each says it is after,
// never from git's history, so every clone of a tree gets the same graph. docs/intents.md is the manual.
package intent

import (
	"cmp"
	"fmt"
	"iter"
	"strings"
	"time"

	"github.com/ripple-graph/ripple/internal/graph"
)

// An Intent is one change to the declared graph, with the reasons for it.
type Intent struct {
	// Name is the random id that names the intent's file. It is empty until the intent is submitted.
	Name   string `json:"-"`
	TaskID string `json:"task_id,omitempty"`
	// BaseRevision is the revision that the author saw, if they gave one.
	BaseRevision *int `json:"base_revision,omitempty"`
	// After names the intents that this one follows. It and SubmittedAt are set on submission.
	After       []string  `json:"after,omitempty"`
	SubmittedAt time.Time `json:"submitted_at,omitzero"`
	Actor       string    `json:"actor,omitempty"`
	Summary     string    `json:"summary,omitempty"`
	WorkNotes   string    `json:"work_notes"`

	NodesToCreate []NewNode    `json:"nodes_to_create,omitempty"`
	NodesToUpdate []NodeUpdate `json:"nodes_to_update,omitempty"`
	NodesToRemove []string     `json:"nodes_to_remove,omitempty"`
	EdgesToCreate []NewEdge    `json:"edges_to_create,omitempty"`
	EdgesToRemove []Edge       `json:"edges_to_remove,omitempty"`
}

// A NewNode declares a node.
type NewNode struct {
	ID    string `json:"id"`
	Label string `json:"label,omitempty"`
	Props Props  `json:"props,omitempty"`
}

// A NodeUpdate sets properties of a declared node, or announces the change of any node.
// A property that is null is removed.
type NodeUpdate struct {
	ID    string `json:"id"`
	Props Props  `json:"props,omitempty"`
}

// An Edge is told from others by its ends and its type.
type Edge struct {
	From string         `json:"from"`
	Type graph.EdgeType `json:"type"`
	To   string         `json:"to"`
}

func (e Edge) String() string { return fmt.Sprintf("%s -%s-> %s", e.From, e.Type, e.To) }

func (e Edge) compare(other Edge) int {
	return cmp.Or(cmp.Compare(e.From, other.From), cmp.Compare(e.Type, other.Type), cmp.Compare(e.To, other.To))
}

// A NewEdge declares an edge.
type NewEdge struct {
	Edge
	Props Props `json:"props,omitempty"`
}

// Props holds JSON values, with each number as a json.Number.
type Props map[string]any

// The properties that Ripple reads. All others are the project's own.
const (
	NameProp      = "name"
	TypeProp      = "type"
	SummaryProp   = "summary"
	PathProp      = "path"
	StatusProp    = "status"
	SkillHintProp = "skill_hint"
	// FollowUpProp hands a node's remaining uses on as tasks. It belongs to its intent, and is not kept on the node.
	FollowUpProp = "follow_up"
)

// Text returns a property if it is text.
func (p Props) Text(key string) string {
	text, _ := p[key].(string)
	return text
}

// FollowUp reports whether the remaining uses of the node are handed on as tasks.
func (p Props) FollowUp() bool { return p[FollowUpProp] == true }

// A Status says whether a node can be relied on.
type Status string

// The statuses.
const (
	Active     Status = "active"
	Stale      Status = "stale"
	Deprecated Status = "deprecated"
)

// LayerOf returns the layer that an id's prefix gives, if it is one that a declared node can have.
func LayerOf(id string) (_ graph.Layer, declarable bool) {
	switch prefix, _, _ := strings.Cut(id, ":"); prefix {
	case "req":
		return graph.RequirementLayer, true
	case "module":
		return graph.ModuleLayer, true
	case "data":
		return graph.DataLayer, true
	}
	return "", false
}

// A Field is a place in an intent, such as edges_to_create[2].to.
type Field struct {
	List  string
	Index int
	Key   string
}

// The lists of an intent.
const (
	nodesToCreate = "nodes_to_create"
	nodesToUpdate = "nodes_to_update"
	nodesToRemove = "nodes_to_remove"
	edgesToCreate = "edges_to_create"
	edgesToRemove = "edges_to_remove"
)

func (f Field) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%s[%d].%s", f.List, f.Index, f.Key), ".")
}

// Creates reports whether the place is in a list of things to create, and so must name what exists afterwards.
func (f Field) Creates() bool { return f.List == nodesToCreate || f.List == edgesToCreate }

// NamesNode reports whether the place is in a list of nodes, and not of edges.
func (f Field) NamesNode() bool { return f.List != edgesToCreate && f.List != edgesToRemove }

// IDs yields each place where the intent names a node, so that the id can be read or replaced.
func (in *Intent) IDs() iter.Seq2[Field, *string] {
	return func(yield func(Field, *string) bool) {
		more := true
		visit := func(list string, i int, key string, id *string) { more = more && yield(Field{list, i, key}, id) }
		for i := range in.NodesToCreate {
			visit(nodesToCreate, i, "id", &in.NodesToCreate[i].ID)
		}
		for i := range in.NodesToUpdate {
			visit(nodesToUpdate, i, "id", &in.NodesToUpdate[i].ID)
		}
		for i := range in.NodesToRemove {
			visit(nodesToRemove, i, "", &in.NodesToRemove[i])
		}
		for field, e := range in.Edges() {
			visit(field.List, field.Index, "from", &e.From)
			visit(field.List, field.Index, "to", &e.To)
		}
	}
}

// Edges yields the edges to create, then those to remove.
func (in *Intent) Edges() iter.Seq2[Field, *Edge] {
	return func(yield func(Field, *Edge) bool) {
		for i := range in.EdgesToCreate {
			if !yield(Field{List: edgesToCreate, Index: i}, &in.EdgesToCreate[i].Edge) {
				return
			}
		}
		for i := range in.EdgesToRemove {
			if !yield(Field{List: edgesToRemove, Index: i}, &in.EdgesToRemove[i]) {
				return
			}
		}
	}
}
