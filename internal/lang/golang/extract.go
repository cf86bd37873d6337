package golang

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/lang/golang/load"
	"github.com/ripple-graph/ripple/internal/lang/golang/outline"
)

func extract(file *lang.File, out *lang.Facts) {
	fset := token.NewFileSet()
	p := parse(fset, file.Path, file.Text, parser.ParseComments)
	if p.fault != nil {
		out.Partial(p.fault.Pos.Line, "syntax error: %s", p.fault.Msg)
	}
	if p.syntax == nil {
		return
	}
	lines := fset.File(p.syntax.FileStart)
	for _, group := range p.syntax.Comments {
		for _, c := range group.List {
			out.Comments = append(out.Comments, lang.Comment{Line: lineAt(lines, c.Pos()), Text: c.Text})
		}
	}
	declarations := outline.Declarations(p.syntax, p.text)
	var reachable []string
	for _, d := range declarations {
		if !d.Local && d.Name.Name != "_" {
			reachable = append(reachable, d.Qualified)
		}
	}
	load.Export(out, outline.Of(file.Path, p.text, p.syntax, p.faults), reachable, outline.Imports(p.syntax))
	exportWritten(out, file.Path, p.syntax)
	exportReturned(out, file.Path, p.syntax)
	out.Nodes = append(out.Nodes, nodes(file.Path, lines, p.syntax, declarations)...)
}

type parsed struct {
	// syntax is nil if the file has no package clause.
	syntax *ast.File
	// text is what the syntax was parsed from, and faults are the errors in it.
	text   string
	faults []token.Pos
	// fault is the first error in the file as it was written.
	fault *scanner.Error
}

// parse reads as much of a file as it can.
func parse(fset *token.FileSet, path string, source []byte, mode parser.Mode) parsed {
	p := parsed{text: string(source)}
	var faults scanner.ErrorList
	syntax, err := parser.ParseFile(fset, path, source, mode|parser.SkipObjectResolution)
	if errors.As(err, &faults) {
		p.fault, p.text, p.faults = faults[0], outline.Mended(p.text), []token.Pos{token.NoPos}
		syntax, err = parser.ParseFile(fset, path, p.text, mode|parser.SkipObjectResolution|parser.AllErrors)
		if errors.As(err, &faults) {
			for _, fault := range faults {
				p.faults = append(p.faults, syntax.FileStart+token.Pos(fault.Pos.Offset))
			}
		}
	}
	if syntax.Name != nil && syntax.Name.Name != "" && syntax.Name.Name != "_" {
		p.syntax = syntax
	}
	return p
}

// lineAt ignores //line directives, since the graph points into the file itself.
func lineAt(lines *token.File, pos token.Pos) int { return lines.PositionFor(pos, false).Line }

// nodes describes the declarations. It leaves the syntax without parameter names and members.
func nodes(path string, lines *token.File, syntax *ast.File, declarations []*outline.Declaration) []graph.Node {
	generated := ast.IsGenerated(syntax)
	isType := map[string]bool{}
	for _, d := range declarations {
		if _, ok := d.Syntax.(*ast.TypeSpec); ok {
			isType[d.Qualified] = true
		}
	}
	all := make([]graph.Node, len(declarations))
	for i, d := range declarations {
		n := graph.Node{
			ID: graph.CodeID(path, d.Qualified), Type: d.Kind, Layer: graph.ModuleLayer, Name: d.Name.Name, Path: path,
			Line: lineAt(lines, d.Name.Pos()), Start: lineAt(lines, d.Syntax.Pos()), Summary: lang.Summary(d.Doc.Text()),
		}
		n.End = max(n.Line, lineAt(lines, d.Syntax.End()-1))
		if d.Parent != nil {
			n.Parent = graph.CodeID(path, d.Parent.Qualified)
		}
		if fn, ok := d.Syntax.(*ast.FuncDecl); ok {
			if receiver := outline.Receiver(fn); isType[receiver] {
				n.Parent = graph.CodeID(path, receiver)
			}
			if outline.IsTest(path) && isTest(fn) {
				n.Traits |= graph.Test
			}
		}
		if d.Name.IsExported() && !d.Local {
			n.Traits |= graph.Exported
		}
		if generated {
			n.Traits |= graph.Generated
		}
		all[i] = n
	}
	for i, d := range declarations {
		all[i].Signature = signature(d)
	}
	return all
}

// signature returns the declaration's shape on one line.
func signature(d *outline.Declaration) string {
	name := d.Name.Name
	switch syntax := d.Syntax.(type) {
	case *ast.FuncDecl:
		if syntax.Recv.NumFields() > 0 {
			name = "(" + shape(syntax.Recv.List[0].Type) + ") " + name
		}
		return "func " + name + typeParams(syntax.Type.TypeParams) + strings.TrimPrefix(shape(syntax.Type), "func")
	case *ast.TypeSpec:
		if name += typeParams(syntax.TypeParams); syntax.Assign.IsValid() {
			name += " ="
		}
		return "type " + name + " " + strings.TrimSuffix(shape(syntax.Type), "{}")
	case *ast.Field:
		switch {
		case d.Kind == graph.Method:
			return name + strings.TrimPrefix(shape(d.Type), "func")
		case syntax.Names == nil:
			name = shape(d.Type)
		default:
			name += " " + shape(d.Type)
		}
		if syntax.Tag != nil {
			name += " " + lang.OneLine(syntax.Tag.Value)
		}
		return name
	}
	keyword := "var "
	if d.Kind == graph.Constant {
		keyword = "const "
	}
	if d.Type != nil {
		return keyword + name + " " + shape(d.Type)
	}
	return strings.TrimSpace(keyword + name + " " + literalShape(d.Value))
}

// literalShape returns the type that a value spells out, or "".
func literalShape(value ast.Expr) string {
	switch value := value.(type) {
	case *ast.FuncLit:
		return shape(value.Type)
	case *ast.CompositeLit:
		if value.Type != nil {
			return shape(value.Type)
		}
	case *ast.UnaryExpr:
		if pointee := literalShape(value.X); value.Op == token.AND && pointee != "" {
			return "*" + pointee
		}
	}
	return ""
}

func typeParams(list *ast.FieldList) string {
	if list.NumFields() == 0 {
		return ""
	}
	var params []string
	for _, field := range list.List {
		for _, name := range field.Names {
			params = append(params, name.Name+" "+shape(field.Type))
		}
	}
	return "[" + strings.Join(params, ", ") + "]"
}

// shape prints a type after removing its parameter names, and its members, which are nodes of their own.
func shape(expr ast.Expr) string {
	ast.Inspect(expr, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncType:
			n.Params, n.Results = unnamed(n.Params), unnamed(n.Results)
		case *ast.StructType:
			n.Fields = &ast.FieldList{}
		case *ast.InterfaceType:
			embedded := &ast.FieldList{}
			for _, field := range n.Methods.List {
				if field.Names == nil {
					embedded.List = append(embedded.List, field)
				}
			}
			n.Methods = embedded
		}
		return true
	})
	return types.ExprString(expr)
}

func unnamed(list *ast.FieldList) *ast.FieldList {
	if list == nil {
		return nil
	}
	bare := &ast.FieldList{}
	for _, field := range list.List {
		for range max(1, len(field.Names)) {
			bare.List = append(bare.List, &ast.Field{Type: field.Type})
		}
	}
	return bare
}
