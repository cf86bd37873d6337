package route

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
)

// A place is a path below a router. A router is known by the origin of what holds it.
type place struct {
	Router string `json:"r,omitempty"`
	Path   string `json:"p,omitempty"`
}

func (p place) below(path string) place { return place{p.Router, join(p.Path, path)} }

// A mount puts a router's routes at a place in another.
type mount struct {
	Child string `json:"c"`
	At    place  `json:"a"`
	// Own marks the prefix that the router was made with, which a mount that Replaces it overrides.
	Own      bool `json:"o,omitempty"`
	Replaces bool `json:"x,omitempty"`
	// Namespace qualifies the names of the routes.
	Namespace string `json:"n,omitempty"`
	line      int
}

const mountTopic lang.Topic[[]mount] = "route/mounts"

// resultOf is the router that a function makes and returns.
func resultOf(function string) string { return function + "()" }

// prefix returns the pattern that an expression spells, or a hole.
func prefix(e lang.Expr) string {
	if e == nil {
		return ""
	}
	if value, ok := text(e); ok {
		return normalize(value)
	}
	return lang.Hole
}

// placeOf returns where the routes go that are registered on an expression.
func (r *reader) placeOf(e lang.Expr) place {
	if e == nil {
		return place{}
	}
	origin := e.Origin()
	if at, ok := r.latest[origin]; ok {
		return at
	}
	if call := e.Call(); call != nil && origin == "" {
		return r.yielded(call)
	}
	return place{Router: origin}
}

// yielded returns the place for which a call's result stands.
func (r *reader) yielded(call *lang.Call) place {
	switch {
	case call.Callee.ID != "":
		return place{Router: resultOf(call.Callee.ID)}
	case call.Receiver == nil || oneOf(call.Name, "Router", "default"):
		// A router that no variable holds yet is known by the line that makes it.
		return place{Router: unnamed + call.From + ":" + strconv.Itoa(call.Line)}
	case isGroup(call):
		return r.placeOf(call.Receiver).below(prefix(call.Arg(0)))
	}
	return r.placeOf(call.Receiver)
}

const unnamed = "new:"

func isGroup(call *lang.Call) bool {
	if call.Arg(0) == nil || call.Arg(0).Function() != nil {
		return false
	}
	return oneOf(call.Name, "Group", "Route", "PathPrefix", "Path", "basePath") || call.Name == "route" && len(call.Args) == 1
}

// routerCall reads a call that makes, mounts or hands on a router. It reports whether that is all
// that the call does.
func (r *reader) routerCall(call *lang.Call, lib library) bool {
	if !lib.is(serves) && call.Callee.Outside != "" {
		return false
	}
	switch call.Name {
	case "APIRouter", "Blueprint", "Router", "Api", "Namespace":
		r.construct(call, lib)
	case "Group", "Route":
		if last := len(call.Args) - 1; lib.is(serves) && last >= 0 && call.Args[last].Function() != nil && !lib.is(handlerFirst) && !hasParam(call.Args[last].Function(), isExchangeType) {
			r.mount(call.Args[last].Expr, r.yielded(call), mount{})
		}
	case "Mount", "mount", "route":
		if len(call.Args) < 2 || call.Receiver == nil || r.language == golang && !lib.is(serves) {
			break
		}
		r.mount(call.Args[1].Expr, r.placeOf(call.Receiver).below(prefix(call.Arg(0))), mount{})
		return true
	case "include_router", "register_blueprint", "register", "add_namespace":
		if call.Arg(0, "router") == nil || call.Receiver == nil || call.Name == "register" && r.language != script {
			break
		}
		path := option(call, "prefix", "url_prefix", "path")
		r.mount(call.Arg(0, "router"), r.placeOf(call.Receiver).below(prefix(path)), mount{Replaces: path != nil && oneOf(call.Name, "register_blueprint", "add_namespace")})
	case "use":
		r.use(call)
	}
	if lib.is(serves) && call.Receiver != nil && r.language != python {
		r.derive(call)
	} else if call.Callee.Outside == "" {
		r.handOn(call)
	}
	return false
}

// construct notes the prefix that a router is made with.
func (r *reader) construct(call *lang.Call, lib library) {
	origin := call.Result.Origin()
	if origin == "" || !lib.is(serves) && call.Name != "APIRouter" {
		return
	}
	own := mount{Child: origin, At: place{Path: prefix(option(call, "prefix", "url_prefix", "path"))}, Own: true}
	switch name, _ := text(call.Arg(0, "name")); {
	case call.Name == "Blueprint":
		own.Namespace = name
	case call.Name == "Namespace":
		own.At.Path = cmp.Or(own.At.Path, "/"+name)
	case call.Name == "Api" && call.Arg(0, "app") != nil:
		r.mounts = append(r.mounts, mount{Child: origin, At: r.placeOf(call.Arg(0, "app"))})
	}
	if own.At.Path != "" || own.Namespace != "" {
		r.mounts = append(r.mounts, own)
	}
}

