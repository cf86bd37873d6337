// Package graphql makes nodes of the types, fields and operations of GraphQL documents, in files of
// their own and in strings, and binds selections and resolvers to the fields.
package graphql

import (
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/ripple-graph/ripple/internal/data/contract"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// Set returns the language, the observers of strings and resolver maps, and their linkers.
func Set() lang.Set {
	return lang.Set{
		Languages: []*lang.Language{{Name: "graphql", Layer: graph.DataLayer, Files: []string{"*.graphql", "*.graphqls", "*.gql"}, Extract: extract}},
		Observers: []*lang.Observer{{Text: observeText, Extracted: observeResolvers}},
		Linkers:   []*lang.Linker{referenceTopic.Linker(linkReferences), operationTopic.Linker(linkOperations), resolverTopic.Linker(linkResolvers)},
	}
}

// A document is GraphQL text on its way into the facts.
type document struct {
	out  *lang.Facts
	path string
	// holder is the node around a string, or empty for a file.
	holder string
	// line returns the file's line for one of the text.
	line      func(int) int
	spellings contract.Spellings
}

func extract(file *lang.File, out *lang.Facts) {
	d := &document{out: out, path: file.Path, line: func(n int) int { return n }, spellings: contract.Spellings{}}
	d.read(string(file.Text), func(line int, err error) {
		out.Partial(line, "this is not valid GraphQL (%v), so the definition here is missing", err)
	})
}

func observeText(s *lang.Scope, from string, text lang.Text) {
	body := strings.TrimLeft(text.Value, " \t\n"+lang.Hole)
	if strings.HasPrefix(body, "#graphql") {
		body = strings.TrimLeft(body[len("#graphql"):], " \t\n")
	}
	keyword := body[:max(0, strings.IndexAny(body, " ({\n"))]
	switch keyword {
	case "query", "mutation", "subscription", "fragment":
	case "type", "extend", "schema", "input", "enum", "scalar":
		// Other languages have these words too, but no such roots.
		if !strings.Contains(body, "type Query") && !strings.Contains(body, "type Mutation") && !strings.HasSuffix(strings.ToLower(from), "typedefs") {
			return
		}
	default:
		return
	}
	if _, line := text.Place(from, 0); line == 0 || !strings.Contains(body, "{") || !strings.Contains(body, "}") {
		return
	}
	starts := []int{0}
	for line := range strings.Lines(text.Value) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	d := &document{out: &s.Facts, path: s.Path, holder: from, spellings: contract.Spellings{}, line: func(n int) int {
		_, line := text.Place(from, starts[min(n, len(starts))-1])
		return line
	}}
	d.read(strings.ReplaceAll(text.Value, lang.Hole, " "), func(line int, err error) {
		operationTopic.Mention(&s.Facts, operation{Line: d.line(line), Fault: err.Error()})
	})
}

const (
	maxTokens = 1 << 20
	maxFaults = 3
)

// read takes the text whole or, failing that, one top-level definition at a time.
func (d *document) read(text string, fault func(line int, err error)) {
	if d.definitions(text) != nil {
		whole, first, faults := d.line, 0, 0
		for piece := range strings.SplitAfterSeq(text, "\n}") {
			d.line = func(n int) int { return whole(first + n) }
			err := d.definitions(piece)
			if d.line = whole; err != nil && faults < maxFaults {
				faults++
				fault(first+1+strings.Count(piece[:len(piece)-len(strings.TrimLeft(piece, " \t\n"))], "\n"), err)
			}
			first += strings.Count(piece, "\n")
		}
	}
	if len(d.spellings) > 0 {
		d.spellings.Publish(d.out, contract.GraphQL, d.path)
	}
}

func (d *document) definitions(text string) error {
	source := &ast.Source{Name: d.path, Input: text}
	operations, err := parser.ParseQueryWithTokenLimit(source, maxTokens)
	if err == nil {
		d.operations(operations)
		return nil
	}
	schema, schemaErr := parser.ParseSchemaWithLimit(source, maxTokens)
	if schemaErr == nil {
		d.schema(schema)
		return nil
	}
	if slices.ContainsFunc([]string{"query", "mutation", "subscription", "fragment"}, func(keyword string) bool {
		return strings.HasPrefix(strings.TrimSpace(text), keyword)
	}) {
		return err
	}
	return schemaErr
}

// declare adds a node and returns its id. A type that its own file extends has one node.
func (d *document) declare(parent, name string, nodeType graph.NodeType, start, end int, signature string) string {
	if parent == "" && strings.HasPrefix(d.holder, "code:") {
		parent = d.holder
	}
	n := contract.Node(d.path, parent, name, nodeType)
	if nodeType == graph.Field || !slices.ContainsFunc(d.out.Nodes, func(old graph.Node) bool { return old.ID == n.ID }) {
		n.Line, n.Start, n.End, n.Signature = d.line(start), d.line(start), d.line(max(start, end)), signature
		d.out.Nodes = append(d.out.Nodes, n)
	}
	return n.ID
}
