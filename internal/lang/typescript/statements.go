package typescript

import (
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/lang/semantic"
	"github.com/ripple-graph/ripple/internal/lang/syntax"
)

// A lowering turns one file's syntax into a unit.
type lowering struct {
	*semantic.Builder
	out *lang.Facts
	// typed is true of TypeScript, where an assignment declares nothing and comments hold no types.
	typed    bool
	testFile bool
	// modular means that the file imports or exports, so that its names are its own.
	modular bool
	// nested is true inside a function or a block, where variables are no nodes.
	nested bool
	// this is what the keyword means here.
	this semantic.Expr
	// owned is the object literal whose entries are the parts of the node being defined.
	owned syntax.Node
	// The end of the file completes these, since a declaration may follow them.
	exports []export
	fields  []fieldAssignment
}

// start parses a file in the language of the extension. It returns nil if that fails; otherwise the
// caller must release the tree.
func start(file *lang.File, extension string, top semantic.ScopeKind, out *lang.Facts) (*lowering, *syntax.Tree) {
	grammar := tagGrammar
	if strings.HasSuffix(extension, "ts") {
		grammar = plainGrammar
	}
	tree := grammar.Parse(file.Text, out)
	if tree == nil {
		return nil, nil
	}
	out.Comments = append(out.Comments, tree.Comments()...)
	l := &lowering{Builder: semantic.NewBuilder(file.Path, top, out), out: out, typed: strings.Contains(extension, "ts"), testFile: isTestFile(file.Path)}
	l.typedefs(out.Comments)
	return l, tree
}

// block lowers statements, and reports whether control never reaches their end.
func (l *lowering) block(n syntax.Node) (exits bool) {
	for statement := range n.Children() {
		exits = l.statement(statement) || exits
	}
	return exits
}

// scoped lowers code whose names end with it.
func (l *lowering) scoped(kind semantic.ScopeKind, lower func()) {
	outer := l.nested
	l.nested = kind <= semantic.FunctionScope
	l.Scoped(kind, lower)
	l.nested = outer
}

func (l *lowering) statement(n syntax.Node) (exits bool) {
	switch n.Kind() {
	case "expression_statement":
		if x := n.Child(0); x.Kind() == "assignment_expression" {
			l.assignment(x, n)
		} else if !l.declaration(x, definition{whole: n}) {
			l.asserted(l.expr(x))
		}
	case "import_statement":
		l.importStatement(n)
	case "export_statement":
		l.exportStatement(n)
	case "return_statement":
		l.Return(l.expr(n.Child(0)), false)
		return true
	case "throw_statement":
		l.expr(n.Child(0))
		return true
	case "break_statement", "continue_statement":
		return true
	case "statement_block":
		l.scoped(semantic.BlockScope, func() { exits = l.block(n) })
	case "if_statement":
		return l.conditional(n)
	case "for_statement", "while_statement", "do_statement", "for_in_statement":
		l.scoped(semantic.BlockScope, func() { l.loop(n) })
	case "switch_statement":
		l.scoped(semantic.BlockScope, func() { l.cases(n) })
	case "try_statement":
		return l.try(n)
	case "labeled_statement":
		l.statement(n.Field("body"))
	case "ERROR", "with_statement":
		l.block(n)
	case "", "empty_statement", "hash_bang_line":
	default:
		if !l.declaration(n, definition{whole: n}) {
			l.expr(n)
		}
	}
	return exits
}

func (l *lowering) conditional(n syntax.Node) (exits bool) {
	_, proofs := l.condition(n.Field("condition"))
	return l.Branch(func() bool {
		l.Assume(proofs, true)
		return l.statement(n.Field("consequence"))
	}, func() bool {
		l.Assume(proofs, false)
		return l.block(n.Field("alternative"))
	})
}

func (l *lowering) loop(n syntax.Node) {
	l.statement(n.Field("initializer"))
	if n.Kind() == "for_in_statement" {
		item := l.Derive(semantic.Expr{Op: semantic.Element, A: l.expr(n.Field("right"))})
		if n.Has("in") {
			item = l.Derive(semantic.Expr{Op: semantic.Scalar})
		} else if n.Has("await") {
			item = l.Derive(semantic.Expr{Op: semantic.Await, A: item})
		}
		if n.Field("kind").Exists() {
			l.bind(n.Field("left"), item, definition{hoisted: n.Has("var")})
		} else {
			l.assign(n.Field("left"), item)
		}
	}
	_, proofs := l.condition(n.Field("condition"))
	l.Maybe(func() {
		l.Assume(proofs, true)
		l.statement(n.Field("body"))
		l.expr(n.Field("increment"))
	})
}

// cases lowers a switch. Labels without statements share those of the next one.
func (l *lowering) cases(n syntax.Node) {
	subject := l.expr(n.Field("value"))
	arms := []func() bool{func() bool { return false }}
	var labels []semantic.Ref
	for clause := range n.Field("body").Children() {
		labels = append(labels, l.expr(clause.Field("value")))
		if !clause.Field("body").Exists() {
			continue
		}
		var proofs semantic.Proofs
		if clause.Kind() == "switch_case" {
			proofs = l.equals(subject, l.Derive(semantic.Expr{Op: semantic.Either, List: labels}))
		}
		labels = nil
		arms = append(arms, func() (leaves bool) {
			l.Assume(proofs, true)
			for statement := range clause.Children() {
				if statement.Role() == "body" {
					l.statement(statement)
					leaves = statement.Kind() == "return_statement" || statement.Kind() == "throw_statement"
				}
			}
			return leaves
		})
	}
	l.Branch(arms...)
}

func (l *lowering) try(n syntax.Node) (exits bool) {
	handler := n.Field("handler")
	exits = l.Branch(func() bool { return l.statement(n.Field("body")) }, func() (exits bool) {
		l.scoped(semantic.BlockScope, func() {
			l.bind(handler.Field("parameter"), 0, definition{})
			exits = l.block(handler.Field("body"))
		})
		return exits || !handler.Exists()
	})
	return l.block(n.Field("finalizer")) || exits
}
