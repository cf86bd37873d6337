package route

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/data/contract"
	"github.com/ripple-graph/ripple/internal/lang"
)

// A request is a call that asks for a URL, itself or through a wrapper.
type request struct {
	From string `json:"f,omitempty"`
	Line int    `json:"l,omitempty"`
	// Method is empty if the call leaves it to a wrapper or to the default.
	Method template `json:"m,omitzero"`
	URL    template `json:"u,omitzero"`
	// Name stands for the URL in Django's reverse and Flask's url_for. Link marks such a call that
	// only builds the URL.
	Name string `json:"n,omitempty"`
	Link bool   `json:"k,omitempty"`
	// Client is the library that sends the request, or 0 if the call only looks like a request.
	Client library `json:"c,omitempty"`
	// Args holds the arguments of what may be a wrapper, by their parameters' origins.
	Args map[string]argument `json:"a,omitempty"`

	Body []contract.Type `json:"b,omitempty"`
	// Then is what is decoded from the response, and Reads what is taken from it.
	Then  exchange        `json:"t,omitzero"`
	Reads []contract.Read `json:"r,omitempty"`
	// Returns, if not nil, is the path to the part of the response that the function returns.
	Returns *[]string `json:"x,omitempty"`
}

type argument struct {
	Text template      `json:"s,omitzero"`
	Type contract.Type `json:"t,omitzero"`
	// URL marks a parameter that may hold the URL.
	URL bool `json:"u,omitempty"`
}

const (
	requestTopic lang.Topic[request] = "route/request"
	// wrapperTopic holds the requests whose URL a parameter supplies, under that parameter's origin.
	wrapperTopic lang.Topic[request] = "route/wrapper"
)

// request reads a call that may ask for a URL.
func (r *reader) request(call *lang.Call, lib library) {
	if len(call.Args) == 0 {
		return
	}
	q := request{From: call.From, Line: call.Line}
	switch {
	case isReverse(call):
		q.Name, _ = text(call.Arg(0, "viewname", "endpoint"))
		q.Link, q.Method = true, literal(anyMethod)
		r.requests = append(r.requests, q)
		return
	case r.language == script && r.configured(&q, call, lib):
	case lib.is(calls) && r.direct(&q, call):
		q.Client = lib
	case call.Callee.Outside != "" || !r.indirect(&q, call):
		return
	}
	if r.language == script && len(call.TypeArgs) > 0 {
		q.Then.Takes = appendTypes(q.Then.Takes, r.types.Type(q.From, call.TypeArgs[0]))
	} else if q.Args != nil {
		q.Then.Takes = appendTypes(q.Then.Takes, r.types.Type(q.From, call.Result.Type()))
	}
	r.follow(&q, call.Result)
	r.requests = append(r.requests, q)
}

func isReverse(call *lang.Call) bool {
	return oneOf(call.Name, "reverse", "reverse_lazy", "url_for") && libraryOf(call.Callee.Outside).is(django|flask)
}

// direct reads the arguments of a call of a client library.
func (r *reader) direct(q *request, call *lang.Call) bool {
	var method, body lang.Expr
	url := call.Arg(0, "url", "path")
	switch name, n := call.Name, len(call.Args); {
	case strings.HasPrefix(name, "NewRequest") && n >= 3:
		method, url, body = call.Arg(n-3), call.Arg(n-2), call.Arg(n-1)
	case oneOf(name, "request", "stream", "generic") && r.language == python:
		method, url = call.Arg(0, "method"), call.Arg(1, "url", "path")
	case r.language == golang:
		if q.Method = literal(verb(strings.TrimSuffix(name, "Form"))); q.Method.Text == "" || mentions(call.Callee.Outside, "header", "query", "form.") {
			return false
		}
		body = call.Arg(2)
	case verb(name) != "":
		if q.Method = literal(verb(name)); mentions(call.Callee.Outside, "headers", "json(", "cookies", "params", ".data", ".body") {
			return false
		}
		if oneOf(q.Method.Text, "POST", "PUT", "PATCH") {
			body = call.Arg(1)
		}
	case r.language == python || call.Receiver != nil && !mentions(name, "fetch") || oneOf(name, "create", "supertest", "agent") ||
		strings.HasPrefix(call.Callee.Outside, "@playwright"):
		return false
	}
	if url == nil {
		return false
	}
	if q.URL = r.baseOf(call).joined(templateOf(url)); method != nil {
		q.Method = templateOf(method)
	}
	if made := url.Call(); made != nil && isReverse(made) {
		q.Name, _ = text(made.Arg(0, "viewname", "endpoint"))
	}
	q.Body = appendTypes(nil, r.types.Value(q.From, body))
	r.settings(q, call)
	return true
}

