package pipeline

import (
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ripple-graph/ripple/internal/data/files"
	"github.com/ripple-graph/ripple/internal/data/tabular"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

const defaultParams = "params.yaml"

// A stage is an entry of dvc.yaml. Its fields stay nodes, for their lines.
type stage struct {
	Cmd, Wdir, Foreach, Matrix               yaml.Node
	Deps, Outs, Metrics, Plots, Params, Vars []yaml.Node
	Do                                       *stage
}

func readDVC(s *lang.Scope, file *lang.File) {
	root := tabular.ParseYAML(file, &s.Facts)
	if root == nil {
		return
	}
	var document struct {
		Stages     yaml.Node
		Vars, Outs []yaml.Node
	}
	if err := root.Decode(&document); err != nil {
		s.Partial(root.Line, "not a DVC file: %s", lang.OneLine(err.Error()))
		return
	}
	// A .dvc file stands for data that git does not hold, and changes whenever that does.
	for _, out := range document.Outs {
		var entry struct{ Path string }
		if out.Decode(&entry) == nil {
			if tracked, ok := inRepository(path.Dir(s.Path), entry.Path); ok {
				use(s, graph.FileID(s.Path), graph.Produces, word{tracked, out.Line})
			}
		}
	}
	c := context{scope: s, values: map[string]any{}}
	c.include(path.Dir(s.Path), []yaml.Node{{Kind: yaml.ScalarNode, Value: defaultParams}})
	c.include(path.Dir(s.Path), document.Vars)
	for name, body := range pairs(&document.Stages) {
		var st stage
		if err := body.Decode(&st); err != nil {
			s.Partial(name.Line, "stage %s is not understood: %s", name.Value, lang.OneLine(err.Error()))
			continue
		}
		c.addStage(step{name: name.Value, line: name.Line, end: max(name.Line, tabular.LastLine(body))}, st)
	}
}

// addStage adds a step, or one for each item of the stage's foreach or matrix.
func (c context) addStage(head step, st stage) {
	var items []item
	switch {
	case st.Do != nil:
		items = c.items(&st.Foreach)
	case !st.Matrix.IsZero():
		items = c.combinations(&st.Matrix)
	default:
		c.addStep(head, st)
		return
	}
	if len(items) == 0 || len(items) > maxSteps {
		c.scope.Partial(head.line, "the items of stage %s are unknown, or more than %d", head.name, maxSteps)
		items = []item{{}}
	}
	looped := quoted(&st.Foreach)
	if st.Do != nil {
		st = *st.Do
	}
	for _, it := range items {
		inner, one := c.copy(), head
		if it.key != "" {
			inner.values["item"], inner.values["key"] = it.value, it.key
			one.name += "@" + it.key
		}
		inner.addStep(one, st)
		inner.linkQuoted(one, looped)
	}
}

func (c context) addStep(one step, st stage) {
	c = c.copy()
	one.folder = path.Join(path.Dir(c.scope.Path), c.expand(st.Wdir.Value))
	c.include(one.folder, st.Vars)
	commands := []yaml.Node{st.Cmd}
	for _, n := range st.Cmd.Content {
		commands = append(commands, *n)
	}
	outputs := slices.Concat(st.Outs, st.Metrics, st.Plots)
	one.commands, one.inputs, one.outputs = c.words(commands), c.words(st.Deps), c.words(outputs)
	for _, w := range slices.Concat(one.inputs, one.outputs) {
		if strings.Contains(w.Text, lang.Hole) {
			c.scope.Partial(w.Line, "a path of stage %s quotes a value that no parameter file or vars entry has", one.name)
		}
	}
	one.add(c.scope)
	for _, n := range slices.Concat(commands, st.Deps, outputs) {
		c.linkQuoted(one, quoted(nameOf(&n)))
	}
	for _, n := range st.Params {
		if n.Kind == yaml.ScalarNode {
			c.linkParam(one, defaultParams, &n)
		}
		for file, keys := range pairs(&n) {
			if len(keys.Content) == 0 {
				c.linkParam(one, c.expand(file.Value), &yaml.Node{Line: file.Line})
			}
			for _, key := range keys.Content {
				c.linkParam(one, c.expand(file.Value), key)
			}
		}
	}
}

// words returns the entries of a list of paths, each of which may be a mapping from the path to its options.
func (c context) words(list []yaml.Node) []word {
	var words []word
	for _, n := range list {
		if name := nameOf(&n); name.Value != "" {
			words = append(words, word{c.expand(name.Value), name.Line})
		}
	}
	return words
}

func nameOf(entry *yaml.Node) *yaml.Node {
	if entry.Alias != nil {
		entry = entry.Alias
	}
	for key := range pairs(entry) {
		return key
	}
	return entry
}

// linkParam links a step to a key of a parameter file, or to the whole file if it has no such key.
func (c context) linkParam(one step, name string, key *yaml.Node) {
	if file, ok := inRepository(one.folder, name); ok && !c.linkKey(one, file, word{c.expand(key.Value), key.Line}) {
		c.scope.Exact(one.id(c.scope), graph.Consumes, files.Node(c.scope, file), key.Line)
	}
}

func (c context) linkQuoted(one step, keys []word) {
	for _, key := range keys {
		for _, file := range c.files {
			c.linkKey(one, file, key)
		}
	}
}

// linkKey links a step to a key and to all below it, and reports whether the file has the key.
func (c context) linkKey(one step, file string, key word) (found bool) {
	for _, part := range tabular.PartsOf(c.scope, file) {
		name := strings.Join(part.Names, ".")
		if below := strings.HasPrefix(name, key.Text+"."); below || name == key.Text || key.Text == "" {
			found = key.Text != ""
			c.scope.Edges = append(c.scope.Edges, graph.Edge{
				From: one.id(c.scope), Type: graph.Consumes, To: part.ID(file), Line: key.Line, Confidence: graph.Exact, Implicit: name != key.Text,
			})
		}
	}
	return found
}

func pairs(mapping *yaml.Node) func(yield func(key, value *yaml.Node) bool) {
	return func(yield func(key, value *yaml.Node) bool) {
		for i := 0; mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
			if !yield(mapping.Content[i], mapping.Content[i+1]) {
				return
			}
		}
	}
}
