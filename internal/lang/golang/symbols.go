package golang

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/lang/golang/load"
)

// maxDepth bounds how far a value is followed, and how deep a type is described.
const maxDepth = 32

// symbol names an object. One of a vendored package has both an id and an outside name.
func (src *source) symbol(obj types.Object) lang.Symbol {
	if obj.Pkg() == nil {
		return lang.Symbol{Outside: src.Qualified(obj)}
	}
	symbol := lang.Symbol{ID: src.id(obj)}
	if importPath := load.OutsidePath(obj.Pkg().Path()); importPath != "" {
		symbol.Outside = importPath + "." + src.Qualified(obj)
	}
	return symbol
}

func (src *source) describe(t types.Type, depth int) lang.Type {
	with := func(symbol lang.Symbol, args ...types.Type) lang.Type {
		described := lang.Type{Symbol: symbol}
		for _, arg := range args {
			described.Args = append(described.Args, src.describe(arg, depth+maxDepth/8))
		}
		return described
	}
	if depth > maxDepth {
		return lang.Type{}
	}
	switch t := types.Unalias(t).(type) {
	case *types.Pointer:
		return src.describe(t.Elem(), depth)
	case *types.Tuple:
		if t.Len() > 0 {
			return src.describe(t.At(0).Type(), depth)
		}
	case *types.Slice:
		return with(lang.Symbol{Outside: "[]"}, t.Elem())
	case *types.Array:
		return with(lang.Symbol{Outside: "[]"}, t.Elem())
	case *types.Map:
		return with(lang.Symbol{Outside: "map"}, t.Key(), t.Elem())
	case *types.Basic:
		if t.Kind() != types.Invalid {
			return with(lang.Symbol{Outside: types.Default(t).String()})
		}
	case *types.Named:
		named := with(src.symbol(t.Obj()), slices.Collect(t.TypeArgs().Types())...)
		if named.ID != "" {
			named.Class = class{src, t}
		}
		return named
	case *types.Struct:
		return lang.Type{Class: class{src, t}}
	}
	return lang.Type{}
}

// unknownOutside names the outside package, type or value whose members the checker could not see
// in an expression: "github.com/gin-gonic/gin.Default()". It is "" if the expression may well have
// a type of the repository.
func (src *source) unknownOutside(e ast.Expr, depth int) string {
	if depth > maxDepth {
		return ""
	}
	if name, ok := src.object(e).(*types.PkgName); ok {
		return load.OutsidePath(name.Imported().Path())
	}
	if name := src.outsideType(src.typeOf(e), 0); name != "" {
		return name
	}
	then := func(operand ast.Expr, suffix string) string {
		if name := src.unknownOutside(operand, depth+1); name != "" {
			return name + suffix
		}
		return ""
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return then(e.X, "")
	case *ast.StarExpr:
		return then(e.X, "")
	case *ast.UnaryExpr:
		return then(e.X, "")
	case *ast.BinaryExpr:
		return then(e.X, "")
	case *ast.SliceExpr:
		return then(e.X, "")
	case *ast.IndexExpr:
		return then(e.X, "")
	case *ast.IndexListExpr:
		return then(e.X, "")
	case *ast.ArrayType:
		return then(e.Elt, "")
	case *ast.CompositeLit:
		return then(e.Type, "")
	case *ast.TypeAssertExpr:
		return then(e.Type, "")
	case *ast.CallExpr:
		if _, builtIn := src.object(e.Fun).(*types.Builtin); builtIn && len(e.Args) > 0 {
			return then(e.Args[0], "")
		}
		return then(e.Fun, "()")
	case *ast.SelectorExpr:
		if src.id(src.object(e)) == "" {
			return then(e.X, "."+e.Sel.Name)
		}
	}
	if v, ok := src.object(e).(*types.Var); ok && isUnknown(pointee(v.Type())) {
		if declared := src.declaredWith(v); declared.source != nil {
			return declared.unknownOutside(declared.Expr, depth+1)
		}
	}
	return ""
}

func isUnknown(t types.Type) bool { return t == types.Typ[types.Invalid] }

// outsideType names t if it is an outside type, or else the missing one that it embeds.
func (src *source) outsideType(t types.Type, depth int) string {
	named := load.Named(t)
	if named == nil || depth > maxDepth {
		return ""
	}
	if name := src.symbol(named.Obj()).Outside; name != "" && (depth == 0 || isUnknown(named.Underlying())) {
		return name
	}
	for _, t := range embedded(named) {
		if name := src.outsideType(t, depth+maxDepth/4); name != "" {
			return name
		}
	}
	return ""
}
