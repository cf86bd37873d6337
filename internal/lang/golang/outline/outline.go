// Package outline reduces a Go file to what other files can see of it, and puts packages together
// from such outlines.
package outline

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/ripple-graph/ripple/internal/lang/golang/platform"
	"github.com/ripple-graph/ripple/internal/pack"
)

// A File is a file's declarations without bodies, comments and positions.
type File struct {
	Path, Package string
	// Constraint is the file's build constraint, and Condition its parsed form.
	Constraint string
	Condition  platform.Condition
	// Broken means that the file has syntax errors, so its outline may lack what its syntax tree has.
	Broken bool
	// Imports holds those that the declarations may need.
	Imports []Import
	Decls   []Decl
}

// An Import is an import declaration. Its name is empty unless the file gives one.
type Import struct{ Name, Path string }

// A Decl is the source of one function, method, type, variable or group of constants.
type Decl struct {
	// Receiver names a method's type.
	Receiver string
	Names    []string
	Text     string
}

// Of returns the outline of a parsed file. It leaves out the declarations that hold one of the faults.
func Of(path, text string, syntax *ast.File, faults []token.Pos) *File {
	f := &File{Path: path, Package: syntax.Name.Name, Constraint: platform.Constraint(path, text), Broken: len(faults) > 0}
	f.Condition = platform.Parse(f.Constraint)
	c := cutter{text: text, base: syntax.FileStart, faults: faults}
	add := func(receiver string, names []*ast.Ident, keyword string, node ast.Node) {
		d := Decl{Receiver: receiver}
		for _, name := range names {
			if name.Name != "_" && (name.Name != "init" || receiver != "") {
				d.Names = append(d.Names, name.Name)
			}
		}
		if d.Text = c.source(keyword, node); d.Names != nil && d.Text != "" {
			f.Decls = append(f.Decls, d)
		}
	}
	for _, decl := range syntax.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			add(Receiver(decl), []*ast.Ident{decl.Name}, "", decl)
		case *ast.GenDecl:
			var constants []*ast.Ident
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					add("", []*ast.Ident{spec.Name}, "type ", spec)
				case *ast.ValueSpec:
					if decl.Tok == token.VAR {
						add("", spec.Names, "var ", spec)
					} else {
						constants = append(constants, spec.Names...)
					}
				}
			}
			if constants != nil {
				add("", constants, "", decl)
			}
		}
	}
	f.Imports = needed(Imports(syntax), f.Decls, func(name string) bool {
		return slices.ContainsFunc(f.Decls, func(d Decl) bool { return d.Receiver == "" && slices.Contains(d.Names, name) })
	})
	return f
}

// Imports returns the imports of a parsed file.
func Imports(syntax *ast.File) []Import {
	imports := make([]Import, len(syntax.Imports))
	for i, spec := range syntax.Imports {
		imports[i].Path, _ = strconv.Unquote(spec.Path.Value)
		if spec.Name != nil {
			imports[i].Name = spec.Name.Name
		}
	}
	return imports
}

// Receiver returns the name of a method's type, or "" for a function.
func Receiver(fn *ast.FuncDecl) string {
	if fn.Recv.NumFields() == 0 {
		return ""
	}
	if name := LastName(fn.Recv.List[0].Type); name != nil {
		return name.Name
	}
	return "_"
}

// LastName returns T for T, *T, (T), pkg.T and T[A], and nil for any other expression.
func LastName(expr ast.Expr) *ast.Ident {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return expr
	case *ast.SelectorExpr:
		return expr.Sel
	case *ast.StarExpr:
		return LastName(expr.X)
	case *ast.IndexExpr:
		return LastName(expr.X)
	case *ast.IndexListExpr:
		return LastName(expr.X)
	}
	return nil
}

// A cutter copies declarations without the parts that have no bearing on their types.
type cutter struct {
	text   string
	base   token.Pos
	faults []token.Pos
	out    []byte
}

// source returns the node's text, or "" if a part that is kept has a fault.
func (c *cutter) source(keyword string, node ast.Node) string {
	c.out = append(c.out[:0], keyword...)
	from, sound := node.Pos(), true
	cut := func(start, end token.Pos, filling string) {
		if from < c.base || start < from || int(start-c.base) > len(c.text) ||
			slices.ContainsFunc(c.faults, func(p token.Pos) bool { return from <= p && p <= start }) {
			sound = false
			return
		}
		c.out = append(compact(c.out, c.text[from-c.base:start-c.base]), filling...)
		from = end
	}
	end := node.End()
	if fn, ok := node.(*ast.FuncDecl); ok {
		end = fn.Type.End()
	} else {
		ast.Inspect(node, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.FuncLit:
				cut(n.Body.Lbrace, n.Body.End(), "{for{}}")
				return false
			case *ast.CompositeLit:
				if !keepsElements(n) {
					cut(n.Lbrace, n.End(), "{}")
					return false
				}
			}
			return true
		})
	}
	if cut(end, end, ""); !sound {
		return ""
	}
	return string(c.out)
}

// maxListed is the length up to which a list of plain values is kept, for observers to read.
const maxListed = 100

func keepsElements(lit *ast.CompositeLit) bool {
	if array, ok := lit.Type.(*ast.ArrayType); ok {
		if _, counted := array.Len.(*ast.Ellipsis); counted {
			return true
		}
	}
	return lit.Type != nil && len(lit.Elts) <= maxListed && !slices.ContainsFunc(lit.Elts, func(e ast.Expr) bool {
		if pair, ok := e.(*ast.KeyValueExpr); ok {
			e = pair.Value
		}
		_, literal := e.(*ast.BasicLit)
		return !literal && LastName(e) == nil
	})
}

// Write appends the outline, without its path.
func (f *File) Write(w *pack.Writer) {
	w.String(f.Package)
	w.String(f.Constraint)
	w.Bool(f.Broken)
	pack.WriteList(w, f.Imports, func(i Import) { w.String(i.Name); w.String(i.Path) })
	pack.WriteList(w, f.Decls, func(d Decl) {
		w.String(d.Receiver)
		pack.WriteList(w, d.Names, w.String)
		w.String(d.Text)
	})
}

// Read reads what Write wrote.
func Read(path string, r *pack.Reader) *File {
	f := &File{Path: path, Package: r.String(), Constraint: r.String(), Broken: r.Bool()}
	f.Condition = platform.Parse(f.Constraint)
	f.Imports = pack.ReadList(r, func() Import { return Import{r.String(), r.String()} })
	f.Decls = pack.ReadList(r, func() Decl { return Decl{r.String(), pack.ReadList(r, r.String), r.String()} })
	return f
}

// IsTest reports whether only tests build the file at the path.
func IsTest(path string) bool { return strings.HasSuffix(path, "_test.go") }
