package syntax

import "strings"

// template reads a tag of Jinja or of Go's templates, or a {field} of Python's format. Control
// tags vanish, dbt's ref and source become the table's name, and the rest are holes.
func (l *lexer) template(rest string) bool {
	switch {
	case strings.HasPrefix(rest, "{#"):
		l.at += through(rest, 2, "#}")
	case strings.HasPrefix(rest, "{%"):
		l.controlTag(rest)
	case strings.HasPrefix(rest, "{{"):
		l.valueTag(rest[:through(rest, 2, "}}")])
	default:
		n := 1 + span(rest[1:], func(c byte) bool { return isWordByte(c) || c == '.' })
		if !strings.HasPrefix(rest[n:], "}") {
			return false
		}
		l.emit(hole, "", n+1)
	}
	return true
}

func (l *lexer) controlTag(rest string) {
	n := through(rest, 2, "%}")
	switch name := tagName(rest[:n]); {
	case l.loops != nil && l.unroll(name, rest[:n]):
		return
	case name == "set" && !strings.Contains(rest[:n], "="), name == "call", name == "macro", name == "test", name == "materialization":
		// What such a block holds is not part of the statement around it.
		n = through(rest, through(rest, n, "end"+name), "%}")
	case name == "else" || name == "elif" || name == "if" || name == "for":
		// Branches are read one after the other, so whatever joins them is unknown.
		l.emit(symbol, branch, n)
		return
	}
	l.at += n
}

// This is the name that {{ this }} gives: the table that an incremental model has built so far.
const This = "{this}"

// branch is the symbol that stands where a template's branch or loop starts.
const branch = "{%"

func (l *lexer) valueTag(tag string) {
	start := l.at
	names := quotedWords(tag, start)
	switch name := tagName(tag); {
	case l.loops != nil && l.fill(tag):
	case name == "config" || name == "end":
	case name == "if" || name == "else" || name == "range":
		l.emit(symbol, branch, len(tag))
	case name == "ref" && len(names) > 0:
		// The schema keeps a CTE of the same name from hiding the model.
		l.emitTable(token{quoted, "public", start, start}, names[len(names)-1])
	case name == "source" && len(names) == 2:
		l.emitTable(names[0], names[1])
	case name == "this":
		l.emit(quoted, This, len(tag))
	case name == "var" || name == "env_var":
		l.emit(hole, "", len(tag))
	default:
		l.emit(hole, tag, len(tag))
	}
	l.at = start + len(tag)
}

func (l *lexer) emitTable(schema, table token) {
	l.tokens = append(l.tokens, schema, token{symbol, ".", schema.end, schema.end}, table)
}

// tagWithin returns how far to skip in a string for a tag that calls something, as in '{{ var('start') }}'.
func tagWithin(rest string) int {
	if !strings.HasPrefix(rest, "{{") {
		return 0
	}
	tag, _, closed := strings.Cut(rest[:min(len(rest), 200)], "}}")
	if name := strings.TrimLeft(tag, "{- "); !closed || !strings.HasPrefix(name[span(name, func(c byte) bool { return isWordByte(c) || c == '.' }):], "(") {
		return 0
	}
	return len(tag)
}

func tagName(tag string) string {
	inner := strings.TrimLeft(tag, "{%-+ \t\n")
	return inner[:span(inner, isWordByte)]
}

// quotedWords returns the strings of a tag that hold just one name. The tag starts at the offset.
func quotedWords(tag string, offset int) []token {
	var words []token
	for i := 0; i < len(tag); i++ {
		if tag[i] != '\'' && tag[i] != '"' {
			continue
		}
		end := through(tag, i+1, tag[i:i+1]) - 1
		if end > i+1 && span(tag[i+1:end], isWordByte) == end-i-1 {
			words = append(words, token{quoted, strings.ToLower(tag[i+1 : end]), offset + i + 1, offset + end})
		}
		i = end
	}
	return words
}
