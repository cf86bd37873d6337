// Package openapi makes nodes of the schemas and operations of OpenAPI and Swagger documents.
package openapi

import (
	"bytes"
	"cmp"
	"io"
	"iter"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// Set returns the languages. It claims all YAML and JSON, and reads what says that it is OpenAPI.
func Set() lang.Set {
	return lang.Set{Languages: []*lang.Language{
		{Name: "yaml", Layer: graph.DataLayer, Files: []string{"*.yaml", "*.yml"}, Extract: extractYAML},
		{Name: "json", Layer: graph.DataLayer, Files: []string{"*.json"}, Streams: true, Extract: extractJSON},
	}}
}

func extractYAML(file *lang.File, out *lang.Facts) {
	for _, key := range []string{"openapi:", "swagger:"} {
		if bytes.HasPrefix(file.Text, []byte(key)) || bytes.Contains(file.Text, []byte("\n"+key)) {
			extract(file.Path, file.Text, out)
			return
		}
	}
}

const (
	// headSize is how far into a JSON file its kind must be stated, unless its name states it.
	headSize = 1 << 10
	maxSize  = 16 << 20
)

func extractJSON(file *lang.File, out *lang.Facts) {
	read := func(size int64) []byte {
		// A failure to read cuts the text short, which the parser reports.
		text, _ := io.ReadAll(transform.NewReader(io.NewSectionReader(file.Raw, 0, size), unicode.BOMOverride(transform.Nop)))
		return text
	}
	name, head := strings.ToLower(path.Base(file.Path)), read(headSize)
	if !slices.ContainsFunc([]string{"openapi", "swagger"}, func(kind string) bool {
		return strings.Contains(name, kind) || bytes.Contains(head, []byte(`"`+kind+`":`))
	}) {
		return
	}
	if file.Raw.Size() > maxSize {
		out.Partial(0, "this OpenAPI document is larger than %d MB; split it, or add it to index.exclude", maxSize>>20)
		return
	}
	// JSON is YAML, apart from tabs and the halves of characters that only descriptions have.
	extract(file.Path, []byte(strings.NewReplacer("\t", " ", `\\`, `\\`, `\ud`, "ud", `\uD`, "uD").Replace(string(read(maxSize)))), out)
}

// parse reads a document, or else the part of it before the fault.
func parse(text []byte, out *lang.Facts) *yaml.Node {
	var root yaml.Node
	fault := yaml.Unmarshal(text, &root)
	if fault != nil {
		out.Partial(0, "this OpenAPI document cannot be read to its end (%v), so parts of it are missing", fault)
		lines := bytes.SplitAfter(text, []byte("\n"))
		good, bad := 0, len(lines)
		for bad-good > 1 {
			var start yaml.Node
			if middle := (good + bad) / 2; yaml.Unmarshal(bytes.Join(lines[:middle], nil), &start) == nil {
				good, root = middle, start
			} else {
				bad = middle
			}
		}
	}
	if len(root.Content) == 0 {
		return nil
	}
	return root.Content[0]
}

// entries yields the keys and values of a mapping, which may be nil.
func entries(n *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		for i := 0; n != nil && n.Kind == yaml.MappingNode && i+1 < len(n.Content); i += 2 {
			if !yield(n.Content[i], cmp.Or(n.Content[i+1].Alias, n.Content[i+1])) {
				return
			}
		}
	}
}

// at returns the value to which keys lead, or nil.
func at(n *yaml.Node, keys ...string) *yaml.Node {
	if len(keys) == 0 {
		return n
	}
	for key, value := range entries(n) {
		if key.Value == keys[0] {
			return at(value, keys[1:]...)
		}
	}
	return nil
}

func items(n *yaml.Node) []*yaml.Node {
	if n == nil || n.Kind != yaml.SequenceNode {
		return nil
	}
	return n.Content
}

func text(n *yaml.Node, keys ...string) string {
	if n = at(n, keys...); n != nil {
		return n.Value
	}
	return ""
}

func lastLine(n *yaml.Node) int {
	for len(n.Content) > 0 {
		n = n.Content[len(n.Content)-1]
	}
	return n.Line
}
