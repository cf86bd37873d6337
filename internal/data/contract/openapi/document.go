package openapi

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ripple-graph/ripple/internal/data/contract"
	"github.com/ripple-graph/ripple/internal/data/route"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// A document is one file on its way into the facts.
type document struct {
	path      string
	root      *yaml.Node
	out       *lang.Facts
	spellings contract.Spellings
	// ids holds the ids that are taken, and split tells that a reference to another file has been reported.
	ids   map[string]bool
	split bool
}

func extract(path string, source []byte, out *lang.Facts) {
	d := &document{path: path, root: parse(source, out), out: out, spellings: contract.Spellings{}, ids: map[string]bool{}}
	if text(d.root, "openapi")+text(d.root, "swagger") == "" {
		return
	}
	for key, schema := range entries(cmp.Or(at(d.root, "components", "schemas"), at(d.root, "definitions"))) {
		id := d.declare("", key.Value, graph.Message, key, schema)
		contract.Declare(out, id, d.shape(id, schema, maxNesting))
	}
	var operations []route.Operation
	for path, item := range entries(at(d.root, "paths")) {
		for method, operation := range entries(d.followed(item)) {
			if slices.Contains([]string{"get", "put", "post", "delete", "options", "head", "patch"}, method.Value) {
				operations = append(operations, d.operation(path, method, operation))
			}
		}
	}
	route.Describe(out, operations)
	d.spellings.Publish(out, contract.OpenAPI, path)
}

// declare adds the node of a key and its value, and returns its id.
func (d *document) declare(parent, name string, nodeType graph.NodeType, key, value *yaml.Node) string {
	n := contract.Node(d.path, parent, name, nodeType)
	if d.ids[n.ID] {
		return n.ID
	}
	n.Line, n.Start, n.End = key.Line, key.Line, max(key.Line, lastLine(value))
	n.Signature = lang.OneLine(name + " " + text(value, "type") + " " + text(value, "format") + " " + text(value, "$ref"))
	n.Summary = lang.Summary(cmp.Or(text(value, "summary"), text(value, "description")))
	d.ids[n.ID], d.out.Nodes = true, append(d.out.Nodes, n)
	qualified := graph.Qualified(n.ID)
	d.spellings.Add(n.ID, qualified, "components.schemas."+qualified)
	return n.ID
}

// maxNesting bounds the depth of schemas within schemas, which YAML's aliases can make endless.
const maxNesting = 8

// shape declares the properties of a schema as parts of the owner.
func (d *document) shape(owner string, schema *yaml.Node, depth int) (shape contract.Shape) {
	if schema == nil || depth == 0 {
		return shape
	}
	if ref := at(schema, "$ref"); ref != nil {
		return contract.Shape{Bases: d.referred(owner, ref)}
	}
	for key, property := range entries(at(schema, "properties")) {
		id := d.declare(owner, key.Value, graph.Field, key, property)
		shape.Fields = append(shape.Fields, contract.Field{ID: id, Name: key.Value, Type: d.typeOf(id, id, property, depth-1)})
	}
	inner := []*yaml.Node{at(schema, "items"), at(schema, "additionalProperties")}
	for _, part := range slices.Concat(inner, items(at(schema, "allOf")), items(at(schema, "oneOf")), items(at(schema, "anyOf"))) {
		more := d.shape(owner, part, depth-1)
		shape.Fields, shape.Bases = append(shape.Fields, more.Fields...), append(shape.Bases, more.Bases...)
	}
	for _, required := range items(at(schema, "required")) {
		if f, ok := contract.Find(shape.Fields, required.Value); ok {
			d.out.Exact(owner, graph.Uses, f.ID, required.Line)
		}
	}
	return shape
}

// typeOf returns the type of a schema that has no name, declaring a shape under the key if it needs one.
func (d *document) typeOf(owner, key string, schema *yaml.Node, depth int) contract.Type {
	shape := d.shape(owner, schema, depth)
	switch {
	case len(shape.Bases) == 0:
		return contract.Type{Fields: shape.Fields}
	case len(shape.Bases) == 1 && len(shape.Fields) == 0:
		return shape.Bases[0]
	}
	contract.Declare(d.out, key, shape)
	return contract.Type{ID: key}
}

// referred binds a reference to a named schema.
func (d *document) referred(user string, ref *yaml.Node) []contract.Type {
	name := ref.Value[strings.LastIndexByte(ref.Value, '/')+1:]
	if d.target(ref) == nil {
		return nil
	}
	if ref.Value != "#/components/schemas/"+name && ref.Value != "#/definitions/"+name {
		return nil
	}
	id := graph.CodeID(d.path, name)
	d.out.Exact(user, graph.Uses, id, ref.Line)
	return []contract.Type{{ID: id}}
}

// target returns what a reference leads to, or nil and a gap.
func (d *document) target(ref *yaml.Node) *yaml.Node {
	pointer, local := strings.CutPrefix(ref.Value, "#/")
	if !local {
		if !d.split {
			d.out.Partial(ref.Line, "references to other files, such as %s, are not followed; commit the bundled document too", ref.Value)
		}
		d.split = true
		return nil
	}
	keys := strings.Split(pointer, "/")
	found := at(d.root, keys...)
	if found == nil {
		d.out.Unresolved(keys[len(keys)-1], ref.Line)
	}
	return found
}

// followed returns a path, a body or a response, which may be given by reference.
func (d *document) followed(n *yaml.Node) *yaml.Node {
	if ref := at(n, "$ref"); ref != nil {
		return d.target(ref)
	}
	return n
}

func (d *document) operation(path, method, operation *yaml.Node) route.Operation {
	op := route.Operation{Method: strings.ToUpper(method.Value), Path: d.basePath() + path.Value, Line: path.Line}
	name := cmp.Or(text(operation, "operationId"), op.Method+" "+path.Value)
	if d.ids[graph.CodeID(d.path, name)] {
		name = graph.Nth(name, 2)
	}
	op.ID = d.declare("", name, graph.Function, method, operation)
	for _, owner := range []string{"ServerInterface", "StrictServerInterface", "ClientInterface", "Client", "Handler", "Invoker", "operations"} {
		d.spellings.Add(op.ID, owner+"."+name)
	}
	body := func(holder *yaml.Node, role string) []contract.Type {
		holder = d.followed(holder)
		schema := at(holder, "schema")
		for _, media := range entries(at(holder, "content")) {
			schema = cmp.Or(schema, at(media, "schema"))
		}
		if t := d.typeOf(op.ID, op.ID+" "+role, schema, maxNesting); t.Known() {
			return []contract.Type{t}
		}
		return nil
	}
	op.Takes = body(at(operation, "requestBody"), "request")
	for _, parameter := range items(at(operation, "parameters")) {
		if text(parameter, "in") == "body" {
			op.Takes = body(parameter, "request")
		}
	}
	for status, response := range entries(at(operation, "responses")) {
		if types := body(response, status.Value); strings.HasPrefix(status.Value, "2") {
			op.Gives = append(op.Gives, types...)
		}
	}
	return op
}

// basePath returns the path that the first server puts before every operation's.
func (d *document) basePath() string {
	base := text(d.root, "basePath")
	if servers := items(at(d.root, "servers")); len(servers) > 0 {
		base = text(servers[0], "url")
	}
	if _, rest, absolute := strings.Cut(base, "://"); absolute {
		_, base, _ = strings.Cut(rest, "/")
	}
	if strings.Contains(base, "{") {
		return ""
	}
	return strings.TrimSuffix(base, "/")
}
