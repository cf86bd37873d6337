package files

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/ripple-graph/ripple/internal/data/tabular"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// A target is a file that a location means. It need not exist: outputs are often ignored by git.
type target struct {
	file string
	// rule names the convention that chose the file, unless the code fixes it.
	rule string
}

const (
	ruleFolder   = "a relative path starts at the project's folder, the root or the script's folder"
	rulePattern  = "the file's path fits the pattern"
	ruleBaseName = "the only data file whose path ends so"
	rulePublic   = "a public folder is served as it is"
)

// locate returns the files that a location without parameters means.
func locate(s *lang.Scope, l location, v verb) []target {
	if l.Served {
		return locateServed(s, l)
	}
	template, anchored := strings.CutPrefix(l.Template, lang.ThisFile)
	switch {
	case strings.HasPrefix(template, lang.Hole+"/"):
		return locateByEnd(s, l, v)
	case template == "", strings.HasPrefix(template, lang.Hole) && strings.Contains(template, "/"),
		!anchored && strings.ContainsAny(template[:1], "/~$"), strings.ContainsAny(template, ":<>|#"+lang.ThisFile):
		return nil
	case v == writes && !anchored && isTest(l.In) && !strings.Contains(template, "testdata"):
		// Tests write into folders of their own.
		return nil
	}
	pattern := strings.ReplaceAll(template, lang.Hole, "*")
	if pattern != template && !isSpecific(pattern) {
		return nil
	}
	folders, rule := []string{"."}, ""
	if !anchored {
		folders, rule = workingFolders(s, l.In), ruleFolder
	}
	candidates := within(folders, pattern)
	for _, candidate := range candidates {
		if s.Exists(candidate) {
			return []target{{candidate, rule}}
		}
		if matches := Glob(s, candidate); len(matches) > 0 {
			return targets(matches, rulePattern)
		}
	}
	if len(candidates) == 0 || !hasExtension(pattern) || !isSpecific(pattern) || isTest(l.In) {
		return nil
	}
	return []target{{likeliest(s, candidates, v), rule}}
}

// isSpecific reports whether a pattern says enough to match only the files that are meant.
func isSpecific(pattern string) bool {
	dir, name := path.Split(pattern)
	return hasExtension(name) && (strings.Trim(dir, "./*") != "" || strings.Trim(strings.TrimSuffix(name, path.Ext(name)), "*_-.") != "")
}

func targets(files []string, rule string) []target {
	found := make([]target, len(files))
	for i, file := range files {
		found[i] = target{file, rule}
	}
	return found
}

// within returns the paths that a relative one has from each folder, unless they leave the repository.
func within(folders []string, relative string) []string {
	var paths []string
	for _, folder := range folders {
		if p := path.Join(folder, relative); p != "." && p != ".." && !strings.HasPrefix(p, "../") && !slices.Contains(paths, p) {
			paths = append(paths, p)
		}
	}
	return paths
}

// workingFolders returns the folders in which a source file may run, the likeliest first.
func workingFolders(s *lang.Scope, source string) []string {
	own := path.Dir(source)
	var folders []string
	for _, run := range runTopic.Lookup(s, source) {
		folders = append(folders, run.Value.Folder)
	}
	if isNotebook(source) || strings.HasSuffix(source, "_test.go") {
		folders = append(folders, own)
	}
	return append(folders, projectFolder(s, own), ".", own)
}

func projectFolder(s *lang.Scope, dir string) string {
	for ; dir != "."; dir = path.Dir(dir) {
		for _, manifest := range []string{"go.mod", "package.json", "pyproject.toml", "setup.py", "requirements.txt", "dvc.yaml"} {
			if s.Exists(dir + "/" + manifest) {
				return dir
			}
		}
	}
	return dir
}

// likeliest chooses among paths that do not exist: one that a pipeline names, that a program writes, or whose folder exists.
func likeliest(s *lang.Scope, candidates []string, v verb) string {
	for _, fits := range []func(string) bool{
		func(file string) bool { return len(stepsOf(s, file)) > 0 },
		func(file string) bool { return v == reads && len(writersOf(s, file)) > 0 },
		func(file string) bool { return len(s.Dir(path.Dir(file))) > 0 },
	} {
		if i := slices.IndexFunc(candidates, fits); i >= 0 {
			return candidates[i]
		}
	}
	return candidates[0]
}

