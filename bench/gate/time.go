package main

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/ripple-graph/ripple/bench/measure"
)

// time stages an edit of one function's body and times, on separate edits, an update of the index,
// a review that must make that update itself, and a review after it.
func (c *clone) time(file string) {
	const rounds = 9
	before, after, found := strings.Cut(c.read(file), "\n\treturn ")
	if !found {
		c.err = errors.Join(c.err, fmt.Errorf("%s has no return statement; name another file", file))
	}
	c.output(c.ripple, "index")
	edits := 0
	edit := func() {
		c.git("commit", "--quiet", "--allow-empty", "--message", "Edit")
		edits++
		c.write(file, fmt.Sprintf("%s\n\t_ = %d\n\treturn %s", before, edits, after))
		c.git("add", "--update")
		time.Sleep(50 * time.Millisecond) // a file that has only just changed is read again by the next command too
	}
	costs := map[string][]measure.Cost{}
	take := func(name, command string) {
		cmd := exec.Command(c.ripple, command)
		cmd.Dir = c.dir
		_, cost, err := measure.Run(cmd)
		costs[name], c.err = append(costs[name], cost), errors.Join(c.err, err)
	}
	names := []string{"update", "review after the update", "review that makes the update"}
	for range rounds {
		edit()
		take(names[0], "index")
		take(names[1], "review")
		edit()
		take(names[2], "review")
	}
	for _, name := range names {
		cost := measure.Typical(costs[name])
		fmt.Printf("%-30s %v wall, %v CPU\n", name, cost.Wall.Round(time.Millisecond), cost.CPU.Round(time.Millisecond))
	}
}
