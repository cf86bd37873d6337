package config

import (
	"fmt"
	"strconv"
)

// Starter returns the file that a project starts with. An empty branch is left to the default.
func Starter(repository, branch string) []byte {
	text := fmt.Appendf(nil, `# Ripple's settings. Commit this file; Ripple's docs/settings.md lists every key.

# Tells this repository's tasks from those of others. Do not change it.
repository: %s

# What a failed review does to a commit: enforce, warn or off.
# gate:
#   mode: enforce

# Dependencies that a commit may not add.
# forbid:
#   - {from: web/**, to: db/**, reason: Go through the API.}
`, strconv.Quote(repository))
	if branch != "" {
		text = fmt.Appendf(text, "\n# Where an intent takes effect for everyone.\nintegration:\n  branch: %s\n", strconv.Quote(branch))
	}
	return text
}
