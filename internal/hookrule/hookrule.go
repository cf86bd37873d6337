// Package hookrule reads the rules that say what follows when an intent reaches the integration
// branch, and runs their webhooks and commands. docs/hooks.md is the manual.
package hookrule

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/ripple-graph/ripple/internal/config"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/queue"
	"github.com/ripple-graph/ripple/internal/source"
	"github.com/ripple-graph/ripple/internal/trust"
)

// File is where a project's rules are, from the root.
const File = ".ripple/hooks.yaml"

// A Kind is what happened to a node or an edge.
type Kind string

// The kinds of event.
const (
	NodeCreated Kind = "node_created"
	NodeUpdated Kind = "node_updated"
	NodeRemoved Kind = "node_removed"
	EdgeCreated Kind = "edge_created"
	EdgeUpdated Kind = "edge_updated"
	EdgeRemoved Kind = "edge_removed"
)

// An Event is one thing that an intent did.
type Event struct {
	Kind Kind `json:"event"`
	// ID is the node's. An edge counts as an event of the end that a change travels from.
	ID    string      `json:"id"`
	Layer graph.Layer `json:"layer,omitempty"`
	// Type is the node's label, or the edge's type.
	Type string `json:"type,omitempty"`
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
}

// A Rule maps events to actions.
type Rule struct {
	Name   string `yaml:"name"`
	On     []Kind `yaml:"on"`
	Filter Filter `yaml:"filter"`

	// MarkStale and MakeTasks act on each direct dependent of the event's node.
	MarkStale bool `yaml:"mark_stale"`
	MakeTasks bool `yaml:"make_tasks"`
	// Message ends each task's message, and Subscribers get the tasks whatever they subscribe to.
	Message     string   `yaml:"message"`
	Subscribers []string `yaml:"subscribers"`

	// Webhook and Command get one delivery for each intent. Command is a program and its arguments.
	Webhook string   `yaml:"webhook"`
	Command []string `yaml:"command"`

	// fileHash is that of the project's file. It is empty for a rule of the user's own.
	fileHash string
}

// A Filter narrows a rule. Fields left empty match anything.
type Filter struct {
	Layer graph.Layer `yaml:"layer"`
	Type  string      `yaml:"type"`
	// ID is a glob, which either end of an edge may match.
	ID string `yaml:"id"`
}

// Matches reports whether the rule fires on the event.
func (r Rule) Matches(e Event) bool {
	f := r.Filter
	return slices.Contains(r.On, e.Kind) &&
		(f.Layer == "" || f.Layer == e.Layer) &&
		(f.Type == "" || strings.EqualFold(f.Type, e.Type)) &&
		(f.ID == "" || queue.Match(f.ID, e.ID) || queue.Match(f.ID, e.From) || queue.Match(f.ID, e.To))
}

// Load returns a tree's rules, or the default one if it has no file, and then the user's own.
func Load(tree source.Tree) ([]Rule, error) {
	rules := []Rule{{Name: "default", On: []Kind{NodeUpdated, NodeRemoved}, MarkStale: true, MakeTasks: true}}
	text, err := source.ReadText(tree, File, config.MaxSize)
	if err == nil {
		rules, err = parse(text)
	}
	if err != nil && !errors.Is(err, source.ErrMissing) {
		return nil, fmt.Errorf("%s: %w", File, err)
	}
	for i := range rules {
		rules[i].fileHash = trust.Hash(text)
	}

	path, text, err := config.ReadUserFile("hooks.yaml")
	if err != nil {
		return nil, err
	}
	own, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, r := range own {
		r.Name = "user:" + r.Name
		rules = append(rules, r)
	}
	return rules, nil
}

func parse(text []byte) ([]Rule, error) {
	var file struct {
		Rules []Rule `yaml:"rules"`
	}
	if err := config.Decode(text, &file); err != nil {
		return nil, err
	}
	for i, r := range file.Rules {
		if key, problem := r.fault(file.Rules[:i]); problem != "" {
			line := config.Line(text, append([]string{"rules", strconv.Itoa(i)}, strings.Split(key, ".")...)...)
			return nil, fmt.Errorf("line %d: %s %s", line, key, problem)
		}
	}
	return file.Rules, nil
}

// fault returns the first key whose value is wrong, and why.
func (r Rule) fault(earlier []Rule) (key, problem string) {
	kinds := []Kind{NodeCreated, NodeUpdated, NodeRemoved, EdgeCreated, EdgeUpdated, EdgeRemoved}
	layers := []graph.Layer{graph.RequirementLayer, graph.ModuleLayer, graph.DataLayer}
	switch {
	case r.Name == "" || strings.Contains(r.Name, ":"):
		return "name", "is required, and may not hold a colon"
	case slices.ContainsFunc(earlier, func(other Rule) bool { return other.Name == r.Name }):
		return "name", fmt.Sprintf("%q is that of an earlier rule; choose another", r.Name)
	case len(r.On) == 0 || slices.ContainsFunc(r.On, func(k Kind) bool { return !slices.Contains(kinds, k) }):
		return "on", fmt.Sprintf("must list some of %s", kinds)
	case r.Filter.Layer != "" && !slices.Contains(layers, r.Filter.Layer):
		return "filter.layer", fmt.Sprintf("must be one of %s", layers)
	case !doublestar.ValidatePattern(r.Filter.ID):
		return "filter.id", "must be an id, or a glob such as data:*"
	case r.Webhook != "" && !config.IsWebURL(r.Webhook):
		return "webhook", "must be an http or https URL"
	case len(r.Command) > 0 && r.Command[0] == "":
		return "command", "must start with a program"
	case !r.MakeTasks && (r.Message != "" || r.Subscribers != nil):
		return "make_tasks", "must be true for message and subscribers to count"
	case !r.MarkStale && !r.MakeTasks && len(r.Topics()) == 0:
		return "rule", fmt.Sprintf("%q does nothing; give it mark_stale, make_tasks, webhook or command", r.Name)
	}
	return "", ""
}
