package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// TestImports holds the packages to the table in docs/architecture.md: each is listed there, and
// imports only from its own row and those below.
func TestImports(t *testing.T) {
	page, err := os.ReadFile("../../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(page), "| Packages | Job |")
	table, _, _ = strings.Cut(table, "\n\n")
	rows := map[string]int{}
	for row, line := range strings.Split(table, "\n") {
		names, _, _ := strings.Cut(strings.TrimPrefix(line, "|"), "|")
		for _, name := range regexp.MustCompile("`(.+?)`").FindAllStringSubmatch(names, -1) {
			rows[name[1]] = row
		}
	}
	const prefix = "github.com/ripple-graph/ripple/internal/"
	rowOf := func(pkg string) int {
		pkg = strings.TrimPrefix(pkg, prefix)
		if top, _, nested := strings.Cut(pkg, "/"); nested {
			pkg = top + "/..."
		}
		if rows[pkg] == 0 {
			t.Errorf("the table does not list %s", pkg)
		}
		return rows[pkg]
	}

	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, prefix+"...").Output()
	if err != nil || len(listing) == 0 {
		t.Fatalf("go list gave %q: %v", listing, err)
	}
	for line := range strings.Lines(string(listing)) {
		packages := strings.Fields(line)
		own := rowOf(packages[0])
		for _, imported := range packages[1:] {
			if strings.HasPrefix(imported, prefix) && rowOf(imported) < own {
				t.Errorf("%s imports %s, which is above it", packages[0], imported)
			}
		}
	}
}
