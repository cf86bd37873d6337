package main

import (
	"os"
	"os/exec"
	"path/filepath"

	"github.com/ripple-graph/ripple/bench/measure"
)

// A tool is Ripple or a peer.
type tool struct {
	name, program string
	env           []string
	// index is the folder that holds its index.
	index string
	// build, update and query are arguments; a function's name follows those of query.
	build, update, query []string
}

// tools returns Ripple, and then its peers, which run with a home of their own and report to nobody.
func (b bench) tools() ([]tool, error) {
	home := filepath.Join(b.work, "home")
	quiet := []string{"HOME=" + home, "DO_NOT_TRACK=1", "NO_UPDATE_CHECK=1", "CODEGRAPH_NO_UPDATE_CHECK=1", "CODEGRAPH_NO_DAEMON=1"}
	tools := []tool{
		{
			name: "Ripple", program: b.ripple, index: ".ripple", env: []string{"RIPPLE_CACHE_DIR=" + filepath.Join(home, "ripple")},
			build: []string{"index"}, update: []string{"index"}, query: []string{"impact"},
		},
		{
			name: "@optave/codegraph@3.11.2", index: ".codegraph", env: quiet,
			build: []string{"build", "."}, update: []string{"build", "."}, query: []string{"fn-impact"},
		},
		{
			name: "@colbymchenry/codegraph@1.6.1", index: ".codegraph", env: quiet,
			build: []string{"init", "-y", "."}, update: []string{"sync"}, query: []string{"impact"},
		},
	}
	for i := range tools[1:] {
		peer := &tools[1+i]
		modules, err := b.install(peer.name)
		if err != nil {
			return nil, err
		}
		peer.program = filepath.Join(modules, ".bin", "codegraph")
	}
	return tools, os.MkdirAll(home, 0o755)
}

func (t tool) run(dir string, args ...string) (measure.Cost, error) {
	cmd := exec.Command(t.program, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), t.env...)
	_, cost, err := measure.Run(cmd)
	return cost, err
}

// rebuild times an index from nothing.
func (t tool) rebuild(dir string) (measure.Cost, error) {
	if err := os.RemoveAll(filepath.Join(dir, t.index)); err != nil {
		return measure.Cost{}, err
	}
	return t.run(dir, t.build...)
}
