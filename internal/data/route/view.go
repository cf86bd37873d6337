package route

import (
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/data/contract"
	"github.com/ripple-graph/ripple/internal/lang"
)

// A view is a class that handles requests, with all that it inherits.
type view struct {
	id      string
	methods []lang.Function
	// options holds the values of its attributes, and outside the last names of its outside bases.
	options map[string]lang.Expr
	outside []string
}

func viewOf(class lang.Class) view {
	v := view{id: class.ID(), options: map[string]lang.Expr{}}
	for queue, n := []lang.Class{class}, 0; len(queue) > 0 && n < maxBases; queue, n = queue[1:], n+1 {
		for _, method := range queue[0].Methods() {
			if v.method(method.Name()) == nil {
				v.methods = append(v.methods, method)
			}
		}
		for _, f := range queue[0].Fields() {
			if v.options[f.Name] == nil {
				v.options[f.Name] = f.Value
			}
		}
		for _, base := range queue[0].Bases() {
			if base.Class != nil {
				queue = append(queue, base.Class)
			} else {
				v.outside = append(v.outside, contract.LastName(base.Symbol.Outside))
			}
		}
	}
	return v
}

const maxBases = 32

// method returns the method of that name, or nil.
func (v view) method(name string) lang.Function {
	if i := slices.IndexFunc(v.methods, func(m lang.Function) bool { return m.Name() == name }); i >= 0 {
		return v.methods[i]
	}
	return nil
}

// does reports whether the view has an action of Django REST framework, or a base that provides it.
func (v view) does(action, mixin string) bool {
	return v.method(action) != nil || slices.ContainsFunc(v.outside, func(base string) bool {
		return base == "ModelViewSet" || base == "ReadOnlyModelViewSet" && oneOf(mixin, "List", "Retrieve") ||
			strings.Contains(base, mixin) && (strings.HasSuffix(base, "APIView") || strings.HasSuffix(base, "ModelMixin"))
	})
}

// answers reports whether the view takes an HTTP method. One of Django's own generic views takes
// more than it spells, so it answers none in particular.
func (v view) answers(method string) bool {
	for _, base := range v.outside {
		if strings.HasSuffix(base, "View") && !oneOf(base, "View", "MethodView") && !strings.HasSuffix(base, "APIView") {
			return false
		}
		for _, action := range actions {
			if action.method == method && strings.HasSuffix(base, "APIView") && strings.Contains(base, action.mixin) {
				return true
			}
		}
	}
	return v.method(strings.ToLower(method)) != nil
}

// modelName returns what a router calls a view set that is given no name.
func (v view) modelName() string {
	for e := v.options["queryset"]; e != nil; {
		call := e.Call()
		if call == nil {
			if model := e.Owner(); model != nil {
				return strings.ToLower(contract.LastName(model.Symbol().ID))
			}
			break
		}
		e = call.Receiver
	}
	return ""
}

// serveAction registers the named method of a view for an HTTP method. Where the view inherits that
// method from its framework, the class itself is the handler.
func (r *reader) serveAction(line int, route registration, v view, method, name string) {
	names := []string{name}
	for _, action := range actions {
		if action.method == method && verb(name) != "" {
			names = append(names, action.name)
		}
	}
	route.Handler = v.id
	for _, name := range slices.Backward(names) {
		if function := v.method(name); function != nil {
			route.Handler = function.ID()
			r.pythonHandler(function, function.Decorators())
		}
	}
	r.serve(line, []string{method}, route)
	if serializer := v.options["serializer_class"]; serializer != nil && method != "DELETE" {
		t := r.types.Type(v.id, serializer.Type())
		r.takes(route.Handler, t)
		r.gives(route.Handler, t)
	}
}
