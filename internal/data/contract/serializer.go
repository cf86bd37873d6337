package contract

import (
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// A meta is what the Meta class of a serializer says, in Django REST framework and marshmallow.
type meta struct {
	model lang.Class
	// lists holds the options that list fields by name.
	lists []lang.Field
}

func serializerMeta(class lang.Class) (m meta) {
	nested := class.Nested("Meta")
	if nested == nil {
		return m
	}
	for _, option := range nested.Fields() {
		switch {
		case option.Value == nil:
		case option.Name == "model":
			m.model = option.Value.Type().Class
		case option.Name == "exclude" || strings.HasSuffix(option.Name, "fields") || option.Name == "extra_kwargs":
			m.lists = append(m.lists, option)
		}
	}
	return m
}

// listed returns the name that an item of a list, or an entry of a dictionary, spells.
func listed(item lang.Arg) string {
	if text, ok := item.Text(); ok && item.Name == "" {
		return text.Value
	}
	return item.Name
}

// omits reports whether the serializer leaves out a field of its model.
func (m meta) omits(f Field) bool {
	return slices.ContainsFunc(m.lists, func(list lang.Field) bool {
		items := list.Value.Items()
		named := slices.ContainsFunc(items, func(item lang.Arg) bool { return listed(item) == f.Name })
		return list.Name == "exclude" && named || list.Name == "fields" && items != nil && !named
	})
}

// observeSerializer binds the names in a serializer to its model's fields.
func observeSerializer(s *lang.Scope, class lang.Class) {
	m := serializerMeta(class)
	if m.model == nil {
		return
	}
	const rule = "field of the serializer's model"
	for _, list := range m.lists {
		for _, item := range list.Value.Items() {
			for _, owner := range []lang.Class{class, m.model} {
				if id := fieldID(owner, listed(item), maxNesting); id != "" {
					s.Infer(list.ID, graph.Uses, id, item.Line(), rule)
					break
				}
			}
		}
	}
	for _, f := range class.Fields() {
		name, edge := f.Name, graph.Mirrors
		for _, call := range options(f) {
			if source := call.Arg(-1, "source"); source != nil {
				name, _, _ = strings.Cut(listed(lang.Arg{Expr: source}), ".")
				edge = graph.Uses
			}
		}
		if id := fieldID(m.model, name, maxNesting); id != "" {
			s.Infer(f.ID, edge, id, f.Line, rule)
		}
	}
}

// fieldID returns the id of a class's field, which may be inherited, or "".
func fieldID(class lang.Class, name string, depth int) string {
	for _, f := range class.Fields() {
		if f.Name == name {
			return f.ID
		}
	}
	for _, base := range class.Bases() {
		if base.Class != nil && depth > 0 {
			if id := fieldID(base.Class, name, depth-1); id != "" {
				return id
			}
		}
	}
	return ""
}

// A conversion fills one Pydantic model from another, field by field.
type conversion struct{ To, From Type }

const conversionTopic lang.Topic[conversion] = "contract/conversion"

func observeConversion(s *lang.Scope, call *lang.Call) {
	if call.Receiver == nil || call.Arg(0) == nil {
		return
	}
	d := NewDescriber(s)
	to := d.Value(call.From, call.Receiver)
	Convert(&s.Facts, to, d.Value(call.From, call.Arg(0)))
	Convert(&s.Facts, to, d.Value(call.From, call.Arg(-1, "update")))
}

// Convert notes that a framework fills a model from a value's fields of the same names.
func Convert(out *lang.Facts, to, from Type) {
	if to.ID != "" && from.Known() {
		conversionTopic.Mention(out, conversion{to, from})
	}
}

func linkConversions(s *lang.Scope, conversions []conversion) {
	for _, c := range conversions {
		Join(s, c.To, c.From, "one model is filled from the other")
	}
}
