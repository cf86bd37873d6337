// Package maintain does the nightly round: it reports where the declared graph has drifted, proposes
// what would mend that as a pending intent, and tidies the ledger.
package maintain

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/ripple-graph/ripple/internal/integrate"
	"github.com/ripple-graph/ripple/internal/intent"
	"github.com/ripple-graph/ripple/internal/ledger"
	"github.com/ripple-graph/ripple/internal/pending"
	"github.com/ripple-graph/ripple/internal/project"
	"github.com/ripple-graph/ripple/internal/queue"
)

// A Report says what a round found and did.
type Report struct {
	Findings []Finding `json:"findings"`
	// Proposed is the file of the pending intent, if there was something to propose.
	Proposed string `json:"proposed,omitempty"`
	// Swept counts the lapsed claims and expired tasks that were written down.
	Swept int               `json:"swept"`
	Sync  *integrate.Report `json:"sync"`
}

// A Finding is something that a person should look at.
type Finding struct {
	Kind Kind `json:"kind"`
	// Subject is a node, an edge, a task or a file.
	Subject string `json:"subject"`
	Message string `json:"message"`
}

// A Kind sorts findings.
type Kind string

// The kinds.
const (
	Unreadable      Kind = "unreadable_intent"
	Conflict        Kind = "conflict"
	BrokenPointer   Kind = "broken_pointer"
	Orphan          Kind = "orphan"
	Cycle           Kind = "cycle"
	UnsupportedEdge Kind = "unsupported_edge"
	StaleSummary    Kind = "stale_summary"
	OldIntent       Kind = "old_intent"
	StuckTask       Kind = "stuck_task"
	Undelivered     Kind = "undelivered"
)

// oldAfter is how long an intent may be pending before it is reported.
const oldAfter = 7 * 24 * time.Hour

// A round is one run over the graph of HEAD.
type round struct {
	Report
	project  *project.Project
	declared *intent.Graph
	proposal intent.Intent
}

func (r *round) find(kind Kind, subject, format string, args ...any) {
	r.Findings = append(r.Findings, Finding{kind, subject, fmt.Sprintf(format, args...)})
}

// Run does one round. It never changes the declared graph.
func Run(ctx context.Context, p *project.Project) (*Report, error) {
	if p.Bare() {
		return nil, errors.New("a bare repository only reviews; run this in a clone")
	}
	r := &round{Report: Report{Findings: []Finding{}}, project: p}
	var err error
	if r.Sync, err = integrate.Sync(ctx, p); err != nil {
		return nil, err
	}
	for _, step := range []func(context.Context) error{r.inspect, r.findUnsupported, r.rewriteSummaries, r.propose, r.findOld, r.tidy} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return &r.Report, nil
}

// propose replaces the proposal of an earlier round, unless that was committed.
func (r *round) propose(ctx context.Context) error {
	in := &r.proposal
	if len(in.EdgesToRemove)+len(in.NodesToUpdate) == 0 {
		return nil
	}
	in.TaskID, in.Actor, in.Summary = "maintenance", integrate.Maintainer, "Bring the declared graph in line with the code"
	in.WorkNotes = strings.TrimSpace(in.WorkNotes)
	submitted, err := pending.Submit(ctx, r.project, in)
	if faults, refused := errors.AsType[intent.Faults](err); refused {
		r.find(Conflict, in.TaskID, "the mends could not be proposed: %v", faults)
		return nil
	}
	r.Proposed = submitted.Path
	return err
}

func (r *round) findOld(ctx context.Context) error {
	intents, err := pending.List(ctx, r.project)
	for _, in := range intents {
		if !in.SubmittedAt.IsZero() && time.Since(in.SubmittedAt) > oldAfter {
			r.find(OldIntent, in.Path, "it has been pending since %s; merge it, or run `ripple intent withdraw %s`", in.SubmittedAt.Format(time.DateOnly), in.Name)
		}
	}
	return err
}

func (r *round) tidy(ctx context.Context) error {
	q, err := r.project.Queue()
	if err != nil {
		return err
	}
	l, err := r.project.OpenLedger(ctx)
	if err != nil {
		return err
	}
	defer l.Close()
	err = l.Update(ctx, r.project.Space(), integrate.Maintainer, "Write down lapses and expiries", func(tx *ledger.Tx) error {
		swept, err := q.Sweep(tx)
		r.Swept = len(swept)
		return err
	})
	if err == nil {
		err = l.View(ctx, r.project.Space(), func(v *ledger.View) error { return r.findStuck(v, q) })
	}
	if err != nil {
		return err
	}
	return l.Compact(ctx)
}

func (r *round) findStuck(v *ledger.View, q queue.Queue) error {
	for _, status := range []queue.Status{queue.Dead, queue.Expired} {
		tasks, err := q.List(v, queue.Filter{Status: status})
		if err != nil {
			return err
		}
		for _, t := range tasks {
			r.find(StuckTask, t.ID, "the task for %s is %s; `ripple tasks retry %s` offers it again", t.Target, status, t.ID)
		}
	}
	messages, err := v.Outbox()
	for _, m := range messages {
		if m.LastError != "" {
			r.find(Undelivered, fmt.Sprint(m.Topic, " ", m.ID), "%s; it is due again at %s", m.LastError, m.Due.Local().Format(time.DateTime))
		}
	}
	return err
}
