package ops

import (
	"cmp"
	"context"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/index"
	"github.com/ripple-graph/ripple/internal/project"
	"github.com/ripple-graph/ripple/internal/stale"
	"github.com/ripple-graph/ripple/internal/term"
)

var staleOutputs = define(Op{
	Name:    "stale_outputs",
	Summary: "List the outputs whose inputs have changed, in the order to regenerate them.",
	Command: Command{Words: "stale", Group: Ask, Examples: "ripple stale\nripple stale --check"},
}, runStaleOutputs)

type staleOutputsIn struct {
	Check bool `json:"check,omitempty" help:"exit with 1 if an output is stale"`
}

// StaleOutputs is the answer of stale_outputs.
type StaleOutputs struct {
	stale.Report
	check bool
}

func runStaleOutputs(ctx context.Context, p *project.Project, in staleOutputsIn) (*StaleOutputs, error) {
	recorded, err := p.Runs(ctx)
	if err != nil {
		return nil, err
	}
	answer := &StaleOutputs{check: in.Check}
	return answer, p.View(ctx, func(g *index.Graph) (err error) {
		answer.Report, err = stale.Find(ctx, g, recorded, p.Root, p.Repo)
		return err
	})
}

// Refused implements Verdict.
func (s *StaleOutputs) Refused() bool { return s.check && len(s.Stale) > 0 }

// Text writes each output with its causes and its command.
func (s *StaleOutputs) Text(out *term.Printer) {
	for i, o := range s.Stale {
		if out.Line("%d. %s", i+1, out.Style(term.Bold, o.Path)); len(o.Changed) > 0 {
			out.Line("     changed  %s", firstFew(o.Changed))
		}
		if len(o.After) > 0 {
			out.Line("     after    %s", firstFew(o.After))
		}
		if o.Missing {
			out.Line("     missing")
		}
		if o.Command != "" {
			out.Line("     run      %s", out.Style(term.Blue, o.Command))
		} else {
			out.Line("     made by  %s", o.By)
		}
	}
	switch {
	case s.Outputs == 0:
		out.Line("No output is known. Ripple finds them in code, Makefiles and dvc.yaml; record others with: ripple run -- COMMAND")
	case len(s.Stale) == 0:
		out.Line("Nothing is stale among %s.", term.Count(s.Outputs, "output"))
	default:
		out.Line("\n%d of %s to regenerate.", len(s.Stale), term.Count(s.Outputs, "output"))
	}
	section(out, "not made yet", len(s.Missing), len(s.Missing), func() {
		for _, o := range s.Missing {
			out.Line("  %s  %s", o.Path, out.Style(term.Dim, cmp.Or(o.Command, graph.Qualified(o.By))))
		}
	})
}
