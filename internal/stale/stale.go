// Package stale finds the outputs whose inputs have changed since they were made.
//
// It trusts the surest evidence that it has for each input: the content that a recorded run or
// dvc.lock remembers, then git's history, and the files' times only where neither can tell.
package stale

import (
	"context"
	"maps"
	"slices"

	"github.com/ripple-graph/ripple/internal/git"
	"github.com/ripple-graph/ripple/internal/index"
	"github.com/ripple-graph/ripple/internal/runs"
)

// An Output is a file or folder that something makes.
type Output struct {
	Path string `json:"path"`
	// By is the id of the run, step or code that makes it.
	By string `json:"by"`
	// Command makes it again, from the root. It is empty if none is known.
	Command string `json:"command,omitempty"`
	// Changed holds the inputs that differ from when it was made, and After the outputs to make first.
	Changed []string `json:"changed"`
	After   []string `json:"after"`
	Missing bool     `json:"missing"`
}

// A Report sorts a project's outputs.
type Report struct {
	// Stale is in an order to regenerate. It has those missing outputs that the others need.
	Stale []Output `json:"result"`
	// Missing holds the other outputs that are not there, as in a fresh clone.
	Missing []Output `json:"missing"`
	// Outputs counts all that are known.
	Outputs int `json:"outputs"`
}

// Find compares each output in the work tree at root with its inputs. The repository is nil outside git.
func Find(ctx context.Context, g *index.Graph, recorded []runs.Run, root string, repo *git.Repo) (Report, error) {
	f := finder{recipes: recipesIn(g, recorded), disk: newDisk(root), outputs: map[string]*Output{}}
	paths := slices.Sorted(maps.Keys(f.recipes))
	var err error
	if f.history, err = readHistory(ctx, repo, paths); err != nil {
		return Report{}, err
	}
	f.locks = newLocks(f.disk)
	for _, path := range paths {
		f.visit(path)
	}
	// Going against the order, each output is seen before those that it needs.
	needed := map[string]bool{}
	for _, o := range slices.Backward(f.order) {
		if needed[o.Path] = needed[o.Path] || o.isStale(); needed[o.Path] {
			for _, input := range f.recipes[o.Path].inputs {
				needed[input] = needed[input] || f.outputs[input] != nil && f.outputs[input].Missing
			}
		}
	}
	report := Report{Stale: []Output{}, Missing: []Output{}, Outputs: len(paths)}
	for _, o := range f.order {
		if needed[o.Path] {
			report.Stale = append(report.Stale, *o)
		} else if o.Missing {
			report.Missing = append(report.Missing, *o)
		}
	}
	return report, f.history.err
}

func (o *Output) isStale() bool { return len(o.Changed)+len(o.After) > 0 }

type finder struct {
	recipes map[string]*recipe
	disk    *disk
	history *history
	locks   *locks
	outputs map[string]*Output
	// order holds each output after those from which it is made.
	order []*Output
}

// visit judges an output after its inputs. In a circle, the one that was reached first comes last.
func (f *finder) visit(path string) *Output {
	r := f.recipes[path]
	if r == nil || f.outputs[path] != nil {
		return f.outputs[path]
	}
	o := &Output{Path: path, By: r.by, Command: r.command, Changed: []string{}, After: []string{}, Missing: !f.disk.stat(path).exists}
	f.outputs[path] = o
	for _, input := range r.inputs {
		if earlier := f.visit(input); earlier != nil && earlier.isStale() && slices.Contains(f.order, earlier) {
			o.After = append(o.After, input)
		}
	}
	o.Changed = append(o.Changed, f.changed(o, r)...)
	f.order = append(f.order, o)
	return o
}

// changed returns the inputs that differ from when the output was made.
func (f *finder) changed(o *Output, r *recipe) []string {
	changed, settled := f.locks.compare(r.by)
	if r.run != nil && r.made.IsIn(f.disk.absolute(o.Path)) {
		changed, settled = nil, nil
		for _, input := range r.run.Reads {
			if settled = append(settled, input.Name); !input.Content.IsIn(f.disk.absolute(input.Name)) {
				changed = append(changed, input.Name)
			}
		}
	}
	if !o.Missing {
		for _, input := range f.present(r.inputs, settled, map[string]bool{o.Path: true}) {
			if f.isNewer(input, o.Path) {
				changed = append(changed, input)
			}
		}
	}
	slices.Sort(changed)
	return slices.Compact(changed)
}

// present returns the inputs that exist and are not settled. A missing one stands for those from which it is made.
func (f *finder) present(inputs, settled []string, seen map[string]bool) (present []string) {
	for _, input := range inputs {
		if seen[input] || slices.ContainsFunc(settled, func(whole string) bool { return within(input, whole) }) {
			continue
		}
		if seen[input] = true; f.disk.stat(input).exists {
			present = append(present, input)
		} else if r := f.recipes[input]; r != nil {
			present = append(present, f.present(r.inputs, settled, seen)...)
		}
	}
	return present
}

// isNewer reports whether an input has changed since an output was made.
func (f *finder) isNewer(input, output string) bool {
	ahead := f.disk.stat(output).modified.Sub(f.disk.stat(input).modified)
	if !f.history.isCommitted(output) || !f.history.isTracked(input) {
		return ahead < 0
	}
	// An output that was made again with the same content shows only in its time. A checkout
	// writes files in any order, so between two committed files a small lead says nothing.
	remade := ahead > checkoutSpan || ahead > 0 && !f.history.isCommitted(input)
	return !remade && f.history.differsSince(input, output)
}
