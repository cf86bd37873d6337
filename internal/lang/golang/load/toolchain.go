package load

import (
	"cmp"
	"go/build"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// A toolchain is where this machine keeps packages from outside the repository.
type toolchain struct {
	// root and version are empty if Go is not installed.
	root, version string
	modules       string
	dirs          sync.Map
}

func findToolchain() *toolchain {
	t := &toolchain{modules: setting("GOMODCACHE")}
	if paths := filepath.SplitList(cmp.Or(setting("GOPATH"), build.Default.GOPATH)); t.modules == "" && len(paths) > 0 {
		t.modules = filepath.Join(paths[0], "pkg", "mod")
	}
	for _, root := range []string{setting("GOROOT"), rootOnPath(), build.Default.GOROOT} {
		if version, err := os.ReadFile(filepath.Join(root, "VERSION")); err == nil && t.existing(root, "src/runtime") != "" {
			t.root, t.version = root, string(version)
			break
		}
	}
	return t
}

// setting returns a variable of the environment, or else what `go env -w` wrote for it.
func setting(name string) string {
	if value := os.Getenv(name); value != "" {
		return value
	}
	config, _ := os.UserConfigDir()
	text, _ := os.ReadFile(cmp.Or(os.Getenv("GOENV"), filepath.Join(config, "go", "env")))
	for line := range strings.Lines(string(text)) {
		if value, ok := strings.CutPrefix(line, name+"="); ok {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

func rootOnPath() string {
	binary, err := exec.LookPath("go")
	if err == nil {
		binary, err = filepath.EvalSymlinks(binary)
	}
	if err != nil {
		return ""
	}
	return filepath.Dir(filepath.Dir(binary))
}

// existing returns the folder at a slash-separated path within base, or "" if there is none.
func (t *toolchain) existing(base, within string) string {
	if !filepath.IsAbs(base) || within != "" && !filepath.IsLocal(within) {
		return ""
	}
	dir := filepath.Join(base, filepath.FromSlash(within))
	found, known := t.dirs.Load(dir)
	if !known {
		info, err := os.Stat(dir)
		found, _ = t.dirs.LoadOrStore(dir, err == nil && info.IsDir())
	}
	if found == true {
		return dir
	}
	return ""
}

// standard returns the folder of a standard package, or "".
func (t *toolchain) standard(importPath string) string {
	if t.root == "" || importPath == "" || !looksStandard(importPath) {
		return ""
	}
	return t.existing(filepath.Join(t.root, "src"), importPath)
}

// vendored finds the copy of a package that GOROOT keeps for the importer.
func (t *toolchain) vendored(importer, importPath string) (key, dir string) {
	if !looksStandard(importer) || looksStandard(importPath) {
		return "", ""
	}
	key = "vendor/" + importPath
	if _, tool := below("cmd", importer); tool {
		key = "cmd/" + key
	}
	return key, t.standard(key)
}

// modulePlace returns where the module cache would keep the module, or "" if it is not valid.
func (t *toolchain) modulePlace(m module.Version) string {
	name, err := module.EscapePath(m.Path)
	if err != nil || !semver.IsValid(m.Version) {
		return ""
	}
	version, err := module.EscapeVersion(m.Version)
	if err != nil {
		return ""
	}
	return filepath.Join(t.modules, filepath.FromSlash(name)+"@"+version)
}

// module returns the folder of a downloaded module, or "".
func (t *toolchain) module(m module.Version) string { return t.existing(t.modulePlace(m), "") }

// downloaded returns the folder of a package in the module cache, or "". All modules of the
// repository share one version of each dependency: the newest that is required and present.
func (l *Loader) downloaded(t *tree, importPath string) string {
	for name := importPath; name != "." && name != "/"; name = path.Dir(name) {
		var newest module.Version
		for _, m := range t.modules {
			required := m.Requires[name]
			for _, g := range t.governing(m) {
				required = cmp.Or(g.Requires[name], required)
			}
			if place := l.toolchain.modulePlace(required); place == "" {
				continue
			} else if l.toolchain.module(required) == "" {
				l.run.Watch(place)
			} else if semver.Compare(required.Version, newest.Version) > 0 {
				newest = required
			}
		}
		rest, _ := below(name, importPath)
		if dir := l.toolchain.existing(l.toolchain.module(newest), rest); dir != "" {
			return dir
		}
	}
	return ""
}
