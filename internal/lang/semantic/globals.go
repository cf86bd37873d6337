package semantic

// globalKey, followed by a name, is the key under which files declare it for all others.
const globalKey = "semantic/global:"

// Global makes a declaration visible in every file of its family, with no import.
func (b *Builder) Global(id DeclID) {
	name := b.Decls[id].Name
	if b.Attached(Root, globalKey+name) == 0 {
		b.out.Export(globalKey+name, nil)
	}
	b.Attach(Root, b.Link(globalKey+name, b.Derive(Expr{Op: Literal, Decl: id})))
}

// global finds a free name among what other files declare for all. A built-in of that name wins.
func (e *evaluator) global(name string, inType bool) []referent {
	if !e.Globals || e.prelude.member(Root, name) != 0 {
		return nil
	}
	var nearest string
	for _, export := range e.scope.Lookup(globalKey + name) {
		if nearest == "" || sharedPrefix(export.Path, e.own.Path) > sharedPrefix(nearest, e.own.Path) {
			nearest = export.Path
		}
	}
	if nearest == "" {
		return nil
	}
	m := e.load(Target{Path: nearest})
	return e.named(entity{m, m.member(Root, globalKey+name)}, inType)
}

func sharedPrefix(a, b string) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
