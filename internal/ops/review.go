package ops

import (
	"context"

	"github.com/ripple-graph/ripple/internal/gate"
	"github.com/ripple-graph/ripple/internal/intent"
	"github.com/ripple-graph/ripple/internal/project"
	"github.com/ripple-graph/ripple/internal/term"
)

var review = define(Op{
	Name: "review_change", Writes: true,
	Summary:  "Check a commit before it is made: dangling uses, intents and dependency rules.",
	Guidance: "Call it with your change staged, to learn whether the commit would be refused. It does not see what is not staged.",
	Command: Command{Words: "review", Group: Coordinate, Examples: `ripple review
ripple review --range origin/main...HEAD
ripple review --range origin/main...HEAD --format sarif > ripple.sarif`},
	Formats: []string{"sarif"},
}, runReview)

type reviewIn struct {
	Range   string  `json:"range,omitempty" help:"review commits, such as main...HEAD, in place of what is staged"`
	Receive *string `json:"receive,omitempty" bare:"-" file:"true" help:"review a push, from the lines that git gives a pre-receive hook on standard input"`
}

func runReview(ctx context.Context, p *project.Project, in reviewIn) (*gate.Report, error) {
	switch {
	case in.Range != "" && in.Receive != nil:
		return nil, Usagef("pass either range or receive")
	case in.Range != "":
		return gate.Range(ctx, p, in.Range)
	case in.Receive != nil:
		return gate.Received(ctx, p, *in.Receive)
	case p.Repo == nil:
		return gate.Waiting(ctx, p)
	}
	return gate.Staged(ctx, p)
}

var draftIntent = define(Op{
	Name: "draft_graph_intent", Toolset: "architecture", Default: true,
	Summary:  "Draft an intent for the uncommitted changes, lacking only work_notes.",
	Guidance: "Call it when your change is done or a commit was refused, add work_notes, and pass it to submit_graph_intent. If it names no nodes, no intent is needed.",
	Command: Command{Words: "intent draft", Group: Coordinate, Examples: `ripple intent draft > intent.json
ripple intent draft --staged | ripple intent submit - --work-notes "Why, and what else was considered"`},
}, runDraft)

type draftIn struct {
	Staged bool `json:"staged,omitempty" help:"only for what is staged"`
}

// A Draft is an intent without notes.
type Draft struct {
	*intent.Intent
}

func runDraft(ctx context.Context, p *project.Project, in draftIn) (*Draft, error) {
	draft, err := gate.Draft(ctx, p, in.Staged)
	return &Draft{draft}, err
}

// Text writes the intent as `ripple intent submit` reads it.
func (d *Draft) Text(out *term.Printer) { out.Line("%s", d.Indented()) }
