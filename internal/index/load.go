package index

import (
	"cmp"
	"iter"
	"slices"
	"sync"

	"github.com/ripple-graph/ripple/internal/source"
	"github.com/ripple-graph/ripple/internal/store"
)

// mentioning returns the shards that may hold the id: those of its own file, then others by path.
func (g *Graph) mentioning(id string) []*shard {
	var shards []*shard
	if at, ok := g.home(id); ok {
		shards = slices.AppendSeq(shards, g.shardsOf(at))
	}
	for _, s := range g.posted(idField.term(id)) {
		if !inFile(id, s.path) { // posted there only if another id has the same term
			shards = append(shards, s)
		}
	}
	return shards
}

// home returns the position of the file that an id names. A path may itself hold a "#".
func (g *Graph) home(id string) (at int, ok bool) {
	rest, hasPath := pathPart(id)
	for end := 0; hasPath && end <= len(rest); end++ {
		if end == len(rest) || rest[end] == '#' {
			if at, ok = source.Find(g.listing.Files, rest[:end]); ok {
				return at, true
			}
		}
	}
	return 0, false
}

// posted returns the shards under a term.
func (g *Graph) posted(t term) []*shard {
	refs := g.find(t)
	shards := make([]*shard, len(refs))
	for i, r := range refs {
		shards[i] = g.shard(r)
	}
	return shards
}

// find returns the passes under a term by path, since file numbers depend on the order of edits.
func (g *Graph) find(t term) []ref {
	refs := g.postings.find(g.records, t)
	for _, r := range refs {
		if r.number() >= len(g.positions) || g.positions[r.number()] < 0 {
			g.records.fail(store.ErrCorrupt)
			return nil
		}
	}
	slices.SortFunc(refs, func(a, b ref) int {
		return cmp.Or(g.positions[a.number()]-g.positions[b.number()], cmp.Compare(a, b))
	})
	return refs
}

func (g *Graph) shardsAt(file string) iter.Seq[*shard] {
	if at, ok := source.Find(g.listing.Files, file); ok {
		return g.shardsOf(at)
	}
	return func(func(*shard) bool) {}
}

// shardsOf yields the shards of the file at a position.
func (g *Graph) shardsOf(at int) iter.Seq[*shard] {
	return func(yield func(*shard) bool) {
		for p := range passes {
			if state := g.states[at]; state.records&recordBit(graphRecord, p) != 0 && !yield(g.shard(newRef(state.number, p))) {
				return
			}
		}
	}
}

// A slot holds a shard once it has been decoded.
type slot struct {
	once  sync.Once
	shard *shard
}

func (g *Graph) shard(r ref) *shard {
	s := &g.shards[r]
	s.once.Do(func() {
		at := g.positions[r.number()]
		s.shard = decodeShard(g.listing.Files[at].Path, g.record(g.states[at], graphRecord, r.pass()))
	})
	return s.shard
}

// record returns one of a file's records, or nil if it has no such one.
func (g *Graph) record(state fileState, k kind, p pass) []byte {
	if state.records&recordBit(k, p) == 0 {
		return nil
	}
	return g.records.need(recordKey(k, newRef(state.number, p)))
}
