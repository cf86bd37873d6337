package ops

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ripple-graph/ripple/internal/integrate"
	"github.com/ripple-graph/ripple/internal/ledger"
	"github.com/ripple-graph/ripple/internal/project"
	"github.com/ripple-graph/ripple/internal/term"
)

var logOp = define(Op{
	Name: "get_changelog", Formats: []string{"jsonl"},
	Summary:  "Show the intents that have reached the integration branch, newest first.",
	Guidance: "Call it to learn what was merged, and why. For what is not merged yet, call get_pending_intents instead.",
	Command:  Command{Words: "log", Group: Coordinate, Examples: "ripple log\nripple log --limit 0 --format jsonl"},
}, runLog)

type logIn struct {
	Limit *int `json:"limit,omitempty" help:"most entries, 0 for all (default 10)"`
}

const defaultEntries = 10

// A Log is the end of the changelog.
type Log struct {
	Result []integrate.Entry `json:"result"`
	// Path is the file that has every entry.
	Path     string   `json:"path"`
	More     bool     `json:"more,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

func runLog(ctx context.Context, p *project.Project, in logIn) (log *Log, err error) {
	log = &Log{Warnings: integrate.CatchUp(ctx, p)}
	if log.Path, err = integrate.ChangelogPath(p); err != nil {
		return nil, err
	}
	return log, p.ReadLedger(ctx, func(v *ledger.View) (err error) {
		log.Result, log.More, err = firstOf(*cmp.Or(in.Limit, new(defaultEntries)), func(limit int) ([]integrate.Entry, error) {
			return integrate.Log(v, limit)
		})
		return err
	})
}

// Text writes each entry with its notes.
func (l *Log) Text(out *term.Printer) {
	if len(l.Result) == 0 {
		out.Line("No intent has been merged since this clone's first sync.")
	}
	for _, e := range l.Result {
		out.Line("%s  %s", out.Style(term.Bold, fmt.Sprint("Revision ", e.Revision)), e.Summary)
		facts := []string{e.Time.Local().Format(time.DateTime), e.Actor, fmt.Sprintf("%.12s", e.Commit), term.Count(len(e.Events), "change"), term.Count(len(e.Tasks), "task")}
		out.Line("  %s", out.Style(term.Dim, strings.Join(slices.DeleteFunc(facts, func(s string) bool { return s == "" }), ", ")))
		if notes := strings.TrimSpace(e.WorkNotes); notes != e.Summary {
			out.Line("  %s", strings.ReplaceAll(notes, "\n", "\n  "))
		}
	}
	printCut(out, l.More)
	printWarnings(out, l.Warnings)
}

// Format writes one entry to a line, oldest first, as the file has them.
func (l *Log) Format(_ string, out *term.Printer) {
	for _, e := range slices.Backward(l.Result) {
		out.Line("%s", JSON(e))
	}
}
