package route

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/data/contract"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// maxDepth bounds how far wrappers, helpers and chains are followed.
const maxDepth = 8

// functionIn returns the function that an expression is, or that it wraps in middleware. Failing
// that, it is the function that makes the handler.
func functionIn(e lang.Expr, depth int) lang.Function {
	call := e.Call()
	if call == nil || depth == 0 {
		return cmp.Or(e.Function(), serveHTTP(e))
	}
	if oneOf(call.Name, "bind", "ThenFunc", "Then") && call.Receiver != nil && call.Receiver.Function() != nil {
		return call.Receiver.Function()
	}
	for _, arg := range slices.Backward(call.Args) {
		if arg.Function() != nil || arg.Call() != nil && isHandlerType(arg.Expr) || serveHTTP(arg.Expr) != nil {
			if inner := functionIn(arg.Expr, depth-1); inner != nil {
				return inner
			}
		}
	}
	if method := serveHTTP(e); method != nil || call.Called == nil {
		return method
	}
	return call.Called.Function()
}

// isHandlerType tells a wrapped handler from the other arguments of what makes one.
func isHandlerType(e lang.Expr) bool {
	t := e.Type()
	return t.Symbol == lang.Symbol{} && t.Class == nil || mentions(contract.LastName(t.ID+t.Outside), "handle", "func")
}

// serveHTTP returns the method by which a Go value is a handler, or nil.
func serveHTTP(e lang.Expr) lang.Function {
	if class := e.Type().Class; class != nil {
		return view{methods: class.Methods()}.method("ServeHTTP")
	}
	return nil
}

// handlerOf returns the id of the handler that a call registers, or "". A function literal gets a node.
func (r *reader) handlerOf(call *lang.Call, path string, handler lang.Expr) string {
	function := functionIn(handler, maxDepth)
	if function == nil || function.ID() == "" || function.ID() == makerOf(handler) {
		if variable := variableIn(handler, maxDepth); variable != "" {
			return variable
		}
	}
	if function == nil {
		return ""
	} else if function.ID() != "" {
		return function.ID()
	}
	start, end := function.Lines()
	if start == 0 {
		return makerOf(handler)
	}
	added := inline{Holder: call.From, Name: strings.ReplaceAll(call.Name+" "+cmp.Or(path, "/"), lang.Hole, "{}"), Start: start, End: end}
	for _, earlier := range r.inline {
		if earlier.Start == start && earlier.End == end {
			return earlier.id()
		} else if earlier.Holder == added.Holder && earlier.Name == added.Name {
			added.Nth = max(earlier.Nth, 1) + 1
		}
	}
	r.inline = append(r.inline, added)
	return added.id()
}

// variableIn returns the id of the variable or field that holds a handler, inside any middleware, or "".
func variableIn(e lang.Expr, depth int) string {
	if origin := e.Origin(); strings.HasPrefix(origin, "code:") && ownerOf(origin) == "" {
		return origin
	}
	if call := e.Call(); call != nil && depth > 0 {
		for _, arg := range slices.Backward(call.Args) {
			if _, constant := text(arg.Expr); !constant && isHandlerType(arg.Expr) {
				return variableIn(arg.Expr, depth-1)
			}
		}
	}
	return ""
}

func makerOf(handler lang.Expr) string {
	if call := handler.Call(); call != nil {
		return call.Callee.ID
	}
	return ""
}

// An inline is a handler that is spelt where it is registered. It is a node of its own, or else
// whatever one handler uses would affect every route beside it.
type inline struct {
	Holder, Name    string
	Nth, Start, End int
}

const inlineTopic lang.Topic[inline] = "route/inline"

func (h inline) inFunction() bool { return strings.HasPrefix(h.Holder, "code:") }

func (h inline) id() string {
	if h.inFunction() {
		return h.Holder + "." + graph.Nth(h.Name, h.Nth)
	}
	return graph.CodeID(contract.FileOf(h.Holder), graph.Nth(h.Name, h.Nth))
}

