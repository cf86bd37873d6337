package stale

import (
	"path"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/data/tabular"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/index"
	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/runs"
)

// A recipe says how an output is made.
type recipe struct {
	by, command string
	// inputs holds the data and the source files from which it is made, sorted.
	inputs []string
	// run is the latest watched run that wrote it, if any, and made what that wrote.
	run  *runs.Run
	made runs.Content
}

// recipesIn returns the recipe of each output, by path. A step says more than the code that it runs,
// and a watched run more than either.
func recipesIn(g *index.Graph, recorded []runs.Run) map[string]*recipe {
	steps, writers := makersIn(g)
	recipes := map[string]*recipe{}
	for output, step := range steps {
		inputs, _ := inputsOf(g, output, step)
		recipes[output] = &recipe{by: step, command: stepCommand(step), inputs: inputs}
	}
	for output, code := range writers {
		// A file that is made from no data is a log or a program's own state.
		if inputs, fromData := inputsOf(g, output, code...); steps[output] == "" && fromData {
			recipes[output] = &recipe{by: code[0], command: programCommand(g, code[0]), inputs: inputs}
		}
	}
	for i, run := range recorded {
		for _, output := range run.Writes {
			if output.Namespace != "" || run.Command == "" && recipes[output.Name] != nil {
				continue
			}
			r := &recipe{by: run.ID(), command: run.Command, run: &recorded[i], made: output.Content}
			if derived := recipes[output.Name]; derived != nil && run.Untraced {
				r.inputs = slices.Clone(derived.inputs)
			}
			for _, input := range run.Reads {
				if input.Namespace == "" {
					r.inputs = append(r.inputs, input.Name)
				}
			}
			slices.Sort(r.inputs)
			r.inputs, recipes[output.Name] = slices.Compact(r.inputs), r
		}
	}
	gather(recipes)
	return recipes
}

// gather lets a folder that a step makes stand for the files in it.
func gather(recipes map[string]*recipe) {
	whole := func(file string) string {
		for dir := path.Dir(file); dir != "." && dir != "/"; dir = path.Dir(dir) {
			if folder := recipes[dir]; folder != nil && (recipes[file] == nil || recipes[file].by == folder.by) {
				return dir
			}
		}
		return file
	}
	var parts []string
	for output, r := range recipes {
		for i, input := range r.inputs {
			r.inputs[i] = whole(input)
		}
		// What the same step makes is no input, even if the step reads it back.
		r.inputs = slices.DeleteFunc(slices.Compact(r.inputs), func(input string) bool {
			return within(input, output) || recipes[input] != nil && recipes[input].by == r.by
		})
		if whole(output) != output {
			parts = append(parts, output)
		}
	}
	for _, part := range parts {
		delete(recipes, part)
	}
}

// makersIn returns, by the output's path, the step that makes it and the code outside tests that writes it.
func makersIn(g *index.Graph) (steps map[string]string, writers map[string][]string) {
	steps, writers = map[string]string{}, map[string][]string{}
	for _, file := range g.Files() {
		for _, e := range g.Contents(file.Path).Edges {
			if e.Type != graph.Produces && e.Type != graph.Writes {
				continue
			}
			switch output, _ := g.Node(e.To); {
			case output.Type != graph.File:
			case e.Type == graph.Produces && strings.HasPrefix(e.From, "code:"):
				steps[output.Path] = e.From
			case e.Type == graph.Writes && g.Runner(file.Path) == "" && !tabular.IsFixture(file.Path):
				writers[output.Path] = append(writers[output.Path], e.From)
			}
		}
	}
	return steps, writers
}

// inputsOf goes up from an output's makers, through code, to the first data on each way.
func inputsOf(g *index.Graph, output string, makers ...string) (inputs []string, fromData bool) {
	queue := slices.Clone(makers)
	for e := range g.Edges(graph.FileID(output)) {
		if e.Type == graph.Feeds && e.To == graph.FileID(output) {
			queue = append(queue, e.From)
		}
	}
	seen := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		n, ok := g.Node(queue[0])
		if !ok || seen[n.ID] || n.Path == output || !strings.HasPrefix(n.ID, "code:") && !strings.HasPrefix(n.ID, "file:") {
			continue
		}
		if seen[n.ID] = true; n.Type != graph.Step {
			inputs = append(inputs, n.Path)
		}
		if n.Type != graph.Step && n.Layer != graph.ModuleLayer {
			fromData = true
			continue
		}
		for e := range g.Edges(n.ID) {
			if e.From == n.ID && slices.Contains([]graph.EdgeType{graph.Reads, graph.Consumes, graph.Calls, graph.Uses}, e.Type) && e.Confidence != graph.Declared {
				queue = append(queue, e.To)
			}
		}
	}
	slices.Sort(inputs)
	return slices.Compact(inputs), fromData
}

func stepCommand(step string) string {
	file, name, _ := strings.Cut(strings.TrimPrefix(step, "code:"), "#")
	switch dir := path.Dir(file); {
	case file == "dvc.yaml":
		return lang.Command("dvc", "repro", name)
	case path.Base(file) == "dvc.yaml":
		return lang.Command("dvc", "repro", file+":"+name)
	case dir != ".":
		return lang.Command("make", "-C", dir, name)
	}
	return lang.Command("make", name)
}

// programCommand returns how to start the nearest program that calls the code, or "".
func programCommand(g *index.Graph, code string) string {
	seen := map[string]bool{}
	for queue := []string{code}; len(queue) > 0; queue = queue[1:] {
		n, _ := g.Node(queue[0])
		if seen[n.ID] || g.Runner(n.Path) != "" {
			continue
		}
		seen[n.ID] = true
		runsOnLoad := n.Type == graph.File || n.Parent == "" && (n.Type == graph.Variable || n.Type == graph.Constant)
		switch ext := path.Ext(n.Path); {
		case ext == ".go" && n.Name == "main" && n.Type == graph.Function:
			return lang.Command("go", "run", "./"+strings.TrimPrefix(path.Dir(n.Path), "."))
		case runsOnLoad && ext == ".py":
			return lang.Command("python", n.Path)
		case runsOnLoad && ext == ".ipynb":
			return lang.Command("jupyter", "execute", n.Path)
		case runsOnLoad && (ext == ".js" || ext == ".mjs" || ext == ".cjs"):
			return lang.Command("node", n.Path)
		}
		for e := range g.Edges(n.ID) {
			if e.To == n.ID && e.Type == graph.Calls {
				queue = append(queue, e.From)
			}
		}
	}
	return ""
}
