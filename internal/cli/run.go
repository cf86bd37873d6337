package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/ripple-graph/ripple/internal/ledger"
	"github.com/ripple-graph/ripple/internal/ops"
	"github.com/ripple-graph/ripple/internal/project"
	"github.com/ripple-graph/ripple/internal/runs"
	"github.com/ripple-graph/ripple/internal/term"
)

// An exitStatus ends Ripple as the command that it ran has ended.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// runCommand is no operation, since standard output and the exit status belong to the command that it runs.
func (a *app) runCommand() *cobra.Command {
	var w runs.Watch
	cmd := &cobra.Command{
		Use:     "run [flags] -- COMMAND...",
		Short:   "Run a command, and record the files that it reads and writes.",
		GroupID: string(ops.Connect),
		Example: indent("ripple run -- Rscript analysis/model.R\nripple run --name nightly -- sh -c './export > data/orders.csv'"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return ops.Usagef("COMMAND is missing: what to run")
			}
			p, err := project.Open(project.Options{Dir: ".", Root: a.root})
			if err != nil {
				return err
			}
			defer p.Close()
			w.Root, w.Command = p.Root, args
			return watch(context.WithoutCancel(cmd.Context()), p, w)
		},
	}
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().StringVar(&w.Name, "name", "", "what to call the run (default: its command)")
	cmd.Flags().BoolVar(&w.NoTrace, "no-trace", false, "do not use strace, which sudo and debuggers cannot run under")
	return cmd
}

func watch(ctx context.Context, p *project.Project, w runs.Watch) error {
	// A ledger that cannot be written should stop a long command before it starts.
	if err := p.UpdateRuns(ctx, "", func(*ledger.Tx) error { return nil }); err != nil {
		return err
	}
	say := term.Printer{Out: os.Stderr}
	o, err := w.Do()
	switch {
	case o.Status != 0 && err != nil:
		say.Line("ripple: %s", err.Error())
		return exitStatus(o.Status)
	case o.Status != 0:
		say.Line("ripple: the command failed, so nothing was recorded")
		return exitStatus(o.Status)
	case err != nil:
		return err
	case len(o.Reads)+len(o.Writes) == 0:
		say.Line("ripple: the command touched no file of the project, so nothing was recorded")
	default:
		if err := p.UpdateRuns(ctx, "Record a run", func(tx *ledger.Tx) error { return runs.Save(tx, o.Run) }); err != nil {
			return fmt.Errorf("the command succeeded, but its run was not recorded: %w", err)
		}
		say.Line("ripple: %s read %s and wrote %s", o.ID(), term.Count(len(o.Reads), "file"), term.Count(len(o.Writes), "file"))
	}
	if o.NoTracer != nil {
		say.Line("ripple: %s, so only the files that the command names count as read", o.NoTracer.Error())
	}
	return nil
}
