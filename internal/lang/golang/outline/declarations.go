package outline

import (
	"go/ast"
	"go/token"
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
)

// A Declaration is a name in a file that is a node of the graph.
type Declaration struct {
	Name      *ast.Ident
	Qualified string
	Kind      graph.NodeType
	// Parent is the declaration around this one, or nil.
	Parent *Declaration
	// Syntax is a FuncDecl, TypeSpec, ValueSpec or Field.
	Syntax ast.Node
	Doc    *ast.CommentGroup
	// Type and Value are what a constant, variable or member is declared with, if anything.
	Type, Value ast.Expr
	// Repeats marks a constant that takes its type and value from an earlier one in its group.
	Repeats bool
	// Local marks what is declared in a function's body.
	Local bool
}

type declarer struct {
	all   []*Declaration
	count map[string]int
}

// Declarations returns the file's declarations in the order of the source. Function bodies
// contribute their named types and the methods of their interface literals.
func Declarations(file *ast.File, text string) []*Declaration {
	d := declarer{count: map[string]int{}}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			fn, prefix := &Declaration{Name: decl.Name, Kind: graph.Function, Syntax: decl, Doc: decl.Doc}, Receiver(decl)
			if prefix != "" {
				fn.Kind = graph.Method
			}
			d.add(prefix, fn)
			d.members(fn, decl.Type, false)
			if source := TextOf(decl, file, text); decl.Body != nil && (strings.Contains(source, "type") || strings.Contains(source, "interface")) {
				d.members(fn, decl.Body, true)
			}
		case *ast.GenDecl:
			d.group(decl)
		}
	}
	return d.all
}

// TextOf returns a node's part of the text that its file was parsed from. Searching that is far
// cheaper than walking the node.
func TextOf(n ast.Node, file *ast.File, text string) string {
	start := min(int(n.Pos()-file.FileStart), len(text))
	return text[start:max(start, min(int(n.End()-file.FileStart), len(text)))]
}

func (d *declarer) add(prefix string, decl *Declaration) {
	name := decl.Name.Name
	if prefix != "" {
		name = prefix + "." + name
	}
	d.count[name]++
	decl.Qualified = graph.Nth(name, d.count[name])
	d.all = append(d.all, decl)
}

func (d *declarer) group(group *ast.GenDecl) {
	var valued *ast.ValueSpec
	doc := func(own, trailing *ast.CommentGroup) *ast.CommentGroup {
		if own == nil && len(group.Specs) == 1 {
			own = group.Doc
		}
		return either(own, trailing)
	}
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			d.namedType(nil, spec, doc(spec.Doc, spec.Comment))
		case *ast.ValueSpec:
			kind := graph.Variable
			if group.Tok == token.CONST {
				kind = graph.Constant
			}
			if kind == graph.Variable || spec.Values != nil || valued == nil {
				valued = spec
			}
			for i, name := range spec.Names {
				v := &Declaration{Name: name, Kind: kind, Syntax: spec, Doc: doc(spec.Doc, spec.Comment), Type: valued.Type, Repeats: valued != spec}
				if n := len(valued.Values); n > 0 {
					v.Value = valued.Values[min(i, n-1)]
				}
				d.add("", v)
				if i == 0 && spec.Type != nil {
					d.members(v, spec.Type, false)
				}
				if i < len(spec.Values) {
					d.members(v, v.Value, false)
				}
			}
		}
	}
}

func (d *declarer) namedType(parent *Declaration, spec *ast.TypeSpec, doc *ast.CommentGroup) {
	t := &Declaration{Name: spec.Name, Kind: graph.TypeAlias, Parent: parent, Syntax: spec, Doc: doc, Type: spec.Type, Local: parent != nil}
	switch spec.Type.(type) {
	case *ast.StructType:
		t.Kind = graph.Struct
	case *ast.InterfaceType:
		t.Kind = graph.Interface
	}
	if parent == nil {
		d.add("", t)
	} else {
		d.add(parent.Qualified, t)
	}
	if spec.TypeParams != nil {
		d.members(t, spec.TypeParams, false)
	}
	d.members(t, spec.Type, false)
}

// members adds what is declared within a part of the parent's syntax.
func (d *declarer) members(parent *Declaration, part ast.Node, inBody bool) {
	ast.Inspect(part, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BlockStmt:
			if !inBody {
				d.members(parent, n, true)
				return false
			}
		case *ast.TypeSpec:
			d.namedType(parent, n, n.Doc)
			return false
		case *ast.StructType:
			if !inBody {
				d.fields(parent, n.Fields, graph.Field, false)
				return false
			}
		case *ast.InterfaceType:
			d.fields(parent, n.Methods, graph.Method, inBody)
			return false
		}
		return true
	})
}

func (d *declarer) fields(parent *Declaration, list *ast.FieldList, kind graph.NodeType, inBody bool) {
	for _, field := range list.List {
		names := field.Names
		if embedded := LastName(field.Type); names == nil && embedded != nil && kind == graph.Field {
			names = []*ast.Ident{embedded}
		}
		owner := parent
		for _, name := range names {
			if name.Name == "_" {
				continue
			}
			member := &Declaration{
				Name: name, Kind: kind, Parent: parent, Syntax: field, Doc: either(field.Doc, field.Comment),
				Type: field.Type, Local: inBody || parent.Local,
			}
			if d.add(parent.Qualified, member); owner == parent {
				owner = member
			}
		}
		d.members(owner, field.Type, inBody)
	}
}

func either(first, second *ast.CommentGroup) *ast.CommentGroup {
	if first != nil {
		return first
	}
	return second
}
