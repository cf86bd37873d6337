package contract

import (
	"slices"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// Mirror joins the fields of a type with those of whichever candidates it fits best, by wire name
// and at any depth. The caller vouches that they meet on the wire, and the rule says how.
//
// Either side may have an envelope around what the other describes, such as {"data": ...}, since
// clients often take it off in one shared place.
func Mirror(s *lang.Scope, t Type, candidates []Type, rule string) {
	m := mirroring{s, rule, map[[2]string]bool{}}
	var direct, wrapped []pair
	for _, c := range candidates {
		direct = append(direct, pair{t, c})
		for _, f := range FieldsOf(s, c) {
			wrapped = append(wrapped, pair{t, f.Type})
		}
		for _, f := range FieldsOf(s, t) {
			wrapped = append(wrapped, pair{f.Type, c})
		}
	}
	fitting := Best(direct, m.fit)
	if fitting == nil {
		fitting = Best(slices.DeleteFunc(wrapped, func(p pair) bool { return !m.isWhole(p) }), m.fit)
	}
	for _, p := range fitting {
		m.join(p)
	}
}

// Join joins the fields of two types that are known to stand for one message.
func Join(s *lang.Scope, a, b Type, rule string) {
	mirroring{s, rule, map[[2]string]bool{}}.join(pair{a, b})
}

type pair struct{ a, b Type }

type mirroring struct {
	*lang.Scope
	rule string
	// seen holds the pairs of shapes that are joined, since types may contain themselves.
	seen map[[2]string]bool
}

// overlap returns how many names the types share, and how many each has.
func (m mirroring) overlap(p pair) (shared, inA, inB int) {
	a, b := FieldsOf(m.Scope, p.a), FieldsOf(m.Scope, p.b)
	for _, f := range a {
		if _, ok := Find(b, f.Name); ok {
			shared++
		}
	}
	return shared, len(a), len(b)
}

// fit scores a pair by the names that it shares. It rules out types that share no more than a
// namesake or two: less than half of the smaller one.
func (m mirroring) fit(p pair) int {
	shared, inA, inB := m.overlap(p)
	if shared == 0 || 2*shared < min(inA, inB) {
		return -1
	}
	return shared
}

// isWhole asks more of what is found inside an envelope: most of the names of both types.
func (m mirroring) isWhole(p pair) bool {
	shared, inA, inB := m.overlap(p)
	return 2*shared > max(inA, inB) || shared > 1 && shared == min(inA, inB)
}

func (m mirroring) join(p pair) {
	if p.a.ID != "" && p.a.ID == p.b.ID && p.a.Fields == nil && p.b.Fields == nil {
		return
	}
	if ids := [2]string{p.a.ID, p.b.ID}; p.a.Fields == nil && p.b.Fields == nil {
		if m.seen[ids] {
			return
		}
		m.seen[ids] = true
	}
	others := FieldsOf(m.Scope, p.b)
	for _, a := range FieldsOf(m.Scope, p.a) {
		b, ok := Find(others, a.Name)
		if !ok {
			continue
		}
		m.joinFields(a, b)
		m.join(pair{a.Type, b.Type})
	}
}

func (m mirroring) joinFields(a, b Field) {
	switch {
	case a.ID == b.ID:
	case a.ID == "":
		m.Infer(a.User, graph.Uses, b.ID, a.Line, m.rule)
	case b.ID == "":
		m.Infer(b.User, graph.Uses, a.ID, b.Line, m.rule)
	default:
		m.Infer(a.ID, graph.Mirrors, b.ID, 0, m.rule)
	}
}

// At returns the field to which a path of names leads in a value of the type. No names lead to a
// nameless field that holds the whole.
func At(s *lang.Scope, t Type, path []string) (Field, bool) {
	f := Field{Type: t}
	for _, name := range path {
		var ok bool
		if f, ok = Find(FieldsOf(s, f.Type), name); !ok {
			return Field{}, false
		}
	}
	return f, true
}

// Carry makes a node, such as a route, depend on every declared field that the types have at any
// depth. It spells none of them, so it survives their renaming.
func Carry(s *lang.Scope, carrier string, types []Type, line int) {
	seen := map[[2]string]bool{}
	for queue := slices.Clone(types); len(queue) > 0; queue = queue[1:] {
		for _, f := range FieldsOf(s, queue[0]) {
			if key := [2]string{f.ID, f.Type.ID}; f.ID != "" || f.Type.ID != "" {
				if seen[key] {
					continue
				}
				seen[key] = true
			}
			if f.ID != "" {
				s.Edges = append(s.Edges, graph.Edge{
					From: carrier, Type: graph.Uses, To: f.ID, Line: line, Implicit: true,
					Confidence: graph.Inferred, Rule: "field of the route's request or response",
				})
			}
			queue = append(queue, f.Type)
		}
	}
}

// A Read is a place where code takes a part out of a value that has no type, and perhaps gives it one.
type Read struct {
	From string   `json:"f"`
	Line int      `json:"l,omitempty"`
	Path []string `json:"p,omitempty"`
	Type Type     `json:"t,omitzero"`
}

// Bind joins the read to what it finds in the types that the value may have, and reports whether it finds anything.
func (r Read) Bind(s *lang.Scope, candidates []Type, rule string) bool {
	var found []Type
	for _, t := range candidates {
		if f, ok := At(s, t, r.Path); ok {
			if found = append(found, f.Type); f.ID != "" {
				s.Infer(r.From, graph.Uses, f.ID, r.Line, rule)
			}
		}
	}
	if r.Type.Known() {
		Mirror(s, r.Type, found, rule)
	}
	return found != nil
}
