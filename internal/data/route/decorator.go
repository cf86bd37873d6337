package route

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
)

// decorated reads the routes that decorators give to a Python function.
func (r *reader) decorated(function lang.Function) {
	decorators := function.Decorators()
	for _, call := range decorators {
		lib := libraryOf(call.Callee.Outside)
		methods := []string{verb(call.Name)}
		if oneOf(call.Name, "route", "api_route") {
			methods = listedMethods(call)
		}
		if methods[0] == "" || call.Receiver == nil || !lib.is(serves) && call.Callee.Outside != "" {
			continue
		}
		path := call.Arg(0, "path", "rule")
		if spelt, _ := text(path); path == nil || !lib.is(serves) && !strings.HasPrefix(spelt, "/") {
			continue
		}
		name, _ := text(call.Arg(-1, "endpoint", "name"))
		at := r.placeOf(call.Receiver).below(prefix(path))
		r.serve(call.Line, methods, registration{place: at, Handler: function.ID(), Name: cmp.Or(name, function.Name())})
		r.pythonHandler(function, decorators)
	}
}

// listedMethods returns the methods of a Flask or FastAPI route that is not named after one.
func listedMethods(call *lang.Call) []string {
	if methods := texts(call.Arg(-1, "methods")); methods != nil {
		return methods
	}
	return []string{"GET"}
}

// pythonRegistration reads the calls that do what the decorators do.
func (r *reader) pythonRegistration(call *lang.Call, lib library) bool {
	paths, view := []lang.Expr{call.Arg(0, "path", "rule")}, call.Arg(1, "endpoint")
	switch {
	case call.Name == "add_url_rule":
		view = call.Arg(2, "view_func")
	case call.Name == "add_resource" && len(call.Args) > 1:
		paths, view = nil, call.Arg(0)
		for i := 1; call.Arg(i) != nil; i++ {
			paths = append(paths, call.Arg(i))
		}
	case call.Name != "add_api_route" && (call.Name != "add_route" || !lib.is(serves)):
		return false
	}
	if view == nil {
		return true
	}
	for _, path := range paths {
		route := registration{place: r.placeOf(call.Receiver).below(prefix(path))}
		if class := viewClass(view); class != nil {
			r.serveClass(call.Line, route, class, texts(call.Arg(-1, "methods")))
		} else if function := functionIn(view, maxDepth); function != nil {
			route.Handler, route.Name = function.ID(), function.Name()
			r.serve(call.Line, listedMethods(call), route)
			r.pythonHandler(function, []*lang.Call{call})
		}
	}
	return true
}

// viewClass returns the class that an expression names or makes a view of, or nil.
func viewClass(view lang.Expr) lang.Class {
	for call, depth := view.Call(), 0; call != nil && depth < maxDepth; depth++ {
		if call.Name == "as_view" && call.Receiver != nil {
			return call.Receiver.Type().Class
		} else if call.Arg(0) == nil {
			return nil
		}
		call = call.Arg(0).Call()
	}
	return view.Type().Class
}

// controller reads the routes of a class whose own decorator gives their path, as in Flask-RESTX,
// flask-smorest and NestJS.
func (r *reader) controller(class lang.Class) {
	for _, call := range class.Decorators() {
		switch {
		case call == nil:
		case call.Name == "route" && call.Receiver != nil && call.Arg(0) != nil:
			r.serveClass(call.Line, registration{place: r.placeOf(call.Receiver).below(prefix(call.Arg(0)))}, class, nil)
		case call.Name == "Controller" && strings.HasPrefix(call.Callee.Outside, nest):
			path := call.Arg(0)
			if inner := member(path, "path"); inner != nil {
				path = inner
			}
			for _, method := range class.Methods() {
				r.nestMethod(place{Router: class.ID()}.below(prefix(path)), method)
			}
		}
	}
}

const nest = "@nestjs/common"

func (r *reader) nestMethod(at place, method lang.Function) {
	for _, call := range method.Decorators() {
		if verb(call.Name) == "" || !strings.HasPrefix(call.Callee.Outside, nest) {
			continue
		}
		id := method.ID()
		r.serve(call.Line, []string{call.Name}, registration{place: at.below(prefix(call.Arg(0))), Handler: id})
		r.gives(id, r.types.Type(id, method.Result()))
		for _, p := range method.Params() {
			r.takes(id, r.types.Type(id, p.Type()))
		}
	}
}

// serveClass registers the methods of a class that are named after HTTP's, or those of them that are wanted.
func (r *reader) serveClass(line int, route registration, class lang.Class, wanted []string) {
	v := viewOf(class)
	for _, method := range methods {
		if v.answers(method) && (wanted == nil || slices.Contains(wanted, method)) {
			r.serveAction(line, route, v, method, strings.ToLower(method))
			route.Handler = class.ID()
		}
	}
	if route.Handler == "" {
		route.Handler = class.ID()
		r.serve(line, wanted, route)
	}
}
