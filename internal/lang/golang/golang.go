// Package golang reads Go with go/parser and go/types. It never runs the go command.
//
// Extract leaves each file's outline for the others. Resolve checks the files of a pass together with
// the outlines that they reach, so an edit to a body costs one file. See docs/languages/go.md.
package golang

import (
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/lang/golang/load"
)

// Set returns the Go language, with its module files.
func Set() lang.Set {
	return lang.Set{
		Languages: []*lang.Language{
			{
				Name: "go", Layer: graph.ModuleLayer, Files: []string{"*.go"},
				Extract: extract, Resolver: &lang.Resolver{Resolve: resolve}, TestCommand: testCommand,
			},
			{Name: "go.mod", Layer: graph.ModuleLayer, Files: []string{"go.mod", "go.work"}, Extract: load.ExtractManifest},
		},
		Linkers: []*lang.Linker{implementers.Linker(linkImplementers)},
	}
}
