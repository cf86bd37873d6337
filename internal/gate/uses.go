package gate

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/index"
)

// A site is a place after the change where a name is used. The name is in lower case.
type site struct {
	path string
	line int
	name string
}

// A lostUse is an edge from before a change whose site is still there, and has no such edge now.
type lostUse struct {
	site
	edge   graph.Edge
	target graph.Node
	// gone means that the target no longer exists. Otherwise it is out of the site's reach.
	gone bool
	// silent means that the resolver does not call the name unresolved: it has merely lost the edge.
	silent bool
}

// A text is a graph that reads each file's lines and facts once.
type text struct {
	*index.Graph
	lines    map[string][]string
	contents map[string]index.Contents
}

func newText(g *index.Graph) *text {
	return &text{g, map[string][]string{}, map[string]index.Contents{}}
}

func (t *text) linesOf(file string) []string {
	if _, ok := t.lines[file]; !ok {
		t.lines[file] = t.Lines(file)
	}
	return t.lines[file]
}

// line returns a line without the space and the comma that depend on its neighbours.
func (t *text) line(file string, number int) string {
	if lines := t.linesOf(file); 1 <= number && number <= len(lines) {
		return strings.Trim(lines[number-1], " \t,")
	}
	return ""
}

func (t *text) contentsOf(file string) index.Contents {
	if _, ok := t.contents[file]; !ok {
		t.contents[file] = t.Contents(file)
	}
	return t.contents[file]
}

// holder returns the name of the declaration around a line.
func (t *text) holder(file string, line int) string {
	n, _ := graph.Innermost(t.NodesIn(file), line)
	return graph.Qualified(n.ID)
}

// A search finds the lost uses between two graphs.
type search struct {
	before, after *text
	// parents holds each graph from which the change starts. What one of them left unresolved is not its fault.
	parents []*text
	// loose holds the unresolved uses in the changed files, by their names in lower case.
	loose map[string][]graph.Gap
}

func lostUses(before, after *index.Graph, parents []*index.Graph) (lost []lostUse) {
	s := &search{before: newText(before), after: newText(after), loose: map[string][]graph.Gap{}}
	for _, parent := range parents {
		s.parents = append(s.parents, newText(parent))
	}
	edited, rederived := index.Differing(before, after)
	changed := slices.Concat(edited, rederived)
	for _, file := range changed {
		for _, gap := range s.after.contentsOf(file).Gaps {
			if name := strings.ToLower(gap.Name); gap.Kind == graph.Unresolved {
				s.loose[name] = append(s.loose[name], gap)
			}
		}
	}
	for _, file := range changed {
		for _, e := range s.before.contentsOf(file).Edges {
			if e.Line > 0 && !e.Implicit && e.Type != graph.Contains && !strings.HasPrefix(e.To, "req:") {
				lost = append(lost, s.follow(e)...)
			}
		}
	}
	// Of several edges that explain one site, the surest speaks.
	rank := func(use lostUse) int { return weight(!use.gone) + 2*weight(use.edge.Confidence != graph.Exact) }
	slices.SortStableFunc(lost, func(a, b lostUse) int { return cmp.Compare(rank(a), rank(b)) })
	return lost
}

func weight(b bool) int {
	if b {
		return 1
	}
	return 0
}

// follow returns the sites at which an old edge's use survives without it.
func (s *search) follow(e graph.Edge) (lost []lostUse) {
	target, ok := s.before.Node(e.To)
	name := strings.ToLower(target.Name)
	gone := ok && !s.after.defines(target)
	if !ok || !gone && len(s.loose[name]) == 0 {
		return nil
	}
	owner, isMember := ownerOf(s.before.Graph, target)
	if isMember && (!gone || s.after.inherits(owner.ID, target.Name, map[string]bool{})) {
		return nil // all that is lost is what the resolver knew of the receiver
	}
	old := s.before.line(e.Path, e.Line)
	for _, gap := range s.loose[name] {
		if s.survives(e, gap, gone) && (gap.Name == target.Name || target.Layer == graph.DataLayer) && s.isNew(gap) {
			lost = append(lost, lostUse{site{gap.Path, gap.Line, name}, e, target, gone, false})
		}
	}
	if lost != nil || !gone {
		return lost
	}
	// A plain name in code that is not called unresolved comes from outside. Of other things, a resolver may say nothing.
	if isMember && s.after.defines(owner) || !strings.HasPrefix(target.ID, "code:") || e.Type == graph.Imports || !isMember && s.isOfLostPackage(e, target) {
		if line := s.survivor(e, old); line > 0 && !s.after.resolves(e, line, target) && !s.importsAnother(e, line) {
			lost = append(lost, lostUse{site{e.Path, line, name}, e, target, true, true})
		}
	}
	return lost
}

