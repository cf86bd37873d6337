package syntax

import (
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
)

// An Opening says what a text could be, going by how it starts.
type Opening uint8

// The openings.
const (
	NoSQL Opening = iota
	OpensStatement
	OpensFragment
)

// Opens looks at the first two words of a text. It is quick and does not allocate, so that it can
// spare most of a program's strings from being parsed.
func Opens(text string) Opening {
	text = trimLeader(text)
	n := span(text, isWordByte)
	if n == 0 {
		if text != "" && strings.IndexByte(",\"`", text[0]) >= 0 && continuesName(strings.TrimLeft(text, ", \t\n\"`")) {
			return OpensFragment
		}
		return NoSQL
	}
	var lower [len("returning")]byte
	if n <= len(lower) && n < len(text) && (isSpace(text[n]) || strings.IndexByte("(*;", text[n]) >= 0) {
		for i := range n {
			lower[i] = text[i] | 0x20
		}
		switch string(lower[:n]) {
		case "select", "insert", "update", "delete", "replace", "upsert", "merge", "with", "create", "alter", "drop", "rename",
			"truncate", "copy", "explain", "begin", "start", "do", "pragma", "set", "use", "lock", "refresh", "comment", "declare", "if":
			return OpensStatement
		case "from", "where", "and", "or", "not", "on", "join", "left", "right", "inner", "cross", "order", "group", "having",
			"returning", "case", "exists", "distinct", "union":
			return OpensFragment
		}
	}
	if continuesName(text) {
		return OpensFragment
	}
	return NoSQL
}

// trimLeader removes what may come before a statement: space, comments, parentheses and holes.
func trimLeader(text string) string {
	for text != "" {
		switch {
		case isSpace(text[0]) || text[0] == '(' || text[0] == lang.Hole[0]:
			text = text[1:]
		case strings.HasPrefix(text, "--"):
			text = text[through(text, 0, "\n"):]
		case strings.HasPrefix(text, "/*"):
			text = text[through(text, 2, "*/"):]
		default:
			return text
		}
	}
	return text
}

// continuesName reports whether the text is a name and then what follows a column: a comma, an
// operator, arguments or one of a few keywords.
func continuesName(text string) bool {
	n := span(text, func(c byte) bool { return isWordByte(c) || c == '.' || c == '"' || c == '`' })
	if n == 0 || !isLetter(text[0]) || text[n-1] == '.' {
		return false
	}
	if strings.HasPrefix(text[n:], "(") || strings.HasPrefix(text[n:], "::") {
		return true
	}
	rest := text[n+span(text[n:], isSpace):]
	if rest == "" || strings.IndexByte(",=<>!@&|~", rest[0]) >= 0 || strings.HasPrefix(rest, "->") {
		return true
	}
	switch rest[:span(rest, isWordByte)] {
	case "IS", "IN", "NOT", "LIKE", "ILIKE", "BETWEEN", "ASC", "DESC", "AS", "AND", "OR", "FROM", "like", "ilike", "asc", "desc":
		return true
	case "is", "in", "as", "not", "between":
		return strings.ContainsAny(text[:n], "._") || strings.HasPrefix(rest, "in (") || strings.HasSuffix(rest, " null")
	}
	return false
}
