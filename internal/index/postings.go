package index

import (
	"encoding/binary"
	"slices"
	"sort"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/ripple-graph/ripple/internal/store"
)

// A term is the hash of something that can be looked up. Two things may share one, so a reader
// checks what it finds; all that a collision costs is that look.
type term uint32

// A field keeps the terms of different things apart.
type field uint32

const (
	idField field = iota
	nameField
	unresolvedField
	problemField
	exportField
)

func (f field) term(text string) term { return term(xxhash.Sum64String(text)) + term(f) }

// A posting says that a pass over a file has something under a term.
type posting uint64

func newPosting(t term, r ref) posting { return posting(t)<<32 | posting(r) }
func (p posting) bucket() int          { return int(p >> 56) }

const buckets = 256

// postings is the inverted index from terms to files: one sorted list, cut into buckets so that a
// query reads few of them and an update rewrites few.
type postings struct {
	mu     sync.Mutex
	loaded [buckets]bucket
}

// A bucket is sorted postings as they are stored, so that a query decodes only those that it looks at.
// It starts with one spare byte, so that an empty bucket differs from a lost one.
type bucket []byte

func (b bucket) len() int         { return len(b) / 8 }
func (b bucket) at(i int) posting { return posting(binary.LittleEndian.Uint64(b[1+8*i:])) }

// find returns the passes that have something under the term.
func (ps *postings) find(from *records, t term) []ref {
	first := newPosting(t, 0)
	b := ps.bucket(from, first.bucket())
	var refs []ref
	for i := sort.Search(b.len(), func(i int) bool { return b.at(i) >= first }); i < b.len() && term(b.at(i)>>32) == t; i++ {
		refs = append(refs, ref(b.at(i)))
	}
	return refs
}

func (ps *postings) bucket(from *records, n int) bucket {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if ps.loaded[n] == nil {
		ps.loaded[n] = from.need(bucketKeys + store.Key(n))
	}
	return ps.loaded[n]
}

func (ps *postings) save(to *records, n int, sorted []posting) {
	record := make([]byte, 1, 1+8*len(sorted))
	for _, p := range sorted {
		record = binary.LittleEndian.AppendUint64(record, uint64(p))
	}
	to.put(bucketKeys+store.Key(n), record)
	ps.loaded[n] = record
}

// clear makes every bucket exist, and be empty.
func (ps *postings) clear(in *records) {
	for n := range buckets {
		ps.save(in, n, nil)
	}
}

// An edit gathers the changes to the postings during one pass.
type edit [buckets]struct{ removed, added []posting }

// replace notes that a pass over a file now has other terms. Both lists are sorted.
func (e *edit) replace(r ref, before, after []term) {
	for _, t := range before {
		if _, kept := slices.BinarySearch(after, t); !kept {
			p := newPosting(t, r)
			e[p.bucket()].removed = append(e[p.bucket()].removed, p)
		}
	}
	for _, t := range after {
		if _, had := slices.BinarySearch(before, t); !had {
			p := newPosting(t, r)
			e[p.bucket()].added = append(e[p.bucket()].added, p)
		}
	}
}

// apply makes the changes and empties the edit. Nothing may use the postings meanwhile.
func (ps *postings) apply(in *records, e *edit) {
	for n, change := range e {
		if len(change.removed)+len(change.added) == 0 {
			continue
		}
		slices.Sort(change.removed)
		old, all := ps.bucket(in, n), change.added
		for i := range old.len() {
			if _, removed := slices.BinarySearch(change.removed, old.at(i)); !removed {
				all = append(all, old.at(i))
			}
		}
		slices.Sort(all)
		ps.save(in, n, all)
	}
	*e = edit{}
}

// distinct sorts the terms and drops repeats.
func distinct(terms []term) []term {
	slices.Sort(terms)
	return slices.Compact(terms)
}
