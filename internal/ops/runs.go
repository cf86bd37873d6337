package ops

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ripple-graph/ripple/internal/ledger"
	"github.com/ripple-graph/ripple/internal/project"
	"github.com/ripple-graph/ripple/internal/runs"
	"github.com/ripple-graph/ripple/internal/term"
)

var listRuns = define(Op{
	Name:    "runs",
	Summary: "List the recorded runs, with what each read and wrote.",
	Command: Command{Words: "runs", Group: Manage, Examples: "ripple runs\nripple runs forget nightly"},
}, func(ctx context.Context, p *project.Project, _ struct{}) (*RunList, error) {
	all, err := p.Runs(ctx)
	return newRunList(all), err
})

var forgetRun = define(Op{
	Name: "forget_run", Writes: true, PeopleOnly: true,
	Summary: "Remove a recorded run and its edges.",
	Command: Command{Words: "runs forget", Group: Manage, Examples: "ripple runs forget nightly\nripple runs forget 'run:python clean.py'"},
}, runForgetRun)

// A RunList is the recorded runs, oldest first.
type RunList struct {
	Result []RecordedRun `json:"result"`
}

// A RecordedRun is a watched command or an imported job.
type RecordedRun struct {
	ID      string    `json:"id"`
	Command string    `json:"command,omitempty"`
	At      time.Time `json:"at"`
	Reads   []string  `json:"reads"`
	Writes  []string  `json:"writes"`
}

func newRunList(all []runs.Run) *RunList {
	names := func(datasets []runs.Dataset) []string {
		names := make([]string, len(datasets))
		for i, d := range datasets {
			names[i] = d.String()
		}
		return names
	}
	l := &RunList{Result: make([]RecordedRun, len(all))}
	for i, run := range all {
		l.Result[i] = RecordedRun{run.ID(), run.Command, run.At, names(run.Reads), names(run.Writes)}
	}
	return l
}

// Text writes each run above its inputs and outputs.
func (l *RunList) Text(out *term.Printer) {
	for _, run := range l.Result {
		out.Line("%s  %s", out.Style(term.Bold, run.ID), out.Style(term.Dim, run.At.Local().Format("2006-01-02 15:04")))
		if len(run.Reads) > 0 {
			out.Line("  read   %s", firstFew(run.Reads))
		}
		if len(run.Writes) > 0 {
			out.Line("  wrote  %s", firstFew(run.Writes))
		}
	}
	if len(l.Result) == 0 {
		out.Line("No run is recorded. Record one with: ripple run -- COMMAND")
	}
}

func firstFew(names []string) string {
	const few = 5
	if len(names) > few {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:few], ", "), len(names)-few)
	}
	return strings.Join(names, ", ")
}

type forgetRunIn struct {
	Run string `json:"run" arg:"RUN" help:"the run's name or id, as ripple runs lists it"`
}

// A ForgottenRun is a run that was removed.
type ForgottenRun struct {
	ID string `json:"id"`
}

// Text says so.
func (f *ForgottenRun) Text(out *term.Printer) { out.Line("Forgot %s.", f.ID) }

func runForgetRun(ctx context.Context, p *project.Project, in forgetRunIn) (*ForgottenRun, error) {
	id := runs.Run{Name: strings.TrimPrefix(in.Run, "run:")}.ID()
	all, err := p.Runs(ctx)
	if err == nil && !slices.ContainsFunc(all, func(run runs.Run) bool { return run.ID() == id }) {
		err = errors.New("there is no " + id + "; `ripple runs` lists them")
	}
	if err != nil {
		return nil, err
	}
	return &ForgottenRun{id}, p.UpdateRuns(ctx, "Forget a run", func(tx *ledger.Tx) error { return tx.Remove(id) })
}
