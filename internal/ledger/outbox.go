package ledger

import (
	"context"
	"encoding/json"
	"fmt"
	"time"
)

// A Message waits in a space's outbox until it has been delivered.
type Message struct {
	// ID is never used again in its space, so a receiver can tell a repeat.
	ID    int64           `json:"id"`
	Topic string          `json:"topic"`
	Body  json.RawMessage `json:"body"`
	// Attempts counts the deliveries begun. Due is the earliest time for the next.
	Attempts  int       `json:"attempts,omitempty"`
	Due       time.Time `json:"due"`
	LastError string    `json:"last_error,omitempty"`
}

const (
	// deliveryTimeout bounds one delivery, and keeps other processes off its message meanwhile.
	deliveryTimeout = 5 * time.Minute
	// The pause after a failure doubles from firstRetry, up to about 17 hours.
	firstRetry   = time.Minute
	maxDoublings = 10
)

// Send puts the JSON of body in the outbox. It is how a transaction asks for an outside effect.
func (tx *Tx) Send(topic string, body any) error {
	raw, err := json.Marshal(body)
	if err != nil {
		return fmt.Errorf("%w message on %s: %w", ErrInvalid, topic, err)
	}
	id, err := tx.add(sentCell, 1)
	if err != nil {
		return err
	}
	return tx.writeCell(messageCell(id), Message{ID: id, Topic: topic, Body: raw, Due: tx.now})
}

// Outbox returns the messages not yet delivered, oldest first.
func (v *View) Outbox() ([]Message, error) { return readCells[Message](v, outboxPrefix) }

// Discard takes a message out of the outbox.
func (tx *Tx) Discard(id int64) error { return tx.space.SetCell(Cell{Name: messageCell(id)}) }

// Deliver calls send, outside any transaction, for each message that is due, oldest first.
// A message stays until send returns nil for it, so it is delivered at least once.
// Those that failed are returned, and are due again after a pause that grows.
func (l *Ledger) Deliver(ctx context.Context, space string, send func(context.Context, Message) error) (failed []Message, err error) {
	var waiting []Message
	err = l.View(ctx, space, func(v *View) (err error) {
		waiting, err = v.Outbox()
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, m := range waiting {
		m, taken, err := l.take(ctx, space, m.ID)
		if err != nil {
			return failed, err
		}
		if !taken {
			continue
		}
		sendCtx, cancel := context.WithTimeout(ctx, deliveryTimeout)
		failure := send(sendCtx, m)
		cancel()
		if m, err = l.settle(ctx, space, m, failure); err != nil {
			return failed, err
		}
		if failure != nil {
			failed = append(failed, m)
		}
	}
	return failed, nil
}

// take reserves a message if it is still there and due.
func (l *Ledger) take(ctx context.Context, space string, id int64) (m Message, taken bool, err error) {
	err = l.Update(ctx, space, "", "", func(tx *Tx) (err error) {
		m, err = readCell[Message](tx.View, messageCell(id))
		if taken = err == nil && m.ID == id && !tx.now.Before(m.Due); !taken {
			return err
		}
		m.Attempts++
		m.Due = tx.now.Add(deliveryTimeout)
		return tx.writeCell(messageCell(id), m)
	})
	return m, taken, err
}

// settle records how a delivery ended.
func (l *Ledger) settle(ctx context.Context, space string, m Message, failure error) (Message, error) {
	err := l.Update(ctx, space, "", "", func(tx *Tx) error {
		if failure == nil {
			return tx.Discard(m.ID)
		}
		m.LastError = failure.Error()
		m.Due = tx.now.Add(firstRetry << min(m.Attempts-1, maxDoublings))
		if stored, err := tx.space.Cell(messageCell(m.ID)); err != nil || stored == nil {
			return err // discarded meanwhile
		}
		return tx.writeCell(messageCell(m.ID), m)
	})
	return m, err
}

func messageCell(id int64) string { return fmt.Sprintf("%s%019d", outboxPrefix, id) }
