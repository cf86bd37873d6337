package main

import (
	"encoding/json"
	"fmt"
	"os"
)

// judgeObserved scores the answers on the lines that observe.py saw to name a column. A line that
// names only other columns counts against an answer that has it.
func judgeObserved(ripple, root, file string) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var uses []struct {
		Table, Column, Path string
		Line                int
	}
	if err := json.Unmarshal(text, &uses); err != nil {
		return fmt.Errorf("read %s: %w", file, err)
	}
	var (
		judged  []statement
		columns []column
		index   = map[place]int{}
		naming  = map[column]map[int]bool{}
	)
	for _, u := range uses {
		c, p := column{u.Table, u.Column}, place{u.Path, u.Line}
		if _, ok := index[p]; !ok {
			index[p] = len(judged)
			judged = append(judged, statement{places: []place{p}})
		}
		if naming[c] == nil {
			columns, naming[c] = append(columns, c), map[int]bool{}
		}
		naming[c][index[p]] = true
	}
	return compare(ripple, root, columns, judged, func(c column) (map[int]bool, error) { return naming[c], nil })
}
