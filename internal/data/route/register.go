package route

import (
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
)

// A registration binds a method and a path below a router to a handler.
type registration struct {
	place
	Method string `json:"m"`
	// Handler is empty if it is not the repository's.
	Handler string `json:"h,omitempty"`
	// Name is what Django's reverse and Flask's url_for call the route.
	Name string `json:"n,omitempty"`
	// Subtree means that the route takes every path below its own too.
	Subtree bool `json:"s,omitempty"`
}

// A served is a registration in the file that holds it.
type served struct {
	registration
	Line int
}

const (
	registrationTopic lang.Topic[[]registration] = "route/registrations"
	servedTopic       lang.Topic[served]         = "route/served"
)

// serve registers a handler for each of the methods, or for any if there are none.
func (r *reader) serve(line int, methods []string, route registration) {
	if methods == nil {
		methods = []string{anyMethod}
	}
	for _, method := range methods {
		route.Method = strings.ToUpper(method)
		r.routes = append(r.routes, served{route, line})
	}
}

// registration reads a call that adds a route, and reports whether it is one.
func (r *reader) registration(call *lang.Call, lib library) bool {
	switch {
	case len(call.Args) == 0:
		return false
	case r.language == golang:
		return lib.is(serves) && r.goRegistration(call, lib)
	case call.Receiver == nil || call.Callee.ID != "" || !lib.is(serves) && call.Callee.Outside != "":
		return false
	case r.language == python:
		return r.pythonRegistration(call, lib)
	}
	return r.scriptRegistration(call, lib)
}

func (r *reader) goRegistration(call *lang.Call, lib library) bool {
	args := call.Args
	var methods []string
	switch call.Name {
	case "Methods": // gorilla/mux, after the handler
		r.restrict(call)
		return true
	case "Handler", "HandlerFunc":
		if len(args) == 1 && call.Receiver != nil { // gorilla/mux, after the path
			r.handle(call, chainedMethods(call), "", args[0].Expr, chained(call, "PathPrefix") != nil)
			return true
		}
		fallthrough
	case "Handle", "HandleFunc", "Method", "MethodFunc", "Add", "Match":
		if len(args) > 2 {
			if methods, args = texts(args[0].Expr), args[1:]; methods == nil {
				return false
			}
		} else if !strings.HasPrefix(call.Name, "Handle") {
			return false
		}
	case "Any", "All":
	default:
		if methods = []string{verb(call.Name)}; methods[0] == "" || lib.is(calls) || !isRouterMethod(call) {
			return false
		}
	}
	if len(args) < 2 {
		return false
	}
	path, known := text(args[0].Expr)
	if method, rest, ok := strings.Cut(path, " "); ok && verb(method) != "" {
		methods, path = []string{method}, strings.TrimSpace(rest)
	}
	if host, _, ok := strings.Cut(path, "/"); ok && lib.is(subtrees) && strings.Contains(host, ".") {
		path = path[len(host):]
	}
	if !known {
		path = lang.Hole
	}
	handler := args[len(args)-1]
	if lib.is(handlerFirst) {
		handler = args[1]
	}
	if methods == nil {
		methods = chainedMethods(call)
	}
	r.handle(call, methods, own(path, lib), handler.Expr, lib.is(subtrees) && strings.HasSuffix(path, "/"))
	return true
}

// isRouterMethod tells a router's Get from that of a request's context.
func isRouterMethod(call *lang.Call) bool {
	return call.Receiver != nil && !isExchangeType(call.Receiver.Type())
}

// own returns the pattern of a route below its router.
func own(path string, lib library) string {
	if path == "/" && lib.is(trimsSlash) {
		return ""
	}
	return normalize(path)
}

// chained returns the call of that name earlier in a chain, or nil.
func chained(call *lang.Call, name string) *lang.Call {
	for range maxDepth {
		if call.Receiver == nil {
			break
		}
		if call = call.Receiver.Call(); call == nil || call.Name == name {
			return call
		} else if call.Name == "Subrouter" && name != "Methods" {
			break
		}
	}
	return nil
}

