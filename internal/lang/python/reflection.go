package python

import (
	"strings"
	"unicode"

	"github.com/ripple-graph/ripple/internal/lang/semantic"
)

// reflected adds the use of what a call names by a string, as getattr(x, "name") and patch("module.name") do.
func (l *lowering) reflected(function string, args []semantic.Ref) {
	if len(args) == 0 {
		return
	}
	switch first := *l.Expr(args[0]); function {
	case "patch", "import_string":
		// A longer path counts in any string.
		if first.Op == semantic.String && strings.Count(first.Name, ".") == 1 {
			l.importPath(first.Name, int(first.Line))
		}
	case "getattr", "setattr", "hasattr", "object":
		if name := l.Expr(args[min(1, len(args)-1)]); len(args) > 1 && name.Op == semantic.String {
			l.Member(args[0], name.Name, int(name.Line))
		}
	}
}

// importPath adds the use of what a string such as "app.views.home" names, if it is in the repository.
func (l *lowering) importPath(text string, line int) {
	if strings.ContainsFunc(text, func(r rune) bool { return r != '.' && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		return
	}
	names := strings.Split(text, ".")
	if names[0] == "" || isStandard(names[0]) {
		return
	}
	ref := l.Derive(semantic.Expr{Op: semantic.Module, Name: names[0]})
	for _, name := range names[1:] {
		ref = l.Mark(l.Member(ref, name, line), semantic.Tentative)
	}
}

// implied names the methods that a with, a loop or a subscript runs.
func implied(x *semantic.Expr) []string {
	switch {
	case x.Op == semantic.Enter:
		return []string{x.Name, strings.Replace(x.Name, "enter", "exit", 1)}
	case x.Op == semantic.Element:
		return []string{"__iter__", "__next__", "__aiter__", "__anext__"}
	case x.Is(semantic.Stored):
		return []string{"__setitem__"}
	}
	return []string{"__getitem__"}
}
