package tabular

import (
	"bytes"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// extractSettings reads the parameter files of pipelines and programs, which depend on single keys.
func extractSettings(file *lang.File, out *lang.Facts) {
	if IsFixture(file.Path) {
		return
	}
	k := newKeys(file.Path, out)
	if root := ParseYAML(file, out); root != nil {
		k.addYAML(nil, root)
	}
	Publish(out, file.Path, k.parts)
	documentTopic.Export(out, file.Path, string(file.Text))
}

// settingsFiles returns the patterns of the names that such files usually have.
func settingsFiles() []string {
	var patterns []string
	for _, ext := range []string{".yaml", ".yml"} {
		patterns = append(patterns, "params*"+ext, "parameters*"+ext, "config"+ext, "*_config"+ext, "settings"+ext)
	}
	return patterns
}

const documentTopic lang.Topic[string] = "tabular/settings"

// Params returns the values in a parameter file, or nil. They are shared: do not change them.
func Params(s *lang.Scope, file string) map[string]any {
	return lang.Memo(s, string(documentTopic)+":"+file, func(s *lang.Scope) (values map[string]any) {
		for _, found := range documentTopic.Lookup(s, file) {
			if yaml.Unmarshal([]byte(found.Value), &values) != nil {
				return nil
			}
		}
		return values
	})
}

// Setting returns the text, or the list of texts, to which the keys lead in a parameter file.
func Setting(s *lang.Scope, file string, keys []string) (texts []string) {
	var value any = Params(s, file)
	for _, key := range keys {
		mapping, _ := value.(map[string]any)
		value = mapping[key]
	}
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	for _, item := range list {
		if text, ok := item.(string); ok && text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// ParseYAML returns the root of the file's first document. It is nil if the file is empty, or
// broken, which is a gap.
func ParseYAML(file *lang.File, out *lang.Facts) *yaml.Node {
	var document yaml.Node
	if err := yaml.Unmarshal(file.Text, &document); err != nil {
		mend := ""
		if bytes.Contains(file.Text, []byte("\n\t")) || bytes.Contains(file.Text, []byte("\u00a0")) {
			mend = "; it has tabs or no-break spaces, where YAML takes only plain spaces"
		}
		out.Partial(0, "not valid YAML (%s)%s", strings.TrimPrefix(err.Error(), "yaml: "), mend)
	}
	if len(document.Content) == 0 {
		return nil
	}
	return document.Content[0]
}

func (k *keys) addYAML(names []string, mapping *yaml.Node) {
	if mapping.Kind != yaml.MappingNode {
		return
	}
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		key, value := mapping.Content[i], mapping.Content[i+1]
		names := append(names, key.Value)
		if node := k.add(names, key.Line); node >= 0 {
			// A field, unlike a column, has its value on its own lines, so a diff can tell which have changed.
			k.out.Nodes[node].Type, k.out.Nodes[node].End = graph.Field, max(key.Line, LastLine(value))
			k.addYAML(names, value)
		}
	}
}

// LastLine returns the last line of a YAML node, but for the later lines of folded text.
func LastLine(n *yaml.Node) int {
	for len(n.Content) > 0 {
		n = n.Content[len(n.Content)-1]
	}
	if n.Style == yaml.LiteralStyle {
		return n.Line + strings.Count(strings.TrimSuffix(n.Value, "\n"), "\n") + 1
	}
	return n.Line
}