func (h inline) node() graph.Node {
	n := graph.Node{ID: h.id(), Type: graph.Function, Layer: graph.ModuleLayer, Name: h.Name, Signature: h.Name, Line: h.Start, Start: h.Start, End: h.End}
	if h.inFunction() {
		n.Parent = h.Holder
	}
	return n
}

// holderAt returns the inline handler that holds a line of a node, or else that node.
func holderAt(handlers []inline, node string, line int) string {
	for _, h := range handlers {
		if h.Holder == node && h.Start <= line && line <= h.End {
			return h.id()
		}
	}
	return node
}

// moveIntoInline gives the edges on a handler's lines to that handler.
func moveIntoInline(s *lang.Scope, handlers []inline) {
	for i := range s.Edges {
		e := &s.Edges[i]
		e.From = holderAt(handlers, e.From, e.Line)
	}
}

// pythonHandler notes the types that a function's signature and decorators put on the wire.
func (r *reader) pythonHandler(function lang.Function, decorators []*lang.Call) {
	id := function.ID()
	for _, p := range function.Params() {
		if !slices.ContainsFunc(p.Options(), func(call *lang.Call) bool { return oneOf(call.Name, "Depends", "Security") }) {
			r.takes(id, r.types.Type(id, p.Type()))
		}
	}
	var declared contract.Type
	for _, call := range decorators {
		model := call.Arg(-1, "response_model")
		switch {
		case oneOf(call.Name, "use_kwargs", "use_args", "arguments", "input") && call.Arg(0) != nil:
			r.takes(id, r.types.Type(id, call.Arg(0).Type()))
		case oneOf(call.Name, "marshal_with", "output"):
			model = call.Arg(0)
		case call.Name == "response":
			model = call.Arg(1, "schema")
		}
		if model != nil {
			declared = r.types.Type(id, model.Type())
		}
	}
	if !declared.Known() {
		declared = r.types.Type(id, function.Result())
	}
	r.gives(id, declared)
	for _, returned := range function.Returns() {
		if t := r.types.Value(id, returned); declared.ID == "" {
			r.gives(id, t)
		} else {
			contract.Convert(&r.s.Facts, declared, t)
		}
	}
}

// scriptHandler notes what a function with the parameters of a handler reads of the request's body.
func (r *reader) scriptHandler(function lang.Function, params []lang.Param) {
	if len(params) == 0 || !oneOf(params[0].Name(), "req", "request") {
		return
	}
	for _, use := range params[0].Uses() {
		if len(use.Path) == 0 || use.Path[0] != "body" {
			continue
		}
		t := r.types.Type(use.From, use.Type)
		for _, key := range slices.Backward(use.Path[1:]) {
			t = contract.Type{Fields: []contract.Field{{Name: key, Type: t, User: use.From}}}
		}
		r.note(use.From, use.Line, exchange{Takes: []contract.Type{t}})
	}
	// Request<Params, Response, Body> in Express, and FastifyRequest<{Body}>.
	for _, p := range params[:min(len(params), 2)] {
		r.typeArguments(function.ID(), p.Type().Args, p == params[0])
	}
}

// typedRoute notes the types that a registration's type arguments give, and what its handler returns.
func (r *reader) typedRoute(id string, call *lang.Call, handler lang.Expr) {
	r.typeArguments(id, call.TypeArgs, true)
	if function := functionIn(handler, maxDepth); function != nil {
		r.gives(id, r.types.Type(id, function.Result()))
	}
}

func (r *reader) typeArguments(id string, args []lang.Type, ofRequest bool) {
	for i, arg := range args {
		switch t := r.types.Type(id, arg); {
		case i == 0 && ofRequest && arg.Class != nil:
			for _, f := range arg.Class.Fields() {
				switch f.Name {
				case "Body":
					r.takes(id, r.types.Type(id, f.Type))
				case "Reply":
					r.gives(id, r.types.Type(id, f.Type))
				}
			}
		case i == 1 && ofRequest, i == 0 && !ofRequest:
			r.gives(id, t)
		case i == 2:
			r.takes(id, t)
		}
	}
}
