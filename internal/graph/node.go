// Package graph holds the words that every other package shares: nodes, edges, gaps and their ids.
package graph

// Layer is one of the three parts of a project between which a change travels.
type Layer string

// The layers.
const (
	RequirementLayer Layer = "requirement"
	ModuleLayer      Layer = "module"
	DataLayer        Layer = "data"
)

// NodeType says what a node is.
type NodeType string

// The types of derived nodes.
const (
	File        NodeType = "file"
	Function    NodeType = "function"
	Method      NodeType = "method"
	Class       NodeType = "class"
	Struct      NodeType = "struct"
	Interface   NodeType = "interface"
	Enum        NodeType = "enum"
	TypeAlias   NodeType = "type_alias"
	Namespace   NodeType = "module"
	Field       NodeType = "field"
	Constant    NodeType = "constant"
	Variable    NodeType = "variable"
	Table       NodeType = "table"
	View        NodeType = "view"
	Column      NodeType = "column"
	Index       NodeType = "index"
	Trigger     NodeType = "trigger"
	Query       NodeType = "query"
	Sheet       NodeType = "sheet"
	Step        NodeType = "step"
	Message     NodeType = "message"
	Route       NodeType = "route"
	Requirement NodeType = "requirement"
)

// A Node is something that can change. It points at its source and never holds it.
type Node struct {
	ID    string
	Type  NodeType
	Layer Layer
	// Name is the last part of the id, as uses spell it: GetUser, email.
	Name string
	// Parent is the id of the whole that this is a part of. Empty means the file at Path.
	Parent string
	Path   string
	// Line holds the name. Start and End span the declaration, with its decorators. All count from 1.
	Line, Start, End int
	// Signature is the node's shape on one line: what its uses rely on. When it differs, they may break.
	Signature string
	// Summary is the first sentence of the node's documentation.
	Summary string
	Traits  Traits
}

// Traits is a set of yes-or-no facts about a node.
type Traits uint8

// The traits.
const (
	// Exported marks a symbol that other modules may use.
	Exported Traits = 1 << iota
	// Test marks a test that its runner can select by the node's qualified name.
	Test
	// Generated marks what a tool writes, so that the answer to a change is to run the tool again.
	Generated
	// FromIntent marks a node that is declared, and not derived from a file.
	FromIntent
	// Stale and Deprecated are the statuses that an intent can give any node.
	Stale
	Deprecated
	// Applied marks what a migration has defined. That file is history, so a change takes a new migration.
	Applied
)

// Is reports whether the node has the trait.
func (n Node) Is(trait Traits) bool { return n.Traits&trait != 0 }

// Status returns active, stale or deprecated.
func (n Node) Status() string {
	switch {
	case n.Is(Deprecated):
		return "deprecated"
	case n.Is(Stale):
		return "stale"
	}
	return "active"
}

// Holds reports whether the line lies in the node's declaration.
func (n Node) Holds(line int) bool { return n.Start <= line && line <= n.End }

// Innermost returns the narrowest of the nodes that holds the line; of equals, the first.
func Innermost(nodes []Node, line int) (found Node, ok bool) {
	for _, n := range nodes {
		if n.Holds(line) && (!ok || n.End-n.Start < found.End-found.Start) {
			found, ok = n, true
		}
	}
	return found, ok
}
