package golang

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/lang/golang/load"
	"github.com/ripple-graph/ripple/internal/lang/golang/outline"
)

// A class is a named type of the repository, or a nameless struct, as a lang.Class.
type class struct {
	*source
	t types.Type
}

// nameless stands for the name of a struct that has none.
var nameless types.TypeName

func (c class) name() *types.TypeName {
	if named, ok := c.t.(interface{ Obj() *types.TypeName }); ok {
		return named.Obj()
	}
	return &nameless
}

func (c class) ID() string               { return c.id(c.name()) }
func (c class) Name() string             { return c.name().Name() }
func (c class) Line() int                { return c.line(c.name().Pos()) }
func (c class) Options() []lang.Arg      { return nil }
func (c class) Decorators() []*lang.Call { return nil }
func (c class) Nested(string) lang.Class { return nil }

func (c class) Bases() (bases []lang.Base) {
	for _, t := range embedded(c.t) {
		if named := load.Named(t); named != nil {
			base := lang.Base{Symbol: c.symbol(named.Obj())}
			if base.Symbol.ID != "" {
				base.Class = class{c.source, named}
			}
			bases = append(bases, base)
		}
	}
	return bases
}

// embedded returns the types that a struct or an interface embeds.
func embedded(t types.Type) (all []types.Type) {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for f := range t.Fields() {
			if f.Embedded() {
				all = append(all, f.Type())
			}
		}
	case *types.Interface:
		all = slices.Collect(t.EmbeddedTypes())
	}
	return all
}

// Fields has an embedded field only if it has a tag; Bases has them all. The fields of a struct that
// is spelt in a function's body have no ids.
func (c class) Fields() (fields []lang.Field) {
	t, ok := c.t.Underlying().(*types.Struct)
	if !ok {
		return nil
	}
	for i := range t.NumFields() {
		if f, id := t.Field(i), c.id(t.Field(i).Origin()); (id != "" || c.name() == &nameless) && (!f.Embedded() || t.Tag(i) != "") {
			fields = append(fields, lang.Field{ID: id, Name: f.Name(), Line: c.line(f.Pos()), Tag: t.Tag(i), Type: c.describe(f.Type(), 0)})
		}
	}
	return fields
}

// Returns knows a method of another file only if it returns a constant string.
func (c class) Returns(method string) lang.Expr {
	m, _, _ := types.LookupFieldOrMethod(c.t, true, c.name().Pkg(), method)
	id := c.id(m)
	if id == "" {
		return nil
	}
	if file, d := c.Declaration(m); file == c.file {
		if fn, ok := d.Syntax.(*ast.FuncDecl); ok && soleResult(fn.Body) != nil {
			return expr{c.source, soleResult(fn.Body), c.ID()}
		}
		return nil
	}
	for _, found := range returned.Lookup(c.s, id) {
		// The result is checked as a constant, whose declaration then goes by the method's name.
		f := *c.declaring(m)[0]
		name := "returned_" + strings.ReplaceAll(graph.Qualified(id), ".", "_")
		f.Imports = found.Value.Imports
		f.Decls = []outline.Decl{{Names: []string{name}, Text: "const " + name + " = " + found.Value.Text}}
		if home, d := c.elsewhere(&f, name); d != nil && d.Value != nil {
			standIn := *d
			standIn.Qualified = graph.Qualified(id)
			home.top = []*outline.Declaration{&standIn}
			return expr{home, d.Value, c.ID()}
		}
	}
	return nil
}

// returned is keyed by the id of a method.
const returned lang.Topic[result] = "go/returned"

// A result is the source of an expression, with the imports that it names.
type result struct {
	Text    string
	Imports []outline.Import
}

// exportReturned offers the results of methods such as TableName, which are constants in all but name.
func exportReturned(out *lang.Facts, file string, syntax *ast.File) {
	for _, decl := range syntax.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || fn.Recv == nil || fn.Type.Params.NumFields() > 0 || fn.Type.Results.NumFields() != 1 {
			continue
		}
		var r result
		if value := soleResult(fn.Body); types.ExprString(fn.Type.Results.List[0].Type) == "string" && r.spells(value, syntax) {
			r.Text = types.ExprString(value)
			returned.Export(out, graph.CodeID(file, outline.Receiver(fn)+"."+fn.Name.Name), r)
		}
	}
}

// spells reports whether the expression may be a constant, and notes the imports that it names.
func (r *result) spells(e ast.Expr, file *ast.File) bool {
	switch e := e.(type) {
	case *ast.BasicLit, *ast.Ident:
		return true
	case *ast.BinaryExpr:
		return e.Op == token.ADD && r.spells(e.X, file) && r.spells(e.Y, file)
	case *ast.SelectorExpr:
		for _, i := range outline.Imports(file) {
			if qualifier, ok := e.X.(*ast.Ident); ok && qualifier.Name == i.Qualifier() {
				if !slices.Contains(r.Imports, i) {
					r.Imports = append(r.Imports, i)
				}
				return true
			}
		}
	}
	return false
}
