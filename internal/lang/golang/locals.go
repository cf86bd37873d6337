package golang

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"sync"

	"github.com/ripple-graph/ripple/internal/lang/golang/outline"
)

// locals is what one top-level declaration does with variables and fields.
type locals struct {
	// writes is in the order of the source.
	writes map[types.Object][]write
	// declared gives the type, or else the value, that each local is declared with.
	declared map[types.Object]ast.Expr
	// holders gives what each value is assigned to, and stored the fields and package-level
	// variables that each local is assigned to.
	holders map[ast.Expr]types.Object
	stored  map[types.Object][]types.Object
	// origins is keyed by a local's object or by a function literal. Few observers ask for it.
	origins func() map[any]string
	// arms holds the branches of if, switch and select statements.
	arms []arm
}

// A write changes a variable, a list or a string builder.
type write struct {
	// end is where the change takes effect.
	end token.Pos
	// appends means that the values are added, and do not replace what is there.
	appends bool
	// values holds nil for what is unknown.
	values []ast.Expr
}

// An arm is one of the branches of a statement.
type arm struct {
	ast.Node
	statement ast.Node
}

func (a arm) holds(pos token.Pos) bool { return a.Pos() <= pos && pos <= a.End() }

// localsAt returns the locals of the declaration around a position.
func (src *source) localsAt(pos token.Pos) *locals {
	d := src.around(pos)
	if src.localsOf[d] == nil {
		src.localsOf[d] = src.findLocals(d)
	}
	return src.localsOf[d]
}

type localFinder struct {
	*source
	*locals
	// chains gives the first if statement of each else-if.
	chains map[ast.Stmt]ast.Node
}

func (src *source) findLocals(d *outline.Declaration) *locals {
	f := localFinder{source: src, chains: map[ast.Stmt]ast.Node{}}
	f.locals = &locals{
		writes: map[types.Object][]write{}, declared: map[types.Object]ast.Expr{}, holders: map[ast.Expr]types.Object{},
		stored: map[types.Object][]types.Object{}, origins: sync.OnceValue(func() map[any]string { return src.findOrigins(d) }),
	}
	ast.Inspect(d.Syntax, f.visit)
	return f.locals
}

func (f localFinder) visit(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.FuncDecl:
		f.parameters(n.Type)
	case *ast.FuncLit:
		f.parameters(n.Type)
	case *ast.ValueSpec:
		for i, name := range n.Names {
			if n.Type != nil {
				f.declared[f.Info.Defs[name]] = n.Type
			}
			f.assign(name, i, n.Values, n.End())
		}
	case *ast.AssignStmt:
		for i, target := range n.Lhs {
			switch n.Tok {
			case token.DEFINE, token.ASSIGN:
				f.assign(target, i, n.Rhs, n.End())
			case token.ADD_ASSIGN:
				f.add(target, write{n.End(), true, n.Rhs})
			default:
				f.spoil(target)
			}
		}
	case *ast.KeyValueExpr:
		if field, ok := f.object(n.Key).(*types.Var); ok && field.IsField() {
			f.assign(n.Key, 0, []ast.Expr{n.Value}, n.End())
		}
	case *ast.IncDecStmt:
		f.spoil(n.X)
	case *ast.RangeStmt:
		for _, target := range []ast.Expr{n.Key, n.Value} {
			if target != nil {
				f.declare(target, n.X)
				f.spoil(target)
			}
		}
	case *ast.UnaryExpr:
		if _, basic := f.typeOf(n.X).Underlying().(*types.Basic); n.Op == token.AND && basic && !isUnknown(f.typeOf(n.X).Underlying()) {
			f.spoil(n.X)
		}
	case *ast.CallExpr:
		f.building(n)
	case *ast.IfStmt:
		first := f.chains[n]
		if first == nil {
			first = n
		}
		f.chains[n.Else], f.arms = first, append(f.arms, arm{n.Body, first})
		if last, ok := n.Else.(*ast.BlockStmt); ok {
			f.arms = append(f.arms, arm{last, first})
		}
	case *ast.BlockStmt:
		for _, clause := range n.List {
			switch clause.(type) {
			case *ast.CaseClause, *ast.CommClause:
				f.arms = append(f.arms, arm{clause, n})
			}
		}
	}
	return true
}

func isLocal(obj types.Object) bool {
	return obj.Pkg() != nil && obj.Parent() != nil && obj.Parent() != obj.Pkg().Scope()
}

func (f localFinder) parameters(t *ast.FuncType) {
	for _, field := range t.Params.List {
		for _, name := range field.Names {
			f.declared[f.Info.Defs[name]] = field.Type
			f.spoil(name)
		}
	}
}

