// Package pipeline reads Makefiles and DVC pipelines as steps that consume and produce files.
package pipeline

import (
	"path"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/data/files"
	"github.com/ripple-graph/ripple/internal/data/tabular"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// Set returns the languages of pipelines. They are read in the second pass, since wildcards and
// parameters make their steps depend on other files.
func Set() lang.Set {
	language := func(name string, read func(*lang.Scope, *lang.File), patterns ...string) *lang.Language {
		resolve := func(run lang.Run, paths []string) {
			lang.Each(run, paths, func(s *lang.Scope) { read(s, &lang.File{Path: s.Path, Text: run.Text(s.Path)}) })
		}
		return &lang.Language{Name: name, Layer: graph.DataLayer, Files: patterns, Resolver: &lang.Resolver{Resolve: resolve}}
	}
	return lang.Set{
		Languages: []*lang.Language{
			language("make", readMakefile, "makefile", "gnumakefile"),
			language("dvc", readDVC, "dvc.yaml", "*.dvc"),
		},
		Observers: []*lang.Observer{{Extracted: observeMain}},
		Linkers:   []*lang.Linker{pathTopic.Linker(linkFolders)},
	}
}

// A step is a rule or a stage. Its paths start at its folder.
type step struct {
	name            string
	line, end       int
	folder          string
	commands        []word
	inputs, outputs []word
}

// A word is a path or a command, with the line that spells it.
type word struct {
	Text string
	Line int
}

// pathTopic's mentions are the paths of a file's steps, from the root.
const pathTopic lang.Topic[word] = "pipeline/path"

func (st step) id(s *lang.Scope) string { return graph.CodeID(s.Path, st.name) }

func (st step) add(s *lang.Scope) {
	n := graph.Node{ID: st.id(s), Type: graph.Step, Layer: graph.DataLayer, Name: st.name, Line: st.line, Start: st.line, End: st.end}
	if len(st.commands) > 0 {
		n.Summary = lang.Summary(strings.ReplaceAll(st.commands[0].Text, lang.Hole, "…"))
	}
	s.Nodes = append(s.Nodes, n)
	for _, input := range st.inputs {
		if file, ok := inRepository(st.folder, input.Text); ok {
			use(s, n.ID, graph.Consumes, word{file, input.Line})
		}
	}
	for _, output := range st.outputs {
		if file, ok := inRepository(st.folder, output.Text); ok {
			use(s, n.ID, graph.Produces, word{file, output.Line})
		}
	}
	for _, command := range st.commands {
		linkCommand(s, n.ID, command, files.Run{Folder: st.folder})
	}
}

// use links a step to a file, or to a folder and the files in it.
func use(s *lang.Scope, step string, t graph.EdgeType, file word) {
	s.Exact(step, t, files.Node(s, file.Text), file.Line)
	files.DeclareUse(&s.Facts, file.Text, files.Use{Step: step, Type: t})
	pathTopic.Mention(&s.Facts, file)
	if t == graph.Consumes {
		for _, part := range tabular.PartsOf(s, file.Text) {
			s.Edges = append(s.Edges, graph.Edge{From: step, Type: t, To: part.ID(file.Text), Line: file.Line, Confidence: graph.Exact, Implicit: true})
		}
	}
	if !s.Exists(file.Text) {
		for _, inside := range files.Glob(s, file.Text+"/**") {
			if !slices.Contains([]string{".gitignore", ".gitkeep", ".dvc"}, path.Ext(inside)) {
				s.Edges = append(s.Edges, graph.Edge{From: step, Type: t, To: graph.FileID(inside), Line: file.Line, Confidence: graph.Exact, Implicit: true})
			}
		}
	}
}

// linkFolders joins a step that names a file to the steps that name a folder around it.
func linkFolders(s *lang.Scope, paths []word) {
	for _, file := range paths {
		files.JoinSteps(s, file.Text, file.Line)
	}
}

// inRepository returns a path from the root, unless it is not wholly known or lies elsewhere.
func inRepository(folder, relative string) (string, bool) {
	file := path.Join(folder, strings.ReplaceAll(relative, `\`, "/"))
	outside := path.IsAbs(relative) || file == "." || file == ".." || strings.HasPrefix(file, "../")
	return file, !outside && relative != "" && !strings.ContainsAny(file, lang.Hole+":$*~%#")
}
