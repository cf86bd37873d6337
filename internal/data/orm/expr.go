package orm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
)

// maxNesting bounds how deep bases, literals and chains of calls are followed.
const maxNesting = 24

// literal returns the text of an expression that is wholly known. The expression may be nil.
func literal(e lang.Expr) (string, bool) {
	if e == nil {
		return "", false
	}
	text, ok := e.Text()
	return text.Value, ok && !strings.Contains(text.Value, lang.Hole)
}

// text returns an expression's literal text, or "".
func text(e lang.Expr) string {
	if value, ok := literal(e); ok {
		return value
	}
	return ""
}

func isText(e lang.Expr) bool { return text(e) != "" }

func isTrue(e lang.Expr) bool { return strings.EqualFold(text(e), "true") }

// isClass reports whether the expression names a class of the repository, and not an instance.
func isClass(e lang.Expr) bool {
	return e != nil && e.Symbol().ID != "" && e.Symbol().ID == e.Type().ID
}

// items returns the members of a literal, and without names what is spread into it. The expression may be nil.
func items(e lang.Expr) (members []lang.Arg) {
	if e == nil {
		return nil
	}
	if t, ok := e.(lang.Tracer); ok {
		for _, spread := range t.Spreads() {
			members = append(members, lang.Arg{Expr: spread})
		}
	}
	return append(members, e.Items()...)
}

// option returns the named one of some arguments or members, or nil.
func option(args []lang.Arg, name string) lang.Expr {
	if i := slices.IndexFunc(args, func(arg lang.Arg) bool { return arg.Name == name }); i >= 0 {
		return args[i].Expr
	}
	return nil
}

// callOf returns the call that yields a value, or nil. The expression may be nil.
func callOf(e lang.Expr) *lang.Call {
	if e == nil {
		return nil
	}
	return e.Call()
}

// step returns the expression's own derivation, if its language has any.
func step(e lang.Expr) lang.Derivation {
	if t, ok := e.(lang.Tracer); ok {
		return t.Step()
	}
	return lang.Derivation{}
}

// nameOf returns the last name in a variable or member, or "".
func nameOf(e lang.Expr) string {
	if s := step(e); s.Kind == lang.Member || s.Kind == lang.Opaque {
		return s.Name
	}
	return ""
}

// alternatives returns the expressions that a value is put together from, if it is no literal or call.
func alternatives(e lang.Expr) []lang.Expr {
	t, ok := e.(lang.Tracer)
	if !ok {
		return nil
	}
	if s := t.Step(); s.Kind == lang.Operation || s.Kind == lang.Item && len(s.Of) == 1 {
		return s.Of
	}
	return t.Sources()
}

// keyName returns the name of a keyword argument or of an object's member. From holds the call.
func keyName(from string, arg lang.Arg) name {
	if t, ok := arg.Expr.(lang.Tracer); ok {
		from = cmp.Or(t.Holder(), from)
	}
	return name{Text: arg.Name, From: from, Line: arg.Line()}
}

// spelledName returns the name that a string spells.
func spelledName(from string, e lang.Expr) (name, bool) {
	value, ok := literal(e)
	if !ok || value == "" {
		return name{}, false
	}
	n := keyName(from, lang.Arg{Name: value, Expr: e})
	folded, _ := e.Text()
	n.From, n.Line = folded.Place(n.From, 0)
	return n, true
}

// spelledNames returns the names in strings, and in lists of them.
func spelledNames(from string, args ...lang.Arg) (names []name) {
	for _, arg := range args {
		list := items(arg.Expr)
		if list == nil {
			list = []lang.Arg{arg}
		}
		for _, item := range list {
			if n, ok := spelledName(from, item.Expr); ok {
				names = append(names, n)
			}
		}
	}
	return names
}

// keyNames returns the names of keyword arguments or of an object's members.
func keyNames(from string, args []lang.Arg, write bool) (names []name) {
	for _, arg := range args {
		if arg.Name != "" {
			n := keyName(from, arg)
			n.Write = write
			names = append(names, n)
		}
	}
	return names
}

// split turns "author.email" into a name with another below it. The operators may follow a field.
func (n name) split(separator, operators string) name {
	first, rest, ok := strings.Cut(n.Text, separator)
	if ok {
		below := n
		below.Text = rest
		below = below.split(separator, operators)
		below.Operator = isOneOf(below.Text, operators)
		n.Text, n.Below = first, []name{below}
	}
	return n
}

// inherits reports whether a class has an outside base whose name passes the test.
func inherits(class lang.Class, test func(outside string) bool) bool {
	return slices.ContainsFunc(withBases(class, nil), func(c lang.Class) bool {
		return slices.ContainsFunc(c.Bases(), func(b lang.Base) bool { return b.Class == nil && test(b.Symbol.Outside) })
	})
}

// withBases returns a class's ancestors in the repository, the furthest first, and then the class. It
// leaves out the ancestors that stop, and theirs.
func withBases(class lang.Class, stop func(lang.Class) bool) (all []lang.Class) {
	seen := map[string]bool{}
	var visit func(c lang.Class)
	visit = func(c lang.Class) {
		seen[c.ID()] = true
		for _, base := range slices.Backward(c.Bases()) {
			if base.Class != nil && !seen[base.Class.ID()] && (stop == nil || !stop(base.Class)) {
				visit(base.Class)
			}
		}
		all = append(all, c)
	}
	visit(class)
	return all
}

// attribute returns the field of that name in the class's own body. The class may be nil.
func attribute(class lang.Class, name string) lang.Field {
	if class != nil {
		for _, f := range class.Fields() {
			if f.Name == name {
				return f
			}
		}
	}
	return lang.Field{}
}
