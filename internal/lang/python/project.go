package python

import (
	"bytes"
	"path"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"github.com/ripple-graph/ripple/internal/lang"
)

// declaredRoots holds, under the key "", the source roots that each pyproject.toml names.
const declaredRoots lang.Topic[[]string] = "python/roots"

// pytestKey, followed by a folder, marks a project that mentions pytest.
const pytestKey = "python/pytest:"

func extractProject(file *lang.File, out *lang.Facts) {
	var settings any
	if err := toml.Unmarshal(file.Text, &settings); err != nil {
		out.Partial(0, "not valid TOML (%v), so its source roots are unknown", err)
	}
	roots := slices.Concat(
		stringsAt(settings, "tool", "setuptools", "package-dir", ""),
		stringsAt(settings, "tool", "setuptools", "packages", "find", "where"),
		stringsAt(settings, "tool", "poetry", "packages", "from"),
		stringsAt(settings, "tool", "pdm", "build", "package-dir"),
		stringsAt(settings, "tool", "maturin", "python-source"),
		stringsAt(settings, "tool", "uv", "build-backend", "module-root"),
		stringsAt(settings, "tool", "pytest", "ini_options", "pythonpath"),
	)
	for _, folder := range stringsAt(settings, "tool", "hatch", "build", "targets", "wheel", "packages") {
		roots = append(roots, path.Dir(folder))
	}
	declaredRoots.Export(out, "", roots)
	if bytes.Contains(file.Text, []byte(pytest)) {
		out.Export(pytestKey+path.Dir(file.Path), nil)
	}
}

// stringsAt returns the strings at a path of keys, looking into every item of a list on the way.
func stringsAt(value any, keys ...string) (found []string) {
	switch v := value.(type) {
	case string:
		if len(keys) == 0 {
			return []string{v}
		}
	case []any:
		for _, item := range v {
			found = append(found, stringsAt(item, keys...)...)
		}
	case map[string]any:
		if len(keys) > 0 {
			return stringsAt(v[keys[0]], keys[1:]...)
		}
	}
	return found
}

// findProjects returns the source roots of each project, by its folder. The repository is one.
func findProjects(s *lang.Scope) map[string][]string {
	projects := map[string][]string{}
	add := func(dir string, roots []string) {
		for _, root := range append(roots, ".", "src") {
			if root = path.Join(dir, root); !slices.Contains(projects[dir], root) {
				projects[dir] = append(projects[dir], root)
			}
		}
	}
	for _, project := range declaredRoots.Lookup(s, "") {
		add(path.Dir(project.Path), project.Value)
	}
	for _, file := range slices.Concat(s.Named("setup.py"), s.Named("setup.cfg"), s.Named("manage.py")) {
		if dir := path.Dir(file); !s.Exists(path.Join(dir, "__init__.py")) {
			add(dir, nil)
		}
	}
	add(".", nil)
	return projects
}
