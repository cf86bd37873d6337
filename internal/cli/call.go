package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/ripple-graph/ripple/internal/ops"
)

func (a *app) callCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "call TOOL [JSON]",
		Short:   "Run any tool and print its JSON. With - for JSON, it reads standard input.",
		GroupID: string(ops.Connect),
		Example: indent(`ripple call query_impact '{"node_id": "users.email"}'`),
		Args:    cobra.RangeArgs(1, 2),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
			for _, op := range ops.Tools() {
				if len(args) == 0 {
					names = append(names, cobra.CompletionWithDesc(op.Name, op.Summary))
				}
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			op, err := ops.Named(args[0])
			if err != nil {
				return err
			}
			arguments := []byte(strings.Join(args[1:], ""))
			if string(arguments) == "-" {
				if arguments, err = readInput("-"); err != nil {
					return err
				}
			}
			result, err := a.run(cmd.Context(), op, arguments)
			if err != nil {
				return err
			}
			return show(result, "json")
		},
	}
}
