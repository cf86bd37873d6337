package route

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/data/contract"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// djangoURL reads an entry of a URLconf or a registration with a router of Django REST framework,
// and reports whether the call is one.
func (r *reader) djangoURL(call *lang.Call) bool {
	if call.Name == "register" && strings.Contains(call.Callee.Outside, "Router") && call.Arg(1, "viewset") != nil {
		r.viewSet(call)
		return true
	}
	route, view := call.Arg(0, "route", "regex"), call.Arg(1, "view")
	if !oneOf(call.Name, "path", "re_path", "url") || !strings.Contains(call.Callee.Outside, "urls") || route == nil || view == nil {
		return false
	}
	at := r.urlconf(call.From)
	if pattern, _ := text(route); call.Name == "path" || pattern == "" {
		at = at.below(prefix(route))
	} else {
		at = at.below(fromRegexp(pattern))
	}
	name, _ := text(call.Arg(3, "name"))
	entry := registration{place: at, Name: name}
	if made := view.Call(); made != nil && made.Name == "include" && made.Arg(0) != nil {
		namespace, _ := text(made.Arg(1, "namespace"))
		r.include(made.Arg(0), call, mount{At: at, Namespace: namespace, line: call.Line})
	} else if class := viewClass(view); class == nil {
		r.functionView(call.Line, entry, view)
	} else if made != nil && made.Arg(0) != nil && made.Name == "as_view" {
		for _, action := range made.Arg(0).Items() {
			name, _ := text(action.Expr)
			r.serveAction(call.Line, entry, viewOf(class), action.Name, name)
		}
	} else {
		r.serveClass(call.Line, entry, class, nil)
	}
	return true
}

// urlconf returns the router of the entries that a node holds: the file's, unless they are in a
// list of their own. Such a list counts as a part of the file's unless it is included somewhere.
func (r *reader) urlconf(holder string) place {
	if oneOf(contract.LastName(holder), "urlpatterns", "py") {
		return place{Router: graph.FileID(r.s.Path)}
	}
	return place{Router: holder}
}

// include mounts a module that is named, a list of entries, or a router's.
func (r *reader) include(what lang.Expr, entry *lang.Call, m mount) {
	items := what.Items()
	if len(items) == 2 && items[1].Call() == nil { // (patterns, app_name)
		if app, ok := text(items[1].Expr); ok {
			m.Namespace = cmp.Or(m.Namespace, app)
			r.include(items[0].Expr, entry, m)
			return
		}
	}
	add := func(child string) {
		m.Child = child
		r.mounts = append(r.mounts, m)
	}
	if module, ok := text(what); ok {
		for _, file := range r.modules(module) {
			add(graph.FileID(file))
		}
		return
	}
	if id := what.Symbol().ID; id != "" {
		if strings.HasPrefix(id, "file:") || contract.LastName(id) == "urlpatterns" {
			id = graph.FileID(contract.FileOf(id))
		}
		add(id)
		return
	}
	if router := what.Owner(); router != nil { // router.urls
		add(r.placeOf(router).Router)
		return
	}
	// The entries of a list that is spelt here have been read already, as if they stood beside it.
	for i := range r.routes {
		if route := &r.routes[i]; route.Line >= entry.Line && route.Router == m.At.Router {
			route.place = m.At.below(route.Path)
		}
	}
	for i := range r.mounts {
		if inner := &r.mounts[i]; inner.line >= entry.Line && inner.At.Router == m.At.Router {
			inner.At = m.At.below(inner.At.Path)
		}
	}
}

// modules returns the files that a dotted name may mean; of several, the nearest.
func (r *reader) modules(name string) []string {
	stem := "/" + strings.ReplaceAll(name, ".", "/")
	files := slices.Concat(r.s.Named(path.Base(stem)+".py"), r.s.Named("__init__.py"))
	return contract.Best(files, func(file string) int {
		if !strings.HasSuffix("/"+file, stem+".py") && !strings.HasSuffix("/"+file, stem+"/__init__.py") {
			return -1
		}
		return contract.Nearness(file, r.s.Path)<<8 + 255 - strings.Count(file, "/")
	})
}

// functionView registers a function, for the methods to which its decorators limit it.
func (r *reader) functionView(line int, route registration, view lang.Expr) {
	var methods []string
	if function := functionIn(view, maxDepth); function != nil {
		route.Handler = function.ID()
		for _, call := range function.Decorators() {
			if method, ok := strings.CutPrefix(call.Name, "require_"); ok && verb(method) != "" {
				methods = []string{method}
			} else if oneOf(call.Name, "api_view", "require_http_methods") {
				methods = texts(call.Arg(0, "http_method_names"))
			}
		}
	} else if view.Call() == nil && strings.HasSuffix(view.Symbol().Outside, ".urls") {
		route.Subtree = true
	}
	r.serve(line, methods, route)
}

// actions lists what a router of Django REST framework makes of a view set, and the mixin behind each.
var actions = [...]struct {
	name, method, mixin string
	detail              bool
}{
	{"list", "GET", "List", false},
	{"create", "POST", "Create", false},
	{"retrieve", "GET", "Retrieve", true},
	{"update", "PUT", "Update", true},
	{"partial_update", "PATCH", "Update", true},
	{"destroy", "DELETE", "Destroy", true},
}

func (r *reader) viewSet(call *lang.Call) {
	class := call.Arg(1, "viewset").Type().Class
	if class == nil {
		return
	}
	v, slash := viewOf(class), "/"
	if made := call.Receiver.Call(); made != nil {
		if trailing, _ := text(made.Arg(-1, "trailing_slash")); trailing == "False" {
			slash = ""
		}
	}
	pattern, _ := text(call.Arg(0, "prefix"))
	key, _ := text(cmp.Or(v.options["lookup_url_kwarg"], v.options["lookup_field"]))
	base, _ := text(call.Arg(2, "basename", "base_name"))
	base = cmp.Or(base, v.modelName())
	route := func(detail bool, path, name string) registration {
		at := r.placeOf(call.Receiver).below(fromRegexp(pattern))
		if detail {
			at = at.below("{" + cmp.Or(key, "pk") + "}")
		}
		return registration{place: at.below(fromRegexp(path)).below(slash), Name: base + "-" + name}
	}
	for _, action := range actions {
		if name := "list"; v.does(action.name, action.mixin) {
			if action.detail {
				name = "detail"
			}
			r.serveAction(call.Line, route(action.detail, "", name), v, action.method, action.name)
		}
	}
	for _, method := range v.methods {
		for _, extra := range method.Decorators() {
			if extra.Name != "action" {
				continue
			}
			detail, _ := text(extra.Arg(1, "detail"))
			path, _ := text(extra.Arg(2, "url_path"))
			name, _ := text(extra.Arg(3, "url_name"))
			for _, verb := range listedMethods(extra) {
				at := route(detail == "True", cmp.Or(path, method.Name()), cmp.Or(name, strings.ReplaceAll(method.Name(), "_", "-")))
				r.serveAction(call.Line, at, v, verb, method.Name())
			}
		}
	}
}
