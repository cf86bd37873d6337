// Package runs keeps what was seen while programs ran: the commands that `ripple run` watched, and
// the jobs that OpenLineage events report. They are the user's data, so they live in the ledger,
// and are laid over the derived graph.
package runs

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/ripple-graph/ripple/internal/ledger"
)

// A Run is the latest that is known of a command or a job. Its JSON is a stored format.
type Run struct {
	Name string `json:"name"`
	// Command repeats it in a shell at the root. It is empty for an imported job.
	Command string    `json:"command,omitempty"`
	At      time.Time `json:"at"`
	// Untraced means that no tracer saw the reads, which are then the files that the command names.
	Untraced bool      `json:"untraced,omitempty"`
	Reads    []Dataset `json:"reads,omitempty"`
	Writes   []Dataset `json:"writes,omitempty"`
}

// A Dataset is a file of the repository or, if it has a namespace, something elsewhere.
type Dataset struct {
	Namespace string `json:"namespace,omitempty"`
	// Name is a file's path from the root.
	Name string `json:"name"`
	// Content is that of a file when a watched run ended.
	Content Content `json:"content,omitzero"`
	// Lineage says from what the columns of an output are made.
	Lineage []Origin `json:"lineage,omitempty"`
}

// An Origin is one source of a column.
type Origin struct {
	Column     string  `json:"column"`
	From       Dataset `json:"from"`
	FromColumn string  `json:"from_column"`
}

// String returns a file's path, or another dataset's namespace and name.
func (d Dataset) String() string {
	if d.Namespace == "" {
		return d.Name
	}
	return strings.TrimSuffix(d.Namespace, "/") + "/" + strings.TrimPrefix(d.Name, "/")
}

func (d Dataset) is(other Dataset) bool {
	return d.Namespace == other.Namespace && d.Name == other.Name
}

// ID returns the id of the run's node.
func (r Run) ID() string { return "run:" + r.Name }

// nameOf shortens a long command to a name that still tells it from others.
func nameOf(command string) string {
	const longest = 120
	if command = strings.ToValidUTF8(command, "?"); len(command) <= longest && !strings.Contains(command, "\n") {
		return command
	}
	start, _, _ := strings.Cut(command[:min(len(command), longest)], "\n")
	return fmt.Sprintf("%s… %08x", strings.ToValidUTF8(start, ""), uint32(xxhash.Sum64String(command)))
}

const label = "Run"

// All returns the runs, oldest first.
func All(v *ledger.View) ([]Run, error) {
	records, err := v.Nodes(ledger.Query{Label: label})
	all := make([]Run, len(records))
	for i, record := range records {
		if err := record.Decode(&all[i]); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(all, func(a, b Run) int { return a.At.Compare(b.At) })
	return all, err
}

// Save records runs. A command takes the place of each earlier one whose outputs it has all made anew.
// If the same command has made only some of them, as make does, the rest of that record stands.
func Save(tx *ledger.Tx, runs ...Run) error {
	all, err := All(tx.View)
	for _, run := range runs {
		if err == nil {
			err = save(tx, all, run)
		}
	}
	return err
}

func save(tx *ledger.Tx, all []Run, run Run) error {
	made := slices.Clone(run.Writes)
	for _, old := range all {
		if run.Command == "" || old.Command == "" {
			if run.Command == "" && old.Name == run.Name && old.At.After(run.At) {
				return nil // the events are older than those imported before
			}
			continue
		}
		switch untouched := without(old.Writes, made); {
		case old.Name == run.Name && len(untouched) > 0 && len(made) == 0:
			return nil
		case old.Name == run.Name && len(untouched) > 0:
			run.Writes = append(run.Writes, untouched...)
			run.Reads = without(append(run.Reads, without(old.Reads, run.Reads)...), run.Writes)
		case old.Name != run.Name && len(old.Writes) > 0 && len(untouched) == 0:
			if err := tx.Remove(old.ID()); err != nil {
				return err
			}
		}
	}
	_, err := tx.Put(ledger.Record{ID: run.ID(), Label: label}, run)
	return err
}

func without(all, some []Dataset) []Dataset {
	names := make(map[[2]string]bool, len(some))
	for _, d := range some {
		names[[2]string{d.Namespace, d.Name}] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(d Dataset) bool { return names[[2]string{d.Namespace, d.Name}] })
}