func chainedMethods(call *lang.Call) (methods []string) {
	if found := chained(call, "Methods"); found != nil {
		methods = argumentTexts(found)
	}
	return methods
}

func argumentTexts(call *lang.Call) (all []string) {
	for _, arg := range call.Args {
		all = append(all, texts(arg.Expr)...)
	}
	return all
}

// restrict keeps the methods for the registration earlier in the chain, which is shown after it.
func (r *reader) restrict(call *lang.Call) {
	for _, name := range []string{"HandleFunc", "Handle", "HandlerFunc", "Handler"} {
		if found := chained(call, name); found != nil {
			r.options[found.Line] = argumentTexts(call)
		}
	}
}

// handle registers a Go handler, or mounts it if it is a router.
func (r *reader) handle(call *lang.Call, methods []string, path string, handler lang.Expr, subtree bool) {
	at := r.placeOf(call.Receiver)
	inner, stripped := unwrap(handler, maxDepth)
	if inner != nil {
		r.mount(inner, place{at.Router, stripped}, mount{})
		return
	}
	if restricted := r.options[call.Line]; restricted != nil {
		methods = restricted
	}
	route := registration{place: at.below(path), Handler: r.handlerOf(call, path, handler), Subtree: subtree}
	if r.serve(call.Line, methods, route); route.Handler != "" && (subtree || isRest(path)) {
		// Only the table can tell whether the handler's maker makes a router.
		r.mounts = append(r.mounts, mount{Child: resultOf(route.Handler), At: place{at.Router, stripped}})
	}
}

// unwrap returns the router inside a handler's middleware, if any, and the prefix that is stripped on the way in.
func unwrap(handler lang.Expr, depth int) (router lang.Expr, stripped string) {
	call := handler.Call()
	if isRouter(handler) {
		return handler, ""
	} else if call == nil || depth == 0 {
		return nil, ""
	}
	for _, arg := range call.Args {
		if router, stripped = unwrap(arg.Expr, depth-1); router != nil || stripped != "" {
			break
		}
	}
	if call.Callee.Outside == "net/http.StripPrefix" {
		stripped = join(prefix(call.Arg(0)), stripped)
	}
	return router, stripped
}

func (r *reader) scriptRegistration(call *lang.Call, lib library) bool {
	last := call.Args[len(call.Args)-1].Expr
	methods, paths, handler := []string{verb(call.Name)}, texts(call.Arg(0)), member(last, "handler")
	switch group := chained(call, "route"); {
	case call.Name == "route" && handler != nil: // Fastify
		methods, paths = texts(member(last, "method")), texts(member(last, "url", "path"))
	case call.Name == "all":
		methods = nil
	case methods[0] == "":
		return false
	case group != nil && len(group.Args) == 1 && paths == nil:
		paths = []string{""}
	case len(call.Args) < 2:
		return false
	}
	if handler == nil {
		handler = last
	}
	// A receiver of no known type may as well be a client.
	if !lib.is(serves) && (paths == nil || paths[0] != "" && paths[0][0] != '/' || functionIn(handler, maxDepth) == nil) {
		return false
	}
	if paths == nil {
		paths = []string{lang.Hole}
	}
	for _, path := range paths {
		id := r.handlerOf(call, path, handler)
		r.serve(call.Line, methods, registration{place: r.placeOf(call.Receiver).below(own(path, trimsSlash)), Handler: id})
		r.typedRoute(id, call, handler)
	}
	return true
}

// publishRoutes offers the file's routes to the table, and leaves them for the linker that makes their nodes.
func (r *reader) publishRoutes() {
	var all []registration
	for _, route := range r.routes {
		all = append(all, route.registration)
		servedTopic.Mention(&r.s.Facts, route)
	}
	if all != nil {
		registrationTopic.Export(&r.s.Facts, "", all)
	}
	if r.mounts != nil {
		mountTopic.Export(&r.s.Facts, "", r.mounts)
	}
	for _, handler := range r.inline {
		r.s.Nodes = append(r.s.Nodes, handler.node())
		inlineTopic.Mention(&r.s.Facts, handler)
	}
	moveIntoInline(r.s, r.inline)
}
