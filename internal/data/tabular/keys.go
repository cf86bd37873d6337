package tabular

import (
	"slices"

	"github.com/ripple-graph/ripple/internal/lang"
)

// Beyond these bounds, keys are likelier to be data than structure.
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

// add makes the node of a key, and returns its index in the facts, or -1 if it is not new or out of bounds.
func (k *keys) add(names []string, line int) int {
	part := Part{Names: names}
	if len(names) > maxKeyDepth || len(k.seen) > maxKeys || k.seen[part.ID(k.file)] {
		return -1
	}
	if k.seen[part.ID(k.file)] = true; len(k.seen) > maxKeys {
		k.out.Partial(line, "only the first %d keys are traced; the file is still traced as a whole", maxKeys)
		return -1
	}
	part.Names = slices.Clone(names)
	k.parts = append(k.parts, part)
	k.out.Nodes = append(k.out.Nodes, part.Node(k.file, line))
	return len(k.out.Nodes) - 1
}
