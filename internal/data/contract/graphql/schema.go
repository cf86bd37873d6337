package graphql

import (
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/ripple-graph/ripple/internal/data/contract"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// A definition is a type, or what one extension adds to it.
type definition struct {
	ID     string
	Fields map[string]field `json:",omitempty"`
}

type field struct {
	ID, Type string
	// Args holds the type of each argument.
	Args map[string]string `json:",omitempty"`
}

// A reference is the name of a type, or of an interface's field.
type reference struct {
	From, Type string
	Field      string `json:",omitempty"`
	Edge       graph.EdgeType
	Line       int
}

const (
	definitionTopic lang.Topic[definition] = "graphql/type"
	// rootTopic holds the type that a schema names for a kind of operation.
	rootTopic      lang.Topic[string]    = "graphql/root"
	referenceTopic lang.Topic[reference] = "graphql/reference"
)

func (d *document) schema(schema *ast.SchemaDocument) {
	for _, roots := range slices.Concat(schema.Schema, schema.SchemaExtension) {
		for _, root := range roots.OperationTypes {
			rootTopic.Export(d.out, string(root.Operation), root.Type)
		}
	}
	for _, t := range slices.Concat(schema.Definitions, schema.Extensions) {
		d.define(t)
	}
}

func (d *document) define(t *ast.Definition) {
	start, end, nodeType := t.Position.Line, 0, graph.Message
	if n := len(t.Fields); n > 0 {
		end = t.Fields[n-1].Type.Position.Line
	} else if n := len(t.EnumValues); n > 0 {
		end, nodeType = t.EnumValues[n-1].Position.Line, graph.Enum
	}
	def := definition{ID: d.declare("", t.Name, nodeType, start, end, strings.ToLower(string(t.Kind))+" "+t.Name), Fields: map[string]field{}}
	d.spellings.Add(def.ID, t.Name)
	for _, name := range slices.Concat(t.Interfaces, t.Types) {
		d.refer(def.ID, name, start)
	}
	for _, value := range t.EnumValues {
		id := d.declare(def.ID, value.Name, graph.Constant, value.Position.Line, 0, value.Name)
		def.Fields[value.Name] = field{ID: id}
		d.spellings.Add(id, t.Name+"."+value.Name, t.Name+value.Name)
	}
	for _, f := range t.Fields {
		// A field's own position is that of its description, if it has one.
		line, signature, args := f.Type.Position.Line, f.Name, map[string]string{}
		if f.Description == "" {
			line = f.Position.Line
		}
		for _, arg := range f.Arguments {
			args[arg.Name], signature = arg.Type.Name(), signature+" "+arg.Name+":"+arg.Type.String()
		}
		id := d.declare(def.ID, f.Name, graph.Field, line, f.Type.Position.Line, signature+": "+f.Type.String())
		def.Fields[f.Name] = field{id, f.Type.Name(), args}
		d.spellings.Add(id, t.Name+"."+f.Name, t.Name+"Resolver."+f.Name, t.Name+"Resolvers."+f.Name)
		d.refer(id, f.Type.Name(), f.Type.Position.Line)
		for _, arg := range f.Arguments {
			d.refer(id, arg.Type.Name(), arg.Type.Position.Line)
		}
		for _, name := range t.Interfaces {
			referenceTopic.Mention(d.out, reference{id, name, f.Name, graph.Implements, d.line(line)})
		}
	}
	definitionTopic.Export(d.out, t.Name, def)
}

func (d *document) refer(from, name string, line int) {
	if !slices.Contains([]string{"ID", "String", "Int", "Float", "Boolean"}, name) {
		referenceTopic.Mention(d.out, reference{From: from, Type: name, Edge: graph.Uses, Line: d.line(line)})
	}
}

func definitions(s *lang.Scope, name string) []lang.Found[definition] {
	return lang.Memo(s, string(definitionTopic)+":"+name, func(s *lang.Scope) []lang.Found[definition] { return definitionTopic.Lookup(s, name) })
}

// fieldsNamed returns a type's field in the nearest of the schemas that have it.
func fieldsNamed(s *lang.Scope, typeName, name string) (fields []field) {
	for _, found := range contract.Best(definitions(s, typeName), func(d lang.Found[definition]) int {
		if d.Value.Fields[name].ID == "" {
			return -1
		}
		return contract.Nearness(d.Path+"/", s.Path+"/")
	}) {
		fields = append(fields, found.Value.Fields[name])
	}
	return fields
}

// useType adds a use of the nearest type of a name, and reports whether there is one.
func useType(s *lang.Scope, from, name string, line int) bool {
	nearest := contract.Best(definitions(s, name), func(d lang.Found[definition]) int { return contract.Nearness(d.Path+"/", s.Path+"/") })
	for _, found := range nearest {
		s.Exact(from, graph.Uses, found.Value.ID, line)
	}
	return nearest != nil
}

func linkReferences(s *lang.Scope, references []reference) {
	for _, r := range references {
		if r.Field == "" && !useType(s, r.From, r.Type, r.Line) {
			s.Unresolved(r.Type, r.Line)
		}
		for _, f := range fieldsNamed(s, r.Type, r.Field) {
			s.Exact(r.From, r.Edge, f.ID, r.Line)
		}
	}
}

// A resolver is an entry of a resolver map: resolvers.User.posts.
type resolver struct{ ID, Type, Field string }

const resolverTopic lang.Topic[resolver] = "graphql/resolver"

// observeResolvers finds the objects that have a Query or a Mutation, as Apollo's and Yoga's maps do.
func observeResolvers(_ *lang.File, out *lang.Facts) {
	var maps []string
	for _, n := range out.Nodes {
		if (n.Name == "Query" || n.Name == "Mutation") && n.Layer == graph.ModuleLayer && n.Type != graph.Method && n.Parent != "" && !n.Is(graph.Generated) {
			maps = append(maps, n.Parent)
		}
	}
	for i := 0; i < len(out.Nodes) && maps != nil; i++ {
		n := out.Nodes[i]
		if owner := contract.LastName(n.Parent); slices.Contains(maps, strings.TrimSuffix(n.Parent, "."+owner)) && !slices.Contains(maps, n.Parent) {
			resolverTopic.Mention(out, resolver{n.ID, owner, n.Name})
		}
	}
}

func linkResolvers(s *lang.Scope, resolvers []resolver) {
	for _, r := range resolvers {
		for _, f := range fieldsNamed(s, r.Type, r.Field) {
			s.Infer(r.ID, graph.Implements, f.ID, 0, "entry of a GraphQL resolver map")
		}
	}
}
