package index

import (
	"bytes"
	"slices"

	"github.com/ripple-graph/ripple/internal/source"
)

// Differing compares two graphs of which one is a revision of the other, or both of a third. It
// returns the files that came, went or have another content, and then the other files of which
// something else was derived, each list sorted.
func Differing(a, b *Graph) (edited, rederived []string) {
	for i, file := range a.listing.Files {
		j, inBoth := source.Find(b.listing.Files, file.Path)
		switch {
		case !inBoth, file.Version != b.listing.Files[j].Version && (a.states[i].hash == 0 || a.states[i].hash != b.states[j].hash):
			edited = append(edited, file.Path)
		case !sameShards(a, b, a.states[i], b.states[j]):
			rederived = append(rederived, file.Path)
		}
	}
	for _, file := range b.listing.Files {
		if _, inBoth := source.Find(a.listing.Files, file.Path); !inBoth {
			edited = append(edited, file.Path)
		}
	}
	slices.Sort(edited)
	return edited, rederived
}

// sameShards reads nothing for a file whose records are the saved ones in both graphs.
func sameShards(a, b *Graph, inA, inB fileState) bool {
	for p := range passes {
		_, changedInA := a.records.changed[recordKey(graphRecord, newRef(inA.number, p))]
		_, changedInB := b.records.changed[recordKey(graphRecord, newRef(inB.number, p))]
		if (changedInA || changedInB) && !bytes.Equal(a.record(inA, graphRecord, p), b.record(inB, graphRecord, p)) {
			return false
		}
	}
	return true
}
