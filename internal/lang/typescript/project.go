package typescript

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"

	"github.com/ripple-graph/ripple/internal/lang"
)

const (
	// configs holds each tsconfig under its folder.
	configs lang.Topic[config] = "typescript/config"
	// packages holds each package.json under its folder, and packageNames lists them by name.
	packages     lang.Topic[manifest] = "typescript/package"
	packageNames lang.Topic[bool]     = "typescript/name"
	// workspaces holds, under a folder, the patterns of the packages that are linked there.
	workspaces lang.Topic[[]string] = "typescript/workspace"
)

// A config is what a tsconfig.json says about imports.
type config struct {
	Extends any `json:"extends,omitempty"`
	Options struct {
		BaseURL *string             `json:"baseUrl,omitempty"`
		Paths   map[string][]string `json:"paths,omitempty"`
	} `json:"compilerOptions"`
}

// A manifest is what a package.json says about imports and tests.
type manifest struct {
	// Entries lists the files that may stand for the package, sources first.
	Entries []string `json:"entries,omitempty"`
	// Subpaths maps the patterns of "exports" and "imports" to their targets.
	Subpaths map[string][]string `json:"subpaths,omitempty"`
	// Linked lists the dependencies that are folders of the repository.
	Linked []string `json:"linked,omitempty"`
	Runner string   `json:"runner,omitempty"`
}

// decode reads JSON that may have comments and trailing commas.
func decode(file *lang.File, into any, out *lang.Facts) {
	text, err := hujson.Standardize(slices.Clone(file.Text))
	if err == nil {
		err = json.Unmarshal(text, into)
	}
	if err != nil {
		out.Partial(0, "not understood (%v), so imports that rely on it may be unresolved", err)
	}
}

func extractConfig(file *lang.File, out *lang.Facts) {
	var c config
	decode(file, &c, out)
	configs.Export(out, path.Dir(file.Path), c)
}

func extractWorkspace(file *lang.File, out *lang.Facts) {
	var workspace struct{ Packages []string }
	if path.Ext(file.Path) == ".json" {
		decode(file, &workspace, out)
	} else if err := yaml.Unmarshal(file.Text, &workspace); err != nil {
		out.Partial(0, "not valid YAML (%v), so its packages are unknown", err)
	}
	workspaces.Export(out, path.Dir(file.Path), workspace.Packages)
}

func extractPackage(file *lang.File, out *lang.Facts) {
	var p struct {
		Name                                   string
		Source, Module, Main, Types            any
		Exports, Imports, Workspaces           any
		Dependencies, DevDependencies, Scripts map[string]any
	}
	decode(file, &p, out)
	m := manifest{Entries: leaves([]any{p.Source, p.Module, p.Main, p.Types}), Subpaths: map[string][]string{}}
	m.addSubpaths(p.Exports)
	m.addSubpaths(p.Imports)
	dependencies := map[string]any{}
	maps.Copy(dependencies, p.Dependencies)
	maps.Copy(dependencies, p.DevDependencies)
	for _, name := range slices.Sorted(maps.Keys(dependencies)) {
		version, _ := dependencies[name].(string)
		if protocol, _, _ := strings.Cut(version, ":"); protocol == "workspace" || protocol == "file" || protocol == "link" {
			m.Linked = append(m.Linked, name)
		}
	}
	script, _ := p.Scripts["test"].(string)
	m.Runner = usedRunner(script, dependencies)
	dir := path.Dir(file.Path)
	packages.Export(out, dir, m)
	if p.Name != "" {
		packageNames.Export(out, p.Name, true)
	}
	if p.Workspaces != nil {
		workspaces.Export(out, dir, leaves(p.Workspaces))
	}
}

// addSubpaths reads a map of subpaths, or the targets of the package's own name.
func (m manifest) addSubpaths(value any) {
	byKey, ok := value.(map[string]any)
	if !ok {
		byKey = map[string]any{".": value}
	}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		subpath := key
		if !strings.HasPrefix(key, ".") && !strings.HasPrefix(key, "#") {
			subpath = "."
		}
		m.Subpaths[subpath] = append(m.Subpaths[subpath], leaves(byKey[key])...)
	}
}

// leaves returns every string in a JSON value.
func leaves(value any) (found []string) {
	switch v := value.(type) {
	case string:
		return []string{v}
	case []any:
		for _, item := range v {
			found = append(found, leaves(item)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			found = append(found, leaves(v[key])...)
		}
	}
	return found
}

// usedRunner returns the framework that the test script runs, or else one that is a dependency.
func usedRunner(script string, dependencies map[string]any) string {
	for _, r := range runners {
		if strings.Contains(script, strings.TrimSuffix(strings.TrimPrefix(r.command, "npx "), " run")) {
			return r.module
		}
	}
	for _, r := range runners {
		if dependencies[r.module] != nil {
			return r.module
		}
	}
	return ""
}
