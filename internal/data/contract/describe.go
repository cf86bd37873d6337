package contract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
)

// A Describer turns the types and values of one file into what they are on the wire. It declares
// the shape of each class that it meets, so classes that never reach a wire cost nothing.
type Describer struct {
	s        *lang.Scope
	declared map[string]bool
}

// NewDescriber returns a describer for the scope's file.
func NewDescriber(s *lang.Scope) *Describer { return &Describer{s, map[string]bool{}} }

// maxNesting bounds the depth of literals, of nameless types and of a class's bases.
const maxNesting = 6

// maxChain bounds the calls that are looked through on the way to a value.
const maxChain = 16

// Type returns what a type is on the wire. An outside type with arguments, such as a list, a map or
// a promise, stands for the first of them that has fields. The user is the node that spells the type.
func (d *Describer) Type(user string, t lang.Type) Type { return d.named(user, t, maxNesting) }

func (d *Describer) named(user string, t lang.Type, depth int) Type {
	switch {
	case depth == 0:
		return Type{}
	case t.Class == nil:
		for _, arg := range t.Args {
			if inner := d.named(user, arg, depth); inner.Known() {
				return inner
			}
		}
		return Type{}
	case t.Class.ID() == "":
		return Type{Fields: d.fields(user, t.Class, depth-1)}
	}
	id := spelling(t)
	if !d.declared[id] {
		d.declared[id] = true
		shape := Type{Fields: d.fields(t.Class.ID(), t.Class, maxNesting)}.Unplaced()
		Declare(&d.s.Facts, id, Shape{Fields: shape.Fields})
	}
	return Type{ID: id}
}

// spelling tells apart the instances of a generic class.
func spelling(t lang.Type) string {
	name := t.ID + t.Outside
	if t.Class != nil {
		if name = t.Class.ID(); name == "" {
			for _, f := range t.Class.Fields() {
				name += f.ID + " " + f.Name + ";"
			}
		}
	}
	for _, arg := range t.Args {
		name += "[" + spelling(arg) + "]"
	}
	return name
}

func (d *Describer) fields(user string, class lang.Class, depth int) (fields []Field) {
	if depth == 0 {
		return nil
	}
	own := class.Fields()
	for _, f := range own {
		if name := wireName(f, strings.HasSuffix(d.s.Path, ".go")); name != "" {
			field := Field{ID: f.ID, Name: name, Type: d.named(user, heldType(f), depth)}
			if f.ID == "" {
				field.User, field.Line = user, f.Line
			}
			fields = append(fields, field)
		}
	}
	for _, base := range class.Bases() {
		// Go nests an embedded struct whose tag names it.
		nested := func(f lang.Field) bool { return f.Name == LastName(base.Symbol.ID) && tagged(f, "json") != "" }
		if base.Class != nil && !slices.ContainsFunc(own, nested) {
			fields = inherit(fields, d.fields(user, base.Class, depth-1))
		}
	}
	if meta := serializerMeta(class); meta.model != nil {
		fields = inherit(fields, slices.DeleteFunc(d.fields(user, meta.model, depth-1), meta.omits))
	}
	return fields
}

// Value returns the type of the value that an expression, which may be nil, holds or encodes.
// The user is the node that holds the expression.
func (d *Describer) Value(user string, e lang.Expr) Type { return d.value(user, e, maxNesting) }

func (d *Describer) value(user string, e lang.Expr, depth int) Type {
	if e == nil || depth == 0 {
		return Type{}
	}
	for range maxChain {
		encoded := encodedBy(e.Call())
		if encoded == nil {
			break
		}
		e = encoded
	}
	items, declared := e.Items(), e.Type()
	var t Type
	// A list or a dictionary that is spelt out says more than its type does.
	if len(items) == 0 || declared.Class != nil {
		t = d.Type(user, declared)
	}
	if !t.Known() && len(items) == 0 {
		t.Origin = e.Origin()
	}
	for _, item := range items {
		inner := d.value(user, item.Expr, depth-1)
		if item.Name == "" && t.IsZero() {
			return inner
		}
		t = t.with(Field{Name: item.Name, Type: inner, User: user, Line: item.Line()})
	}
	return t
}

// with adds what a literal says about one of the type's members.
func (t Type) with(member Field) Type {
	i := slices.IndexFunc(t.Fields, func(f Field) bool { return strings.EqualFold(f.Name, member.Name) })
	switch {
	case member.Name == "", t.ID != "" && member.Type.IsZero():
	case i < 0:
		t.Fields = append(t.Fields, member)
	case !member.Type.IsZero():
		t.Fields[i].Type = member.Type
	}
	return t
}

// encodedBy returns the value that a call only puts in another form, or nil.
func encodedBy(call *lang.Call) lang.Expr {
	if call == nil {
		return nil
	}
	switch call.Name {
	case "stringify", "Marshal", "MarshalIndent", "dumps", "jsonify", "jsonable_encoder", "asdict", "JSONResponse", "JsonResponse",
		"NewBuffer", "NewBufferString", "NewReader", "NopCloser", "URLSearchParams":
		if call.Callee.ID == "" {
			return call.Arg(0, "content")
		}
	case "model_dump", "model_dump_json", "dict", "dump", "model_validate", "from_orm":
		return call.Receiver
	}
	return queriedBy(call)
}

// queriedBy returns what names the model whose rows a call of SQLAlchemy or Django yields, or nil.
func queriedBy(call *lang.Call) lang.Expr {
	if !strings.HasPrefix(call.Callee.Outside, "sql") && !strings.HasPrefix(call.Callee.Outside, "django") {
		return nil
	}
	switch call.Name {
	case "get", "get_one", "get_object_or_404", "select", "query", "exec", "execute", "scalar", "scalars":
		return cmp.Or(call.Arg(0), call.Receiver)
	case "first", "one", "one_or_none", "scalar_one", "scalar_one_or_none", "all", "where", "filter", "filter_by", "order_by", "limit", "offset":
		return call.Receiver
	}
	return nil
}

// Members returns the fields of a type, or of the first of its arguments that has any.
func (d *Describer) Members(user string, t lang.Type) []Field {
	if t.Class != nil {
		return d.fields(user, t.Class, maxNesting)
	}
	for _, arg := range t.Args {
		if fields := d.Members(user, arg); fields != nil {
			return fields
		}
	}
	return nil
}
