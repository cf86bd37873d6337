package orm

import (
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
)

// A grammar says how a library nests the names of fields in objects. It is an index into grammars.
type grammar uint8

const (
	plainGrammar grammar = iota
	prismaGrammar
	typeORMGrammar
	drizzleGrammar
	djangoGrammar
)

var grammars = [...]struct {
	// options lists the keys that come first in a query's object and in that of a relation. Those
	// that are not operators too hold no fields.
	options string
	// operators lists the keys whose values hold more fields of the same model, and writers those that store them.
	operators, writers string
	// lists names the operators whose values may be strings that name fields.
	lists string
}{
	prismaGrammar: {
		options: prismaClauses + " take skip skipDuplicates relationLoadStrategy",
		operators: prismaClauses + " AND OR NOT some every none is isNot connect disconnect connectOrCreate set upsert " +
			"createMany updateMany delete deleteMany _all _relevance",
		writers: "data create update",
		lists:   "distinct by",
	},
	typeORMGrammar: {
		options:   "where select order relations skip take cache lock join withDeleted comment transaction loadEagerRelations loadRelationIds relationLoadStrategy",
		operators: "where select order relations",
		lists:     "select relations",
	},
	drizzleGrammar: {options: "columns with where orderBy extras limit offset", operators: "columns with"},
	djangoGrammar:  {},
}

// A nesting is a position in the object of a query.
type nesting struct {
	Grammar grammar `json:"grammar,omitempty"`
	// Options means that the keys here are the query's options, and Spells that a string names a field.
	Options bool `json:"options,omitempty"`
	Spells  bool `json:"spells,omitempty"`
	Write   bool `json:"write,omitempty"`
}

// names returns the fields that an object at this position names. From holds the call.
func (at nesting) names(from string, e lang.Expr) []name { return at.read(keys(from, e, 0)) }

// read gives the keys of an object their meaning at this position.
func (at nesting) read(keys []name) (names []name) {
	g := &grammars[at.Grammar]
	for _, n := range keys {
		switch n.Write = at.Write; {
		case n.Opening != nil:
			n.Opening = &opening{n.Opening.Parameter, n.Opening.Members, at}
		case n.Spelled && !at.Spells:
			continue
		case n.Spelled:
			n = n.split(".", "")
		case at.Grammar == djangoGrammar:
			n.Below = nil
			n = n.split("__", djangoLookups)
		default:
			below := at
			n.Operator = isOneOf(n.Text, g.operators) || isOneOf(n.Text, g.options)
			if n.Reserved = at.Options && isOneOf(n.Text, g.options); n.Reserved && !isOneOf(n.Text, g.operators) {
				continue
			}
			below.Options, below.Spells = !n.Operator, n.Reserved && isOneOf(n.Text, g.lists)
			below.Write = n.Operator && isOneOf(n.Text, g.writers) || at.Write && !n.Operator
			n.Below = below.read(n.Below)
		}
		names = append(names, n)
	}
	return names
}

// maxKeys bounds the expressions that are visited for one object.
const maxKeys = 2000

// keys returns the keys and strings of an object and of those in it, through lists, spreads and
// branches. Where a parameter stands for a part of it, there is an opening.
func keys(from string, e lang.Expr, depth int) []name {
	budget := maxKeys
	var visit func(e lang.Expr, depth int) []name
	visit = func(e lang.Expr, depth int) (names []name) {
		if budget--; e == nil || depth > maxNesting || budget < 0 {
			return nil
		}
		if n, ok := spelledName(from, e); ok {
			n.Spelled = true
			return []name{n}
		}
		members := items(e)
		for _, member := range members {
			if member.Name == "" {
				names = append(names, visit(member.Expr, depth+1)...)
				continue
			}
			n := keyName(from, member)
			n.Below = visit(member.Expr, depth+1)
			names = append(names, n)
		}
		if members != nil {
			return names
		}
		parts := alternatives(e)
		if call := e.Call(); call != nil && isOneOf(call.Name, "model_dump dict") && call.Receiver != nil {
			return declaredKeys(call.Receiver)
		} else if call != nil && isOneOf(call.Name, "map flatMap") {
			parts = append(parts, call.Arg(0))
		}
		if open, ok := openingAt(e); ok {
			return append(declaredKeys(e), name{Opening: open})
		}
		for _, part := range parts {
			names = append(names, visit(part, depth+1)...)
		}
		if names == nil {
			return declaredKeys(e)
		}
		return names
	}
	return visit(e, depth)
}

// declaredKeys returns the fields of a value's type, such as the class of a request's body.
func declaredKeys(e lang.Expr) (names []name) {
	t := e.Type()
	if t.Outside == "[]" && len(t.Args) == 1 {
		t = t.Args[0]
	}
	if t.Class == nil || decorator(t.Class.Decorators(), "Entity") != nil || isTrue(option(t.Class.Options(), "table")) {
		return nil
	}
	for _, c := range withBases(t.Class, nil) {
		for _, f := range c.Fields() {
			if strings.HasPrefix(f.ID, "code:") {
				names = append(names, name{Text: f.Name, From: f.ID, Declared: true})
			}
		}
	}
	return names
}

// withoutStrings keeps the keys and openings.
func withoutStrings(names []name) []name {
	names = slices.DeleteFunc(names, func(n name) bool { return n.Spelled })
	for i := range names {
		names[i].Below = withoutStrings(names[i].Below)
	}
	return names
}
