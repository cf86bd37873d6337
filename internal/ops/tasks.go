package ops

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/ripple-graph/ripple/internal/integrate"
	"github.com/ripple-graph/ripple/internal/project"
	"github.com/ripple-graph/ripple/internal/queue"
	"github.com/ripple-graph/ripple/internal/term"
)

var getPendingTasks = define(Op{
	Name: "get_pending_tasks", Toolset: "architecture", Default: true,
	Summary:  "List the tasks that merged changes left for their dependents.",
	Guidance: "Call it when you are free for work, then claim_task. Do not poll: pass wait_seconds.",
	Command: Command{Words: "tasks", Group: Coordinate, Examples: `ripple tasks
ripple tasks --status dead
ripple tasks --agent ann --wait 50`},
}, runTasks)

type tasksIn struct {
	Status      queue.Status `json:"status,omitempty" enum:"pending,claimed,completed,expired,dead" help:"default pending"`
	AgentID     string       `json:"agent_id,omitempty" flag:"agent" help:"only those addressed to this agent, or held by it"`
	WaitSeconds int          `json:"wait_seconds,omitempty" flag:"wait" help:"wait this many seconds for one to appear"`
	Limit       *int         `json:"limit,omitempty" help:"most tasks, 0 for all (default 15)"`
}

const (
	defaultTasks = 15
	longestWait  = 24 * 60 * 60
	// CatchUpEvery is how often a waiting query looks for a merge at which no git hook ran.
	CatchUpEvery = 2 * time.Second
)

// Tasks lists tasks, oldest first.
type Tasks struct {
	Result []queue.Task `json:"result"`
	// More is set if the limit cut the list.
	More bool `json:"more,omitempty"`
	// Warnings says why tasks may be missing.
	Warnings []string `json:"warnings,omitempty"`

	status queue.Status
}

func runTasks(ctx context.Context, p *project.Project, in tasksIn) (*Tasks, error) {
	q, err := p.Queue()
	if err != nil {
		return nil, err
	}
	l, err := p.OpenLedgerReadOnly()
	if err != nil {
		return nil, err
	}
	defer l.Close()
	tasks := &Tasks{status: cmp.Or(in.Status, queue.Pending)}
	deadline := time.Now().Add(time.Duration(min(in.WaitSeconds, longestWait)) * time.Second)
	for {
		tasks.Warnings = addNew(tasks.Warnings, integrate.CatchUp(ctx, p))
		tasks.Result, tasks.More, err = firstOf(*cmp.Or(in.Limit, new(defaultTasks)), func(limit int) ([]queue.Task, error) {
			filter := queue.Filter{Status: in.Status, Agent: in.AgentID, Limit: limit}
			return q.Wait(ctx, l, p.Space(), filter, min(time.Until(deadline), CatchUpEvery))
		})
		if err != nil || len(tasks.Result) > 0 || !time.Now().Before(deadline) {
			return tasks, err
		}
	}
}

// firstOf fetches up to limit items, or all for 0, and reports whether there are more.
func firstOf[T any](limit int, fetch func(limit int) ([]T, error)) (items []T, more bool, err error) {
	if limit == 0 {
		items, err = fetch(0)
		return items, false, err
	}
	items, err = fetch(limit + 1)
	return items[:min(limit, len(items))], len(items) > limit, err
}

func printCut(out *term.Printer, more bool) {
	if more {
		out.Line("… and more; pass --limit 0 for all.")
	}
}

func addNew(known, more []string) []string {
	return append(known, slices.DeleteFunc(more, func(s string) bool { return slices.Contains(known, s) })...)
}

// Text writes each task.
func (t *Tasks) Text(out *term.Printer) {
	for _, task := range t.Result {
		Task{task}.Text(out)
	}
	if len(t.Result) == 0 {
		out.Line("No task is %s.", t.status)
	}
	printCut(out, t.More)
	printWarnings(out, t.Warnings)
}

func printWarnings(out *term.Printer, warnings []string) {
	for _, warning := range warnings {
		out.Line("%s %s", out.Style(term.Yellow, "warning:"), warning)
	}
}

// A Task is one task as it stands.
type Task struct{ queue.Task }

// Text writes the task's state, then its message.
func (t Task) Text(out *term.Printer) {
	state := string(t.Status)
	switch {
	case t.Status == queue.Claimed:
		state += " by " + t.Agent + " until " + t.ClaimExpires.Local().Format(time.DateTime)
	case t.Status == queue.Completed:
		state += " by " + cmp.Or(t.Agent, "an intent") + " (" + string(t.Outcome) + ")"
	case len(t.Subscribers) > 0:
		state += ", for " + strings.Join(t.Subscribers, ", ")
	}
	out.Line("%s  %s  %s", t.ID, out.Style(term.Bold, t.Target), out.Style(term.Dim, state))
	for _, line := range []string{t.Message, t.Reason, t.Note} {
		if line != "" {
			out.Line("  %s", line)
		}
	}
}
