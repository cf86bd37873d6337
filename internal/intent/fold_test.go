package intent_test

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/ripple-graph/ripple/internal/intent"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "5000")
	m.Run()
}

const (
	createBoth = "nodes_to_create: [{id: data:x, props: {summary: first}}, {id: data:y}]"
	removeX    = "nodes_to_remove: [data:x]"
	link       = "edges_to_create: [{from: data:x, type: FEEDS, to: data:y}]"
	unlink     = "edges_to_remove: [{from: data:x, type: FEEDS, to: data:y}]"
)

func set(props string) string { return "nodes_to_update: [{id: data:x, props: {" + props + "}}]" }

func createX(summary string) string {
	return "nodes_to_create: [{id: data:x, props: {summary: " + summary + "}}]"
}

func TestFold(t *testing.T) {
	for name, c := range map[string]struct {
		// Each key is an intent's name, then those that it is after.
		intents map[string]string
		want    string
	}{
		"after beats names": {
			map[string]string{"z": createBoth, "m z": set("summary: second"), "a m": set("summary: third")},
			"data:x third; data:y",
		},
		"null removes a property": {map[string]string{"a": createBoth, "b a": set("summary: null")}, "data:x; data:y"},
		"a reverted intent between": {
			map[string]string{"z": createBoth, "a m z": set("summary: third")}, "data:x third; data:y",
		},
		"different properties merge": {
			map[string]string{"a": createBoth, "b a": set("summary: b"), "c a": set("owner: c")}, "data:x b; data:y",
		},
		"the same value twice": {
			map[string]string{"a": createBoth, "b a": set("summary: v"), "c a": set("summary: v")}, "data:x v; data:y",
		},
		"different values": {
			map[string]string{"a": createBoth, "b a": set("summary: b"), "c a": set("summary: c")},
			"data:x c; data:y; conflict [b c] summary",
		},
		"an unrelated write settles nothing": {
			map[string]string{"a": createBoth, "b a": set("summary: b"), "c a": set("summary: c"), "d b c": set("owner: d")},
			"data:x c; data:y; conflict [b c] summary",
		},
		"a write after one side settles nothing": {
			map[string]string{"a": createBoth, "b a": set("summary: b"), "c a": set("summary: c"), "d b": set("summary: d")},
			"data:x d; data:y; conflict [c d] summary",
		},
		"a write after both settles": {
			map[string]string{"a": createBoth, "b a": set("summary: b"), "c a": set("summary: c"), "d b c": set("summary: d")},
			"data:x d; data:y",
		},
		"removal takes edges along": {map[string]string{"a": createBoth, "b a": link, "c b": removeX}, "data:y"},
		"a node starts afresh": {
			map[string]string{"a": createBoth, "b a": link, "c b": removeX, "d c": "nodes_to_create: [{id: data:x}]"}, "data:x; data:y",
		},
		"removed and updated": {
			map[string]string{"a": createBoth, "b a": removeX, "c a": set("summary: c")}, "data:y; conflict [b c]",
		},
		"removed and linked": {
			map[string]string{"a": createBoth, "b a": link, "c a": removeX}, "data:y; data:x -FEEDS-> data:y; conflict [b c]",
		},
		"settled by removal": {map[string]string{"a": createBoth, "b a": link, "c a": removeX, "d b c": removeX}, "data:y"},
		"settled by keeping": {
			map[string]string{"a": createBoth, "b a": link, "c a": removeX, "d b c": "nodes_to_create: [{id: data:x}]"},
			"data:x; data:y; data:x -FEEDS-> data:y",
		},
		"settled twice": {
			map[string]string{"a": createBoth, "b": createX("b"), "c b": set("summary: first"), "d a b": createX("first")},
			"data:x first; data:y",
		},
		"settled by removing each end": {
			map[string]string{"a": createBoth, "b a": link, "c a": removeX, "d b": "nodes_to_remove: [data:y]", "e b c": removeX}, "",
		},
		"an edge outlives a removal that has not seen it": {
			map[string]string{"a": createBoth, "b a": link, "c a": link, "d b": unlink, "e d": removeX, "f e": createX("f")},
			"data:x f; data:y; data:x -FEEDS-> data:y",
		},
		"an edge settled by removing it and an end": {
			map[string]string{"a": createBoth, "b a": link, "c a": link, "d b": unlink, "e c": removeX, "f c d": unlink}, "data:y",
		},
		"an edge kept on both sides": {
			map[string]string{"a": createBoth, "b a": link, "c a": link, "d c": unlink, "e d": link, "f b": set(""), "g f": set(""), "h b d g": link},
			"data:x first; data:y; data:x -FEEDS-> data:y",
		},
		"linked twice, beside unrelated work": {
			map[string]string{"a": createBoth, "b a": link, "c": "nodes_to_create: [{id: data:z}]", "d b c": link},
			"data:x first; data:y; data:z; data:x -FEEDS-> data:y; d edges_to_create[0]",
		},
		"unlinked twice": {
			map[string]string{"a": createBoth, "b a": link, "c b": unlink, "d c": unlink}, "data:x first; data:y; d edges_to_remove[0]",
		},
		"removed twice": {map[string]string{"a": createBoth, "b a": removeX, "c b": removeX}, "data:y; c nodes_to_remove[0]"},
		"removed on both sides": {
			map[string]string{"a": createBoth, "b a": link, "c b": unlink, "d b": unlink, "e c": removeX, "f d": removeX}, "data:y",
		},
		"created twice": {
			map[string]string{"a": createBoth, "b a": link, "c b": "nodes_to_create: [{id: data:x}]\n" + link},
			"data:x; data:y; data:x -FEEDS-> data:y; c nodes_to_create[0].id; c edges_to_create[0]",
		},
		"created differently on two branches": {
			map[string]string{"a": createBoth, "b": "nodes_to_create: [{id: data:x, label: Table}]"},
			"data:x first; data:y; conflict [a b] type",
		},
		"unknown things": {
			map[string]string{"a": set("") + "\n" + unlink + "\nedges_to_create: [{from: data:x, type: LIKES, to: data:x}]"},
			"data:x -LIKES-> data:x; a edges_to_remove[0]; a edges_to_create[0].type; a nodes_to_update[0].id; a edges_to_create[0].from; a edges_to_create[0].to",
		},
		"written by hand, without after": {map[string]string{"a": link, "b": createBoth}, "data:x first; data:y; data:x -FEEDS-> data:y"},
		"a cycle":                        {map[string]string{"a b": set("summary: a"), "b a": createBoth}, "data:x a; data:y; b after[0]"},
	} {
		if got := describe(fold(t, c.intents)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestEvents(t *testing.T) {
	g := fold(t, map[string]string{"a": createBoth + "\n" + link, "b a": set("follow_up: true"), "c b": removeX})
	var got []string
	for _, in := range g.Intents() {
		for _, e := range g.Events(in.Name) {
			if e.Node != nil {
				got = append(got, fmt.Sprint(in.Name, " ", e.Kind, " ", e.Node.ID, " ", e.Node.Props, " ", e.Props.FollowUp()))
			} else {
				got = append(got, fmt.Sprint(in.Name, " ", e.Kind, " ", e.Edge))
			}
		}
	}
	want := []string{
		"a created data:x map[summary:first type:Dataset] false",
		"a created data:y map[type:Dataset] false",
		"a created data:x -FEEDS-> data:y",
		"b updated data:x map[summary:first type:Dataset] true",
		"c removed data:x map[summary:first type:Dataset] false",
		"c removed data:x -FEEDS-> data:y",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// Branches submit valid intents and merge at random. One branch alone is never in conflict, a merge
// puts no intent at fault, the order of the files never matters, and without a conflict neither do their names.
func TestFoldOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var branches [3][]*intent.Intent
		branch := rapid.IntRange(0, len(branches)-1)
		merge := func(into, from int) {
			for _, in := range branches[from] {
				if !slices.Contains(branches[into], in) {
					branches[into] = append(branches[into], in)
				}
			}
		}
		for i := range rapid.IntRange(1, 25).Draw(t, "steps") {
			b := branch.Draw(t, "branch")
			if rapid.IntRange(0, 3).Draw(t, "merge") == 0 {
				merge(b, branch.Draw(t, "from"))
			}
			g, in := intent.Fold(branches[b]), randomIntent(t)
			conflicts := len(g.Conflicts())
			in.Name, in.After = fmt.Sprint("i", i), g.After(in)
			if g.Add(in); len(g.Check(in.Name, nil, nothingDerived)) > 0 {
				continue
			}
			if len(g.Conflicts()) > conflicts && conflicts == 0 {
				t.Fatalf("%s made a conflict on its own branch: %s", in.Name, describe(g))
			}
			branches[b] = append(branches[b], in)
		}
		merge(0, 1)
		merge(0, 2)
		all := branches[0]
		g := intent.Fold(all)
		for _, in := range all {
			if faults := g.Check(in.Name, nil, nothingDerived); len(faults) > 0 {
				t.Fatalf("the merge put %s at fault: %v", in.Name, faults)
			}
		}
		if got := intent.Fold(rapid.Permutation(all).Draw(t, "order")); describe(got) != describe(g) {
			t.Fatalf("another order gave\n%s\nin place of\n%s", describe(got), describe(g))
		}
		got := intent.Fold(renamed(t, all))
		if len(got.Conflicts()) != len(g.Conflicts()) || len(g.Conflicts()) == 0 && describe(got) != describe(g) {
			t.Fatalf("other names gave\n%s\nin place of\n%s", describe(got), describe(g))
		}
	})
}

func randomIntent(t *rapid.T) *intent.Intent {
	node := rapid.SampledFrom([]string{"data:x", "data:y"})
	id, in := node.Draw(t, "node"), &intent.Intent{}
	props := intent.Props{"summary": rapid.SampledFrom([]string{"one", "two"}).Draw(t, "summary")}
	edge := intent.Edge{From: id, Type: "FEEDS", To: node.Draw(t, "to")}
	switch rapid.IntRange(0, 4).Draw(t, "kind") {
	case 0:
		in.NodesToCreate = []intent.NewNode{{ID: id, Props: props}}
	case 1:
		in.NodesToUpdate = []intent.NodeUpdate{{ID: id, Props: props}}
	case 2:
		in.EdgesToCreate = []intent.NewEdge{{Edge: edge}}
	case 3:
		in.EdgesToRemove = []intent.Edge{edge}
	default:
		in.NodesToRemove = []string{id}
	}
	return in
}

func renamed(t *rapid.T, intents []*intent.Intent) (copies []*intent.Intent) {
	names := map[string]string{}
	for i, other := range rapid.Permutation(intents).Draw(t, "names") {
		names[intents[i].Name] = other.Name
	}
	for _, in := range intents {
		c := *in
		c.Name, c.After = names[in.Name], nil
		for _, name := range in.After {
			c.After = append(c.After, names[name])
		}
		copies = append(copies, &c)
	}
	return copies
}

func fold(t *testing.T, texts map[string]string) *intent.Graph {
	t.Helper()
	var intents []*intent.Intent
	for key, text := range texts {
		in, names := parse(t, "work_notes: why\n"+text), strings.Fields(key)
		in.Name, in.After = names[0], names[1:]
		intents = append(intents, in)
	}
	return intent.Fold(intents)
}

func nothingDerived(intent.Field, string) error { return errors.New("unknown") }

func describe(g *intent.Graph) string {
	var parts, edges []string
	for _, n := range g.Nodes() {
		parts = append(parts, strings.TrimSpace(n.ID+" "+n.Props.Text("summary")))
	}
	for _, e := range g.Edges() {
		edges = append(edges, e.String())
	}
	slices.Sort(edges)
	parts = append(parts, edges...)
	for _, c := range g.Conflicts() {
		parts = append(parts, strings.TrimSpace(fmt.Sprint("conflict ", c.Intents, " ", c.Property)))
	}
	for _, in := range g.Intents() {
		for _, fault := range g.Check(in.Name, nil, nothingDerived) {
			parts = append(parts, in.Name+" "+fault.Field)
		}
	}
	return strings.Join(parts, "; ")
}
