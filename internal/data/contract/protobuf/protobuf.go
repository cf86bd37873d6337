// Package protobuf makes nodes of the messages, enums and services of .proto files.
package protobuf

import (
	"bytes"
	"strings"

	"github.com/bufbuild/protocompile/ast"
	"github.com/bufbuild/protocompile/parser"
	"github.com/bufbuild/protocompile/reporter"

	"github.com/ripple-graph/ripple/internal/data/contract"
	"github.com/ripple-graph/ripple/internal/data/route"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// Set returns the language, and what binds the clients that have no generated methods.
func Set() lang.Set {
	resolver := &lang.Resolver{Resolve: func(run lang.Run, paths []string) {
		lang.Each(run, paths, func(s *lang.Scope) { resolve(s, run.Text(s.Path)) })
	}}
	return lang.Set{
		Languages: []*lang.Language{{Name: "protobuf", Layer: graph.DataLayer, Files: []string{"*.proto"}, Extract: extract, Resolver: resolver}},
		Observers: []*lang.Observer{{Calls: []string{"*"}, Call: observeConnect}},
		Linkers:   []*lang.Linker{connectTopic.Linker(linkConnect)},
	}
}

// typeTopic holds the id of each message and enum under its full name.
const typeTopic lang.Topic[string] = "protobuf/type"

// A file is what a .proto file declares.
type file struct {
	path   string
	syntax *ast.FileNode
	pkg    string
	parts  []part
}

// A part is one declaration.
type part struct {
	graph.Node
	syntax ast.Node
	// oneof marks a field that is one of several alternatives.
	oneof bool
}

const maxErrors = 3

// parse reads as much as it can, and reports the first few faults.
func parse(path string, text []byte, fault func(line int, message string)) *file {
	faults := 0
	handler := reporter.NewHandler(reporter.NewReporter(func(err reporter.ErrorWithPos) error {
		if faults++; faults <= maxErrors {
			fault(err.GetPosition().Line, err.Unwrap().Error())
		}
		return nil
	}, nil))
	f := &file{path: path}
	if f.syntax, _ = parser.Parse(path, bytes.NewReader(text), handler); f.syntax != nil {
		f.declare("", f.syntax, false)
	}
	return f
}

// declare adds the declarations directly inside a piece of syntax, and theirs.
func (f *file) declare(parent string, around ast.CompositeNode, oneof bool) {
	for _, child := range around.Children() {
		var name *ast.IdentNode
		var nodeType graph.NodeType
		switch n := child.(type) {
		case *ast.PackageNode:
			f.pkg = string(n.Name.AsIdentifier())
		case *ast.OneofNode:
			f.declare(parent, n, true)
		case *ast.MessageNode:
			name, nodeType = n.Name, graph.Message
		case *ast.EnumNode:
			name, nodeType = n.Name, graph.Enum
		case *ast.ServiceNode:
			name, nodeType = n.Name, graph.Interface
		case *ast.FieldNode:
			name, nodeType = n.Name, graph.Field
		case *ast.MapFieldNode:
			name, nodeType = n.Name, graph.Field
		case *ast.EnumValueNode:
			name, nodeType = n.Name, graph.Constant
		case *ast.RPCNode:
			name, nodeType = n.Name, graph.Method
		}
		if name == nil {
			continue
		}
		n, info := contract.Node(f.path, parent, name.Val, nodeType), f.syntax.NodeInfo(child)
		n.Line, n.Start, n.End = f.line(name), info.Start().Line, info.End().Line
		head, _, _ := strings.Cut(info.RawText(), "{")
		if n.Signature = lang.OneLine(head); info.LeadingComments().Len() > 0 {
			n.Summary = lang.Summary(strings.Trim(info.LeadingComments().Index(0).RawText(), "/* \n"))
		}
		f.parts = append(f.parts, part{n, child, oneof})
		if inner, ok := child.(ast.CompositeNode); ok {
			f.declare(n.ID, inner, false)
		}
	}
}

func (f *file) line(n ast.Node) int { return f.syntax.NodeInfo(n).Start().Line }

// fullName returns the name by which other files know a declaration.
func (f *file) fullName(id string) string {
	return strings.TrimPrefix(f.pkg+"."+graph.Qualified(id), ".")
}

func extract(source *lang.File, out *lang.Facts) {
	f := parse(source.Path, source.Text, func(line int, message string) {
		out.Partial(line, "this is not valid protobuf (%s), so declarations here may be missing", message)
	})
	for _, p := range f.parts {
		if out.Nodes = append(out.Nodes, p.Node); p.Type == graph.Message || p.Type == graph.Enum {
			typeTopic.Export(out, f.fullName(p.ID), p.ID)
		}
	}
	spell(f.parts).Publish(out, contract.Protobuf, f.path)
}

// resolve binds the names of types, and declares what each message and method is on the wire.
func resolve(s *lang.Scope, text []byte) {
	f := parse(s.Path, text, func(int, string) {})
	fields := map[string][]contract.Field{}
	var operations []route.Operation
	for _, p := range f.parts {
		switch n := p.syntax.(type) {
		case *ast.FieldNode:
			fields[p.Parent] = append(fields[p.Parent], contract.Field{ID: p.ID, Name: jsonName(p.Name, n.Options), Type: f.use(s, p, n.FldType)})
		case *ast.MapFieldNode:
			fields[p.Parent] = append(fields[p.Parent], contract.Field{ID: p.ID, Name: jsonName(p.Name, n.Options), Type: f.use(s, p, n.MapType.ValueType)})
		case *ast.RPCNode:
			in, out := f.use(s, p, n.Input.MessageType), f.use(s, p, n.Output.MessageType)
			contract.Declare(&s.Facts, p.ID, contract.Shape{Fields: []contract.Field{{Name: input, Type: in}, {Name: output, Type: out}}})
			operations = append(operations, f.bindings(route.Operation{ID: p.ID, Takes: []contract.Type{in}, Gives: []contract.Type{out}}, n)...)
		}
	}
	for _, p := range f.parts {
		if p.Type == graph.Message {
			contract.Declare(&s.Facts, p.ID, contract.Shape{Fields: fields[p.ID]})
		}
	}
	route.Describe(&s.Facts, operations)
}

// The shape of a method has these two fields.
const input, output = "input", "output"

// use binds the name of a type, searching from the innermost scope outward.
func (f *file) use(s *lang.Scope, user part, name ast.IdentValueNode) contract.Type {
	spelt := string(name.AsIdentifier())
	if isScalar(spelt) {
		return contract.Type{}
	}
	scope := "." + f.fullName(user.Parent)
	if strings.HasPrefix(spelt, ".") {
		scope, spelt = "", spelt[1:]
	}
	for {
		found := typeTopic.Lookup(s, (scope + "." + spelt)[1:])
		for _, best := range contract.Best(found, func(t lang.Found[string]) int { return contract.Nearness(t.Path+"/", f.path+"/") }) {
			s.Exact(user.ID, graph.Uses, best.Value, f.line(name))
			return contract.Type{ID: best.Value}
		}
		if scope == "" {
			break
		}
		scope = scope[:strings.LastIndexByte(scope, '.')]
	}
	if !strings.HasPrefix(spelt, "google.") {
		s.Unresolved(contract.LastName(spelt), f.line(name))
	}
	return contract.Type{}
}

func isScalar(name string) bool {
	switch strings.TrimRight(name, "2346") {
	case "double", "float", "int", "uint", "sint", "fixed", "sfixed", "bool", "string", "bytes":
		return true
	}
	return false
}

func jsonName(name string, options *ast.CompactOptionsNode) string {
	for _, option := range options.GetElements() {
		if renamed, ok := option.Val.Value().(string); ok && option.Name.Parts[0].Value() == "json_name" {
			return renamed
		}
	}
	return name
}

// bindings returns the routes that a method's google.api.http options give it.
func (f *file) bindings(op route.Operation, method *ast.RPCNode) (all []route.Operation) {
	var add func(key string, value ast.ValueNode)
	add = func(key string, value ast.ValueNode) {
		switch v := value.Value().(type) {
		case string:
			if strings.HasPrefix(v, "/") && key != "path" {
				op.Method, op.Path, op.Line = strings.ToUpper(key), v, f.line(value)
				all = append(all, op)
			}
		case []*ast.MessageFieldNode:
			for _, entry := range v {
				add(entry.Name.Value(), entry.Val)
			}
		case []ast.ValueNode:
			for _, item := range v {
				add(key, item)
			}
		}
	}
	for _, decl := range method.Decls {
		if option, ok := decl.(*ast.OptionNode); ok && option.Val != nil && option.Name.Parts[0].Value() == "(google.api.http)" {
			add(option.Name.Parts[len(option.Name.Parts)-1].Value(), option.Val)
		}
	}
	return all
}
