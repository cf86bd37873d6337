package integrate

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/hookrule"
	"github.com/ripple-graph/ripple/internal/queue"
	"github.com/ripple-graph/ripple/internal/trust"
)

// A concern is why one node must be looked at.
type concern struct {
	target string
	causes []hookrule.Event
	places []string
}

// tell marks, and makes one task for, each dependent that is wanted.
func (m *merge) tell(rule hookrule.Rule, effects []effect, wanted func(effect, dependent) bool) error {
	var concerns []*concern
	byTarget := map[string]*concern{}
	for _, e := range effects {
		for _, d := range e.dependents {
			if !wanted(e, d) {
				continue
			}
			c := byTarget[d.id]
			if c == nil {
				c = &concern{target: d.id}
				byTarget[d.id], concerns = c, append(concerns, c)
			}
			if !slices.Contains(c.causes, e.Event) {
				c.causes = append(c.causes, e.Event)
			}
			if d.place != "" && !slices.Contains(c.places, d.place) {
				c.places = append(c.places, d.place)
			}
		}
	}
	for _, c := range concerns {
		if rule.MarkStale {
			if err := queue.MarkStale(m.tx, c.target, c.causes[0].ID); err != nil {
				return err
			}
		}
		if rule.MakeTasks {
			if err := m.addTask(rule, c); err != nil {
				return err
			}
		}
	}
	return nil
}

// The most causes and places that a task's message names.
const mostNamed = 5

func (m *merge) addTask(rule hookrule.Rule, c *concern) error {
	// The intent's file has the work notes.
	data, err := json.Marshal(map[string]string{"intent": m.Path(), "commit": m.commit, "rule": rule.Name})
	if err != nil {
		return err
	}
	task, _, err := m.queue.Add(m.tx, queue.Task{
		ID:         trust.Hash(fmt.Appendf(nil, "%q", []string{m.settings.Repository, m.Name, rule.Name, c.target}))[:12],
		SourceNode: c.causes[0].ID, Target: c.target, Message: strings.TrimSpace(c.message(m.entry.Summary) + " " + rule.Message),
		Subscribers: rule.Subscribers, Data: data, Cause: m.TaskID, Chain: m.Name,
	})
	m.tasked[c.target], m.entry.Tasks = true, append(m.entry.Tasks, task.ID)
	return err
}

func (c *concern) message(summary string) string {
	var causes []string
	for _, e := range c.causes {
		subject := e.ID
		if e.From != "" {
			subject = fmt.Sprintf("%s -%s-> %s", e.From, e.Type, e.To)
		}
		_, verb, _ := strings.Cut(string(e.Kind), "_")
		causes = append(causes, subject+" was "+verb)
	}
	where := ""
	if len(c.places) > 0 {
		where = ", at " + some(c.places)
	}
	return fmt.Sprintf("%s (%s). Check %s%s.", some(causes), strings.TrimSuffix(summary, "."), c.target, where)
}

func some(items []string) string {
	if len(items) > mostNamed {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:mostNamed], ", "), len(items)-mostNamed)
	}
	return strings.Join(items, ", ")
}
