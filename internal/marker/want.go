package marker

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/impact"
)

var edgeCheck = regexp.MustCompile(`^(.+) -([A-Z_]+)-> (.+)$`)

// checkWant returns how many checks the section holds.
func (c *checker) checkWant(want string) (checks int) {
	for line := range strings.Lines(want) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		checks++
		check, negated := strings.CutPrefix(line, "no ")
		if holds, got := c.evaluate(check); holds == negated {
			c.Errorf("want: %s\n got: %s", line, got)
		}
	}
	return checks
}

func (c *checker) evaluate(check string) (holds bool, got string) {
	switch word, rest, _ := strings.Cut(check, " "); word {
	case "node":
		return c.hasNode(rest)
	case "gap":
		path, words, _ := strings.Cut(rest, ":")
		gaps := c.graph.Contents(path).Gaps
		return slices.ContainsFunc(gaps, func(g graph.Gap) bool {
			return strings.Contains(g.Name+g.Reason, strings.TrimSpace(words))
		}), fmt.Sprint(gaps)
	case "impact":
		return c.hasImpact(rest)
	case "test":
		target, command, _ := strings.Cut(rest, " => ")
		var commands []string
		for _, test := range c.walk(target, impact.Shape).Tests() {
			commands = append(commands, impact.TestCommand(c.graph, test.Path, test.Name))
		}
		return slices.Contains(commands, command), strings.Join(commands, "; ")
	}
	return c.hasEdge(check)
}

func (c *checker) hasNode(check string) (bool, string) {
	check, place, _ := strings.Cut(check, " @ ")
	check, nodeType, _ := strings.Cut(check, " = ")
	n, ok := c.graph.Node(c.id(check))
	at := fmt.Sprintf("%s:%d", n.Path, n.Line)
	return ok && (place == "" || place == at) && (nodeType == "" || nodeType == string(n.Type)), fmt.Sprintf("%s = %s @ %s", n.ID, n.Type, at)
}

func (c *checker) hasEdge(check string) (bool, string) {
	check, place, _ := strings.Cut(check, " @ ")
	parts := edgeCheck.FindStringSubmatch(check)
	if parts == nil {
		c.Fatalf("cannot read the check %q", check)
	}
	from, to := c.id(parts[1]), c.id(parts[3])
	for e := range c.graph.Edges(from) {
		if e.From == from && e.To == to && string(e.Type) == parts[2] && (place == "" || place == fmt.Sprintf("%s:%d", e.Path, e.Line)) {
			return true, describe(e)
		}
	}
	return false, "no such edge"
}

func (c *checker) hasImpact(check string) (bool, string) {
	target, answer, _ := strings.Cut(check, " =>")
	change := impact.Shape
	if word, rest, _ := strings.Cut(target, " "); word == string(impact.Content) || word == string(impact.Remove) {
		change, target = impact.Change(word), rest
	}
	var want, got []string
	for item := range strings.SplitSeq(answer, ";") {
		if action, name, ok := strings.Cut(strings.TrimSpace(item), " "); ok {
			want = append(want, action+" "+c.id(name))
		}
	}
	for _, s := range c.walk(target, change).Steps {
		got = append(got, string(s.Action)+" "+s.Node.ID)
	}
	slices.Sort(want)
	slices.Sort(got)
	return slices.Equal(want, got), strings.Join(got, "; ")
}

func (c *checker) walk(target string, change impact.Change) *impact.Reach {
	n, ok := c.graph.Node(c.id(target))
	if !ok {
		c.Errorf("there is no node %s", target)
	}
	return impact.Walk(c.graph, []impact.Root{{Node: n, Change: change}}, impact.Options{})
}
