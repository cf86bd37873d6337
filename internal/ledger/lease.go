package ledger

import (
	"fmt"
	"time"
)

// A Lease gives a name to one holder for a time. Leases have no history and make no commit.
type Lease struct {
	Name    string    `json:"name"`
	Holder  string    `json:"holder"`
	Reason  string    `json:"reason,omitempty"`
	Expires time.Time `json:"expires"`
}

// Held reports whether the lease is in force at a time.
func (l Lease) Held(now time.Time) bool { return now.Before(l.Expires) }

// Lease returns the last lease of a name, even if it has lapsed; if there is none, the zero Lease.
func (v *View) Lease(name string) (Lease, error) { return readCell[Lease](v, leasePrefix+name) }

// Leases returns the leases whose names start with prefix, lapsed ones included, sorted by name.
func (v *View) Leases(prefix string) ([]Lease, error) { return readCells[Lease](v, leasePrefix+prefix) }

// Acquire takes or renews a lease. If another holder has it, it returns theirs and ErrConflict.
func (tx *Tx) Acquire(name, holder, reason string, d time.Duration) (Lease, error) {
	if err := checkName("holder", holder); err != nil {
		return Lease{}, err
	}
	if other, err := tx.vacant(name, holder); err != nil {
		return other, err
	}
	lease := Lease{Name: name, Holder: holder, Reason: reason, Expires: instant(tx.now.Add(d))}
	return lease, tx.writeCell(leasePrefix+name, lease)
}

// Release ends a lease that is holder's or has lapsed. If another holder has it, it returns ErrConflict.
func (tx *Tx) Release(name, holder string) error {
	if _, err := tx.vacant(name, holder); err != nil {
		return err
	}
	return tx.space.SetCell(Cell{Name: leasePrefix + name})
}

// vacant fails if someone other than holder has the lease.
func (tx *Tx) vacant(name, holder string) (Lease, error) {
	lease, err := tx.Lease(name)
	if err == nil && lease.Held(tx.now) && lease.Holder != holder {
		err = fmt.Errorf("%w: %s holds %s until %s", ErrConflict, lease.Holder, name, lease.Expires.Format(time.RFC3339))
	}
	return lease, err
}
