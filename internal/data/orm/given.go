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

// An argumentReader exports the models that a file hands to functions of the repository.
type argumentReader struct{ *lang.Scope }

func openArguments(s *lang.Scope) lang.Reader {
	if inUse(s)&^(gorm|dbTags) == 0 {
		return nil
	}
	return argumentReader{s}
}

func (argumentReader) Function(lang.Function) {}
func (argumentReader) Class(lang.Class)       {}
func (argumentReader) Close()                 {}

func (r argumentReader) Call(call *lang.Call) {
	if call.Callee.ID == "" || len(call.Args) == 0 || call.Called == nil || call.Called.Function() == nil {
		return
	}
	for i, param := range call.Called.Function().Params() {
		arg := call.Arg(i, param.Name())
		if arg == nil || param.Type().ID != "" || !isParameter(param.Origin()) {
			continue
		}
		if found, ok := trace(r.Scope, arg); ok {
			givens.Export(&r.Facts, param.Origin(), found.ref)
		}
	}
}

// given returns the model of a parameter, if its callers agree on one.
func (l *linker) given(key string) target {
	t, seen := l.parameters[key]
	if seen {
		return t
	}
	l.parameters[key] = t
	var all []target
	for _, found := range givens.Lookup(l.Scope, strings.TrimPrefix(key, givenKey)) {
		t := l.follow(found.Value)
		if (t.line != nil || t.key == djangoUser) && !slices.ContainsFunc(all, func(other target) bool { return other.key == t.key }) {
			all = append(all, t)
		}
	}
	if len(all) == 1 {
		l.parameters[key] = all[0]
	}
	return l.parameters[key]
}
