// Command routes counts the routes of a repository and the requests that were matched to them.
//
//	go run ./bench/routes [-v] DIR
//
// With -v it lists each of them, each pair of mirrored fields, and each request without a route.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"maps"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/index"
	"github.com/ripple-graph/ripple/internal/project"
)

func main() {
	verbose := flag.Bool("v", false, "list what is counted")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: routes [-v] DIR")
	}
	found, err := survey(flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	for _, kind := range slices.Sorted(maps.Keys(found)) {
		fmt.Printf("%5d %s\n", len(found[kind]), kind)
		for i := 0; *verbose && i < len(found[kind]); i++ {
			fmt.Printf("\t%s: %s\n", kind, found[kind][i])
		}
	}
}

func survey(dir string) (map[string][]string, error) {
	p, err := project.Open(project.Options{Dir: dir})
	if err != nil {
		return nil, err
	}
	defer p.Close()
	found := map[string][]string{}
	add := func(kind, path string, line int, what string) {
		found[kind] = append(found[kind], fmt.Sprintf("%s:%d %s", path, line, what))
	}
	return found, p.View(context.Background(), func(g *index.Graph) error {
		for _, file := range g.Files() {
			contents := g.Contents(file.Path)
			for _, n := range contents.Nodes {
				if n.Type == graph.Route {
					add("routes", n.Path, n.Line, n.Name)
				}
			}
			for _, e := range contents.Edges {
				if e.Type == graph.Handles || e.Type == graph.Requests || e.Type == graph.Mirrors && strings.HasPrefix(e.Rule, "the two ends") {
					add(strings.ToLower(string(e.Type)), e.Path, e.Line, graph.Qualified(e.From)+" -> "+graph.Qualified(e.To))
				}
			}
			for _, gap := range contents.Gaps {
				if strings.Contains(gap.Name, " /") || strings.Contains(gap.Reason, "route") {
					add("unmatched", gap.Path, gap.Line, gap.Name+gap.Reason)
				}
			}
		}
		return nil
	})
}
