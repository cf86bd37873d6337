// Command gate measures the gate on a real repository, of which it makes its own clone.
//
//	go run ./bench/gate replay REPOSITORY [COMMITS]    review its last commits as they were made
//	go run ./bench/gate modules REPOSITORY [COMMITS]   the same, with each top-level folder declared as a module
//	go run ./bench/gate plant REPOSITORY KIND COUNT    leave renames and removals unfinished; KIND is function, field or column
//	go run ./bench/gate time REPOSITORY FILE           time a review against an update, after an edit of a Go file
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/ripple-graph/ripple/bench/measure"
	"github.com/ripple-graph/ripple/internal/gate"
)

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

var errUsage = errors.New("usage: gate replay|modules REPOSITORY [COMMITS] | plant REPOSITORY KIND COUNT | time REPOSITORY FILE")

func run(args []string) error {
	if len(args) < 2 {
		return errUsage
	}
	temp, err := os.MkdirTemp("", "ripple-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	c := &clone{dir: filepath.Join(temp, "clone")}
	if c.ripple, err = measure.Build(temp); err != nil {
		return err
	}
	if _, err := measure.Output(".", "git", "clone", "--quiet", "--shared", args[1], c.dir); err != nil {
		return err
	}
	fmt.Println(args[0], "at", c.git("rev-parse", "--short", "HEAD"))
	count, err := strconv.Atoi(args[len(args)-1])
	switch {
	case args[0] == "replay" || args[0] == "modules":
		if err != nil {
			count = 200
		}
		c.replay(count, args[0] == "modules")
	case args[0] == "plant" && len(args) == 4 && err == nil:
		c.plant(args[2], count)
	case args[0] == "time" && len(args) == 3:
		c.time(args[2])
	default:
		return errUsage
	}
	return c.err
}

// A clone runs commands until one fails, and keeps that failure.
type clone struct {
	dir, ripple string
	err         error
}

func (c *clone) output(name string, args ...string) (out string) {
	if c.err == nil {
		out, c.err = measure.Output(c.dir, name, args...)
	}
	return out
}

func (c *clone) git(args ...string) string {
	return c.output("git", append([]string{"-c", "user.name=Bench", "-c", "user.email=bench@example.com"}, args...)...)
}

func (c *clone) read(file string) string {
	text, err := os.ReadFile(filepath.Join(c.dir, file))
	c.err = errors.Join(c.err, err)
	return string(text)
}

func (c *clone) write(file, text string) {
	c.err = errors.Join(c.err, os.WriteFile(filepath.Join(c.dir, file), []byte(text), 0o644))
}

// review reviews what is staged.
func (c *clone) review() (report gate.Report) {
	cmd := exec.Command(c.ripple, "review", "--json")
	cmd.Dir, cmd.Stderr = c.dir, os.Stderr
	out, _ := cmd.Output() // a refusal exits with 1, and a failure prints no report
	c.err = errors.Join(c.err, json.Unmarshal(out, &report))
	return report
}

func (c *clone) submit(intentJSON string) {
	c.write("../intent.json", intentJSON)
	c.output(c.ripple, "intent", "submit", "../intent.json", "--work-notes", "For a benchmark.")
}
