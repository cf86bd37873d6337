package declared

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/ripple-graph/ripple/internal/config"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/intent"
	"github.com/ripple-graph/ripple/internal/queue"
	"github.com/ripple-graph/ripple/internal/source"
)

// RoutesFile says which skill an agent should use for which nodes.
const RoutesFile = ".ripple/skill_routes.yaml"

// A route gives a skill to the nodes that meet all of its conditions.
type route struct {
	Layer     graph.Layer `yaml:"layer"`
	Type      string      `yaml:"type"`
	ID        string      `yaml:"id"`
	Path      string      `yaml:"path"`
	SkillHint string      `yaml:"skill_hint"`
	Skill     string      `yaml:"skill"`
}

// Skill returns the skill of the first route that a node with the hint matches, or else the hint.
func Skill(tree source.Tree, n graph.Node, hint string) (string, error) {
	routes, err := readRoutes(tree)
	if err != nil {
		return "", fmt.Errorf("%s: %w", RoutesFile, err)
	}
	for _, r := range routes {
		if r.matches(n, hint) {
			return r.Skill, nil
		}
	}
	return hint, nil
}

func readRoutes(tree source.Tree) ([]route, error) {
	var file struct {
		Routes []route `yaml:"routes"`
	}
	text, err := source.ReadText(tree, RoutesFile, config.MaxSize)
	if errors.Is(err, source.ErrMissing) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if err := config.Decode(text, &file); err != nil {
		return nil, err
	}
	for i, r := range file.Routes {
		switch line := config.Line(text, "routes", strconv.Itoa(i)); {
		case r.Skill == "":
			return nil, fmt.Errorf("line %d: the route names no skill; add skill: NAME", line)
		case r.Layer != "" && r.Layer != graph.RequirementLayer && r.Layer != graph.ModuleLayer && r.Layer != graph.DataLayer:
			return nil, fmt.Errorf("line %d: %q is no layer; use requirement, module or data", line, r.Layer)
		}
	}
	return file.Routes, nil
}

func (r route) matches(n graph.Node, hint string) bool {
	return (r.Layer == "" || r.Layer == n.Layer) &&
		(r.Type == "" || strings.EqualFold(r.Type, string(n.Type))) &&
		(r.ID == "" || queue.Match(r.ID, n.ID)) &&
		(r.Path == "" || intent.ParsePointer(r.Path).Covers(n.Path)) &&
		(r.SkillHint == "" || r.SkillHint == hint)
}
