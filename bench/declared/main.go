// Command declared times impact queries on generated declared graphs, to show that the time follows
// the size of the answer and not that of the graph.
//
//	go run ./bench/declared
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/ripple-graph/ripple/bench/measure"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/intent"
	"github.com/ripple-graph/ripple/internal/source"
)

const (
	edgesPerNode   = 5
	nodesPerIntent = 1000
	rounds         = 7
)

func main() {
	log.SetFlags(0)
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	temp, err := os.MkdirTemp("", "ripple-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	ripple, err := measure.Build(temp)
	if err != nil {
		return err
	}
	// Each number is the size of a part in which every node reaches every other.
	for i, parts := range [][]int{{10, 100, 1000}, {10, 100, 1000, 10_000, 88_890}} {
		dir := filepath.Join(temp, fmt.Sprint(i))
		if err := generate(dir, parts); err != nil {
			return err
		}
		if err := query(ripple, dir, parts); err != nil {
			return err
		}
	}
	return nil
}

func id(part, n int) string { return fmt.Sprintf("module:p%d_%d", part, n) }

// generate commits the parts as intents. Each is a ring, with further edges between nodes chosen at random.
func generate(dir string, parts []int) error {
	if err := os.MkdirAll(filepath.Join(dir, source.IntentDir), 0o755); err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(1, 2))
	total := 0
	for _, size := range parts {
		total += size
		var creations []string
		for first := 0; first < size; first += nodesPerIntent {
			creations = append(creations, fmt.Sprintf("nodes-%d-%d", size, first))
		}
		for i, name := range creations {
			nodes := &intent.Intent{Name: name, WorkNotes: "Generated."}
			edges := &intent.Intent{Name: "edges-of-" + name, WorkNotes: "Generated.", After: creations}
			for n := i * nodesPerIntent; n < min(size, (i+1)*nodesPerIntent); n++ {
				nodes.NodesToCreate = append(nodes.NodesToCreate, intent.NewNode{ID: id(size, n), Props: intent.Props{intent.SummaryProp: "A generated module."}})
				for steps := []int{}; len(steps) < edgesPerNode; {
					step := 1 + min(len(steps), 1)*random.IntN(size-1)
					if !slices.Contains(steps, step) {
						steps = append(steps, step)
						edges.EdgesToCreate = append(edges.EdgesToCreate, intent.NewEdge{Edge: intent.Edge{From: id(size, n), Type: graph.DependsOn, To: id(size, (n+step)%size)}})
					}
				}
			}
			if err := errors.Join(write(dir, nodes), write(dir, edges)); err != nil {
				return err
			}
		}
	}
	fmt.Printf("%d nodes and %d edges\n", total, total*edgesPerNode)
	return measure.Commit(dir)
}

func write(dir string, in *intent.Intent) error {
	content, err := in.Encode()
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, in.Path()), content, 0o644)
}

func query(ripple, dir string, parts []int) error {
	ask := func(part int) (total int, cost measure.Cost, err error) {
		cmd := exec.Command(ripple, "impact", id(part, 0), "--json")
		cmd.Dir = dir
		out, cost, err := measure.Run(cmd)
		var answer struct{ Total int }
		err = errors.Join(err, json.Unmarshal(out, &answer))
		return answer.Total, cost, err
	}
	_, first, err := ask(parts[0])
	report("the first query, which folds the intents", first)
	for _, part := range parts {
		costs, total := make([]measure.Cost, rounds), 0
		for i := 0; i < rounds && err == nil; i++ {
			total, costs[i], err = ask(part)
		}
		report(fmt.Sprintf("an answer of %d nodes", total), measure.Typical(costs))
	}
	return err
}

func report(what string, cost measure.Cost) {
	fmt.Printf("  %-42s %v wall, %v CPU, %d MB\n", what, cost.Wall.Round(100*time.Microsecond), cost.CPU.Round(100*time.Microsecond), cost.PeakMB)
}
