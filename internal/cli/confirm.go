package cli

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
)

// confirmFirst makes a command ask before it runs. Without a terminal there is nobody to ask.
func confirmFirst(cmd *cobra.Command, question string) {
	yes := cmd.Flags().BoolP("yes", "y", false, "ask nothing")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if *yes || !isTerminal(os.Stdin) || !isTerminal(os.Stderr) {
			return nil
		}
		fmt.Fprintf(os.Stderr, "%s [Y/n] ", question)
		agreed := make(chan bool, 1)
		go func() {
			answer, err := bufio.NewReader(os.Stdin).ReadString('\n')
			agreed <- err == nil && strings.HasPrefix("yes", strings.ToLower(strings.TrimSpace(answer)))
		}()
		select {
		case ok := <-agreed:
			if ok {
				return nil
			}
		case <-cmd.Context().Done():
		}
		return errRefused
	}
}
