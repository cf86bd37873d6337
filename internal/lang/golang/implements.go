package golang

import (
	"go/types"
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/lang/golang/load"
	"github.com/ripple-graph/ripple/internal/pack"
)

// A type need not import an interface to implement it, so the two meet in the third pass.
const (
	// interfaces is keyed by the key of the first method.
	interfaces lang.Topic[methodSet] = "go/interface"
	// proofs holds the interfaces that a type is used as, keyed by the type's id.
	proofs lang.Topic[methodSet] = "go/proof"
	// implementers mentions each type that has methods.
	implementers lang.Topic[methodSet] = "go/implementer"
)

// A methodSet describes a type or an interface. Ids are those that [source.ids] gives.
type methodSet struct {
	ids         []string
	isInterface bool
	methods     []method
}

type method struct {
	name string
	// key is equal for methods with the same name and signature.
	key string
	ids []string
}

// methodsOf returns the interface that a type is, or nil if it is none or has no methods.
func methodsOf(t types.Type) *types.Interface {
	if _, isParam := types.Unalias(t).(*types.TypeParam); !isParam {
		if methods, ok := t.Underlying().(*types.Interface); ok && methods.NumMethods() > 0 {
			return methods
		}
	}
	return nil
}

// offerType hands a declared type to the linker.
func (w *walker) offerType(obj types.Object) {
	t, ok := obj.Type().(*types.Named)
	if !ok {
		return
	}
	if methods := methodsOf(t); methods != nil && methods.IsMethodSet() && !w.isCommonplace(methods) {
		w.offerInterface(t)
	}
	if set := w.methodSet(t); set.methods != nil {
		set.ids = []string{w.from}
		implementers.Mention(&w.s.Facts, set)
	}
}

// isCommonplace reports whether having an interface's methods says nothing about being meant for
// it. That is so for a single exported method that names no type of the repository, if it takes no
// arguments, as Close and String, or is one of the standard library's conventions.
func (w *walker) isCommonplace(t *types.Interface) bool {
	if t.NumMethods() != 1 || !t.Method(0).Exported() {
		return false
	}
	m, own := t.Method(0), false
	types.TypeString(m.Type(), func(pkg *types.Package) string {
		own = own || load.OutsidePath(pkg.Path()) == ""
		return ""
	})
	conventions := []string{"Read", "Write", "WriteString", "ServeHTTP", "Scan", "Is", "As", "UnmarshalJSON", "UnmarshalText"}
	return !own && (m.Signature().Params().Len() == 0 || slices.Contains(conventions, m.Name()))
}

// offerInterface lets every type that has the interface's methods find it.
func (w *walker) offerInterface(t types.Type) {
	if set := w.methodSet(t); set.hasNodes() {
		interfaces.Export(&w.s.Facts, set.methods[0].key, set)
	}
}

// prove records that a value of one type is used as another, if that is an interface.
func (w *walker) prove(value, target types.Type) {
	named := load.Named(value)
	if named == nil || methodsOf(target) == nil || w.converted[[2]types.Type{named, target}] {
		return
	}
	w.converted[[2]types.Type{named, target}] = true
	ids := w.ids(named.Obj())
	if other := load.Named(target); ids == nil || other != nil && other.Obj() == named.Obj() {
		return
	}
	if set := w.methodSet(target); set.hasNodes() {
		for _, id := range ids {
			proofs.Export(&w.s.Facts, id, set)
		}
	}
}

// methodSet describes an interface, or a named type together with its pointer.
func (w *walker) methodSet(t types.Type) (set methodSet) {
	if named, ok := types.Unalias(t).(*types.Named); ok {
		set.ids = w.ids(named.Obj())
	}
	add := func(m types.Object) {
		set.methods = append(set.methods, method{m.Name(), methodKey(m), w.ids(m)})
	}
	if methods := methodsOf(t); methods != nil {
		set.isInterface = true
		for m := range methods.Methods() {
			add(m)
		}
	} else {
		for selection := range types.NewMethodSet(types.NewPointer(t)).Methods() {
			add(selection.Obj())
		}
	}
	return set
}

func (set methodSet) hasNodes() bool {
	return set.ids != nil || slices.ContainsFunc(set.methods, func(m method) bool { return m.ids != nil })
}

