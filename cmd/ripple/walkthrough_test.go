package main

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// The page's commands run in one shell, and must print the lines that it shows, in their order.
func TestWalkthroughIsTrue(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../docs/walkthrough.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := map[string]string{}
	for _, block := range regexp.MustCompile("(?s)```(sh|text)\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		blocks[block[1]] += block[2]
	}
	const prelude = `set +e; export GIT_CONFIG_GLOBAL="$HOME/.gitconfig"
git config --global user.name Test; git config --global user.email test@example.com
`
	reader := &agent{t: t, name: "the reader", dir: t.TempDir()}
	output := reader.must(prelude + strings.Replace(blocks["sh"], "--wait 3600", "--wait 120", 1))

	varying := regexp.MustCompile(`\b[0-9a-f]{12}\b|\d{4}-\d\d-\d\d.[\d:]+`)
	rest := varying.ReplaceAllString(output, "…")
	for line := range strings.Lines(varying.ReplaceAllString(blocks["text"], "…")) {
		var found bool
		if _, rest, found = strings.Cut(rest, line); !found {
			t.Fatalf("the page shows\n%sbut the commands print\n%s", line, output)
		}
	}
}
