// Package measure holds what the benchmark programs share: building Ripple, and timing whole commands.
package measure

import (
	"bytes"
	"cmp"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A Cost is what one command took, with the processes that it waited for.
type Cost struct {
	Wall, CPU time.Duration
	// PeakMB is the largest resident size of any one of them, or 0 where the system does not tell.
	PeakMB int
}

// Run runs a command to its end, and returns its standard output and its cost.
// A failure holds the command and its standard error.
func Run(cmd *exec.Cmd) (out []byte, cost Cost, err error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	start := time.Now()
	err = cmd.Run()
	if state := cmd.ProcessState; state != nil {
		cost = Cost{time.Since(start), state.UserTime() + state.SystemTime(), peakMB(state)}
	}
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", strings.Join(cmd.Args, " "), err, stderr.Bytes())
	}
	return stdout.Bytes(), cost, err
}

// Output runs a command in a folder and returns its standard output, trimmed.
func Output(dir, name string, args ...string) (string, error) {
	cmd := exec.Command(name, args...)
	cmd.Dir = dir
	out, _, err := Run(cmd)
	return strings.TrimSpace(string(out)), err
}

// Build compiles Ripple into a folder and returns the program's path.
// The working directory must lie in Ripple's own repository.
func Build(dir string) (string, error) {
	program, err := filepath.Abs(filepath.Join(dir, "ripple"))
	if err == nil {
		_, err = Output(".", "go", "build", "-o", program, "github.com/ripple-graph/ripple/cmd/ripple")
	}
	return program, err
}

// Commit makes a folder a git repository with all its files in one commit.
func Commit(dir string) error {
	for _, args := range [][]string{
		{"init", "-q"}, {"add", "-A"},
		{"-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "commit.gpgsign=false", "commit", "-qm", "Add the corpus"},
	} {
		if _, err := Output(dir, "git", args...); err != nil {
			return err
		}
	}
	return nil
}

// Median returns the middle one of some values; of an even number, the upper one.
func Median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

// Typical returns the median of each part of the costs.
func Typical(costs []Cost) Cost {
	var walls, cpus []time.Duration
	var peaks []int
	for _, c := range costs {
		walls, cpus, peaks = append(walls, c.Wall), append(cpus, c.CPU), append(peaks, c.PeakMB)
	}
	return Cost{Median(walls), Median(cpus), Median(peaks)}
}
