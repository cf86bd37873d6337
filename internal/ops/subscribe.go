package ops

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"github.com/ripple-graph/ripple/internal/impact"
	"github.com/ripple-graph/ripple/internal/index"
	"github.com/ripple-graph/ripple/internal/integrate"
	"github.com/ripple-graph/ripple/internal/ledger"
	"github.com/ripple-graph/ripple/internal/project"
	"github.com/ripple-graph/ripple/internal/queue"
	"github.com/ripple-graph/ripple/internal/term"
)

var subscribe = define(Op{
	Name: "subscribe", Toolset: "architecture", Default: true, Writes: true,
	Summary:  "Have the tasks about some nodes addressed to you.",
	Guidance: "Call it once for the nodes that you look after. Do not call it to add one: it replaces your patterns.",
	Command:  Command{Words: "tasks subscribe", Group: Coordinate, Examples: "ripple tasks subscribe --agent ann module:billing 'data:*'"},
}, runSubscribe)

type subscribeIn struct {
	AgentID  string   `json:"agent_id" flag:"agent" help:"your name"`
	Patterns []string `json:"patterns,omitempty" arg:"PATTERN" help:"an id or a glob, such as data:*; none ends the subscription"`
}

// TasksURI names the MCP resource of all pending tasks. Each agent has its own below it.
const TasksURI = "ripple://tasks"

// A Subscription is what an agent subscribes to.
type Subscription struct {
	queue.Subscription
	// Resource is the MCP resource that changes when the agent gets a task.
	Resource string   `json:"resource"`
	Warnings []string `json:"warnings,omitempty"`
}

func runSubscribe(ctx context.Context, p *project.Project, in subscribeIn) (*Subscription, error) {
	for i, pattern := range in.Patterns {
		if strings.ContainsAny(pattern, ":*?[{") {
			continue
		}
		// A name or a path would match no id.
		err := p.View(ctx, func(g *index.Graph) error {
			n, err := impact.Find(g, p.Target(pattern))
			in.Patterns[i] = n.ID
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	// If this is the clone's first sync, what is merged from here on will fire.
	s := &Subscription{Resource: TasksURI + "/" + strings.ReplaceAll(url.QueryEscape(in.AgentID), "+", "%20"), Warnings: integrate.CatchUp(ctx, p)}
	return s, p.UpdateLedger(ctx, in.AgentID, "Subscribe", func(tx *ledger.Tx) (err error) {
		s.Subscription, err = queue.Subscribe(tx, in.AgentID, in.Patterns)
		return err
	})
}

// Text writes the patterns.
func (s *Subscription) Text(out *term.Printer) {
	out.Line("%s subscribes to %s.", s.Agent, cmp.Or(strings.Join(s.Patterns, ", "), "nothing"))
	printWarnings(out, s.Warnings)
}
