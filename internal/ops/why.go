package ops

import (
	"context"
	"fmt"
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/impact"
	"github.com/ripple-graph/ripple/internal/index"
	"github.com/ripple-graph/ripple/internal/project"
	"github.com/ripple-graph/ripple/internal/term"
)

var why = define(Op{
	Name:    "why",
	Summary: "Show the chain by which a change of one thing reaches another.",
	Command: Command{Words: "why", Group: Ask, Examples: `ripple why users.email web/src/profile.ts
ripple why Store.GetUser TestLogin --change content`},
}, runWhy)

type whyIn struct {
	From   string `json:"from" arg:"FROM" help:"what changes"`
	To     string `json:"to" arg:"TO" help:"what it may affect; a file or type stands for its parts"`
	Change string `json:"change,omitempty" enum:"shape,signature,rename,content,behavior,remove" help:"the kind of change, as for impact"`
}

// A Chain is the way from a change to something that it affects.
type Chain struct {
	// From and To are the ends of the chain. They are the other way round from the question if Reversed.
	From     Pointer `json:"from"`
	To       Pointer `json:"to"`
	Reversed bool    `json:"reversed"`
	Result   []Link  `json:"result"`
}

// A Link is a step of a chain, with the place of its edge and the line of source there.
type Link struct {
	Affected
	Proof  string `json:"proof"`
	Source string `json:"source,omitempty"`
}

func runWhy(ctx context.Context, p *project.Project, in whyIn) (chain *Chain, err error) {
	err = p.View(ctx, func(g *index.Graph) error {
		from, err := findRoots(g, p.Target(in.From), changeNamed(in.Change))
		if err != nil {
			return err
		}
		to, err := findRoots(g, p.Target(in.To), changeNamed(in.Change))
		if err != nil {
			return err
		}
		chain = &Chain{}
		last := impact.Reaches(g, from, to)
		if last == nil {
			last, chain.Reversed = impact.Reaches(g, to, from), true
		}
		if last == nil {
			return fmt.Errorf("a change of %s does not reach %s, nor the other way round; `ripple impact` lists what could not be traced", in.From, in.To)
		}
		chain.To = pointer(last.Node)
		for _, s := range last.Chain() {
			if s.Hops == 0 {
				chain.From = pointer(s.Node)
			} else {
				chain.Result = append(chain.Result, newLink(g, s))
			}
		}
		return nil
	})
	return chain, err
}

func pointer(n graph.Node) Pointer { return Pointer{n.ID, n.Path, n.Line, n.Summary} }

func newLink(g *index.Graph, s *impact.Step) Link {
	path, line := s.Via.Path, s.Via.Line
	if line == 0 {
		start, _ := g.Node(s.Via.From)
		path, line = start.Path, start.Line
	}
	link := Link{Affected: affected(s), Proof: place(path, line)}
	if lines := g.Lines(path); 1 <= line && line <= len(lines) {
		link.Source = fmt.Sprintf("%.160s", strings.TrimSpace(lines[line-1]))
	}
	return link
}

// Text writes one step to a line, each with the source that proves it.
func (c *Chain) Text(out *term.Printer) {
	if c.Reversed {
		out.Line("The change travels the other way round:\n")
	}
	out.Line("%s  %s", out.Style(term.Bold, graph.Qualified(c.From.ID)), place(c.From.Path, c.From.Line))
	for _, link := range c.Result {
		out.Line("→ %s  %s  %s", out.Style(term.Bold, graph.Qualified(link.ID)), link.Proof, out.Style(term.Dim, string(link.Action)+": "+link.reason()))
		if link.Via.Rule != "" {
			out.Line("    %s", out.Style(term.Dim, "rule: "+link.Via.Rule))
		}
		if link.Source != "" {
			out.Line("    %s", out.Style(term.Green, link.Source))
		}
	}
}
