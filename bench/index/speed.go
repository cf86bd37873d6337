package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/ripple-graph/ripple/bench/measure"
)

// A heat is one measurement, which a tool makes in its own copy of the corpus.
type heat func(t tool, dir string, run int) (measure.Cost, error)

// race prints one corpus's table. The tools take turns, so that a busy moment slows them all.
func (b bench) race(c corpus, tools []tool) error {
	d := dialects[c.language]
	s, err := d.survey(c)
	if err != nil {
		return err
	}
	dirs := make([]string, len(tools))
	for i, t := range tools {
		dirs[i] = filepath.Join(b.work, "raced"+strconv.Itoa(i))
		if err := c.copyTo(dirs[i]); err != nil {
			return err
		}
		if _, err := t.rebuild(dirs[i]); err != nil { // warms the system's caches, and the tool's
			return err
		}
	}
	edited := func(template string) heat {
		return func(t tool, dir string, run int) (measure.Cost, error) {
			if err := d.edit(filepath.Join(dir, s.pick(run, b.runs)), template); err != nil {
				return measure.Cost{}, err
			}
			return t.run(dir, t.update...)
		}
	}
	cold := func(t tool, dir string, _ int) (measure.Cost, error) { return t.rebuild(dir) }
	query := func(t tool, dir string, _ int) (measure.Cost, error) {
		return t.run(dir, append(slices.Clip(t.query), c.hub)...)
	}
	var costs [4][]measure.Cost
	for i, h := range []heat{cold, query, edited(d.body), edited(d.signature)} {
		if costs[i], err = b.typical(h, tools, dirs); err != nil {
			return err
		}
	}

	titles := []any{fmt.Sprintf("%s, %dk lines", c.name, s.lines/1000)}
	for _, t := range tools {
		titles = append(titles, t.name)
	}
	header(append(titles, "Best peer ÷ Ripple")...)
	compare("Cold index, CPU ms", costs[0], cpu)
	compare("Cold index, peak MB", costs[0], func(c measure.Cost) int64 { return int64(c.PeakMB) })
	if c.language == "go" {
		uncached := tools[0]
		uncached.env = []string{"RIPPLE_CACHE_DIR=off"}
		own, err := b.typical(cold, []tool{uncached}, dirs)
		if err != nil {
			return err
		}
		compare("Cold index without the toolchain cache, CPU ms", append(own, costs[0][1:]...), cpu)
	}
	compare("Update after a body edit, ms", costs[2], wall)
	compare("Update after a signature edit, ms", costs[3], wall)
	compare("Impact of `"+c.hub+"`, ms", costs[1], wall)
	row("Parsing alone, CPU ms", s.parsing.Milliseconds(), "", "", "")
	return nil
}

// typical returns each tool's median cost.
func (b bench) typical(h heat, tools []tool, dirs []string) ([]measure.Cost, error) {
	costs := make([][]measure.Cost, len(tools))
	for run := range b.runs {
		for i, t := range tools {
			cost, err := h(t, dirs[i], run)
			if err != nil {
				return nil, err
			}
			costs[i] = append(costs[i], cost)
		}
	}
	medians := make([]measure.Cost, len(tools))
	for i := range tools {
		medians[i] = measure.Typical(costs[i])
	}
	return medians, nil
}

func cpu(c measure.Cost) int64  { return c.CPU.Milliseconds() }
func wall(c measure.Cost) int64 { return c.Wall.Milliseconds() }

// compare prints one figure of each tool, and how many times Ripple's fits into the best peer's.
func compare(title string, costs []measure.Cost, figure func(measure.Cost) int64) {
	cells := []any{title}
	var figures []int64
	for _, c := range costs {
		cells, figures = append(cells, figure(c)), append(figures, figure(c))
	}
	row(append(cells, fmt.Sprintf("%.1f", float64(slices.Min(figures[1:]))/float64(figures[0])))...)
}
