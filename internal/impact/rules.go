package impact

import (
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/index"
)

// A crossing is a change about to travel along an edge. Its methods are the rules of the walk;
// docs/impact.md gives them as a table.
type crossing struct {
	at   *Step
	edge graph.Edge
	// outward means that the edge starts at the node that has changed.
	outward bool
	graph   *index.Graph
}

// An effect is what a change does to the node at an edge's other end.
type effect struct {
	change Change
	action Action
	only   restriction
}

// A restriction keeps a change from going everywhere that the node's edges lead. Zero is none.
type restriction uint8

const (
	// callers marks an interface's member reached from one implementation, which must not reach the others.
	callers restriction = iota + 1
	// nothing marks a file reached by its import, which breaks there without making the file behave differently.
	nothing
)

var review = effect{change: Content, action: Review}

func (c crossing) downstream() (effect, bool) {
	switch e := c.edge; {
	case e.Type == graph.Contains:
		// Impact follows the member that changed, not its type or file. A declared module is
		// different: it is there to stand for its parts.
		return review, !c.outward && e.Confidence == graph.Declared
	case e.Type == graph.Mirrors:
		return c.mirror()
	case e.Type == graph.Implements && c.outward:
		return c.toInterface()
	case e.Type == graph.Implements:
		return c.toImplementation()
	case e.Forward() && c.outward:
		return c.toOutput()
	case e.Forward():
		// A writer must write the new shape.
		return c.use(), c.at.Change.breaks() && (e.Type == graph.Writes || e.Type == graph.Handles)
	case c.outward:
		return effect{}, false
	case e.Type == graph.Inherits && inDatabase(e.To):
		// A column that SELECT * hands on changes shape with its source.
		return effect{change: c.at.Change, action: c.use().action}, true
	case e.Type == graph.Imports && e.Confidence != graph.Declared:
		imported := c.use()
		imported.only = nothing
		return imported, c.at.Change.breaks() || c.asked() && c.at.Node.Type == graph.File
	}
	return c.use(), true
}

// use is the effect on a direct user: it breaks if it spells a name that changes shape, and from
// there on only behaviour changes.
func (c crossing) use() effect {
	if c.breaksUse() {
		return effect{change: Content, action: Edit}
	}
	if c.edge.Type != graph.Calls && c.edge.Type != graph.Uses && c.leadsToOutput() {
		return effect{change: Content, action: Rerun}
	}
	return review
}

func (c crossing) breaksUse() bool {
	return c.at.Change.breaks() && !c.edge.Implicit && c.at.Node.Layer != graph.RequirementLayer
}

func (c crossing) mirror() (effect, bool) {
	switch {
	case c.breaksUse():
		return effect{change: c.at.Change, action: Edit}, true
	case c.at.Change.breaks():
		return effect{change: c.at.Change, action: Review}, true
	}
	// New values show in a mirror. A field whose type merely behaves differently holds no new values.
	return review, c.at.Via.Type != graph.Uses && c.at.Via.Type != graph.Calls
}

// toInterface carries a member's change to those who call it through what it implements.
func (c crossing) toInterface() (effect, bool) {
	other, _ := c.other()
	if !isMember(other) {
		return effect{}, false
	}
	action := Review
	if owner, _ := c.graph.Node(other.Parent); c.asked() && c.at.Change.breaks() && c.edge.Confidence == graph.Exact && owner.Type == graph.Interface {
		action = Edit
	}
	return effect{change: Content, action: action, only: callers}, true
}

// toImplementation carries the change of an interface or a requirement to what implements it.
func (c crossing) toImplementation() (effect, bool) {
	switch {
	case c.at.Node.Layer == graph.RequirementLayer || c.edge.Confidence == graph.Declared:
		return c.use(), true
	case c.at.only == callers:
		return effect{}, false
	case isMember(c.at.Node) && c.at.Change == Shape:
		return effect{change: Shape, action: Edit}, true
	case !isMember(c.at.Node) && c.edge.Confidence == graph.Exact && c.breaksUse():
		return c.use(), true
	}
	return review, c.asked()
}

func (c crossing) toOutput() (effect, bool) {
	// Whoever writes one column of a row writes the others too, so going on from every writer that
	// is reached would soon reach every reader of the database.
	if c.edge.Type == graph.Writes && c.edge.Confidence != graph.Declared && inDatabase(c.edge.To) {
		return review, c.asked() && c.at.Change == Content
	}
	if c.leadsToOutput() {
		return effect{change: Content, action: Rerun}, true
	}
	return review, true
}

// leadsToOutput reports whether the other end is made by running something.
func (c crossing) leadsToOutput() bool {
	other, _ := c.other()
	switch other.Type {
	case graph.Step:
		return true
	case graph.Route, graph.View, graph.Index, graph.Trigger, graph.Query:
		return false
	case graph.Column:
		if owner, _ := c.graph.Node(other.Parent); owner.Type == graph.View {
			return false
		}
	}
	t := c.edge.Type
	return other.Layer == graph.DataLayer && (t == graph.DerivedFrom || t == graph.Inherits || c.outward && c.edge.Forward())
}

// upstream follows the edges along which a change of content would come here.
func (c crossing) upstream() (effect, bool) {
	switch e := c.edge; {
	case e.Type == graph.Contains:
		return effect{}, false
	case e.Type == graph.Mirrors:
		return review, true
	case e.Confidence == graph.Declared:
	case e.Type == graph.Imports:
		return effect{change: Content, action: Review, only: nothing}, c.outward
	case e.Type == graph.Implements && c.outward:
		return effect{change: Content, action: Review, only: callers}, c.at.Via.Type != graph.Implements
	case e.Type == graph.Implements:
		return review, isMember(c.at.Node) && c.at.only != callers
	}
	return review, c.outward != c.edge.Forward()
}

// changeOfParts is the change of a whole's parts when the whole is the question. A type may be
// renamed while its members stay as they are.
func changeOfParts(whole *Step) Change {
	if whole.Change == Shape && whole.Node.Layer == graph.ModuleLayer && strings.HasPrefix(whole.Node.ID, "code:") {
		return Content
	}
	return whole.Change
}

// asked reports whether the change starts here.
func (c crossing) asked() bool { return c.at.Hops == 0 }

func (c crossing) otherID() string {
	if c.outward {
		return c.edge.To
	}
	return c.edge.From
}

func (c crossing) other() (graph.Node, bool) { return c.graph.Node(c.otherID()) }

func isMember(n graph.Node) bool {
	return n.Type == graph.Method || n.Type == graph.Field || n.Type == graph.Function
}

func inDatabase(id string) bool {
	return strings.HasPrefix(id, "table:") || strings.HasPrefix(id, "column:")
}
