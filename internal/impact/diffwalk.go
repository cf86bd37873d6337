package impact

import (
	"maps"
	"slices"

	"github.com/ripple-graph/ripple/internal/graph"
)

// Walk follows the diff's changes. What is gone has users only in the old graph, so it is walked
// there, and each step is carried over to where it stands now. A use that the diff has already
// mended is no longer an edit.
func (d *Diff) Walk(options Options) *Reach {
	var present, gone []Root
	for _, difference := range d.Differences {
		switch {
		case !difference.Gone():
			present = append(present, Root{difference.After, difference.Change})
			continue
		case difference.Status != Removed:
			present = append(present, Root{difference.After, Content})
		}
		if !options.Upstream {
			gone = append(gone, Root{difference.Before, difference.Change})
		}
	}
	now := d.walkSide(d.head, present, options, d.excuseMended)
	then := d.walkSide(d.base, gone, options, d.carryOver)

	best := map[string]*Step{}
	for _, s := range slices.Concat(now.Roots, now.Steps, then.Steps) {
		known := best[s.Node.ID]
		if known == nil || s.Action == Edit && known.Action != Edit || known.Hops > 0 && s.Hops > 0 && outranks(s, known) {
			best[s.Node.ID] = s
		}
	}
	now.Roots = append(now.Roots, then.Roots...)
	now.Steps = slices.DeleteFunc(slices.Collect(maps.Values(best)), func(s *Step) bool { return s.Hops == 0 })
	slices.SortFunc(now.Steps, nearestFirst)
	maps.Copy(now.requirements, then.requirements)
	return now
}

func outranks(a, b *Step) bool {
	return a.Action.rank() < b.Action.rank() || a.Action == b.Action && a.Hops < b.Hops
}

// walkSide lets only data stand for its parts: in code, the diff says which parts have changed.
func (d *Diff) walkSide(s *side, roots []Root, options Options, amend func(*Step) bool) *Reach {
	changes := map[string]Change{}
	for _, root := range roots {
		changes[root.Node.ID] = root.Change
	}
	w := newWalk(s.Graph, options)
	w.amend = amend
	w.start(roots, func(whole, part graph.Node) bool {
		return changes[whole.ID] != Shape && whole.Layer == graph.DataLayer && (whole.Type != graph.File || isFilePart(part))
	})
	return w.finish()
}

// excuseMended takes a use on a line that the diff wrote to fit the new shape.
func (d *Diff) excuseMended(s *Step) bool {
	if s.Action != Edit || s.Via.Confidence == graph.Declared {
		return true
	}
	path, line := s.Place()
	if old, existed := d.base.Node(s.Node.ID); !existed || d.base.findLine(old, d.head.line(path, line), line) == 0 {
		s.Action, s.Change = Review, Content
	}
	return true
}

// carryOver moves a step of the old graph to its place in the new one.
func (d *Diff) carryOver(s *Step) bool {
	successor, exists := d.successor(s.Node.ID)
	if !exists {
		return false
	}
	if s.Via.Confidence == graph.Declared && s.Node.ID == successor.ID {
		return true // no line of the diff can show that it is mended
	}
	path, line := s.Place()
	line = d.head.findLine(successor, d.base.line(path, line), line+successor.Start-s.Node.Start)
	if s.Action == Edit {
		if line = d.danglingUse(successor, s.Previous.Node, line); line == 0 {
			s.Action, s.Change = Review, Content
		}
	}
	if s.Node.ID != successor.ID {
		s.only = nothing // it is a root itself, on both sides
	}
	s.Node, s.Via.Path, s.Via.Line = successor, successor.Path, line
	return true
}

func (d *Diff) successor(id string) (graph.Node, bool) {
	if n, ok := d.head.Node(id); ok {
		return n, true
	}
	for _, difference := range d.Differences {
		if difference.Before.ID == id {
			return difference.After, difference.Status != Removed
		}
	}
	return graph.Node{}, false
}

// danglingUse returns the line on which a node still uses what is gone, or 0. That is the old
// line, if it survives and finds no namesake now, or else a use of the name that is unresolved.
func (d *Diff) danglingUse(user, used graph.Node, surviving int) int {
	contents := d.head.contents(user.Path)
	_, remains := d.head.Node(used.ID) // a mirror on the way, which is still to be changed
	rebound := !remains && slices.ContainsFunc(contents.Edges, func(e graph.Edge) bool {
		if e.Line != surviving {
			return false
		}
		target, _ := d.head.Node(e.To)
		successor, _ := d.successor(used.ID)
		_, isOld := d.base.Node(e.To)
		return e.To == successor.ID && e.Confidence == graph.Exact || target.Name == used.Name && target.Type == used.Type && !isOld
	})
	if surviving > 0 && !rebound {
		return surviving
	}
	for _, gap := range contents.Gaps {
		if gap.Kind == graph.Unresolved && (gap.Name == used.Name || gap.Requests(used.Name)) && user.Holds(gap.Line) {
			return gap.Line
		}
	}
	return 0
}
