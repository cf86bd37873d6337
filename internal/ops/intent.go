package ops

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/ripple-graph/ripple/internal/intent"
	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/pending"
	"github.com/ripple-graph/ripple/internal/project"
	"github.com/ripple-graph/ripple/internal/term"
)

var submitIntent = define(Op{
	Name: "submit_graph_intent", Toolset: "architecture", Default: true, Writes: true,
	Summary: "State a change to the declared graph, to be committed with the code.",
	Guidance: "Call it before you commit, to declare what no parser can see, or to announce that you removed or reshaped what others rely on. " +
		"Additions and edits of bodies need none. The graph changes only with the commit.",
	Command: Command{Words: "intent submit", Group: Coordinate, Examples: `ripple intent submit auth.yaml
ripple intent draft | ripple intent submit - --work-notes "Why, and what else was considered"`},
}, runSubmit)

type submitIn struct {
	IntentJSON json.RawMessage `json:"intent_json" arg:"FILE" file:"true" help:"an intent in JSON or YAML: {work_notes (required: why, and what else you considered), task_id, base_revision, summary, actor, nodes_to_create: [{id, label, props}], nodes_to_update: [{id, props}], nodes_to_remove: [id], edges_to_create: [{from, type, to}], edges_to_remove}. New ids start with req:, module: or data:; props are name, summary, path, status or your own"`
	WorkNotes  string          `json:"work_notes,omitempty" help:"the notes, if the intent lacks them"`
}

// Submitted says that an intent waits for its commit.
type Submitted struct {
	Status string `json:"status"`
	TaskID string `json:"task_id"`
	Path   string `json:"path"`

	inGit bool
}

func runSubmit(ctx context.Context, p *project.Project, in submitIn) (*Submitted, error) {
	text := string(in.IntentJSON)
	_ = json.Unmarshal(in.IntentJSON, &text) // an object stays as it is
	parsed, err := intent.ParseWith([]byte(text), in.WorkNotes)
	if err != nil {
		return nil, err
	}
	return submit(ctx, p, parsed)
}

func submit(ctx context.Context, p *project.Project, in *intent.Intent) (*Submitted, error) {
	submitted, err := pending.Submit(ctx, p, in)
	if err != nil {
		return nil, err
	}
	return &Submitted{"pending", submitted.TaskID, submitted.Path, p.Repo != nil}, nil
}

// Text says where the intent is, and what makes it count.
func (s *Submitted) Text(out *term.Printer) {
	if s.inGit {
		out.Line("Staged %s as %s. Commit it with the code.", s.TaskID, s.Path)
	} else {
		out.Line("Wrote %s to %s. Run `ripple sync` to review and accept it.", s.TaskID, s.Path)
	}
}

var pendingIntents = define(Op{
	Name: "get_pending_intents", Toolset: "architecture", Default: true,
	Summary:  "List the intents that are not yet merged, each with its last review.",
	Guidance: "Call it to see what others are about to change, or why a commit was refused. For work that waits for you, call get_pending_tasks instead.",
	Command:  Command{Words: "intent list", Group: Coordinate, Examples: "ripple intent list\nripple intent list --json"},
}, runPendingIntents)

// PendingIntents lists intents, oldest first.
type PendingIntents struct {
	Result []pending.Intent `json:"result"`
}

func runPendingIntents(ctx context.Context, p *project.Project, _ struct{}) (*PendingIntents, error) {
	intents, err := pending.List(ctx, p)
	return &PendingIntents{list(intents)}, err
}

// Text writes a few lines for each intent.
func (l *PendingIntents) Text(out *term.Printer) {
	if len(l.Result) == 0 {
		out.Line("No intent is pending.")
	}
	for _, in := range l.Result {
		verdict := "not reviewed"
		if in.Review != nil && in.Review.Passed {
			verdict = "passed"
		} else if in.Review != nil {
			verdict = "refused"
		}
		out.Line("%s  %s, %s  %s", out.Style(term.Bold, in.TaskID), in.State, verdict, out.Style(term.Dim, fmt.Sprint(in.SubmittedAt.Local().Format(time.DateTime), "  ", in.Path)))
		out.Line("  %s", lang.Summary(cmp.Or(in.Summary, in.WorkNotes)))
		if in.Review != nil {
			for _, failure := range in.Review.Failures {
				out.Line("  %s", out.Style(term.Red, failure))
			}
		}
	}
}

var withdrawIntent = define(Op{
	Name: "withdraw_graph_intent", Toolset: "architecture", Writes: true,
	Summary:  "Take back an intent that is not committed.",
	Guidance: "Call it when you drop the change. To correct an intent, submit it again with the same task_id instead.",
	Command:  Command{Words: "intent withdraw", Group: Coordinate, Examples: "ripple intent withdraw rename-email"},
}, runWithdraw)

type intentIDIn struct {
	TaskID string `json:"task_id" arg:"TASK_ID" help:"the task_id of the intent"`
}

// Withdrawn is the whole intent, so that it can be submitted again.
type Withdrawn struct {
	*intent.Intent
}

func runWithdraw(ctx context.Context, p *project.Project, in intentIDIn) (*Withdrawn, error) {
	withdrawn, err := pending.Withdraw(ctx, p, in.TaskID)
	return &Withdrawn{withdrawn.Intent}, err
}

// Text writes one line.
func (w *Withdrawn) Text(out *term.Printer) { out.Line("Withdrew %s.", w.TaskID) }

var restoreIntent = define(Op{
	Name: "restore_graph_intent", Writes: true,
	Summary: "Submit a pending intent again from the ledger's copy, as after git reset --hard.",
	Command: Command{Words: "intent restore", Group: Coordinate, Examples: "ripple intent restore rename-email"},
}, runRestoreIntent)

func runRestoreIntent(ctx context.Context, p *project.Project, in intentIDIn) (*Submitted, error) {
	lost, err := pending.Find(ctx, p, in.TaskID)
	if err != nil {
		return nil, err
	} else if lost.State == pending.Committed {
		return nil, fmt.Errorf("%s is committed, so there is nothing to restore", lost.Path)
	}
	lost.BaseRevision = nil
	return submit(ctx, p, lost.Intent)
}

var graphRevision = define(Op{
	Name: "graph_revision", Toolset: "architecture", Default: true,
	Summary:  "Show the revision of the declared graph: the number of committed intents.",
	Guidance: "Call it before you read the graph, and pass it as base_revision in your intent. It says nothing of changes to code.",
	Command:  Command{Words: "intent revision", Group: Coordinate, Examples: "ripple intent revision"},
}, runRevision)

// A Revision counts the intents in HEAD.
type Revision struct {
	Revision int `json:"revision"`
}

func runRevision(ctx context.Context, p *project.Project, _ struct{}) (*Revision, error) {
	intents, _, err := p.Intents(ctx)
	return &Revision{len(intents)}, err
}

// Text writes the number alone.
func (r *Revision) Text(out *term.Printer) { out.Line("%d", r.Revision) }
