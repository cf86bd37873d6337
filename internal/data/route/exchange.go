package route

import (
	"maps"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/data/contract"
	"github.com/ripple-graph/ripple/internal/lang"
)

// An exchange is what a function decodes and encodes, itself or through helpers. In a handler these
// are the request and the response; in a client it is the other way round.
type exchange struct {
	Takes   []contract.Type `json:"t,omitempty"`
	Gives   []contract.Type `json:"g,omitempty"`
	Helpers []helper        `json:"h,omitempty"`
}

// A helper is a call that hands the request or the response to a function of the repository.
type helper struct {
	Callee string `json:"c"`
	// Args holds the types of the arguments by their parameters' origins.
	Args map[string]contract.Type `json:"a,omitempty"`
}

const exchangeTopic lang.Topic[exchange] = "route/exchange"

func (x *exchange) add(more exchange) {
	x.Takes, x.Gives = appendTypes(x.Takes, more.Takes...), appendTypes(x.Gives, more.Gives...)
	x.Helpers = append(x.Helpers, more.Helpers...)
}

// appendTypes leaves out the types that say nothing, or nothing new.
func appendTypes(all []contract.Type, more ...contract.Type) []contract.Type {
	for _, t := range more {
		repeats := func(old contract.Type) bool {
			return old.ID == t.ID && old.Origin == t.Origin && old.Fields == nil && t.Fields == nil
		}
		if !t.IsZero() && !slices.ContainsFunc(all, repeats) {
			all = append(all, t)
		}
	}
	return all
}

func mapTypes(types []contract.Type, change func(contract.Type) contract.Type) (changed []contract.Type) {
	for _, t := range types {
		changed = appendTypes(changed, change(t))
	}
	return changed
}

// mapped returns the exchange with each of its types changed.
func (x exchange) mapped(change func(contract.Type) contract.Type) exchange {
	out := exchange{Takes: mapTypes(x.Takes, change), Gives: mapTypes(x.Gives, change)}
	for _, h := range x.Helpers {
		args := map[string]contract.Type{}
		for origin, t := range h.Args {
			args[origin] = change(t)
		}
		out.Helpers = append(out.Helpers, helper{h.Callee, args})
	}
	return out
}

func (r *reader) note(from string, line int, x exchange) {
	r.exchanges = append(r.exchanges, placed[exchange]{from, line, x})
}

func (r *reader) takes(handler string, t contract.Type) {
	r.note(handler, 0, exchange{Takes: []contract.Type{t}})
}

func (r *reader) gives(handler string, t contract.Type) {
	r.note(handler, 0, exchange{Gives: []contract.Type{t}})
}

// exchange reads a call that decodes or encodes a message, or has a helper do so.
func (r *reader) exchange(call *lang.Call, lib library) {
	value := func(position int) []contract.Type {
		return appendTypes(nil, r.types.Value(call.From, call.Arg(position, "data", "content")))
	}
	var x exchange
	switch {
	case call.Callee.ID != "" && r.language == python:
		if mentions(call.Name, "serializer", "schema") {
			x.Takes = appendTypes(nil, r.types.Type(call.From, call.Result.Type()))
			x.Gives = x.Takes
		}
	case call.Callee.ID != "":
		x.Helpers = r.helper(call)
	case r.language == golang:
		if taken, given := goCodec(call, lib); taken >= 0 {
			x.Takes = value(taken)
		} else if given >= 0 {
			x.Gives = value(given)
		}
	case r.language == python && oneOf(call.Name, "jsonify", "JsonResponse", "JSONResponse", "Response"),
		r.language == script && oneOf(call.Name, "json", "send") && call.Receiver != nil && (lib.is(serves) || call.Callee.Outside == ""):
		x.Gives = value(0)
		if call.Name == "jsonify" && call.Arg(0) == nil {
			x.Gives = appendTypes(nil, r.keywords(call))
		}
	}
	if len(x.Takes)+len(x.Gives)+len(x.Helpers) > 0 {
		r.note(call.From, call.Line, x)
	}
}

func (r *reader) keywords(call *lang.Call) (t contract.Type) {
	for _, arg := range call.Args {
		t.Fields = append(t.Fields, contract.Field{Name: arg.Name, Type: r.types.Value(call.From, arg.Expr), User: call.From})
	}
	return t
}

