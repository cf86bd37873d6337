package ops

import (
	"context"

	"github.com/ripple-graph/ripple/internal/maintain"
	"github.com/ripple-graph/ripple/internal/project"
	"github.com/ripple-graph/ripple/internal/term"
)

var maintainOp = define(Op{
	Name: "maintain", Writes: true, PeopleOnly: true,
	Summary: "Report where the declared graph has drifted, and tidy the ledger. It is safe to run nightly.",
	Command: Command{Words: "maintain", Group: Manage, Examples: "ripple maintain\nripple maintain --root /srv/shop --json"},
}, func(ctx context.Context, p *project.Project, _ struct{}) (Maintained, error) {
	report, err := maintain.Run(ctx, p)
	return Maintained{report}, err
})

// Maintained says what a round of maintenance found and did.
type Maintained struct{ *maintain.Report }

// Text writes a line for each finding.
func (m Maintained) Text(out *term.Printer) {
	printSync(out, m.Sync)
	for _, f := range m.Findings {
		out.Line("%s  %s: %s", out.Style(term.Yellow, string(f.Kind)), out.Style(term.Bold, f.Subject), f.Message)
	}
	if m.Proposed != "" {
		out.Line("The mends are a pending intent, %s. Commit it, or withdraw it.", m.Proposed)
	}
	out.Line("%s. The ledger is compacted.", term.Count(len(m.Findings), "finding"))
}
