// Package cli is the command line. It decodes arguments, calls an operation and prints its result.
package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	xterm "golang.org/x/term"

	"github.com/ripple-graph/ripple/internal/ops"
	"github.com/ripple-graph/ripple/internal/project"
	"github.com/ripple-graph/ripple/internal/term"
)

// The exit statuses.
const (
	exitFailure = 1
	exitUsage   = 2
)

// errRefused ends a command whose result has already said why.
var errRefused = errors.New("refused")

// Main runs the command that the process was started with, and returns its exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second interrupt kills
	defer startProfile()()
	relaxCollector()

	app := &app{}
	cmd, err := app.command().ExecuteContextC(ctx)
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	switch _, misused := errors.AsType[*ops.UsageError](err); {
	case err == nil:
		return 0
	case errors.Is(err, errRefused):
		return exitFailure
	case misused || !app.started:
		fmt.Fprintf(os.Stderr, "ripple: %s\nRun '%s --help' for usage.\n", term.Clean(strings.TrimSpace(err.Error())), cmd.CommandPath())
		return exitUsage
	}
	fmt.Fprintf(os.Stderr, "ripple: %s\n", term.Clean(err.Error()))
	return exitFailure
}

// An app holds what all commands share.
type app struct {
	root string
	// started is set once the arguments have been parsed, so that an earlier error is one of usage.
	started bool
}

func (a *app) command() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "ripple",
		Short: "Ripple answers: if this changes, what else must change?",
		Example: indent(`ripple impact Store.GetUser    what depends on a function
ripple impact users.email      ... or on a column, a file or a requirement
ripple impact --diff           what your uncommitted changes affect
ripple demo                    try it on a sample repository`),
		Version:          ops.ThisBuild().Version,
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: func(*cobra.Command, []string) { a.started = true },
	}
	root.PersistentFlags().StringVar(&a.root, "root", "", "the project's `folder` (default: the repository that you stand in)")
	for _, group := range ops.Groups {
		root.AddGroup(&cobra.Group{ID: string(group), Title: string(group) + ":"})
	}
	root.SetHelpCommandGroupID(string(ops.Manage))
	root.SetCompletionCommandGroupID(string(ops.Manage))
	for _, op := range ops.All() {
		if op.Command.Words != "" {
			a.addOp(root, op)
		}
	}
	root.AddCommand(demoCommand(), a.mcpCommand(), a.callCommand(), a.runCommand())
	return root
}

// run opens the project, calls the operation while showing progress, and returns its result.
func (a *app) run(ctx context.Context, op *ops.Op, arguments []byte) (ops.Result, error) {
	meter := newMeter(os.Stderr)
	defer meter.clear()
	p, err := project.Open(project.Options{Dir: ".", Root: a.root, Progress: meter.show})
	if err != nil {
		return nil, err
	}
	defer p.Close()
	return op.Call(ctx, p, arguments)
}

// show writes a result to standard output.
func show(result ops.Result, format string) error {
	buffered := bufio.NewWriter(os.Stdout)
	out := &term.Printer{Out: buffered, Color: format == "text" && wantsColor(os.Stdout)}
	switch format {
	case "json":
		fmt.Fprintf(buffered, "%s\n", ops.JSON(result))
	case "text":
		result.Text(out)
	default:
		result.(ops.Formatter).Format(format, out)
	}
	if err := buffered.Flush(); err != nil {
		return err
	}
	if verdict, ok := result.(ops.Verdict); ok && verdict.Refused() {
		return errRefused
	}
	return nil
}

func wantsColor(out *os.File) bool { return os.Getenv("NO_COLOR") == "" && isTerminal(out) }

func isTerminal(out *os.File) bool {
	return os.Getenv("TERM") != "dumb" && xterm.IsTerminal(int(out.Fd()))
}

func indent(text string) string { return "  " + strings.ReplaceAll(text, "\n", "\n  ") }
