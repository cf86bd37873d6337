package semantic

// globalKey, followed by a name, is the key under which files declare it for all others.
const globalKey = "semantic/global:"

// Global makes declarations and their namesakes visible in other files, with no import.
func (b *Builder) Global(ids []DeclID) {
	for _, id := range ids {
		name := b.Decls[id].Name
		if b.Attached(Root, globalKey+name) == 0 {
			b.out.Export(globalKey+name, nil)
		}
		b.Attach(Root, b.Link(globalKey+name, b.Derive(Expr{Op: Name, Name: name, Decl: id})))
	}
}

// global finds a module's free name in the nearest file that declares it for all. What a Script
// declares counts only for another, and a built-in of that name wins.
func (e *evaluator) global(from *module, name string, inType bool) []referent {
	if !e.Globals || from == e.prelude || e.prelude.member(Root, name) != 0 {
		return nil
	}
	var nearest *module
	for _, export := range e.scope.Lookup(globalKey + name) {
		m := e.load(Target{Path: export.Path})
		visible := !m.Decls[Root].Is(Script) || from.Decls[Root].Is(Script)
		if visible && (nearest == nil || sharedPrefix(m.Path, from.Path) > sharedPrefix(nearest.Path, from.Path)) {
			nearest = m
		}
	}
	if nearest == nil {
		return nil
	}
	return e.named(entity{nearest, nearest.member(Root, globalKey+name)}, inType)
}

func sharedPrefix(a, b string) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
