package index

import (
	"maps"
	"sync"

	"github.com/ripple-graph/ripple/internal/store"
)

// records is the store as some unsaved changes would leave it. Saving an update means writing the
// changes; the graph of another tree is changes that are never written. It is safe for concurrent use.
//
// A failure is kept in err and reads as a missing record. Whoever started the work checks err at
// its end, which spares every traversal and every resolver from passing errors along.
type records struct {
	mu sync.Mutex
	// saved is nil if there are only changes.
	saved   *store.Store
	changed map[store.Key][]byte
	err     *error
}

func newRecords(saved *store.Store) *records {
	return &records{saved: saved, changed: map[store.Key][]byte{}, err: new(error)}
}

// fork returns records that start as these are now. The two share the store and its failures, so
// they must not be used at the same time.
func (r *records) fork() *records {
	return &records{saved: r.saved, changed: maps.Clone(r.changed), err: r.err}
}

func (r *records) get(key store.Key) []byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	value, ok := r.changed[key]
	if !ok && r.saved != nil {
		var err error
		if value, err = r.saved.Get(key); err != nil && *r.err == nil {
			*r.err = err
		}
	}
	return value
}

// need is get for a record that must exist.
func (r *records) need(key store.Key) []byte {
	value := r.get(key)
	if len(value) == 0 {
		r.fail(store.ErrCorrupt)
	}
	return value
}

// between returns the records from one key to another.
func (r *records) between(from, to store.Key) map[store.Key][]byte {
	found := map[store.Key][]byte{}
	if r.saved != nil {
		r.fail(r.saved.Each(from, to, func(key store.Key, value []byte) { found[key] = value }))
	}
	for key, value := range r.changed {
		if from <= key && key <= to {
			found[key] = value
		}
	}
	return found
}

// put sets a record, or deletes it if the value is empty.
func (r *records) put(key store.Key, value []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.changed[key] = value
}

// fail keeps the first failure. A nil error is none.
func (r *records) fail(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if *r.err == nil {
		*r.err = err
	}
}
