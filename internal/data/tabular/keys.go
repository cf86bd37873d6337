package tabular

import (
	"slices"

	"github.com/ripple-graph/ripple/internal/lang"
)

// Beyond these bounds, keys are likelier to be data than structure. Code that names one of them gets an unresolved gap.
const (
	maxKeys     = 300
	maxKeyDepth = 4
)

// keys collects the distinct keys of a document. The records of a list share theirs.
type keys struct {
	file  string
	out   *lang.Facts
	parts Parts
	seen  map[string]bool
}

func newKeys(file string, out *lang.Facts) *keys {
	return &keys{file: file, out: out, seen: map[string]bool{}}
}

func (k *keys) full() bool { return len(k.seen) == maxKeys }

// add makes the node of a key, and returns its index in the facts, or -1 if it is not new or out of bounds.
func (k *keys) add(names []string, line int) int {
	part := Part{Names: names}
	if len(names) > maxKeyDepth || k.full() || k.seen[part.ID(k.file)] {
		return -1
	}
	k.seen[part.ID(k.file)] = true
	part.Names = slices.Clone(names)
	k.parts = append(k.parts, part)
	k.out.Nodes = append(k.out.Nodes, part.Node(k.file, line))
	return len(k.out.Nodes) - 1
}