// settings reads the method and the body among a call's keywords or options.
func (r *reader) settings(q *request, call *lang.Call) {
	if r.language == golang {
		return
	}
	if method := option(call, "method"); method != nil && q.Method.Text == "" {
		q.Method = templateOf(method)
	}
	if body := r.types.Value(q.From, option(call, "json", "body", "data", "payload")); !body.IsZero() && (len(q.Body) == 0 || q.Method.Text == "") {
		q.Body = append(q.Body, body)
	}
}

// baseOf returns the base URL that a client was made with.
func (r *reader) baseOf(call *lang.Call) template {
	client := cmp.Or(call.Receiver, call.Called)
	if made := client.Call(); made != nil && r.language != golang {
		return templateOf(option(made, "baseURL", "baseUrl", "base_url", "prefixUrl"))
	}
	return template{}
}

// configured reads a call that is given the whole request as one object, as generated clients,
// Fastify's inject and RTK Query's endpoints are.
func (r *reader) configured(q *request, call *lang.Call, lib library) bool {
	if oneOf(call.Name, "query", "mutation") && strings.Contains(call.Callee.Outside, "reduxjs") || call.Callee == (lang.Symbol{}) && oneOf(call.Name, "query", "mutation") {
		query := member(call.Arg(0), "query")
		if query == nil || query.Function() == nil || len(query.Function().Returns()) != 1 {
			return false
		}
		call = &lang.Call{Name: "request", Called: call.Called, Args: []lang.Arg{{Expr: query.Function().Returns()[0]}}}
		if _, ok := text(call.Arg(0)); ok {
			q.URL = templateOf(call.Arg(0))
			return true
		}
	}
	config := &lang.Call{Args: call.Args[len(call.Args)-1].Items()}
	url, method := config.Arg(-1, "url"), config.Arg(-1, "method", "type")
	if url == nil && config.Arg(-1, "method") != nil {
		url = config.Arg(-1, "path")
	}
	if url == nil || len(call.Args) > 2 || len(call.Args) == 2 && call.Arg(0).Type().Class == nil && !mentions(call.Name, "request") {
		return false
	}
	named, _ := text(method)
	if verb(named) == "" && verb(call.Name) == "" && !lib.is(calls) && !mentions(call.Name, "request", "fetch", "ajax", "inject") {
		return false
	}
	q.Method, q.URL = literal(verb(call.Name)), r.baseOf(call).joined(templateOf(url))
	if method != nil {
		q.Method = templateOf(method)
	}
	if lib.is(calls) {
		q.Client = lib
	}
	q.Body = appendTypes(nil, r.types.Value(q.From, config.Arg(-1, "json", "body", "data", "payload")))
	return true
}

// indirect reads a call of what may be a wrapper, or a client whose type is unknown.
func (r *reader) indirect(q *request, call *lang.Call) bool {
	function := call.Called.Function()
	if function != nil {
		q.Args = r.arguments(call, function.Params())
	}
	method := verb(call.Name)
	if method != "" && call.Callee.ID == "" && function == nil || mentions(call.Callee.ID, "api", "http", "client", "request", "fetch", "axios") &&
		(method != "" || mentions(call.Name, "api", "http", "request", "fetch")) {
		guess := request{From: q.From}
		if r.language != golang && r.direct(&guess, &lang.Call{Name: cmp.Or(method, "fetch"), Called: call.Called, Receiver: call.Receiver, Args: call.Args}) &&
			(guess.Name != "" || looksLikeURL(guess.URL.Text)) {
			q.Method, q.URL, q.Name, q.Body = guess.Method, guess.URL, guess.Name, guess.Body
			return true
		}
	}
	if q.Args != nil {
		r.settings(q, call)
	}
	return q.Args != nil
}

func looksLikeURL(text string) bool {
	return strings.HasPrefix(strings.TrimLeft(text, lang.Hole), "/") || strings.HasPrefix(text, "http")
}

// arguments describes those of a call if one of them may be a URL.
func (r *reader) arguments(call *lang.Call, params []lang.Param) map[string]argument {
	var url lang.Param
	for i, arg := range call.Args {
		p := paramFor(params, i, arg)
		if p == nil {
			continue
		}
		if namesURL(p.Name()) {
			url = p
			break
		}
		if url != nil || i >= 3 {
			continue
		}
		if spelt, _ := text(arg.Expr); looksLikeURL(spelt) {
			url = p
		}
	}
	if url == nil {
		return nil
	}
	args := map[string]argument{}
	for i, arg := range call.Args {
		if p := paramFor(params, i, arg); p != nil {
			args[p.Origin()] = argument{Text: templateOf(arg.Expr), URL: p == url}
		}
	}
	for i, arg := range call.Args {
		if p := paramFor(params, i, arg); p != nil && p != url && args[p.Origin()].Text.Text == lang.Hole {
			args[p.Origin()] = argument{Text: args[p.Origin()].Text, Type: r.types.Value(call.From, arg.Expr)}
		}
	}
	return args
}