// use reads Express's use, whose arguments are middleware and routers.
func (r *reader) use(call *lang.Call) {
	if call.Receiver == nil || len(call.Args) == 0 {
		return
	}
	paths, children := texts(call.Arg(0)), call.Args
	if paths != nil {
		children = children[1:]
	} else if paths = []string{""}; len(children) > 1 && children[0].Function() == nil && children[0].Call() == nil && children[0].Symbol().ID != "" {
		paths, children = []string{lang.Hole}, children[1:]
	}
	for _, child := range children {
		made := child.Call()
		if made != nil && made.Name == "routes" && made.Callee.ID == "" && made.Receiver != nil { // Koa
			child.Expr = made.Receiver
		} else if made == nil && child.Function() != nil || made != nil && made.Callee.Outside != "" && !libraryOf(made.Callee.Outside).is(serves) {
			continue
		}
		for _, path := range paths {
			r.mount(child.Expr, r.placeOf(call.Receiver).below(normalize(path)), mount{})
		}
	}
}

// mount puts at a place whatever routers an expression stands for: one that it holds, one that a
// call returns, or the one that a function takes.
func (r *reader) mount(e lang.Expr, at place, m mount) {
	add := func(child string) {
		if m.Child, m.At = child, at; child != "" && child != at.Router {
			r.mounts = append(r.mounts, m)
		}
	}
	if function := e.Function(); function != nil {
		if params := function.Params(); len(params) > 0 {
			add(params[0].Origin())
		}
		return
	}
	add(r.placeOf(e).Router)
	call := e.Call()
	if call == nil {
		return
	}
	if call.Callee.ID != "" && e.Origin() != "" {
		add(resultOf(call.Callee.ID))
	}
	// Middleware, and Fastify's plugin helper, stand for what they wrap.
	for _, arg := range call.Args {
		if isRouter(arg.Expr) && r.language == golang || strings.HasPrefix(call.Callee.Outside, "fastify-plugin") && arg.Function() != nil {
			r.mount(arg.Expr, at, m)
		}
	}
}

// derive notes the group or the chain that a variable is given.
func (r *reader) derive(call *lang.Call) {
	origin := call.Result.Origin()
	if origin == "" || r.language == golang && !oneOf(call.Name, "Group", "Route", "Subrouter", "With", "Use") {
		return
	}
	at := r.yielded(call)
	if strings.HasPrefix(at.Router, unnamed) && at.Path == "" {
		r.mounts = append(r.mounts, mount{Child: at.Router, At: place{Router: origin}})
		return
	}
	if r.latest[origin] = at; at.Router != origin && ownerOf(origin) == "" {
		r.mounts = append(r.mounts, mount{Child: origin, At: at})
	}
}

// ownerOf returns the function of which an origin is a local or a parameter, or "".
func ownerOf(origin string) string {
	file, qualified, _ := strings.Cut(strings.TrimPrefix(origin, unnamed), "#")
	if end := strings.IndexAny(qualified, "/:"); end >= 0 {
		return file + "#" + qualified[:end]
	}
	return ""
}

// handOn binds the routers that a call passes to a function of the repository to its parameters.
func (r *reader) handOn(call *lang.Call) {
	var params []lang.Param
	for i, arg := range call.Args {
		if !isRouter(arg.Expr) {
			continue
		}
		if function := call.Called.Function(); function != nil && params == nil {
			params = function.Params()
		}
		if p := paramFor(params, i, arg); p != nil {
			r.mounts = append(r.mounts, mount{Child: p.Origin(), At: r.placeOf(arg.Expr)})
		}
	}
}

// paramFor returns the parameter that takes an argument, or nil.
func paramFor(params []lang.Param, position int, arg lang.Arg) lang.Param {
	for i, p := range params {
		if arg.Name == "" && i == position || arg.Name != "" && arg.Name == p.Name() {
			return p
		}
	}
	return nil
}

// isRouter reports whether an expression's type is a framework's router, application or group.
func isRouter(e lang.Expr) bool {
	name := e.Type().Outside
	if !libraryOf(name).is(serves) {
		return false
	}
	name = strings.TrimSuffix(name, "()")
	last := name[strings.LastIndexAny(name, "./")+1:]
	return mentions(last, "router", "routes", "mux", "group") || oneOf(last,
		"Engine", "Default", "New", "With", "Use", "Echo", "App", "express", "Express", "Application", "default",
		"fastify", "FastifyInstance", "Hono", "FastAPI", "Flask", "Blueprint", "Api")
}