// goCodec returns the position of the argument that a call decodes into, or of the one that it
// encodes. The other is -1.
func goCodec(call *lang.Call, lib library) (taken, given int) {
	name, outside := call.Name, call.Callee.Outside
	inJSON, inRender := strings.Contains(outside, "json"), strings.Contains(outside, "render")
	switch {
	case inJSON && oneOf(name, "Unmarshal", "UnmarshalRead"), inRender && oneOf(name, "Bind", "Decode", "DecodeJSON"):
		return 1, -1
	case inJSON && name == "Decode", name == "SetResult", lib.is(serves) && (strings.Contains(name, "Bind") || name == "BodyParser"):
		return 0, -1
	case inJSON && oneOf(name, "Encode", "Marshal", "MarshalIndent"), name == "SetBody":
		return -1, 0
	case inRender && oneOf(name, "JSON", "Render", "RenderList", "Respond"), inJSON && name == "MarshalWrite":
		return -1, len(call.Args) - 1
	case lib.is(serves) && strings.Contains(name, "JSON"):
		return -1, min(len(call.Args)-1, 1)
	}
	return -1, -1
}

// isExchangeType reports whether a type is a request, a response, or a framework's context for both.
func isExchangeType(t lang.Type) bool {
	name := contract.LastName(t.Outside)
	return libraryOf(t.Outside).is(serves|calls) && (oneOf(name, "Context", "Ctx", "FastifyReply") || mentions(name, "request", "response")) ||
		t.Outside == "io.ReadCloser"
}

func hasParam(function lang.Function, fits func(lang.Type) bool) bool {
	return slices.ContainsFunc(function.Params(), func(p lang.Param) bool { return fits(p.Type()) })
}

// helper describes a call of a function that takes a request or a response.
func (r *reader) helper(call *lang.Call) []helper {
	function := call.Called.Function()
	if function == nil || function.ID() == "" {
		return nil
	}
	params := function.Params()
	if !slices.ContainsFunc(params, func(p lang.Param) bool {
		return r.language == script && oneOf(p.Name(), "res", "reply") || r.language == golang && isExchangeType(p.Type())
	}) {
		return nil
	}
	h := helper{function.ID(), map[string]contract.Type{}}
	for i, arg := range call.Args {
		if p := paramFor(params, i, arg); p != nil && !isExchangeType(p.Type()) {
			if t := r.types.Value(call.From, arg.Expr); !t.IsZero() {
				h.Args[p.Origin()] = t
			}
		}
	}
	// A generic helper makes the value that it decodes into.
	if len(call.TypeArgs) > 0 {
		r.note(call.From, call.Line, exchange{Takes: appendTypes(nil, r.types.Type(call.From, call.Result.Type()))})
	}
	return []helper{h}
}

// publishExchanges gives each request what is decoded after it, and offers each function's exchange.
func (r *reader) publishExchanges() {
	byNode := map[string]*exchange{}
	for _, x := range r.exchanges {
		if q := r.requestBefore(x.from, x.line); q != nil && r.language == golang {
			q.Then.add(exchange{Takes: x.value.Takes, Helpers: x.value.Helpers})
			x.value.Takes = slices.DeleteFunc(slices.Clone(x.value.Takes), contract.Type.Known)
		}
		node := holderAt(r.inline, x.from, x.line)
		if byNode[node] == nil {
			byNode[node] = new(exchange)
		}
		byNode[node].add(x.value.mapped(func(t contract.Type) contract.Type { return t.SpeltBy(node) }))
	}
	for _, node := range slices.Sorted(maps.Keys(byNode)) {
		if x := *byNode[node]; node != "" && len(x.Takes)+len(x.Gives)+len(x.Helpers) > 0 {
			exchangeTopic.Export(&r.s.Facts, node, x.mapped(contract.Type.Unplaced))
		}
	}
}

// exchangeOf returns all that a function decodes and encodes.
func exchangeOf(s *lang.Scope, function string) exchange {
	return lang.Memo(s, string(exchangeTopic)+":"+function, func(s *lang.Scope) exchange {
		return exchange{Helpers: []helper{{Callee: function}}}.flattened(s, nil)
	})
}

// flattened replaces the helpers by what they decode and encode.
func (x exchange) flattened(s *lang.Scope, callers []string) exchange {
	flat := exchange{Takes: slices.Clone(x.Takes), Gives: slices.Clone(x.Gives)}
	for _, h := range x.Helpers {
		if len(callers) > maxDepth/2 || slices.Contains(callers, h.Callee) {
			continue
		}
		for _, found := range exchangeTopic.Lookup(s, h.Callee) {
			flat.add(found.Value.flattened(s, append(callers, h.Callee)).mapped(func(t contract.Type) contract.Type {
				return t.Bind(func(origin string) contract.Type { return h.Args[origin] })
			}))
		}
	}
	return flat
}
