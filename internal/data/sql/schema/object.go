package schema

import (
	"slices"

	"github.com/ripple-graph/ripple/internal/data/sql/syntax"
	"github.com/ripple-graph/ripple/internal/graph"
)

// An Object is a function, or something that is attached to a table. It has a Rule or a Routine.
type Object struct {
	// ID is the id of its node, once the schema is finished.
	ID           string
	Kind         syntax.Kind
	Schema, Name string
	Created      Place
	Rule         *syntax.Rule
	Routine      *syntax.Routine
}

// NodeType returns the type of the object's node.
func (o *Object) NodeType() graph.NodeType {
	if o.Kind == syntax.ForeignKey {
		return graph.NodeType(syntax.Check)
	}
	return graph.NodeType(o.Kind)
}

// Finish gives the objects their ids and notes what each statement has shaped. An object's id has
// its table's name too if another table has a namesake.
func (s *Schema) Finish() {
	tables := slices.Concat(s.Tables(), s.Copies)
	plainID := func(t *Table, o *Object) string { return graph.SchemaObjectID(o.NodeType(), t.Schema, o.Name) }
	owners, shared := map[string]string{}, map[string]bool{}
	s.shaped = map[Origin][]*Table{}
	for _, t := range tables {
		s.noteShaped(t, t.Named)
		s.noteShaped(t, t.Created)
		for _, c := range t.Columns {
			s.noteShaped(t, c.Named)
		}
		for _, o := range t.Objects {
			s.noteShaped(t, o.Created)
			id := plainID(t, o)
			shared[id] = shared[id] || owners[id] != "" && owners[id] != t.Name
			owners[id] = t.Name
		}
	}
	for _, t := range tables {
		for _, o := range t.Objects {
			if o.ID = plainID(t, o); shared[o.ID] {
				o.ID = graph.SchemaObjectID(o.NodeType(), t.Schema, t.Name+"."+o.Name)
			}
		}
	}
	for _, f := range s.Functions {
		f.ID = graph.SchemaObjectID(graph.Function, f.Schema, f.Name)
	}
}

func (s *Schema) noteShaped(t *Table, at Place) {
	if key := at.key(); at.Rank != Declared && !slices.Contains(s.shaped[key], t) {
		s.shaped[key] = append(s.shaped[key], t)
	}
}

// ShapedBy returns the tables and copies of which a statement has created or named some part that is still there.
func (s *Schema) ShapedBy(statement Origin) []*Table { return s.shaped[statement.key()] }

// Triggering returns the tables whose triggers run the function.
func (s *Schema) Triggering(function string) []*Table {
	return slices.DeleteFunc(s.Tables(), func(t *Table) bool {
		return !slices.ContainsFunc(t.Objects, func(o *Object) bool {
			return o.Routine != nil && slices.ContainsFunc(o.Routine.Head.Calls, func(call syntax.Name) bool { return call.Name == function })
		})
	})
}
