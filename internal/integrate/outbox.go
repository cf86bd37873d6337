package integrate

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/ripple-graph/ripple/internal/hookrule"
	"github.com/ripple-graph/ripple/internal/ledger"
)

// A delivery is what a webhook or a command gets: the intent's entry, with the events that the rule matched.
type delivery struct {
	Rule       string `json:"rule"`
	Repository string `json:"repository,omitempty"`
	Entry
}

// send puts a rule's deliveries in the outbox. A rule that is not trusted does not count, so
// trusting it later lets loose no backlog.
func (r *run) send(m *merge, rule hookrule.Rule, effects []effect) error {
	if err := rule.Allowed(r.project.Root, r.project.Trust()); err != nil {
		r.warn("rule %s ran and sent nothing for %s: %v", rule.Name, m.Name, err)
		return nil
	}
	d := delivery{rule.Name, m.settings.Repository, m.entry}
	d.Events = eventsOf(effects)
	for _, topic := range rule.Topics() {
		if err := m.tx.Send(topic, d); err != nil {
			return err
		}
	}
	return nil
}

// deliver hands each message that is due to the rule of its name, as the branch has that now.
func (r *run) deliver(ctx context.Context) error {
	var waiting []ledger.Message
	err := r.view(ctx, func(v *ledger.View) (err error) {
		waiting, err = v.Outbox()
		return err
	})
	if err != nil || len(waiting) == 0 || r.project.Repo != nil && r.Commit == "" {
		return err
	}
	rules, err := r.rules(ctx)
	if err != nil {
		return err
	}
	_, err = r.ledger.Deliver(ctx, r.project.Space(), func(ctx context.Context, m ledger.Message) error {
		var d delivery
		if err := json.Unmarshal(m.Body, &d); err != nil {
			return err
		}
		i := slices.IndexFunc(rules, func(rule hookrule.Rule) bool { return rule.Name == d.Rule && slices.Contains(rule.Topics(), m.Topic) })
		if i < 0 {
			r.warn("rule %s no longer has a %s, so its delivery for %s is dropped", d.Rule, m.Topic, d.Intent)
			return nil
		}
		if err := rules[i].Deliver(ctx, r.project.Root, r.project.Trust(), m); err != nil {
			r.warn("the %s of rule %s failed, and a later sync will try it again: %v", m.Topic, d.Rule, err)
			return err
		}
		r.Delivered++
		return nil
	})
	return err
}