func (f localFinder) declare(target, with ast.Expr) {
	if obj := f.object(target); f.declared[obj] == nil {
		f.declared[obj] = with
	}
}

// assign records the i-th target of an assignment. Of a call's results, the first stands for the call.
func (f localFinder) assign(target ast.Expr, i int, values []ast.Expr, end token.Pos) {
	if len(values) == 0 {
		return
	}
	if f.declare(target, values[min(i, len(values)-1)]); i >= len(values) {
		f.spoil(target)
		return
	}
	obj, value := f.object(target), f.core(values[i])
	if element, ok := target.(*ast.IndexExpr); ok {
		if _, list := f.typeOf(element.X).Underlying().(*types.Slice); list {
			f.spoil(element.X)
		}
	}
	if obj == nil {
		return
	}
	f.holders[value] = obj
	if local := f.object(value); local != nil && isLocal(local) && !isLocal(obj) {
		f.stored[local] = append(f.stored[local], obj)
	}
	if call, ok := value.(*ast.CallExpr); ok && len(call.Args) > 0 && f.object(call.Args[0]) == obj && f.callee(call) == "append" {
		if call.Ellipsis.IsValid() {
			f.add(target, write{end, true, []ast.Expr{nil}})
		} else {
			f.add(target, write{end, true, call.Args[1:]})
		}
		return
	}
	f.add(target, write{end, false, values[i : i+1]})
}

// building records what a call writes to a string builder. One that is passed on may get anything.
func (f localFinder) building(call *ast.CallExpr) {
	if selector, ok := call.Fun.(*ast.SelectorExpr); ok && f.isBuilder(selector.X) {
		switch selector.Sel.Name {
		case "Write", "WriteString", "WriteByte", "WriteRune":
			f.add(selector.X, write{call.End(), true, []ast.Expr{call}})
		case "Reset":
			f.add(selector.X, write{call.End(), false, nil})
		case "Truncate", "ReadFrom", "Read", "Next":
			f.spoil(selector.X)
		}
		return
	}
	for i, arg := range call.Args {
		if !f.isBuilder(arg) {
			continue
		}
		if i == 0 && f.callee(call) == "fmt.Fprintf" {
			f.add(f.core(arg), write{call.End(), true, []ast.Expr{call}})
		} else {
			f.add(f.core(arg), write{call.End(), true, []ast.Expr{nil}})
		}
	}
}

func (src *source) isBuilder(e ast.Expr) bool {
	named, ok := pointee(src.typeOf(e)).(*types.Named)
	if !ok || named.Obj().Pkg() == nil {
		return false
	}
	pkg, name := named.Obj().Pkg().Path(), named.Obj().Name()
	return pkg == "strings" && name == "Builder" || pkg == "bytes" && name == "Buffer"
}

// spoil records that a variable gets a value that is unknown.
func (f localFinder) spoil(target ast.Expr) {
	f.add(target, write{target.End(), false, []ast.Expr{nil}})
}

func (f localFinder) add(target ast.Expr, w write) {
	if obj := f.object(ast.Unparen(target)); obj != nil {
		f.writes[obj] = append(f.writes[obj], w)
	}
}

// before returns the writes that make up a local's value at a position, in one run through the
// branches, and whether there are other runs. Choice numbers the runs: it picks that arm of each
// statement that writes in several, and any choice but the first skips a lone arm that replaces the value.
func (l *locals) before(obj types.Object, pos token.Pos, choice int) (run []write, more bool) {
	run = slices.DeleteFunc(slices.Clone(l.writes[obj]), func(w write) bool { return w.end > pos })
	if len(run) > 1 && len(run)*len(l.arms) < maxBranching {
		writing := map[ast.Node][]arm{}
		var statements []ast.Node
		for _, a := range l.arms {
			if a.holds(pos) || slices.ContainsFunc(run, func(w write) bool { return a.holds(w.end) }) {
				if writing[a.statement] = append(writing[a.statement], a); len(writing[a.statement]) == 1 {
					statements = append(statements, a.statement)
				}
			}
		}
		for _, statement := range statements {
			arms := writing[statement]
			taken := slices.IndexFunc(arms, func(a arm) bool { return a.holds(pos) })
			if taken < 0 {
				options := len(arms)
				if options == 1 && slices.ContainsFunc(run, func(w write) bool { return !w.appends && arms[0].holds(w.end) }) {
					options++
				}
				taken, more = min(choice, options-1), more || choice < options-1
			}
			for i, a := range arms {
				run = slices.DeleteFunc(run, func(w write) bool { return i != taken && a.holds(w.end) })
			}
		}
	}
	for i, w := range slices.Backward(run) {
		if !w.appends {
			return run[i:], more
		}
	}
	return run, more
}

// maxBranching bounds the work of telling a function's branches apart.
const maxBranching = 1 << 14
