package orm

import (
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
)

// givens holds, by the origin of a parameter without a type, the model of each argument that it is given.
const givens lang.Topic[ref] = "orm/given"

// givenKey starts the key of the model that a parameter is given.
const givenKey = "given:"

func (r ref) isGiven() bool { return strings.HasPrefix(r.Model, givenKey) }

// isParameter reports whether an origin is that of a parameter of a node.
func isParameter(origin string) bool {
	return strings.HasSuffix(strings.TrimRight(origin, "0123456789"), "/") && !strings.HasSuffix(origin, "/")
}

// An argumentReader notes the rows and the keys that a file hands to functions of the repository.
type argumentReader struct {
	*lang.Scope
	libraries library
}

func openArguments(s *lang.Scope) lang.Reader {
	if libraries := inUse(s) &^ (gorm | dbTags); libraries != 0 {
		return argumentReader{s, libraries}
	}
	return nil
}

func (argumentReader) Class(lang.Class) {}
func (argumentReader) Close()           {}

func (r argumentReader) Function(function lang.Function) {
	if r.libraries&prisma != 0 {
		prismaParameters(r.Scope, function)
	}
	if r.libraries&django != 0 {
		r.signalReceiver(function)
	}
}

// signalReceiver gives a function's instance the model of @receiver(post_save, sender=User).
func (r argumentReader) signalReceiver(function lang.Function) {
	for _, decorator := range function.Decorators() {
		if decorator == nil || decorator.Name != "receiver" {
			continue
		}
		sender, ok := trace(r.Scope, option(decorator.Args, "sender"))
		for _, param := range function.Params() {
			if ok && param.Name() == "instance" {
				givens.Export(&r.Facts, param.Origin(), sender.ref)
			}
		}
	}
}

func (r argumentReader) Call(call *lang.Call) {
	if call.Callee.ID == "" || len(call.Args) == 0 || call.Called == nil {
		return
	}
	python := r.libraries&(django|alchemy) != 0
	function := call.Called.Function()
	if function == nil {
		if python {
			r.construction(call)
		}
		return
	}
	params := function.Params()
	for i, param := range params {
		arg := call.Arg(i, param.Name())
		if arg == nil || !isParameter(param.Origin()) {
			continue
		}
		if found, ok := trace(r.Scope, arg); ok && param.Type().ID == "" {
			givens.Export(&r.Facts, param.Origin(), found.ref)
		}
		if !python && param.Type().ID == "" {
			offerKeys(r.Scope, call.From, param.Origin(), keys(call.From, arg, 0))
		}
	}
	if python && len(params) > 0 {
		// The keywords that no parameter takes go to the last: **kwargs.
		extra := slices.DeleteFunc(slices.Clone(call.Args), func(arg lang.Arg) bool {
			return slices.ContainsFunc(params, func(p lang.Param) bool { return p.Name() == arg.Name })
		})
		offerKeys(r.Scope, call.From, params[len(params)-1].Origin(), append(keyNames(call.From, extra, false), spreadNames(call.From, extra...)...))
	}
}

// construction reads what is spread over a class's keywords: User(**form.model_dump()).
func (r argumentReader) construction(call *lang.Call) {
	if names := spreadNames(call.From, call.Args...); names != nil && isClass(call.Called) {
		use{ref: ref{Model: call.Callee.ID}, From: call.From, Names: nesting{Write: true}.read(names)}.offer(r.Scope)
	}
}

// spreadNames returns the keys of the dictionaries that are spread over a call's keywords.
func spreadNames(from string, args ...lang.Arg) (names []name) {
	for _, arg := range args {
		if spread := step(arg.Expr); arg.Name == "" && spread.Kind == lang.Item && len(spread.Of) == 1 {
			names = append(names, keys(from, spread.Of[0], 0)...)
		}
	}
	return names
}

// given returns the models that a parameter's callers give it, and the other classes as targets without a line.
func (l *linker) given(key string) []target {
	if all, seen := l.parameters[key]; seen {
		return all
	}
	l.parameters[key] = nil
	var all []target
	for _, found := range givens.Lookup(l.Scope, strings.TrimPrefix(key, givenKey)) {
		for _, t := range l.candidates(found.Value) {
			if t.key != "" && !slices.ContainsFunc(all, func(other target) bool { return other.key == t.key }) {
				all = append(all, t)
			}
		}
	}
	l.parameters[key] = all
	return all
}

// candidates returns what a ref leads to, which for a parameter may be several models.
func (l *linker) candidates(r ref) (all []target) {
	if !r.isGiven() {
		return []target{l.follow(r)}
	}
	for _, t := range l.given(r.Model) {
		all = append(all, l.along(t, r.Path))
	}
	return all
}
