package golang

import (
	"go/ast"
	"go/types"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/lang/golang/outline"
)

// findOrigins names the locals, parameters and function literals of a declaration, as lang.Expr.Origin does.
func (src *source) findOrigins(d *outline.Declaration) map[any]string {
	origins, count := map[any]string{}, map[string]int{}
	next := func(name string) string {
		count[name]++
		return src.idOf(d) + "/" + graph.Nth(name, count[name])
	}
	parameters := func(function string, t *ast.FuncType) {
		position := 0
		for _, field := range t.Params.List {
			for _, name := range field.Names {
				origins[src.Info.Defs[name]] = lang.ParamOrigin(function, position)
				position++
			}
		}
	}
	for n := range ast.Preorder(d.Syntax) {
		switch n := n.(type) {
		case *ast.Ident:
			if v, ok := src.Info.Defs[n].(*types.Var); ok && isLocal(v) && origins[v] == "" {
				origins[v] = next(n.Name)
			}
		case *ast.FuncDecl:
			parameters(src.idOf(d), n.Type)
		case *ast.FuncLit:
			origins[n] = next("func")
			parameters(origins[n], n.Type)
		}
	}
	return origins
}
