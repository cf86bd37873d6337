package typedata

import (
	"go/constant"
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"github.com/ripple-graph/ripple/internal/pack"
)

// Links is what a record needs from outside itself.
type Links struct {
	// Package returns the package with the path, in whose scope the named type is then looked up.
	Package func(path, typeName string) *types.Package
	// Position returns the position to give a field or an interface method with the qualified name.
	Position func(qualified string) token.Pos
}

type decoder struct {
	*pack.Reader
	Links
	pkg *types.Package
	// params holds the type parameters of the declaration that is being read.
	params []*types.TypeParam
	// Constraints and interfaces can be completed only when all named types are.
	bounds     []func()
	interfaces []*types.Interface
}

// Decode returns the package that Encode recorded.
func Decode(path string, record []byte, links Links) *types.Package {
	head := pack.NewReader(record)
	d := &decoder{Links: links, pkg: types.NewPackage(path, head.String())}
	named := pack.ReadList(head, func() *types.Named {
		t := types.NewNamed(types.NewTypeName(token.NoPos, d.pkg, head.String(), nil), nil, nil)
		t.SetTypeParams(d.newParams(head.Int()))
		d.pkg.Scope().Insert(t.Obj())
		return t
	})
	d.Reader = pack.NewReader(head.Bytes())
	for tag := d.Int(); tag != tagEnd; tag = d.Int() {
		d.pkg.Scope().Insert(d.object(tag, d.String()))
	}
	for _, t := range named {
		d.definition(t)
	}
	for _, bind := range d.bounds {
		bind()
	}
	for _, t := range d.interfaces {
		t.Complete()
	}
	d.pkg.MarkComplete()
	return d.pkg
}

func (d *decoder) object(tag int, name string) types.Object {
	switch tag {
	case tagConst:
		return types.NewConst(token.NoPos, d.pkg, name, d.typ(), d.value())
	case tagVar:
		return types.NewVar(token.NoPos, d.pkg, name, d.typ())
	case tagFunc:
		return types.NewFunc(token.NoPos, d.pkg, name, d.signature(nil, nil, d.typeParams()))
	}
	obj, params := types.NewTypeName(token.NoPos, d.pkg, name, nil), d.typeParams()
	types.NewAlias(obj, d.typ()).SetTypeParams(params)
	return obj
}

func (d *decoder) definition(t *types.Named) {
	d.params = nil
	for p := range t.TypeParams().TypeParams() {
		d.params = append(d.params, p)
	}
	d.constraints()
	t.SetUnderlying(d.typ())
	for range d.Len() {
		name, pointer, params := d.String(), d.Bool(), d.typeParams()
		args := make([]types.Type, len(params))
		for i, p := range params {
			args[i] = p
		}
		receiver := instantiate(t, args)
		if pointer {
			receiver = types.NewPointer(receiver)
		}
		t.AddMethod(types.NewFunc(token.NoPos, d.pkg, name, d.signature(types.NewParam(token.NoPos, d.pkg, "", receiver), params, nil)))
	}
}

func (d *decoder) newParams(n int) (params []*types.TypeParam) {
	for i := range n {
		params = append(params, types.NewTypeParam(types.NewTypeName(token.NoPos, d.pkg, "T"+strconv.Itoa(i), nil), nil))
	}
	return params
}

func (d *decoder) typeParams() []*types.TypeParam {
	d.params = d.newParams(d.Int())
	d.constraints()
	return d.params
}

func (d *decoder) constraints() {
	for _, p := range d.params {
		bound := d.typ()
		d.bounds = append(d.bounds, func() { p.SetConstraint(bound) })
	}
}

func (d *decoder) signature(receiver *types.Var, receiverParams, params []*types.TypeParam) *types.Signature {
	variable := func() *types.Var { return types.NewParam(token.NoPos, d.pkg, "", d.typ()) }
	in, out := pack.ReadList(d.Reader, variable), pack.ReadList(d.Reader, variable)
	variadic := d.Bool()
	if variadic {
		_, variadic = in[len(in)-1].Type().(*types.Slice)
	}
	return types.NewSignatureType(receiver, receiverParams, params, types.NewTuple(in...), types.NewTuple(out...), variadic)
}

func (d *decoder) typ() types.Type {
	switch d.Int() {
	case tagBasic:
		return types.Typ[d.Int()]
	case tagNamed:
		return d.reference()
	case tagParam:
		if i := d.Int(); 0 <= i && i < len(d.params) {
			return d.params[i]
		}
	case tagPointer:
		return types.NewPointer(d.typ())
	case tagSlice:
		return types.NewSlice(d.typ())
	case tagArray:
		return types.NewArray(d.typ(), int64(d.Uint()))
	case tagMap:
		return types.NewMap(d.typ(), d.typ())
	case tagChan:
		return types.NewChan(types.ChanDir(d.Int()), d.typ())
	case tagFunc:
		return d.signature(nil, nil, nil)
	case tagStruct:
		var tags []string
		fields := pack.ReadList(d.Reader, func() *types.Var {
			pos, pkg, name, embedded := d.Position(d.String()), d.home(d.String(), ""), d.String(), d.Bool()
			tags = append(tags, d.String())
			return types.NewField(pos, pkg, name, d.typ(), embedded)
		})
		return types.NewStruct(fields, tags)
	case tagInterface:
		methods := pack.ReadList(d.Reader, func() *types.Func {
			return types.NewFunc(d.Position(d.String()), d.home(d.String(), ""), d.String(), d.signature(nil, nil, nil))
		})
		t := types.NewInterfaceType(methods, pack.ReadList(d.Reader, d.typ))
		d.interfaces = append(d.interfaces, t)
		return t
	case tagUnion:
		return types.NewUnion(pack.ReadList(d.Reader, func() *types.Term { return types.NewTerm(d.Bool(), d.typ()) }))
	}
	return types.Typ[types.Invalid]
}

func (d *decoder) reference() types.Type {
	path, name, args := d.String(), d.String(), pack.ReadList(d.Reader, d.typ)
	scope := types.Universe
	if pkg := d.home(path, name); pkg != nil {
		scope = pkg.Scope()
	}
	if obj, ok := scope.Lookup(name).(*types.TypeName); ok {
		if t, ok := obj.Type().(*types.Named); ok {
			return instantiate(t, args)
		}
	}
	return types.Typ[types.Invalid]
}

func (d *decoder) home(path, typeName string) *types.Package {
	switch path {
	case "":
		return nil
	case d.pkg.Path():
		return d.pkg
	}
	return d.Package(path, typeName)
}

func instantiate(t *types.Named, args []types.Type) types.Type {
	if len(args) == 0 {
		return t
	}
	if len(args) == t.TypeParams().Len() {
		if instance, err := types.Instantiate(nil, t, args, false); err == nil {
			return instance
		}
	}
	return types.Typ[types.Invalid]
}

func (d *decoder) value() constant.Value {
	switch constant.Kind(d.Int()) {
	case constant.Bool:
		return constant.MakeBool(d.Bool())
	case constant.String:
		return constant.MakeString(d.String())
	case constant.Int:
		return constant.MakeFromLiteral(d.String(), token.INT, 0)
	case constant.Float:
		above, below, fraction := strings.Cut(d.String(), "/")
		v := constant.MakeFromLiteral(above, token.FLOAT, 0)
		if fraction {
			v = constant.BinaryOp(v, token.QUO, constant.MakeFromLiteral(below, token.FLOAT, 0))
		}
		return v
	case constant.Complex:
		return constant.BinaryOp(d.value(), token.ADD, constant.MakeImag(d.value()))
	}
	return constant.MakeUnknown()
}
