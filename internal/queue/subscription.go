package queue

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/ripple-graph/ripple/internal/ledger"
)

// A Subscription addresses to an agent every task, made before or after it,
// whose target or source node matches one of its patterns.
type Subscription struct {
	Agent    string   `json:"agent_id"`
	Patterns []string `json:"patterns"`
}

// Subscribe replaces an agent's patterns, which are ids or globs. None ends the subscription.
func Subscribe(tx *ledger.Tx, agent string, patterns []string) (Subscription, error) {
	if err := checkAgent(agent); err != nil {
		return Subscription{}, err
	}
	for _, p := range patterns {
		if p == "" || !doublestar.ValidatePattern(p) {
			return Subscription{}, fmt.Errorf("%w pattern %q: give an id, or a glob such as module:*", ledger.ErrInvalid, p)
		}
	}
	id, s := "subscription:"+agent, Subscription{Agent: agent, Patterns: sortedSet(patterns)}
	if len(patterns) == 0 {
		return s, tx.Remove(id)
	}
	_, err := tx.Put(ledger.Record{ID: id, Label: subscriptionLabel}, s)
	return s, err
}

// Subscriptions returns every subscription, oldest first.
func Subscriptions(v *ledger.View) ([]Subscription, error) {
	return decodeAll[Subscription](v, subscriptionLabel)
}

// Match reports whether a pattern is the id, or a glob that matches it.
// Since ids are not paths, * matches slashes too: code:* is every symbol.
func Match(pattern, id string) bool {
	flat := func(s string) string { return strings.ReplaceAll(s, "/", "\x00") }
	return id != "" && (pattern == id ||
		doublestar.MatchUnvalidated(pattern, id) || doublestar.MatchUnvalidated(flat(pattern), flat(id)))
}

// addressed returns the task with the agents that subscribe to it among its subscribers.
func (t Task) addressed(subscriptions []Subscription) Task {
	for _, s := range subscriptions {
		if slices.ContainsFunc(s.Patterns, func(p string) bool { return Match(p, t.Target) || Match(p, t.SourceNode) }) {
			t.Subscribers = append(t.Subscribers, s.Agent)
		}
	}
	t.Subscribers = sortedSet(t.Subscribers)
	return t
}

// sortedSet never returns nil, which JSON would show as null.
func sortedSet(words []string) []string {
	set := append([]string{}, words...)
	slices.Sort(set)
	return slices.Compact(set)
}

func decodeAll[T any](v *ledger.View, label string) ([]T, error) {
	records, err := v.Nodes(ledger.Query{Label: label})
	all := make([]T, len(records))
	for i := 0; err == nil && i < len(records); i++ {
		err = records[i].Decode(&all[i])
	}
	return all, err
}
