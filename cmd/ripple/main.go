// Ripple answers "if this changes, what else must change?" across requirements, code and data.
package main

import (
	"os"

	"github.com/ripple-graph/ripple/internal/cli"
)

func main() { os.Exit(cli.Main()) }
