package ops

import (
	"context"
	"errors"
	"time"

	"github.com/ripple-graph/ripple/internal/ledger"
	"github.com/ripple-graph/ripple/internal/project"
	"github.com/ripple-graph/ripple/internal/queue"
	"github.com/ripple-graph/ripple/internal/redact"
	"github.com/ripple-graph/ripple/internal/term"
)

var claimTask = define(Op{
	Name: "claim_task", Toolset: "architecture", Default: true, Writes: true,
	Summary:  "Take a task, so that no other agent works on it.",
	Guidance: "Call it before you start, and again to renew the claim. If rejected, do not work on the task.",
	Command:  Command{Words: "tasks claim", Group: Coordinate, Examples: "ripple tasks claim 3f9a1c0b7d2e --agent ann"},
}, runClaim)

type claimIn struct {
	TaskID  string `json:"task_id" arg:"TASK" help:"the task's id"`
	AgentID string `json:"agent_id" flag:"agent" help:"your name"`
}

// A Claim is the answer to one.
type Claim struct {
	// Status is "claimed" or "rejected".
	Status string `json:"status"`
	TaskID string `json:"task_id"`
	// Holder has the task until Expires, or completed it.
	Holder  string    `json:"holder,omitempty"`
	Expires time.Time `json:"claim_expires,omitzero"`
	// Reason comes with a rejection, and Task with a claim.
	Reason string      `json:"reason,omitempty"`
	Task   *queue.Task `json:"task,omitempty"`
}

func runClaim(ctx context.Context, p *project.Project, in claimIn) (*Claim, error) {
	t, err := changeTask(ctx, p, in.AgentID, "Claim "+in.TaskID, func(q queue.Queue, tx *ledger.Tx) (queue.Task, error) {
		return q.Claim(tx, in.TaskID, in.AgentID)
	})
	claim := &Claim{Status: "rejected", TaskID: in.TaskID}
	switch rejection, rejected := errors.AsType[*queue.Rejection](err); {
	case rejected:
		t.Task, claim.Reason = rejection.Task, err.Error()
	case errors.Is(err, queue.ErrNoTask):
		claim.Reason = err.Error()
	case err != nil:
		return nil, err
	default:
		claim.Status, claim.Task = string(queue.Claimed), &t.Task
	}
	claim.Holder, claim.Expires = t.Agent, t.ClaimExpires
	return claim, nil
}

// Refused reports whether the claim was rejected.
func (c *Claim) Refused() bool { return c.Task == nil }

// Text writes the task, or why it cannot be had.
func (c *Claim) Text(out *term.Printer) {
	if c.Refused() {
		out.Line("Rejected: %s.", c.Reason)
		return
	}
	Task{*c.Task}.Text(out)
}

var completeTask = define(Op{
	Name: "complete_task", Toolset: "architecture", Default: true, Writes: true,
	Summary: "End your claim on a task.",
	Guidance: "Call it when your work affects nobody further. Do not call it if your change reaches others: " +
		"submit an intent with this task_id, and its merge completes the task and tells them.",
	Command: Command{Words: "tasks complete", Group: Coordinate, Examples: `ripple tasks complete 3f9a1c0b7d2e no_change --agent ann --note "It never reads that column."`},
}, runComplete)

type completeIn struct {
	TaskID  string        `json:"task_id" arg:"TASK" help:"the task's id"`
	AgentID string        `json:"agent_id" flag:"agent" help:"your name"`
	Outcome queue.Outcome `json:"outcome" arg:"OUTCOME" enum:"done,no_change,release" help:"done, no_change, or release to offer it again"`
	Note    string        `json:"note,omitempty" help:"what you found or did"`
}

func runComplete(ctx context.Context, p *project.Project, in completeIn) (Task, error) {
	return changeTask(ctx, p, in.AgentID, "End the claim on "+in.TaskID, func(q queue.Queue, tx *ledger.Tx) (queue.Task, error) {
		return q.Complete(tx, in.TaskID, in.AgentID, in.Outcome, redact.Text(in.Note))
	})
}

var retryTask = define(Op{
	Name: "retry_task", Writes: true,
	Summary:  "Offer an expired or dead task again.",
	Guidance: "Call it once the cause is mended. Do not call it to go round a cycle again.",
	Command:  Command{Words: "tasks retry", Group: Coordinate, Examples: "ripple tasks retry 3f9a1c0b7d2e"},
}, runRetry)

type retryIn struct {
	TaskID string `json:"task_id" arg:"TASK" help:"the task's id"`
}

func runRetry(ctx context.Context, p *project.Project, in retryIn) (Task, error) {
	return changeTask(ctx, p, "", "Retry "+in.TaskID, func(q queue.Queue, tx *ledger.Tx) (queue.Task, error) { return q.Retry(tx, in.TaskID) })
}

func changeTask(ctx context.Context, p *project.Project, actor, message string, change func(queue.Queue, *ledger.Tx) (queue.Task, error)) (t Task, err error) {
	q, err := p.Queue()
	if err != nil {
		return Task{}, err
	}
	err = p.UpdateLedger(ctx, actor, message, func(tx *ledger.Tx) (err error) {
		t.Task, err = change(q, tx)
		return err
	})
	return t, err
}
