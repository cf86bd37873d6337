package typescript

import (
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/lang/semantic"
	"github.com/ripple-graph/ripple/internal/lang/syntax"
)

// summary returns the first sentence of a comment, before its tags.
func summary(comment string) string {
	var prose strings.Builder
	for line := range strings.Lines(strings.TrimSuffix(comment, "*/")) {
		if line = strings.TrimLeft(line, "/* \t"); strings.HasPrefix(line, "@") {
			break
		}
		prose.WriteString(line)
	}
	return lang.Summary(prose.String())
}

// typeOf lowers an annotation. Without one, in JavaScript, it takes the type of a tag in the
// comment before the documented node: the tag about the subject, if one is named.
func (l *lowering) typeOf(annotation, documented syntax.Node, tag, subject string) semantic.Ref {
	if annotation.Exists() || l.typed || !documented.Exists() {
		return l.annotation(annotation)
	}
	for rest := documented.Comment(); rest != ""; {
		var spelt, name string
		if spelt, name, rest = nextTag(rest, tag); spelt != "" && (subject == "" || subject == name) {
			return l.spelt(spelt, documented.Line())
		}
	}
	return 0
}

// spelt lowers a type in a comment. One that names nothing in sight, as "{Object}" does, says nothing.
func (l *lowering) spelt(text string, line int) semantic.Ref {
	if text == "" || text == "Object" || text == "object" || text == "any" || text == "Function" || text == "function" {
		return 0
	}
	return l.SpeltType(text, line, "Array", semantic.InType)
}

// nextTag reads "@tag {type} name" and returns what follows. The tag may end with "s".
func nextTag(comment, tag string) (spelt, name, rest string) {
	_, rest, _ = strings.Cut(comment, tag)
	braced, ok := strings.CutPrefix(strings.TrimLeft(rest, "s \t"), "{")
	if !ok {
		return "", "", rest
	}
	spelt, rest, _ = strings.Cut(braced, "}")
	name = strings.TrimLeft(rest, " \t[")
	return strings.TrimSpace(spelt), name[:strings.IndexAny(name+" ", " \t\n]=*")], rest
}

// typedefs declares the types that the comments of a JavaScript file import.
func (l *lowering) typedefs(comments []lang.Comment) {
	for _, comment := range comments {
		for rest := comment.Text; rest != "" && !l.typed; {
			var spelt, name string
			if spelt, name, rest = nextTag(rest, "@typedef"); name != "" && strings.HasPrefix(spelt, "import(") {
				l.SetType(l.Bind(l.Declare(semantic.Alias, name, comment.Line)), l.spelt(spelt, comment.Line))
			}
		}
	}
}
