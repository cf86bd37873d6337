package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ripple-graph/ripple/internal/gate"
	"github.com/ripple-graph/ripple/internal/intent"
)

// replay stages the last commits of the main line in turn, and reviews each. It prints every
// finding, since only a reader can tell whether it is true.
func (c *clone) replay(count int, withModules bool) {
	commits := strings.Fields(c.git("rev-list", "--first-parent", "--reverse", "--max-count", strconv.Itoa(count+1), "HEAD"))
	if c.err != nil {
		return
	}
	c.git("checkout", "--quiet", "--detach", commits[0])
	if withModules {
		c.declareFolders()
	}
	var refused, drafted, cleared, warned int
	for _, commit := range commits[1:] {
		c.git("read-tree", "-u", "--reset", commit)
		if withModules {
			c.git("checkout", "HEAD", "--", ".ripple")
		}
		report := c.review()
		for _, f := range report.Failures {
			fmt.Printf("%.8s error %s\n", commit, f)
		}
		for _, f := range report.Warnings {
			fmt.Printf("%.8s warning %s\n", commit, f)
		}
		if report.Refused() {
			refused++
		} else if len(report.Warnings) > 0 {
			warned++
		}
		if isUnannounced(report) {
			drafted++
			if c.submit(report.Draft.Indented()); !isUnannounced(c.review()) {
				cleared++
			}
		}
		c.git("commit", "--quiet", "--allow-empty", "--reuse-message", commit)
	}
	fmt.Printf("%d commits: %d refused, %d more with warnings; %d lacked an intent, and the draft cleared %d\n", len(commits)-1, refused, warned, drafted, cleared)
}

func isUnannounced(report gate.Report) bool {
	return slices.ContainsFunc(report.Failures, func(f gate.Finding) bool { return f.Rule == gate.Unannounced || f.Rule == gate.Malformed })
}

func (c *clone) declareFolders() {
	var in intent.Intent
	for folder := range strings.SplitSeq(c.git("ls-tree", "-d", "--name-only", "HEAD"), "\n") {
		in.NodesToCreate = append(in.NodesToCreate, intent.NewNode{ID: "module:" + folder, Props: intent.Props{intent.PathProp: folder}})
	}
	c.submit(in.Indented())
	c.git("commit", "--quiet", "--message", "Declare the modules")
}
