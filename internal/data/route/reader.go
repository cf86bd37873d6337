package route

import (
	"github.com/ripple-graph/ripple/internal/data/contract"
	"github.com/ripple-graph/ripple/internal/lang"
)

// A reader collects what one file does with HTTP.
type reader struct {
	s        *lang.Scope
	types    *contract.Describer
	language language
	// test means that the file's routes are mocks and copies, which do not belong in the table.
	test bool

	mounts []mount
	// latest holds the group that each variable was last given.
	latest map[string]place
	routes []served
	// options holds what a chained call says about the registration on a line.
	options map[int][]string
	inline  []inline

	requests  []request
	exchanges []placed[exchange]
	// urlParams holds the origins of the parameters that are named like a URL or a part of one.
	urlParams map[string]bool
}

// A placed is something that a node does on a line.
type placed[T any] struct {
	from  string
	line  int
	value T
}

func open(s *lang.Scope) lang.Reader {
	for _, found := range candidateTopic.Lookup(s, s.Path) {
		return &reader{
			s: s, types: contract.NewDescriber(s), language: languageOf(s.Path), test: found.Value.Test,
			latest: map[string]place{}, options: map[int][]string{}, urlParams: map[string]bool{},
		}
	}
	return nil
}

// Call implements lang.Reader.
func (r *reader) Call(call *lang.Call) {
	if call.Called == nil || call.Decorates != "" {
		return
	}
	lib := libraryOf(call.Callee.Outside)
	if lib.is(django) && r.djangoURL(call) || r.routerCall(call, lib) || r.registration(call, lib) {
		return
	}
	if call.Name == "send" && lib.is(calls) && r.language == script {
		r.sent(call)
	}
	r.request(call, lib)
	r.exchange(call, lib)
}

// Function implements lang.Reader.
func (r *reader) Function(function lang.Function) {
	params := function.Params()
	for _, p := range params {
		if namesURL(p.Name()) {
			r.urlParams[p.Origin()] = true
		}
	}
	switch r.language {
	case python:
		r.decorated(function)
	case script:
		r.scriptHandler(function, params)
		r.generatedBody(function, params)
	default:
	}
}

// Class implements lang.Reader.
func (r *reader) Class(class lang.Class) {
	if r.language != golang {
		r.controller(class)
	}
}

// Close implements lang.Reader.
func (r *reader) Close() {
	if !r.test {
		r.publishRoutes()
	}
	r.publishExchanges()
	r.publishRequests()
}

// text folds an expression, which may be nil, to a string with holes.
func text(e lang.Expr) (string, bool) {
	if e == nil {
		return "", false
	}
	folded, ok := e.Text()
	return folded.Value, ok
}

// texts folds a list of strings, or one string.
func texts(e lang.Expr) (all []string) {
	if e == nil {
		return nil
	}
	if one, ok := text(e); ok {
		return []string{one}
	}
	for _, item := range e.Items() {
		if one, ok := text(item.Expr); ok {
			all = append(all, one)
		}
	}
	return all
}

// member returns the first entry of a literal, which may be nil, that has one of the names.
func member(literal lang.Expr, names ...string) lang.Expr {
	if literal == nil {
		return nil
	}
	return (&lang.Call{Args: literal.Items()}).Arg(-1, names...)
}

// option returns a keyword argument, or the entry of an object that is an argument.
func option(call *lang.Call, names ...string) lang.Expr {
	found := call.Arg(-1, names...)
	for i := len(call.Args) - 1; found == nil && i >= 0; i-- {
		if call.Args[i].Name == "" {
			found = member(call.Args[i].Expr, names...)
		}
	}
	return found
}
