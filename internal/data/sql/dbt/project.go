// Package dbt reads the files of a dbt project that are not SQL, without running dbt.
package dbt

import (
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A Project is what dbt_project.yml says. Its folders start at the repository's root.
type Project struct {
	Folder string `json:"folder"`
	// Models holds the folders of models and snapshots.
	Models []string `json:"models"`
	Seeds  []string `json:"seeds"`
	// SeedSchemas lists the schemas into which seeds are loaded, where sources may find them.
	SeedSchemas []string `json:"seed_schemas,omitempty"`
}

// ReadProject reads the project whose file lies in the folder.
func ReadProject(folder string, root *yaml.Node) Project {
	folders := func(fallback string, keys ...string) (list []string) {
		for _, key := range keys {
			for _, item := range items(root, key) {
				list = append(list, path.Join(folder, item.Value))
			}
		}
		if list == nil {
			return []string{path.Join(folder, fallback)}
		}
		return list
	}
	p := Project{
		Folder: folder,
		Models: append(folders("models", "model-paths", "source-paths"), folders("snapshots", "snapshot-paths")...),
		Seeds:  folders("seeds", "seed-paths", "data-paths"),
	}
	walk(field(root, "seeds"), func(key string, value *yaml.Node) {
		if strings.TrimPrefix(key, "+") == "schema" {
			p.SeedSchemas = append(p.SeedSchemas, value.Value)
		}
	})
	return p
}

// Holds reports whether the file is part of the project.
func (p Project) Holds(file string) bool { return within(file, p.Folder) }

// Builds reports whether a .sql file is one of the project's models.
func (p Project) Builds(file string) bool { return within(file, p.Models...) }

// Loads reports whether a data file is one of the project's seeds.
func (p Project) Loads(file string) bool {
	return strings.EqualFold(path.Ext(file), ".csv") && within(file, p.Seeds...)
}

func within(file string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return folder == "." || strings.HasPrefix(file, folder+"/") })
}

// field returns a mapping's value for the key, or an empty node.
func field(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
		if value := mapping.Content[i+1]; mapping.Content[i].Value == key {
			if value.Alias != nil {
				return value.Alias
			}
			return value
		}
	}
	return &yaml.Node{}
}

// items returns the members of the lists under the keys.
func items(mapping *yaml.Node, keys ...string) (all []*yaml.Node) {
	for _, key := range keys {
		if list := field(mapping, key); list.Kind == yaml.SequenceNode {
			all = append(all, list.Content...)
		}
	}
	return all
}

// walk visits each entry of each mapping inside the node.
func walk(n *yaml.Node, visit func(key string, value *yaml.Node)) {
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 1 {
			visit(n.Content[i-1].Value, child)
		}
		walk(child, visit)
	}
}
