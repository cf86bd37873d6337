package marker

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
	"github.com/google/go-cmp/cmp"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/index"
	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/source"
)

// Files is a tree in memory: content by path.
type Files map[string]string

// Read implements source.Tree.
func (f Files) Read(path string, use func(*io.SectionReader) error) error {
	return use(io.NewSectionReader(strings.NewReader(f[path]), 0, int64(len(f[path]))))
}

// Entries lists the files.
func (f Files) Entries() []source.Entry {
	var entries []source.Entry
	for _, path := range slices.Sorted(maps.Keys(f)) {
		entries = append(entries, source.Entry{Path: path, Version: xxhash.Sum64String(f[path])})
	}
	return entries
}

// Build returns the graph of the files.
func Build(t testing.TB, set lang.Set, files Files) *index.Graph {
	t.Helper()
	g, err := index.Build(t.Context(), files, files.Entries(), index.Options{Languages: set, MaxFileSize: 1 << 20})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// Revise returns the graph of the files as an update of another, and checks that a rebuild gives the same.
func Revise(t testing.TB, set lang.Set, g *index.Graph, files Files, edit string) *index.Graph {
	t.Helper()
	next, err := g.Revise(t.Context(), files, files.Entries())
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(Dump(Build(t, set, files)), Dump(next)); diff != "" {
		t.Fatalf("after %s, the update (+) differs from a rebuild (-):\n%s", edit, diff)
	}
	return next
}

// Dump returns all that a graph holds, as text.
func Dump(g *index.Graph) string {
	var dump strings.Builder
	for _, file := range g.Files() {
		fmt.Fprintf(&dump, "%s %s\n", file.Path, g.Runner(file.Path))
		contents := g.Contents(file.Path)
		for _, n := range contents.Nodes {
			fmt.Fprintf(&dump, "  %s %s %s:%d (%d-%d) in %q %q %q %b\n", n.Type, n.ID, n.Path, n.Line, n.Start, n.End, n.Parent, n.Signature, n.Summary, n.Traits)
		}
		for _, e := range contents.Edges {
			fmt.Fprintf(&dump, "  %s\n", describe(e))
		}
		for _, gap := range contents.Gaps {
			fmt.Fprintf(&dump, "  %d: %s %s%s\n", gap.Line, gap.Kind, gap.Name, gap.Reason)
		}
	}
	return dump.String()
}

func describe(e graph.Edge) string {
	text := fmt.Sprintf("%s -%s-> %s @ %s:%d", e.From, e.Type, e.To, e.Path, e.Line)
	if e.Confidence != graph.Exact {
		text += fmt.Sprintf(" %s (%s)", e.Confidence, e.Rule)
	}
	if e.Implicit {
		text += " implicit"
	}
	return text
}

func checkUpdates(t *testing.T, set lang.Set, files Files, g *index.Graph) {
	t.Helper()
	whole := Dump(g)
	windows := maps.Clone(files)
	for _, entry := range files.Entries() {
		path, text := entry.Path, files[entry.Path]
		edited := maps.Clone(files)
		delete(edited, path)
		g = Revise(t, set, g, edited, "removing "+path)
		if utf8.ValidString(text) && !strings.ContainsAny(text, "\x00\r\ufeff") {
			windows[path] = "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
			edited = maps.Clone(files)
			edited[path] = "\n\n" + text
			g = Revise(t, set, g, edited, "adding "+path+" with two more lines")
		}
		next, err := g.Revise(t.Context(), files, files.Entries())
		if err != nil {
			t.Fatal(err)
		}
		if g = next; Dump(g) != whole {
			t.Fatalf("after restoring %s, the update (+) differs from a rebuild (-):\n%s", path, cmp.Diff(whole, Dump(g)))
		}
	}
	if diff := cmp.Diff(whole, Dump(Build(t, set, windows))); diff != "" {
		t.Errorf("with a byte order mark and CRLF (+), the graph differs:\n%s", diff)
	}
}
