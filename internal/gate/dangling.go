package gate

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/data/files"
	"github.com/ripple-graph/ripple/internal/declared"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/impact"
	"github.com/ripple-graph/ripple/internal/index"
	"github.com/ripple-graph/ripple/internal/intent"
)

// checkDangling refuses the uses that resolved before the change, survive it, and now resolve
// nowhere. In a merge, each side may have brought a use of what the other took away.
func (r *review) checkDangling() {
	parents := append([]*index.Graph{r.base.Graph}, r.merged...)
	reported := map[site]bool{}
	for _, parent := range parents {
		for _, use := range lostUses(parent, r.head.Graph, parents) {
			if !reported[use.site] {
				reported[use.site] = true
				r.reportDangling(parent, use)
			}
		}
	}
}

func (r *review) reportDangling(parent *index.Graph, use lostUse) {
	d := impact.Difference{Status: impact.Removed, Before: use.target}
	if parent == r.base.Graph {
		d = r.diff().byOldID[use.target.ID]
	}
	f := Finding{
		Rule: Dangling, Path: use.path, Line: use.line, Node: use.target.ID,
		Message: fmt.Sprintf("%s %s, but this still uses it", describe(use.target), fate(d)),
		Mend:    "change this use too, or hand it on with an intent that gives the node props.follow_up: true",
	}
	if !use.gone {
		f.Message, f.Mend = fmt.Sprintf("this use no longer leads to %s in %s", describe(use.target), use.target.Path), "restore its import or export, or change the use"
	}
	if doubt := r.doubt(parent, use, d); doubt != "" {
		f.Message, f.Mend = f.Message+" ("+doubt+")", ""
		r.warn(f)
	} else {
		r.fail(f)
	}
}

// doubt says why a lost use does not refuse the change, or returns "".
func (r *review) doubt(parent *index.Graph, use lostUse, d impact.Difference) string {
	target := use.target
	fileIsGone := isListed(parent, target.Path) && !isListed(r.head.Graph, target.Path)
	switch owner, isMember := ownerOf(parent, target); {
	case r.isHandedOn(parent, target, d.After):
		return "an intent hands it on"
	case use.edge.Confidence != graph.Exact && !files.IsSpeltOut(use.edge.Rule):
		return "the use was only inferred: " + use.edge.Rule
	case r.unread(target.Path) != "":
		return target.Path + " was not fully read"
	case fileIsGone && (target.Is(graph.Generated) || isFilePart(target)):
		return "its file may be generated"
	case fileIsGone && slices.ContainsFunc(r.edited, listsDependencies):
		return "a dependency may now provide it"
	case strings.Contains("/"+use.path, "/testdata/"):
		return "it is data for tests"
	case !use.gone && target.Layer == graph.DataLayer:
		return "it still exists, and the statement may mean a table that is out of sight"
	case d.Status == impact.Removed && isOfNamelessType(parent, target):
		return "its type was spelt in place, and the new one may have it too"
	case isMember && use.silent && mayBeInherited(parent, owner, target, d):
		return "it may be inherited from outside"
	case isMember && d.Status == impact.Moved:
		return "the receiver's type is unknown"
	case isMember:
		if _, remains := r.head.Node(owner.ID); !remains {
			return "the receiver's type is unknown"
		}
	}
	return ""
}

// mayBeInherited reports whether a base from outside could provide a member that is gone. No base
// gives an enum its cases, and a member that can be renamed, or has a name of its own, overrode
// nothing unless it called its super.
func mayBeInherited(g *index.Graph, owner, member graph.Node, d impact.Difference) bool {
	if owner.Type == graph.Enum || enumBase.MatchString(owner.Signature) && member.Type != graph.Method {
		return false
	}
	if d.Status != impact.Renamed && !hasOwnName(g, member) {
		return true
	}
	lines := g.Lines(member.Path)
	return member.Start < 1 || member.End > len(lines) || superCall.MatchString(strings.Join(lines[member.Start-1:member.End], "\n"))
}

// hasOwnName reports whether a method's name is unlike those that frameworks have classes override:
// those are one word, start with get, or are overridden elsewhere too.
func hasOwnName(g *index.Graph, member graph.Node) bool {
	return member.Type == graph.Method && severalWords.MatchString(member.Name) && !strings.HasPrefix(member.Name, "get") && len(g.Named(member.Name)) == 1
}

var (
	severalWords = regexp.MustCompile(`^_?[a-z]+(_[a-z]|[A-Z])`)
	enumBase     = regexp.MustCompile(`\(.*(Enum|Flag|Choices)\)`)
	superCall    = regexp.MustCompile(`\bsuper\b`)
)

// ownerOf returns the type of which a symbol is a method or a field.
func ownerOf(g *index.Graph, n graph.Node) (graph.Node, bool) {
	if !strings.HasPrefix(n.ID, "code:") {
		return graph.Node{}, false
	}
	wholes := declared.Wholes(g, n)
	if len(wholes) == 0 || slices.Contains([]graph.NodeType{graph.File, graph.Namespace, graph.Function, graph.Method}, wholes[0].Type) {
		return graph.Node{}, false
	}
	return wholes[0], true
}

// isOfNamelessType reports whether a field is part of a type in the declaration of a function or of another field.
func isOfNamelessType(g *index.Graph, n graph.Node) bool {
	whole, _ := g.Node(n.Parent)
	return n.Type == graph.Field && slices.Contains([]graph.NodeType{graph.Function, graph.Method, graph.Field}, whole.Type)
}

func listsDependencies(file string) bool {
	name := path.Base(file)
	return strings.HasPrefix(name, "requirements") && path.Ext(name) == ".txt" ||
		slices.Contains([]string{"go.mod", "go.work", "package.json", "pyproject.toml", "setup.py", "setup.cfg", "Pipfile"}, name)
}

// isHandedOn reports whether an intent sets follow_up on a node, under its old or new id, or on something that holds it.
func (r *review) isHandedOn(parent *index.Graph, old, successor graph.Node) bool {
	return slices.ContainsFunc(r.arrived, func(in *intent.Intent) bool {
		return slices.ContainsFunc(in.NodesToUpdate, func(n intent.NodeUpdate) bool {
			return n.Props.FollowUp() && (n.ID == old.ID || n.ID == successor.ID || declared.Holds(parent, declared.PointerOf(parent, r.base.declared, n.ID), old))
		})
	})
}
