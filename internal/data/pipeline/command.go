package pipeline

import (
	"path"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/data/files"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

const (
	ruleCommand = "the step's command names it"
	// mainTopic holds the id of a Go program's main function, under its folder.
	mainTopic lang.Topic[string] = "pipeline/main"
)

func observeMain(file *lang.File, out *lang.Facts) {
	if path.Ext(file.Path) != ".go" {
		return
	}
	for _, n := range out.Nodes {
		if n.Name == "main" && n.Type == graph.Function {
			mainTopic.Export(out, path.Dir(file.Path), n.ID)
		}
	}
}

// linkCommand links a step to the programs that a shell command runs and to the files that it redirects.
func linkCommand(s *lang.Scope, step string, command word, run files.Run) {
	spaced := strings.NewReplacer(";", " ; ", "(", " ", ")", " ", ">>", " > ", ">", " > ", "<", " < ", `"`, "", "'", "").Replace(command.Text)
	previous := ""
	words := strings.Fields(spaced)
	for i, arg := range words {
		run.Args = words[i+1:]
		if end := slices.IndexFunc(run.Args, func(word string) bool { return strings.ContainsAny(word, ";<>|&") }); end >= 0 {
			run.Args = run.Args[:end]
		}
		file, known := inRepository(run.Folder, arg)
		switch {
		case previous == "cd":
			run.Folder = path.Join(run.Folder, arg)
		case previous == ">":
			if known && path.Ext(file) != "" {
				s.Infer(step, graph.Produces, files.Node(s, file), command.Line, ruleCommand)
			}
		case previous == "-m":
			module := path.Join(run.Folder, strings.ReplaceAll(arg, ".", "/"))
			for _, script := range []string{module + ".py", module + "/__main__.py", "src/" + module + ".py"} {
				linkScript(s, step, word{script, command.Line}, run)
			}
		case previous == "run" && (strings.HasPrefix(arg, ".") || path.Ext(arg) == ".go"):
			linkGoProgram(s, step, word{path.Join(run.Folder, arg), command.Line}, run)
			fallthrough
		default:
			if known && (previous == "<" || isScript(file)) {
				linkScript(s, step, word{file, command.Line}, run)
			}
		}
		previous = arg
	}
}

func linkScript(s *lang.Scope, step string, script word, run files.Run) {
	if s.Exists(script.Text) {
		s.Infer(step, graph.Consumes, graph.FileID(script.Text), script.Line, ruleCommand)
		files.DeclareRun(&s.Facts, script.Text, run)
	}
}

func linkGoProgram(s *lang.Scope, step string, program word, run files.Run) {
	folder := program.Text
	if path.Ext(folder) == ".go" {
		folder = path.Dir(folder)
	}
	for _, main := range mainTopic.Lookup(s, folder) {
		if folder == program.Text || main.Path == program.Text {
			s.Infer(step, graph.Consumes, main.Value, program.Line, ruleCommand)
			files.DeclareRun(&s.Facts, main.Path, run)
		}
	}
}

func isScript(file string) bool {
	scripts := []string{".py", ".ipynb", ".r", ".rmd", ".qmd", ".jl", ".sh", ".js", ".mjs", ".cjs", ".ts", ".go", ".rb", ".pl", ".sql", ".awk"}
	return slices.Contains(scripts, strings.ToLower(path.Ext(file)))
}
