package contract

import (
	"slices"

	"github.com/ripple-graph/ripple/internal/lang"
)

// A Type is what is known of a value on the wire. A list or a map counts as its element.
type Type struct {
	// ID is that of a [Shape], if the value has one.
	ID string `json:"i,omitempty"`
	// Fields holds the members of a literal or of a nameless type. Beside an ID, it holds what a
	// literal puts in that shape's untyped fields.
	Fields []Field `json:"f,omitempty"`
	// Origin is set for a value of no known type, which a caller may supply.
	Origin string `json:"o,omitempty"`
}

// A Field is a member of a message: one that is declared, or a key that some code spells.
type Field struct {
	// ID is the node of a declared field.
	ID string `json:"i,omitempty"`
	// Name is the name on the wire.
	Name string `json:"n"`
	Type Type   `json:"t,omitzero"`
	// User is the node that spells a key. Line is where, if that is in the file being linked.
	User string `json:"u,omitempty"`
	Line int    `json:"l,omitempty"`
}

// Known reports whether the type may have fields.
func (t Type) Known() bool { return t.ID != "" || len(t.Fields) > 0 }

// IsZero reports whether the type says nothing, now or after [Type.Bind].
func (t Type) IsZero() bool { return !t.Known() && t.Origin == "" }

// Bind returns the type with what callers supply in place of its origins.
func (t Type) Bind(supplied func(origin string) Type) Type {
	if t.Origin != "" {
		return supplied(t.Origin)
	}
	return t.mapFields(func(f Field) Field {
		f.Type = f.Type.Bind(supplied)
		return f
	})
}

// Unplaced returns the type without lines, as other files may see it.
func (t Type) Unplaced() Type {
	return t.mapFields(func(f Field) Field {
		f.Type, f.Line = f.Type.Unplaced(), 0
		return f
	})
}

func (t Type) mapFields(change func(Field) Field) Type {
	t.Fields = slices.Clone(t.Fields)
	for i, f := range t.Fields {
		t.Fields[i] = change(f)
	}
	return t
}

// A Shape is the fields of a class or of a schema's message.
type Shape struct {
	Fields []Field `json:"f,omitempty"`
	// Bases holds the shapes whose fields this one has too, unless it declares their names itself.
	Bases []Type `json:"b,omitempty"`
}

const shapeTopic lang.Topic[Shape] = "contract/shape"

// Declare makes a shape known to the linkers under an id, which need not be a node's.
func Declare(out *lang.Facts, id string, shape Shape) {
	if len(shape.Fields)+len(shape.Bases) > 0 {
		shapeTopic.Export(out, id, shape)
	}
}

// FieldsOf returns the fields that a value of the type has on the wire, with the inherited ones.
func FieldsOf(s *lang.Scope, t Type) []Field { return fieldsOf(s, t, nil) }

func fieldsOf(s *lang.Scope, t Type, heirs []string) []Field {
	if t.ID == "" {
		return t.Fields
	}
	if slices.Contains(heirs, t.ID) {
		return nil
	}
	// Every file that puts a class on the wire declares it, and all say the same.
	shape := lang.Memo(s, string(shapeTopic)+":"+t.ID, func(s *lang.Scope) Shape {
		for _, found := range shapeTopic.Lookup(s, t.ID) {
			return found.Value
		}
		return Shape{}
	})
	fields := slices.Clone(shape.Fields)
	for _, base := range shape.Bases {
		fields = inherit(fields, fieldsOf(s, base, append(heirs, t.ID)))
	}
	for i, f := range fields {
		for _, given := range t.Fields {
			if !f.Type.Known() && given.Name == LastName(f.ID) {
				fields[i].Type = given.Type
			}
		}
	}
	return fields
}

// inherit adds the fields of a base whose names are not taken, and what it knows of the others' types.
func inherit(own, base []Field) []Field {
	for _, f := range base {
		if i := slices.IndexFunc(own, func(taken Field) bool { return taken.Name == f.Name }); i < 0 {
			own = append(own, f)
		} else if !own[i].Type.Known() {
			own[i].Type = f.Type
		}
	}
	return own
}

// SpeltBy returns the type with its keys ascribed to a node inside the one that was said to spell them.
func (t Type) SpeltBy(inner string) Type {
	return t.mapFields(func(f Field) Field {
		if f.Type = f.Type.SpeltBy(inner); f.User != "" {
			f.User = inner
		}
		return f
	})
}
