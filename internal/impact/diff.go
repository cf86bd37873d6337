package impact

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/index"
)

// A Status says what a diff did to a node.
type Status string

// The statuses.
const (
	Added    Status = "added"
	Modified Status = "modified"
	Removed  Status = "removed"
	// Renamed is a node with another name in the same place, and Moved one with the same name elsewhere.
	Renamed Status = "renamed"
	Moved   Status = "moved"
)

// A Difference is one node that a diff touches.
type Difference struct {
	Status Status
	Change Change
	// Before is zero for an added node, and After for a removed one.
	Before, After graph.Node
}

// Node returns the node as it is now, or else as it last was.
func (d Difference) Node() graph.Node { return cmp.Or(d.After, d.Before) }

// Gone reports whether the id that the node had no longer exists.
func (d Difference) Gone() bool { return d.Status != Added && d.Status != Modified }

// A Diff is two states of a project, compared node by node.
type Diff struct {
	// Differences is in the order of paths and lines.
	Differences []Difference
	base, head  *side
}

// Compare finds the nodes that differ between two graphs, under the terms of [index.Differing].
// A node whose signature differs changes shape; one whose own lines differ changes content.
func Compare(base, head *index.Graph) *Diff {
	d := &Diff{base: newSide(base), head: newSide(head)}
	edited, rederived := index.Differing(base, head)
	seen := map[string]bool{}
	touched := map[string]bool{}
	for _, path := range slices.Concat(edited, rederived) {
		for _, n := range slices.Concat(d.base.nodes(path), d.head.nodes(path)) {
			if !seen[n.ID] {
				seen[n.ID] = true
				touched[path] = d.compareNode(n.ID, edited) || touched[path]
			}
		}
	}
	for _, path := range edited {
		d.compareFile(path, touched[path])
	}
	d.pairUp()
	slices.SortStableFunc(d.Differences, func(a, b Difference) int {
		return cmp.Or(strings.Compare(a.Node().Path, b.Node().Path), a.Node().Line-b.Node().Line)
	})
	return d
}

func (d *Diff) compareNode(id string, edited []string) (differs bool) {
	before, wasThere := d.base.Node(id)
	after, isThere := d.head.Node(id)
	_, inEditedFile := slices.BinarySearch(edited, after.Path)
	difference := Difference{Status: Modified, Change: Content, Before: before, After: after}
	switch {
	case !wasThere:
		difference.Status = Added
	case !isThere:
		difference.Status, difference.Change = Removed, Remove
	case before.Signature != after.Signature || before.Type != after.Type:
		difference.Change = Shape
	case !inEditedFile || isFilePart(after) || slices.Equal(d.base.ownText(before), d.head.ownText(after)):
		return false
	}
	d.Differences = append(d.Differences, difference)
	return true
}

// compareFile adds the file's own node. Beside changed declarations, its imports and comments do
// not count, since they change to serve those.
func (d *Diff) compareFile(path string, declarationsDiffer bool) {
	before, wasThere := d.base.fileNode(path)
	after, isThere := d.head.fileNode(path)
	switch {
	case !wasThere:
		d.Differences = append(d.Differences, Difference{Added, Content, before, after})
	case !isThere:
		d.Differences = append(d.Differences, Difference{Removed, Remove, before, after})
	case !declarationsDiffer || slices.ContainsFunc(d.head.nodes(path), isFilePart) ||
		!slices.Equal(d.base.looseCode(path), d.head.looseCode(path)):
		d.Differences = append(d.Differences, Difference{Modified, Content, before, after})
	}
}

// isFilePart reports whether the node is a sheet or column of a data file, whose content is the file's.
// A key of a settings file is a field instead, whose content is on its own lines.
func isFilePart(n graph.Node) bool {
	return n.Type != graph.File && n.Type != graph.Field && strings.HasPrefix(n.ID, "file:")
}

// pairUp joins a removed and an added node that are one node renamed or moved. It tries the surest
// sign first, and pairs only where the sign leaves no choice.
func (d *Diff) pairUp() {
	place := func(n graph.Node) string { return cmp.Or(n.Parent, n.Path) }
	text := func(s *side, n graph.Node) string {
		return strings.ReplaceAll(strings.Join(s.ownText(n), "\n"), n.Name, "")
	}
	for _, sign := range []func(*side, graph.Node) string{
		func(s *side, n graph.Node) string { return graph.Qualified(n.ID) + "\x00" + text(s, n) },
		func(_ *side, n graph.Node) string { return graph.Qualified(n.ID) },
		func(s *side, n graph.Node) string {
			if n.Type == graph.File {
				return strings.Join(s.lines(n.Path), "\n")
			}
			return n.Path + "\x00" + text(s, n)
		},
		func(_ *side, n graph.Node) string {
			if n.Type == graph.File {
				return n.Name
			}
			if n.Type == graph.Field || n.Type == graph.Column { // they have little text beyond their type
				return place(n) + "\x00" + strings.ReplaceAll(n.Signature, n.Name, "")
			}
			return ""
		},
	} {
		d.pairBy(sign)
	}
}

func (d *Diff) pairBy(sign func(*side, graph.Node) string) {
	type key struct {
		nodeType graph.NodeType
		sign     string
	}
	removed, added := map[key][]int{}, map[key][]int{}
	for status, group := range map[Status]map[key][]int{Removed: removed, Added: added} {
		for i, difference := range d.Differences {
			if difference.Status != status {
				continue
			}
			from := d.head
			if status == Removed {
				from = d.base
			}
			if k := (key{difference.Node().Type, sign(from, difference.Node())}); k.sign != "" {
				group[k] = append(group[k], i)
			}
		}
	}
	for k, gone := range removed {
		if len(gone) != 1 || len(added[k]) != 1 {
			continue
		}
		old, successor := &d.Differences[gone[0]], &d.Differences[added[k][0]]
		old.Status, old.Change, old.After = Renamed, Shape, successor.After
		if old.Before.Name == old.After.Name {
			old.Status = Moved
		}
		successor.Status = ""
	}
	d.Differences = slices.DeleteFunc(d.Differences, func(d Difference) bool { return d.Status == "" })
}
