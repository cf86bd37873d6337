package ledger

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// A Tx writes to one space, which it holds locked, and reads its own writes.
type Tx struct {
	*View
	// Actor and Message go into the commit, and may be changed until then.
	Actor, Message string

	changes []Change
	purged  bool
}

// Put creates the record or writes its next version, and returns what is stored. Unless props is
// nil, its JSON replaces r.Props. Putting what is already there changes nothing.
// A key that another record holds is an ErrConflict.
func (tx *Tx) Put(r Record, props any) (Record, error) {
	var err error
	if r.Props, err = encodeProps(r.Props, props); err != nil {
		return Record{}, fmt.Errorf("%w properties of %s: %w", ErrInvalid, r.ID, err)
	}
	if err := r.check(); err != nil {
		return Record{}, err
	}
	if err := tx.checkKey(r); err != nil {
		return Record{}, err
	}
	old, exists, err := tx.space.Get(r.ID)
	switch {
	case err != nil:
		return Record{}, err
	case !exists:
		return tx.create(r)
	case old.From != r.From || old.To != r.To:
		return Record{}, fmt.Errorf("%w: %s exists with other ends; remove it first", ErrConflict, r.ID)
	case old.Label == r.Label && old.State == r.State && old.Key == r.Key && bytes.Equal(old.Props, r.Props):
		return old, nil
	}
	r.Serial, r.Version, r.Created = old.Serial, old.Version, old.Created
	r = tx.log(Updated, r)
	return r, tx.space.Put(r)
}

func encodeProps(raw json.RawMessage, props any) (json.RawMessage, error) {
	if props == nil {
		props = raw
	}
	encoded, err := json.Marshal(props)
	if string(encoded) == "null" {
		encoded = []byte("{}")
	}
	return encoded, err
}

func (tx *Tx) checkKey(r Record) error {
	if r.Key == "" {
		return nil
	}
	holders, err := tx.space.Select(r.IsEdge(), Query{Label: r.Label, Key: r.Key})
	if err == nil && len(holders) > 0 && holders[0].ID != r.ID {
		return fmt.Errorf("%w: %s already has the %s key %q", ErrConflict, holders[0].ID, r.Label, r.Key)
	}
	return err
}

func (tx *Tx) create(r Record) (_ Record, err error) {
	if r.Serial, err = tx.add(serialCell, 1); err != nil {
		return Record{}, err
	}
	if r.Created.IsZero() {
		r.Created = tx.now
	}
	r.Version, r.Created = 0, instant(r.Created)
	r = tx.log(Created, r)
	return r, tx.space.Put(r)
}

// log stamps r as its next version and adds it to the commit.
func (tx *Tx) log(op Op, r Record) Record {
	r.Version++
	r.Commit, r.Updated = tx.head+1, tx.now
	tx.changes = append(tx.changes, Change{op, r})
	return r
}

// Remove removes a record, if it exists, and the edges that end on its id. Their history stays.
func (tx *Tx) Remove(id string) error {
	if err := checkName("id", id); err != nil {
		return err
	}
	for _, q := range []Query{{From: id}, {To: id}} {
		edges, err := tx.Edges(q)
		if err != nil {
			return err
		}
		for _, edge := range edges {
			if err := tx.space.Delete(tx.log(Removed, edge).ID); err != nil {
				return err
			}
		}
	}
	r, exists, err := tx.space.Get(id)
	if err != nil || !exists {
		return err
	}
	return tx.space.Delete(tx.log(Removed, r).ID)
}

// Purge erases a record and the edges that ever ended on its id: every version, the message of
// each commit that held nothing else, and their bytes in the store. Only the ids remain, as Purged
// changes, so that followers of the feed can forget them too.
func (tx *Tx) Purge(id string) error {
	if err := checkName("id", id); err != nil {
		return err
	}
	erased, err := tx.space.Erase(id)
	if err != nil {
		return err
	}
	tx.purged = true
	tx.changes = slices.DeleteFunc(tx.changes, func(c Change) bool {
		drop := c.Op != Purged && (c.ID == id || c.From == id || c.To == id)
		if drop {
			erased = append(erased, c.ID)
		}
		return drop
	})
	slices.Sort(erased)
	for _, id := range slices.Compact(erased) {
		// The id of a removed edge may since have gone to another record, which lives on.
		_, reused, err := tx.space.Get(id)
		if err != nil {
			return err
		}
		if !reused {
			mark := Record{ID: id, Commit: tx.head + 1, Created: tx.now, Updated: tx.now}
			tx.changes = append(tx.changes, Change{Purged, mark})
		}
	}
	return nil
}

func (tx *Tx) commit() error {
	if len(tx.changes) == 0 {
		return nil
	}
	return tx.space.Append(Commit{
		Seq:     tx.head + 1,
		Time:    tx.now,
		Actor:   strings.ToValidUTF8(tx.Actor, "\uFFFD"),
		Message: strings.ToValidUTF8(tx.Message, "\uFFFD"),
		Changes: tx.changes,
	})
}
