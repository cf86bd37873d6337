package ledger

import (
	"encoding/json"
	"fmt"
)

// The names of cells, and their prefixes. They are part of the stored format.
const (
	serialCell    = "serial"
	sentCell      = "sent"
	counterPrefix = "counter/"
	cursorPrefix  = "cursor/"
	leasePrefix   = "lease/"
	outboxPrefix  = "outbox/"
)

// Counter returns the value of a counter, which starts at 0.
func (v *View) Counter(name string) (int64, error) { return readCell[int64](v, counterPrefix+name) }

// Add adds to a counter and returns the sum. Counters have no history and make no commit.
func (tx *Tx) Add(name string, delta int64) (int64, error) { return tx.add(counterPrefix+name, delta) }

func (tx *Tx) add(cell string, delta int64) (int64, error) {
	n, err := readCell[int64](tx.View, cell)
	if err != nil {
		return 0, err
	}
	return n + delta, tx.writeCell(cell, n+delta)
}

// Cursor returns the position of a cursor, which starts empty.
func (v *View) Cursor(name string) (string, error) { return readCell[string](v, cursorPrefix+name) }

// MoveCursor sets a cursor if it is still at from, and returns ErrConflict if not.
// Cursors have no history and make no commit.
func (tx *Tx) MoveCursor(name, from, to string) error {
	at, err := tx.Cursor(name)
	if err != nil {
		return err
	}
	if at != from {
		return fmt.Errorf("%w: cursor %s is at %q, not %q", ErrConflict, name, at, from)
	}
	return tx.writeCell(cursorPrefix+name, to)
}

// readCell returns the zero value for a cell that does not exist.
func readCell[T any](v *View, name string) (value T, err error) {
	raw, err := v.space.Cell(name)
	if err != nil || raw == nil {
		return value, err
	}
	return decodeCell[T](Cell{name, raw})
}

func readCells[T any](v *View, prefix string) ([]T, error) {
	cells, err := v.space.Cells(prefix)
	if err != nil {
		return nil, err
	}
	values := make([]T, len(cells))
	for i, c := range cells {
		if values[i], err = decodeCell[T](c); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func decodeCell[T any](c Cell) (value T, err error) {
	if err := json.Unmarshal(c.Value, &value); err != nil {
		return value, fmt.Errorf("read %s: %w", c.Name, err)
	}
	return value, nil
}

func (tx *Tx) writeCell(name string, value any) error {
	if err := checkName("name", name); err != nil {
		return err
	}
	raw, err := json.Marshal(value)
	if err != nil {
		return fmt.Errorf("%w value of %s: %w", ErrInvalid, name, err)
	}
	return tx.space.SetCell(Cell{name, raw})
}