// writersOf returns the acts that write a file and spell its name.
func writersOf(s *lang.Scope, file string) []act {
	var writers []act
	for _, w := range writerTopic.Lookup(s, path.Base(file)) {
		if slices.ContainsFunc(locate(s, w.Value.Path.bind("", nil), writes), func(t target) bool { return t.file == file }) {
			writers = append(writers, w.Value)
		}
	}
	return writers
}

// locateByEnd finds a data file in a folder that is known only when the program runs.
func locateByEnd(s *lang.Scope, l location, v verb) []target {
	end := l.Template[strings.LastIndex(l.Template, lang.Hole)+1:]
	end, inFolder := strings.CutPrefix(end, "/")
	end = strings.TrimLeft(path.Clean(end), "./")
	if !inFolder || isTest(l.In) || !isTable(end) && (!strings.Contains(end, "/") || !hasExtension(end)) {
		return nil
	}
	matches := s.Named(path.Base(end))
	if v == reads && len(matches) == 0 {
		for _, w := range writerTopic.Lookup(s, path.Base(end)) {
			for _, t := range locate(s, w.Value.Path.bind("", nil), writes) {
				matches = append(matches, t.file)
			}
		}
		slices.Sort(matches)
	}
	matches = slices.DeleteFunc(slices.Compact(matches), func(file string) bool {
		return !strings.HasSuffix("/"+file, "/"+end) || isTest(file)
	})
	if len(matches) != 1 {
		return nil
	}
	return targets(matches, ruleBaseName)
}

func locateServed(s *lang.Scope, l location) []target {
	url, _, _ := strings.Cut(strings.TrimPrefix(l.Template, lang.Hole), "?")
	pattern := strings.ReplaceAll(url, lang.Hole, "*")
	if !isSpecific(pattern) || strings.Contains(url, "//") {
		return nil
	}
	for dir := path.Dir(l.In); ; dir = path.Dir(dir) {
		for _, file := range within([]string{dir + "/public", dir + "/static", dir}, pattern) {
			if s.Exists(file) || IsOutput(s, file) {
				return []target{{file, rulePublic}}
			}
			if matches := Glob(s, file); len(matches) > 0 {
				return targets(matches, rulePublic)
			}
		}
		if dir == "." {
			return nil
		}
	}
}

// Glob returns the files that match a pattern, sorted; a plain path matches nothing. Below a folder
// that is itself a pattern, it finds data files and those whose name the pattern spells.
func Glob(s *lang.Scope, pattern string) []string {
	if !strings.ContainsAny(pattern, "*?[") {
		return nil
	}
	dir, rest := doublestar.SplitPattern(pattern)
	candidates := s.Dir(dir)
	if strings.Contains(rest, "/") || rest == "**" {
		candidates = slices.Concat(candidates, s.Named(path.Base(pattern)), tabular.Files(s))
		slices.Sort(candidates)
	}
	return slices.DeleteFunc(slices.Compact(candidates), func(file string) bool {
		matches, _ := doublestar.Match(pattern, file)
		return !matches || tabular.IsLockFile(file)
	})
}

// Node returns the id of a file's node, and makes that node if the repository lacks the file.
func Node(s *lang.Scope, file string) string {
	id := graph.FileID(file)
	if !s.Exists(file) {
		addNode(s, graph.Node{ID: id, Type: graph.File, Layer: graph.DataLayer, Name: path.Base(file), Path: file})
	}
	return id
}

func addNode(s *lang.Scope, n graph.Node) {
	if !slices.Contains(s.Nodes, n) {
		s.Nodes = append(s.Nodes, n)
	}
}

func isTable(file string) bool {
	return slices.Contains([]string{".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".parquet", ".feather", ".jsonl"}, strings.ToLower(path.Ext(file)))
}

func isTest(file string) bool {
	for name := range strings.SplitSeq(file, "/") {
		if slices.Contains([]string{"test", "tests", "__tests__", "testdata", "fixtures"}, name) {
			return true
		}
	}
	name := path.Base(file)
	return !isTable(name) && (strings.HasPrefix(name, "test_") || strings.Contains(name, "_test.") || strings.Contains(name, ".test.") || strings.Contains(name, ".spec."))
}
