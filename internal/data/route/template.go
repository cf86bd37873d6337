package route

import (
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
)

// A template is a string with holes, which the callers of a function may fill.
type template struct {
	Text string `json:"t,omitempty"`
	// Holes holds the origin of what stands in each hole.
	Holes []string `json:"h,omitempty"`
}

func literal(text string) template {
	return template{Text: text, Holes: make([]string, strings.Count(text, lang.Hole))}
}

func (t template) plus(more template) template {
	return template{t.Text + more.Text, append(t.Holes[:len(t.Holes):len(t.Holes)], more.Holes...)}
}

// joined puts a slash between two parts of a URL, unless the second is a whole URL.
func (t template) joined(path template) template {
	if t.Text == "" || strings.Contains(path.Text, "://") {
		return path
	}
	return t.plus(literal("/")).plus(path)
}

// filled returns the template with the holes filled that the function knows.
func (t template) filled(value func(origin string) (template, bool)) (out template) {
	for i, between := range strings.Split(t.Text, lang.Hole) {
		if out = out.plus(literal(between)); i == len(t.Holes) {
			break
		}
		if filling, ok := value(t.Holes[i]); ok {
			out = out.plus(filling)
		} else {
			out = out.plus(template{lang.Hole, t.Holes[i : i+1]})
		}
	}
	return out
}

// templateOf folds an expression, which may be nil, through the functions that build URLs too.
func templateOf(e lang.Expr) template { return fold(e, maxDepth/2) }

func fold(e lang.Expr, depth int) (t template) {
	if e == nil {
		return t
	}
	folded, ok := e.Text()
	if !ok && len(folded.Spans) < 2 {
		return foldHole(e, depth)
	}
	done := 0
	for _, span := range folded.Spans {
		if span.Hole != nil && span.Offset >= done && strings.HasPrefix(folded.Value[span.Offset:], lang.Hole) {
			t, done = t.plus(literal(folded.Value[done:span.Offset])).plus(foldHole(span.Hole, depth)), span.Offset+1
		}
	}
	return t.plus(literal(folded.Value[done:]))
}

func foldHole(e lang.Expr, depth int) (t template) {
	call := e.Call()
	switch {
	case call == nil || call.Called == nil || depth == 0:
	case call.Callee.ID != "":
		if built, ok := foldBuilder(call, depth-1); ok {
			return built
		}
	case oneOf(call.Name, "URL", "Request") && len(call.Args) > 0 && call.Args[0].Name == "":
		base := fold(call.Arg(1), depth-1)
		if call.Name == "Request" {
			base = template{}
		}
		return base.joined(fold(call.Arg(0), depth-1))
	case oneOf(call.Name, "JoinPath", "urljoin", "urlJoin", "joinURL") || oneOf(call.Callee.Outside, "path.Join", "posixpath.join"):
		if call.Name == "JoinPath" && call.Receiver != nil {
			t = literal(lang.Hole)
		}
		for _, arg := range call.Args {
			t = t.joined(fold(arg.Expr, depth-1))
		}
		return t
	case oneOf(call.Name, "toString", "String", "replace", "rstrip", "lstrip", "strip") && call.Receiver != nil:
		return fold(call.Receiver, depth-1)
	case oneOf(call.Name, "encodeURI", "TrimSuffix", "TrimPrefix", "TrimRight", "TrimLeft", "Parse") && len(call.Args) > 0:
		return fold(call.Arg(0), depth-1)
	}
	return template{lang.Hole, []string{e.Origin()}}
}

// foldBuilder folds a call of one of the repository's functions that returns a URL. If its body is
// out of sight and it is given a path, it is taken to put a base before that.
func foldBuilder(call *lang.Call, depth int) (template, bool) {
	function := call.Called.Function()
	if function == nil {
		return template{}, false
	}
	params, args := function.Params(), map[string]template{}
	var path template
	for i, arg := range call.Args {
		if p := paramFor(params, i, arg); p != nil {
			if args[p.Origin()] = fold(arg.Expr, depth); namesURL(p.Name()) && path.Text == "" {
				path = args[p.Origin()]
			}
		}
	}
	if returns := function.Returns(); len(returns) == 1 {
		if built := fold(returns[0], depth); built.Text != lang.Hole {
			return built.filled(func(origin string) (template, bool) {
				arg, ok := args[origin]
				return arg, ok
			}), true
		}
	}
	return literal(lang.Hole).joined(path), path.Text != ""
}

// namesURL reports whether a parameter's name says that it holds a URL or a path in one.
func namesURL(name string) bool {
	return mentions(name, "url", "uri", "path", "endpoint", "route") && !mentions(name, "base", "file") || oneOf(name, "resource", "input", "target")
}
