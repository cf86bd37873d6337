// Package typedata stores the exported types of a checked package.
//
// Unlike the compiler's export data, a record names what it uses of other packages and never copies
// it. So a decoded package is never changed by a later decoding and can be shared between
// goroutines, and one record can be decoded against a test variant of its imports.
package typedata

import (
	"go/constant"
	"go/types"

	"github.com/ripple-graph/ripple/internal/pack"
)

// Version changes with the format.
const Version = "1"

// The tags of objects and types.
const (
	tagEnd = iota
	tagConst
	tagVar
	tagFunc
	tagAlias
	tagNamed
	tagBasic
	tagParam
	tagPointer
	tagSlice
	tagArray
	tagMap
	tagChan
	tagStruct
	tagInterface
	tagUnion
)

// maxTypes bounds a record, since aliases can spell a type of exponential size.
const maxTypes = 1 << 21

type encoder struct {
	pack.Writer
	pkg       *types.Package
	qualified func(types.Object) string
	// named lists the package's types that the record mentions.
	named   []*types.Named
	listed  map[*types.Named]bool
	written int
}

// Encode returns the record of a package. It keeps the qualified name of each field and interface method.
func Encode(pkg *types.Package, qualified func(member types.Object) string) []byte {
	e := &encoder{pkg: pkg, qualified: qualified, listed: map[*types.Named]bool{}}
	for _, name := range pkg.Scope().Names() {
		if obj := pkg.Scope().Lookup(name); obj.Exported() {
			e.object(obj)
		}
	}
	e.Int(tagEnd)
	for i := 0; i < len(e.named); i++ {
		e.definition(e.named[i])
	}
	var head pack.Writer
	head.String(pkg.Name())
	pack.WriteList(&head, e.named, func(t *types.Named) {
		head.String(t.Obj().Name())
		head.Int(t.TypeParams().Len())
	})
	head.Bytes(e.Record())
	return head.Record()
}

func (e *encoder) object(obj types.Object) {
	start := func(tag int) { e.Int(tag); e.String(obj.Name()) }
	switch obj := obj.(type) {
	case *types.Const:
		start(tagConst)
		e.typ(obj.Type())
		e.value(obj.Val())
	case *types.Var:
		start(tagVar)
		e.typ(obj.Type())
	case *types.Func:
		start(tagFunc)
		e.typeParams(obj.Signature().TypeParams())
		e.signature(obj.Signature())
	case *types.TypeName:
		if named, ok := obj.Type().(*types.Named); ok && named.Obj() == obj {
			e.list(named)
			return
		}
		start(tagAlias)
		var params *types.TypeParamList
		if alias, ok := obj.Type().(*types.Alias); ok {
			params = alias.TypeParams()
		}
		e.typeParams(params)
		e.typ(obj.Type())
	}
}

func (e *encoder) list(t *types.Named) {
	if !e.listed[t] {
		e.listed[t] = true
		e.named = append(e.named, t)
	}
}

func (e *encoder) definition(t *types.Named) {
	e.constraints(t.TypeParams())
	e.typ(t.Underlying())
	e.Int(t.NumMethods())
	for m := range t.Methods() {
		e.String(m.Name())
		_, pointer := types.Unalias(m.Signature().Recv().Type()).(*types.Pointer)
		e.Bool(pointer)
		e.typeParams(m.Signature().RecvTypeParams())
		e.signature(m.Signature())
	}
}

func (e *encoder) typeParams(params *types.TypeParamList) {
	e.Int(params.Len())
	e.constraints(params)
}

func (e *encoder) constraints(params *types.TypeParamList) {
	for p := range params.TypeParams() {
		e.typ(p.Constraint())
	}
}

func (e *encoder) signature(s *types.Signature) {
	for _, tuple := range [...]*types.Tuple{s.Params(), s.Results()} {
		e.Int(tuple.Len())
		for v := range tuple.Variables() {
			e.typ(v.Type())
		}
	}
	e.Bool(s.Variadic())
}

func (e *encoder) typ(t types.Type) {
	if e.written++; e.written > maxTypes {
		t = nil
	}
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		e.Int(tagBasic)
		e.Int(int(t.Kind()))
	case *types.Named:
		e.reference(t)
	case *types.TypeParam:
		e.Int(tagParam)
		e.Int(t.Index())
	case *types.Pointer:
		e.Int(tagPointer)
		e.typ(t.Elem())
	case *types.Slice:
		e.Int(tagSlice)
		e.typ(t.Elem())
	case *types.Array:
		e.Int(tagArray)
		e.typ(t.Elem())
		e.Uint(uint64(t.Len()))
	case *types.Map:
		e.Int(tagMap)
		e.typ(t.Key())
		e.typ(t.Elem())
	case *types.Chan:
		e.Int(tagChan)
		e.Int(int(t.Dir()))
		e.typ(t.Elem())
	case *types.Signature:
		e.Int(tagFunc)
		e.signature(t)
	case *types.Struct:
		e.fields(t)
	case *types.Interface:
		e.Int(tagInterface)
		e.Int(t.NumExplicitMethods())
		for m := range t.ExplicitMethods() {
			e.member(m)
			e.signature(m.Signature())
		}
		e.Int(t.NumEmbeddeds())
		for embedded := range t.EmbeddedTypes() {
			e.typ(embedded)
		}
	case *types.Union:
		e.Int(tagUnion)
		e.Int(t.Len())
		for term := range t.Terms() {
			e.Bool(term.Tilde())
			e.typ(term.Type())
		}
	default:
		e.Int(tagEnd)
	}
}

func (e *encoder) reference(t *types.Named) {
	obj := t.Obj()
	if obj.Pkg() == e.pkg && e.pkg.Scope().Lookup(obj.Name()) == obj {
		e.list(t.Origin())
	}
	e.Int(tagNamed)
	e.home(obj)
	e.String(obj.Name())
	e.Int(t.TypeArgs().Len())
	for arg := range t.TypeArgs().Types() {
		e.typ(arg)
	}
}

// fields leaves out the types of those that no importer can reach, and with them most imports.
func (e *encoder) fields(t *types.Struct) {
	e.Int(tagStruct)
	e.Int(t.NumFields())
	for i := range t.NumFields() {
		f := t.Field(i)
		e.member(f)
		e.Bool(f.Embedded())
		e.String(t.Tag(i))
		if f.Exported() || f.Embedded() {
			e.typ(f.Type())
		} else {
			e.typ(types.Typ[types.Int])
		}
	}
}

func (e *encoder) member(obj types.Object) {
	e.String(e.qualified(obj))
	e.home(obj)
	e.String(obj.Name())
}

func (e *encoder) home(obj types.Object) {
	if obj.Pkg() == nil {
		e.String("")
	} else {
		e.String(obj.Pkg().Path())
	}
}

func (e *encoder) value(v constant.Value) {
	e.Int(int(v.Kind()))
	switch v.Kind() {
	case constant.Bool:
		e.Bool(constant.BoolVal(v))
	case constant.String:
		e.String(constant.StringVal(v))
	case constant.Int, constant.Float:
		e.String(v.ExactString())
	case constant.Complex:
		e.value(constant.Real(v))
		e.value(constant.Imag(v))
	}
}
