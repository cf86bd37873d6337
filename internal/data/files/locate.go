package files

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/ripple-graph/ripple/internal/data/tabular"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

const (
	ruleFolder   = "a relative path starts at the project's folder, the root or the script's folder"
	rulePattern  = "the file's path fits the pattern"
	ruleBaseName = "the only data file whose path ends so"
	rulePublic   = "a public folder is served as it is"
)

// files returns the files that a path may mean. They need not exist: outputs are often ignored by git.
// Each keeps the frame that named it, but for a file that is open already.
func (f *flow) files(place value, v verb, in *frame) []fact {
	facts := f.evaluate(place, in)
	var found []fact
	for _, k := range facts {
		if k.file != "" && len(k.keys) == 0 && !k.guessed {
			found = append(found, fact{file: k.file, rule: k.rule})
		}
	}
	for _, spelt := range f.textsOf(facts, in) {
		for _, file := range f.locate(strings.ReplaceAll(spelt.text, `\`, "/"), fileOf(spelt.in.function), v) {
			if file.in = spelt.in; spelt.rule != "" && file.rule != rulePattern {
				file.rule = spelt.rule
			}
			found = append(found, file)
		}
	}
	return found
}

// locate returns the files that a template means in a source file.
func (f *flow) locate(spelt, source string, v verb) []fact {
	s := f.scope
	if v == fetches {
		return f.locateServed(spelt, source)
	}
	template, anchored := strings.CutPrefix(spelt, lang.ThisFile)
	switch {
	case strings.HasPrefix(template, lang.Hole+"/"):
		return f.locateByEnd(spelt, source, v)
	case template == "", strings.HasPrefix(template, lang.Hole) && strings.Contains(template, "/"),
		!anchored && strings.ContainsAny(template[:1], "/~$"), strings.ContainsAny(template, ":<>|#"+lang.ThisFile):
		return nil
	case v == writes && !anchored && isTest(source) && !strings.Contains(template, "testdata"):
		// Tests write into folders of their own.
		return nil
	}
	pattern := strings.ReplaceAll(template, lang.Hole, "*")
	if pattern != template && !isSpecific(pattern) || strings.Trim(pattern, "*./") == "" {
		return nil
	}
	folders, rule := []string{"."}, ""
	if !anchored {
		folders, rule = workingFolders(s, source), ruleFolder
	}
	candidates := within(folders, pattern)
	for _, candidate := range candidates {
		if s.Exists(candidate) {
			return []fact{{file: candidate, rule: rule}}
		}
		if matches := Glob(s, candidate); len(matches) > 0 {
			return targets(matches, rulePattern)
		}
	}
	if len(candidates) == 0 || !hasExtension(pattern) || !isSpecific(pattern) || isTest(source) {
		return nil
	}
	return []fact{{file: f.likeliest(candidates, v), rule: rule}}
}

// isSpecific reports whether a pattern says enough to match only the files that are meant.
func isSpecific(pattern string) bool {
	dir, name := path.Split(pattern)
	return hasExtension(name) && (strings.Trim(dir, "./*") != "" || strings.Trim(strings.TrimSuffix(name, path.Ext(name)), "*_-.") != "")
}

func targets(files []string, rule string) []fact {
	found := make([]fact, len(files))
	for i, file := range files {
		found[i] = fact{file: file, rule: rule}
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
	for _, run := range lookup(s, runTopic, source) {
		folders = append(folders, run.Folder)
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
func (f *flow) likeliest(candidates []string, v verb) string {
	s := f.scope
	for _, fits := range []func(string) bool{
		func(file string) bool { return len(stepsOf(s, file)) > 0 },
		func(file string) bool { return v == reads && len(f.writersOf(file)) > 0 },
		func(file string) bool { return len(s.Dir(path.Dir(file))) > 0 },
	} {
		if i := slices.IndexFunc(candidates, fits); i >= 0 {
			return candidates[i]
		}
	}
	return candidates[0]
}

// outputs returns the acts that write each file, whoever names it.
func (f *flow) outputs() map[string][]act {
	if f.seeking {
		return nil
	}
	return lang.Memo(f.scope, "files/outputs", func(s *lang.Scope) map[string][]act {
		outputs := map[string][]act{}
		for _, write := range lookup(s, writerTopic, "") {
			for _, output := range (&flow{scope: s, seeking: true}).files(write.Object, writes, &frame{function: write.From}) {
				outputs[output.file] = append(outputs[output.file], write)
			}
		}
		return outputs
	})
}

func (f *flow) writersOf(file string) []act { return f.outputs()[file] }

// locateByEnd finds a data file in a folder that is known only when the program runs.
func (f *flow) locateByEnd(spelt, source string, v verb) []fact {
	end := spelt[strings.LastIndex(spelt, lang.Hole)+1:]
	end, inFolder := strings.CutPrefix(end, "/")
	end = strings.TrimLeft(path.Clean(end), "./")
	if !inFolder || isTest(source) || !tabular.IsTable(end) && (!strings.Contains(end, "/") || !hasExtension(end)) {
		return nil
	}
	matches := f.scope.Named(path.Base(end))
	if v == reads && len(matches) == 0 {
		matches = slices.Sorted(maps.Keys(f.outputs()))
	}
	matches = slices.DeleteFunc(matches, func(file string) bool {
		return !strings.HasSuffix("/"+file, "/"+end) || isTest(file)
	})
	if len(matches) != 1 {
		return nil
	}
	return targets(matches, ruleBaseName)
}

func (f *flow) locateServed(spelt, source string) []fact {
	s := f.scope
	url, _, _ := strings.Cut(strings.TrimPrefix(spelt, lang.Hole), "?")
	pattern := strings.ReplaceAll(url, lang.Hole, "*")
	if !isSpecific(pattern) || strings.Contains(url, "//") {
		return nil
	}
	for dir := path.Dir(source); ; dir = path.Dir(dir) {
		for _, file := range within([]string{dir + "/public", dir + "/static", dir}, pattern) {
			if s.Exists(file) || f.isOutput(file) {
				return []fact{{file: file, rule: rulePublic}}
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

func isTest(file string) bool {
	name := path.Base(file)
	return tabular.IsFixture(file) || !tabular.IsTable(name) && (strings.HasPrefix(name, "test_") || strings.Contains(name, "_test.") || strings.Contains(name, ".test.") || strings.Contains(name, ".spec."))
}

func isWorkbook(file string) bool { return strings.HasPrefix(strings.ToLower(path.Ext(file)), ".xls") }

// IsSpeltOut reports whether an edge's rule assumes no more than where a program is started: the
// code spells the file's path, and the file has the column.
func IsSpeltOut(rule string) bool { return rule == ruleFolder }