// follow notes what becomes of a response.
func (r *reader) follow(q *request, response lang.Expr) {
	for _, use := range response.Uses() {
		// Superagent and its like take the body, and more, in a chain of calls.
		path := slices.DeleteFunc(slices.Clone(use.Path), func(step string) bool {
			return q.Client.is(calls) && r.language == script && slices.Contains(chainSteps[:], step)
		})
		if use.Returned && q.Returns == nil {
			q.Returns = &path
		}
		if t := r.types.Type(use.From, use.Type); t.Known() || !use.Returned && len(path) > 0 {
			q.Reads = append(q.Reads, contract.Read{From: use.From, Line: use.Line, Path: path, Type: t})
		}
	}
}

var chainSteps = [...]string{"send", "set", "expect", "use", "query", "auth", "accept"}

// sent reads the body that a chain gives to the request at its start.
func (r *reader) sent(call *lang.Call) {
	if q := r.requestBefore(call.From, call.Line); q != nil {
		q.Body = appendTypes(q.Body, r.types.Value(call.From, call.Arg(0)))
	}
}

// generatedBody takes the parameters of a function that only passes them on in a request for its body.
func (r *reader) generatedBody(function lang.Function, params []lang.Param) {
	for i := range r.requests {
		q := &r.requests[i]
		if q.From != function.ID() || q.Body != nil || q.Client != 0 || q.Args != nil || len(params) != 1 || len(function.Returns()) != 1 {
			continue
		}
		for _, f := range r.types.Members(q.From, params[0].Type()) {
			if f.Name == "body" {
				q.Body = appendTypes(q.Body, f.Type)
			}
		}
	}
}

// requestBefore returns the last request that a node makes up to a line, or nil.
func (r *reader) requestBefore(from string, line int) (last *request) {
	for i := range r.requests {
		if q := &r.requests[i]; q.From == from && q.Line <= line && (last == nil || q.Line >= last.Line) {
			last = q
		}
	}
	return last
}

// publishRequests leaves each request for the linker, or offers it to the callers that supply its URL.
func (r *reader) publishRequests() {
	for _, q := range r.requests {
		url := q.URL
		for _, arg := range q.Args {
			if arg.URL {
				url = arg.Text
			}
		}
		sent := func(other request) bool { return !other.Link && other.Name == q.Name && other.From == q.From }
		if q.Link && slices.ContainsFunc(r.requests, sent) {
			continue
		}
		if r.test && r.language == golang {
			q = q.mapped(ownOfTest)
		}
		if r.test && r.mounts != nil {
			q.Client |= globalBase // The test builds a part of the router under a prefix of its own.
		}
		supplied := false
		for i, origin := range url.Holes {
			if origin != "" && (r.urlParams[origin] || i == len(url.Holes)-1 && strings.HasSuffix(url.Text, lang.Hole) && !hasLiteralPath(url.Text)) {
				supplied = supplied || i == len(url.Holes)-1 || !hasLiteralPath(url.Text)
				wrapperTopic.Export(&r.s.Facts, origin, q.unplaced())
			}
		}
		if q.Name != "" || !supplied && hasLiteralPath(url.Text) {
			requestTopic.Mention(&r.s.Facts, q)
		}
	}
}

// ownOfTest drops the product's types. A Go test that sends or decodes one says nothing about it:
// it may take any type that has the fields it needs.
func ownOfTest(t contract.Type) contract.Type {
	if t.ID != "" && !strings.HasSuffix(contract.FileOf(t.ID), "_test.go") {
		return contract.Type{}
	}
	return t
}

func hasLiteralPath(url string) bool {
	t, ok := parseTarget(url)
	return ok && (url == "/" || slices.ContainsFunc(t.segments, func(segment string) bool { return segment != lang.Hole }))
}

// unplaced returns the request as a wrapper's callers see it.
func (q request) unplaced() request {
	out := q.mapped(contract.Type.Unplaced)
	out.From, out.Line, out.Reads = "", 0, nil
	return out
}

// mapped returns the request with each type in its body, its arguments and its response changed.
func (q request) mapped(change func(contract.Type) contract.Type) request {
	q.Body, q.Then = mapTypes(q.Body, change), q.Then.mapped(change)
	if args := q.Args; args != nil {
		q.Args = map[string]argument{}
		for origin, arg := range args {
			arg.Type = change(arg.Type)
			q.Args[origin] = arg
		}
	}
	return q
}
