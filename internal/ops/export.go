package ops

import (
	"context"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/index"
	"github.com/ripple-graph/ripple/internal/project"
	"github.com/ripple-graph/ripple/internal/term"
)

var exportCalls = define(Op{
	Name:    "export_calls",
	Summary: "Print each call site with its static target, as JSON Lines.",
	Command: Command{Words: "export calls", Group: Manage, Examples: "ripple export calls > calls.jsonl"},
}, runExportCalls)

// Calls lists call sites by file and line.
type Calls struct {
	Result []CallSite `json:"result"`
}

// A CallSite is a call, and the line that holds its target's name.
type CallSite struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	ToFile string `json:"to_file"`
	ToLine int    `json:"to_line"`
}

func runExportCalls(ctx context.Context, p *project.Project, _ struct{}) (calls *Calls, err error) {
	err = p.View(ctx, func(g *index.Graph) error {
		calls = &Calls{Result: []CallSite{}}
		for _, file := range g.Files() {
			for _, e := range g.Contents(file.Path).Edges {
				if e.Type != graph.Calls || e.Confidence == graph.Declared {
					continue
				}
				if target, ok := g.Node(e.To); ok {
					calls.Result = append(calls.Result, CallSite{e.Path, e.Line, target.Path, target.Line})
				}
			}
		}
		return nil
	})
	return calls, err
}

// Text writes one JSON object to a line.
func (c *Calls) Text(out *term.Printer) {
	for _, site := range c.Result {
		out.Line("%s", JSON(site))
	}
}