func methodKey(m types.Object) string {
	return strconv.FormatUint(xxhash.Sum64(spell([]byte(m.Id()), m.Type())), 36)
}

// maxSpelling bounds the text of a type, since aliases can spell one of exponential size.
const maxSpelling = 4096

// spell appends a text that is equal for identical types, in whichever check they were made.
func spell(b []byte, t types.Type) []byte {
	if len(b) > maxSpelling {
		return b
	}
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		b = append(b, 'b', byte(t.Kind()))
	case *types.TypeParam:
		b = append(b, 'p', byte(t.Index()))
	case *types.Named:
		if pkg := t.Obj().Pkg(); pkg != nil {
			b = append(b, pkg.Path()...)
		}
		b = append(append(b, '.'), t.Obj().Name()...)
		for arg := range t.TypeArgs().Types() {
			b = spell(b, arg)
		}
	case *types.Pointer:
		b = spell(append(b, '*'), t.Elem())
	case *types.Slice:
		b = spell(append(b, '['), t.Elem())
	case *types.Array:
		b = spell(strconv.AppendInt(append(b, '['), t.Len(), 10), t.Elem())
	case *types.Chan:
		b = spell(append(b, 'c', byte(t.Dir())), t.Elem())
	case *types.Map:
		b = spell(spell(append(b, 'm'), t.Key()), t.Elem())
	case *types.Signature:
		b = spell(spell(strconv.AppendBool(b, t.Variadic()), t.Params()), t.Results())
	case *types.Tuple:
		for v := range t.Variables() {
			b = spell(b, v.Type())
		}
	case *types.Struct:
		for f := range t.Fields() {
			b = append(append(b, 's'), f.Name()...)
		}
	case *types.Interface:
		for m := range t.Methods() {
			b = spell(append(b, m.Id()...), m.Type())
		}
	}
	return append(b, ';')
}

// linkImplementers adds the edges from a file's types and their methods to the interfaces that they
// implement: exact where some code uses the one as the other, and otherwise inferred.
func linkImplementers(s *lang.Scope, sets []methodSet) {
	linked := map[[2]string]bool{}
	link := func(from, to []string, proved bool) {
		for _, f := range from {
			for _, t := range to {
				if linked[[2]string{f, t}] || slices.Contains(to, f) {
					continue
				}
				if linked[[2]string{f, t}] = true; proved {
					s.Exact(f, graph.Implements, t, 0)
				} else {
					s.Infer(f, graph.Implements, t, 0, "go-method-set")
				}
			}
		}
	}
	// A proof has compiled, so names suffice: the signatures of generic methods differ.
	match := func(set, wanted methodSet, proved bool) {
		having := make([]method, len(wanted.methods))
		for i, want := range wanted.methods {
			at := slices.IndexFunc(set.methods, func(m method) bool { return m.key == want.key || proved && m.name == want.name })
			if at < 0 {
				return
			}
			having[i] = set.methods[at]
		}
		link(set.ids, wanted.ids, proved)
		for i, want := range wanted.methods {
			link(having[i].ids, want.ids, proved)
		}
	}
	for _, set := range sets {
		for _, proof := range proofs.Lookup(s, set.ids[0]) {
			match(set, proof.Value, true)
		}
	}
	for _, set := range sets {
		for _, m := range set.methods {
			if set.isInterface {
				break
			}
			for _, found := range interfaces.Lookup(s, m.key) {
				match(set, found.Value, false)
			}
		}
	}
}

// MarshalBinary implements [encoding.BinaryMarshaler].
func (set methodSet) MarshalBinary() ([]byte, error) {
	var w pack.Writer
	pack.WriteList(&w, set.ids, w.String)
	w.Bool(set.isInterface)
	pack.WriteList(&w, set.methods, func(m method) {
		w.String(m.name)
		w.String(m.key)
		pack.WriteList(&w, m.ids, w.String)
	})
	return w.Record(), nil
}

// UnmarshalBinary implements [encoding.BinaryUnmarshaler].
func (set *methodSet) UnmarshalBinary(data []byte) error {
	r := pack.NewReader(data)
	set.ids, set.isInterface = pack.ReadList(r, r.String), r.Bool()
	set.methods = pack.ReadList(r, func() method { return method{r.String(), r.String(), pack.ReadList(r, r.String)} })
	return r.Err()
}