// survives reports whether an unresolved use is an old edge's: on the same line or, if the target
// is gone, on one that has moved to another file or was edited in its declaration.
func (s *search) survives(e graph.Edge, gap graph.Gap, gone bool) bool {
	old := s.before.line(e.Path, e.Line)
	sameLine := s.after.line(gap.Path, gap.Line) == old
	if gap.Path != e.Path {
		return gone && sameLine && old != gap.Name // a lone name is like too many others
	}
	holder := s.before.holder(e.Path, e.Line)
	// A namesake that was unresolved all along may stand on a line that was edited.
	return sameLine || gone && s.after.holder(gap.Path, gap.Line) == holder && s.after.unresolvedIn(gap, holder) > s.before.unresolvedIn(gap, holder)
}

// unresolvedIn counts the lines of a declaration in the gap's file on which its name is unresolved.
func (t *text) unresolvedIn(gap graph.Gap, holder string) (n int) {
	for _, other := range t.contentsOf(gap.Path).Gaps {
		if other.Kind == graph.Unresolved && other.Name == gap.Name && t.holder(gap.Path, other.Line) == holder {
			n++
		}
	}
	return n
}

// importsAnother reports whether an unchanged import now leads to a new symbol, as that of a default export may.
func (s *search) importsAnother(lost graph.Edge, line int) bool {
	return lost.Type == graph.Imports && slices.ContainsFunc(s.after.contentsOf(lost.Path).Edges, func(e graph.Edge) bool {
		return e.Type == graph.Imports && e.Line == line && strings.HasPrefix(e.To, "code:") &&
			!slices.ContainsFunc(s.before.contentsOf(lost.Path).Edges, func(old graph.Edge) bool { return old.Line == lost.Line && old.To == e.To })
	})
}

// isOfLostPackage reports whether a use names its target after a Go package that is gone, and
// that the file imports as before. A resolver takes such a package for one from outside.
func (s *search) isOfLostPackage(e graph.Edge, target graph.Node) bool {
	if isListed(s.after.Graph, target.Path) || !strings.Contains(s.before.line(e.Path, e.Line), "."+target.Name) {
		return false
	}
	return slices.ContainsFunc(s.before.linesOf(e.Path), func(line string) bool {
		return strings.HasSuffix(line, "/"+path.Base(path.Dir(target.Path))+`"`) && slices.Contains(s.after.linesOf(e.Path), line)
	})
}

// isNew reports whether a name is unresolved on more lines with the gap's text than in any parent.
func (s *search) isNew(gap graph.Gap) bool {
	line := s.after.line(gap.Path, gap.Line)
	count := func(t *text) (n int) {
		for _, other := range t.Unresolved(gap.Name) {
			if (other.Path == gap.Path || !isListed(t.Graph, gap.Path)) && t.line(other.Path, other.Line) == line {
				n++
			}
		}
		return n
	}
	return !slices.ContainsFunc(s.parents, func(parent *text) bool { return count(parent) >= count(s.after) })
}

// survivor returns the line that has the edge's old text in the same declaration, or 0.
// Where there are several, it must be as many as before, and the one in the same turn counts.
func (s *search) survivor(e graph.Edge, old string) int {
	holder := s.before.holder(e.Path, e.Line)
	alike := func(t *text) (lines []int) {
		for i := range t.linesOf(e.Path) {
			if t.line(e.Path, i+1) == old && t.holder(e.Path, i+1) == holder {
				lines = append(lines, i+1)
			}
		}
		return lines
	}
	before, after := alike(s.before), alike(s.after)
	if turn := slices.Index(before, e.Line); turn >= 0 && len(before) == len(after) && old != "" {
		return after[turn]
	}
	return 0
}

// defines reports whether the graph has a node of an earlier one.
func (t *text) defines(old graph.Node) bool {
	_, ok := t.Node(old.ID)
	return ok
}

// inherits reports whether one of a type's bases has a member with the name.
func (t *text) inherits(id, name string, seen map[string]bool) bool {
	seen[id] = true
	for e := range t.Edges(id) {
		if e.Type != graph.Inherits || seen[e.To] {
			continue
		}
		if _, ok := t.Node(e.To + "." + name); ok || t.inherits(e.To, name, seen) {
			return true
		}
	}
	return false
}

// resolves reports whether a line has an edge that can stand for a lost one: to a namesake of its
// target or, where the line does not spell that name, to anything of the kind.
func (t *text) resolves(lost graph.Edge, line int, target graph.Node) bool {
	spelt := target.Type != graph.File && strings.Contains(strings.ToLower(t.line(lost.Path, line)), strings.ToLower(target.Name))
	if !spelt && strings.HasPrefix(target.ID, "code:") {
		return true // the use was by position, or under another name
	}
	return slices.ContainsFunc(t.contentsOf(lost.Path).Edges, func(e graph.Edge) bool {
		if e.Line != line {
			return false
		}
		n, _ := t.Node(e.To)
		return strings.EqualFold(n.Name, target.Name) || !spelt && e.Type == lost.Type
	})
}
