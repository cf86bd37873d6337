package python

import (
	"strconv"
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/lang/semantic"
)

func folds(name string) bool {
	switch name {
	case "%", "format", "join", "strip", "dedent", "cleandoc", "str":
		return true
	}
	return false
}

// fold builds the string that one of the calls of folds yields.
func fold(call *lang.Call) (lang.Text, bool) {
	switch call.Callee.Outside {
	case "str", "textwrap.dedent", "inspect.cleandoc":
		if arg := call.Arg(0); arg != nil {
			return arg.Text()
		}
	}
	if call.Receiver == nil {
		return lang.Text{}, false
	}
	text, ok := call.Receiver.Text()
	switch {
	case !ok:
	case call.Name == "strip" && len(call.Args) == 0:
		return semantic.Trim(call.Receiver)
	case call.Name == "join":
		return semantic.Join(call.Arg(0), text)
	case call.Name == "format":
		return fill(text, "{}", braceField, call), true
	case call.Name == "%" && strings.Contains(text.Value, "%"):
		values := &lang.Call{Args: call.Args[0].Items()}
		if values.Args == nil {
			values = call
		}
		return fill(text, "%", percentField, values), true
	}
	return lang.Text{}, false
}

// fill replaces the fields of a template with arguments. A field starts with one of the signs,
// and a doubled sign stands for itself.
func fill(template lang.Text, signs string, field func(rest string) (name string, length int), values *lang.Call) lang.Text {
	var text lang.Text
	done, next := 0, 0
	for {
		at := strings.IndexAny(template.Value[done:], signs)
		if at < 0 || done+at == len(template.Value)-1 {
			text.Append(semantic.Slice(template, done, len(template.Value)))
			return text
		}
		at += done
		if template.Value[at+1] == template.Value[at] {
			text.Append(semantic.Slice(template, done, at+1))
			done = at + 2
			continue
		}
		text.Append(semantic.Slice(template, done, at))
		name, length := field(template.Value[at:])
		if position, err := strconv.Atoi(name); err == nil {
			text.Append(semantic.TextOrHole(values.Arg(position)))
		} else if name != "" {
			text.Append(semantic.TextOrHole(values.Arg(-1, name)))
		} else {
			text.Append(semantic.TextOrHole(values.Arg(next)))
			next++
		}
		done = at + length
	}
}

// braceField reads {name!r:spec}.
func braceField(rest string) (name string, length int) {
	inside, _, closed := strings.Cut(rest[1:], "}")
	if !closed {
		return "?", 1
	}
	return inside[:strings.IndexAny(inside+":", "!:")], len(inside) + 2
}

// percentField reads %(name)-10s.
func percentField(rest string) (name string, length int) {
	after := rest[1:]
	if inside, more, closed := strings.Cut(after, ")"); closed && after[0] == '(' {
		name, after = inside[1:], more
	}
	after = strings.TrimLeft(after, "#0-+ 123456789.*")
	return name, min(len(rest)-len(after)+1, len(rest))
}
