package syntax

import (
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
)

type tokenKind uint8

const (
	eof     tokenKind = iota
	word              // a keyword or a plain name
	quoted            // a name in quotes
	literal           // a string
	number            //
	param             // a placeholder for a value
	hole              // text that is known only at run time
	symbol            // an operator or a punctuation mark
	batch             // GO or a DELIMITER, which ends even a routine
)

// A token's text is in lower case for names, and without quotes for names and strings.
type token struct {
	kind     tokenKind
	text     string
	pos, end int
}

type lexer struct {
	src       string
	at        int
	tokens    []token
	delimiter string
	// backslashes means that the text is MySQL's, in which a backslash always escapes.
	backslashes bool
	// loops is nil outside dbt models.
	loops *loops
}

// lex splits src from an offset on. The last token is eof.
func lex(src string, from int, unrolled *loops) []token {
	l := lexer{src: src, at: from, loops: unrolled, backslashes: strings.Contains(src[from:], "`")}
	l.tokens = make([]token, 0, (len(src)-from)/6+2)
	for l.at < len(src) {
		l.next()
	}
	return append(l.tokens, token{eof, "", len(src), len(src)})
}

func (l *lexer) next() {
	rest := l.src[l.at:]
	switch c := rest[0]; {
	case isSpace(c):
		l.at++
	case l.delimiter != "" && strings.HasPrefix(rest, l.delimiter):
		l.emit(batch, "", len(l.delimiter))
	case strings.HasPrefix(rest, "\u00a0"):
		l.at += len("\u00a0")
	case isLetter(c):
		l.word(rest)
	case isDigit(c):
		l.emit(number, "", span(rest, func(c byte) bool { return isWordByte(c) || c == '.' }))
	case strings.HasPrefix(rest, "--"), c == '\\' && l.startsLine(), c == '#' && (len(rest) == 1 || isSpace(rest[1]) || rest[1] == '#' && l.startsLine()):
		l.at += through(rest, 0, "\n")
	case strings.HasPrefix(rest, "/*"):
		l.at += through(rest, 2, "*/")
	case c == '\'':
		l.quote(literal, 0, '\'', l.backslashes)
	case c == '"' || c == '`':
		l.quote(quoted, 0, c, false)
	case c == '[' && l.bracketsName(rest):
		l.quote(quoted, 0, ']', false)
	case c == lang.Hole[0]:
		l.emit(hole, "", 1)
	case c == '{' && l.template(rest):
	case c == '$' && l.dollarQuote(rest):
	case l.placeholder(rest):
	case c == ';':
		l.emit(symbol, ";", 1)
		l.skipCopyRows()
	default:
		n := operatorLength(rest)
		l.emit(symbol, rest[:n], n)
	}
}

// emit adds a token of n bytes. A name that touches a hole becomes part of it, as in events_{year}.
func (l *lexer) emit(kind tokenKind, text string, n int) {
	start, joined := l.at, l.joins(kind, text, n)
	if l.at += n; joined {
		return
	}
	if len(l.tokens) > 0 {
		last := &l.tokens[len(l.tokens)-1]
		if last.end == start && (kind == hole && (last.kind == param || last.isName()) || last.kind == hole && kind == word && !reserved(text)) {
			if last.end = l.at; last.kind != param {
				last.kind, last.text = hole, ""
			}
			return
		}
	}
	l.tokens = append(l.tokens, token{kind, text, start, l.at})
}

func (l *lexer) word(rest string) {
	n := span(rest, func(c byte) bool { return isWordByte(c) || c == '$' && l.delimiter == "" })
	if i := strings.IndexAny(rest[:n], "$\u00a0"); i > 0 && (i == n-1 || rest[i] != '$' || rest[i+1] == '$') {
		n = i
	}
	text := strings.ToLower(rest[:n])
	switch {
	case n == 1 && strings.HasPrefix(rest[1:], "'") && strings.Contains("enxbr", text):
		l.quote(literal, 1, '\'', text == "e" || l.backslashes)
	case text == "delimiter" && l.startsLine() && l.betweenStatements():
		line := through(rest, 0, "\n")
		if l.delimiter = strings.TrimSpace(rest[n:line]); l.delimiter == ";" {
			l.delimiter = ""
		}
		l.emit(batch, "", line)
	case text == "go" && l.startsLine() && strings.TrimSpace(rest[n:through(rest, 0, "\n")]) == "":
		l.emit(batch, "", n)
	default:
		l.emit(word, text, n)
	}
}

// quote reads a string or a name whose opening quote follows a prefix of the given length.
func (l *lexer) quote(kind tokenKind, prefix int, closer byte, backslashes bool) {
	rest := l.src[l.at:]
	i := prefix + 1
	for ; i < len(rest); i++ {
		if rest[i] == '\\' && kind == literal && (backslashes || !endsString(rest[i+1:], i == prefix+1)) {
			i++
		} else if rest[i] == '{' {
			i += tagWithin(rest[i:])
		} else if rest[i] == closer {
			if i+1 == len(rest) || rest[i+1] != closer {
				break
			}
			i++
		}
	}
	if i >= len(rest) {
		// A quote that never closes is a fault of its own, and must not swallow the statements after it.
		l.emit(symbol, "'", prefix+1)
		return
	}
	text := rest[prefix+1 : i]
	if kind == quoted {
		text = strings.ToLower(text)
		if strings.ContainsAny(text, lang.Hole+"{") || strings.Contains(text, "%s") {
			// A BigQuery path may still end in a known table.
			if text = text[strings.LastIndexByte(text, '.')+1:]; span(text, isWordByte) < len(text) {
				kind, text = hole, ""
			}
		}
	}
	l.emit(kind, text, i+1)
}

// endsString guesses whether the text after a backslash starts with a closing quote, as in ESCAPE '\'.
func endsString(after string, first bool) bool {
	return after == "'" || len(after) > 1 && after[0] == '\'' && (strings.IndexByte(",);|:\n", after[1]) >= 0 || first && after[1] == ' ')
}

// bracketsName tells [a name] from a subscript or an array.
func (l *lexer) bracketsName(rest string) bool {
	if l.at > 0 && (isWordByte(l.src[l.at-1]) || strings.IndexByte(`)]"`, l.src[l.at-1]) >= 0) {
		return false
	}
	n := 1 + span(rest[1:], func(c byte) bool { return isWordByte(c) || c == ' ' || c == '-' })
	return n > 1 && isLetter(rest[1]) && strings.HasPrefix(rest[n:], "]")
}

func (l *lexer) dollarQuote(rest string) bool {
	n := 1 + span(rest[1:], isWordByte)
	if !strings.HasPrefix(rest[n:], "$") || isDigit(rest[1]) {
		return false
	}
	tag := rest[:n+1]
	body, _, closed := strings.Cut(rest[len(tag):], tag)
	if closed {
		l.emit(literal, body, len(body)+2*len(tag))
	}
	return closed
}

// placeholder reads ?, ?1, $1, :name, @name, ${name}, #{name}, %s, %(name)s and %name%, and T-SQL's #table.
func (l *lexer) placeholder(rest string) bool {
	c, name := rest[0], span(rest[1:], isWordByte)
	switch {
	case (c == '$' || c == '#') && strings.HasPrefix(rest[1:], "{"):
		l.emit(hole, "", through(rest, 0, "}"))
	case c == '#' && name > 0:
		l.emit(word, strings.ToLower(rest[:1+name]), 1+name)
	case strings.HasPrefix(rest, "@@") && span(rest[2:], isLetter) > 0:
		l.emit(param, "", 2+span(rest[2:], isWordByte))
	case c == ':' && l.at > 0 && (isWordByte(l.src[l.at-1]) || l.src[l.at-1] == ')' || l.src[l.at-1] == ']'):
		return false
	case c == '?' || c == '$' || (c == ':' || c == '@') && (name > 0 || strings.HasPrefix(rest[1:], lang.Hole)):
		l.emit(param, "", 1+name)
	case c == '%' && name > 1 && strings.HasPrefix(rest[1+name:], "%") && rest[2] != '_':
		l.emit(hole, "", 2+name)
	case c == '%' && name > 0 && strings.IndexByte("sdvqLI", rest[1]) >= 0 && (name == 1 || rest[2] == '_'):
		l.emit(hole, "", 2)
	case strings.HasPrefix(rest, "%(") && strings.HasPrefix(rest[2+span(rest[2:], isWordByte):], ")s"):
		l.emit(param, "", through(rest, 0, ")s"))
	default:
		return false
	}
	return true
}

// skipCopyRows skips the rows that follow COPY ... FROM stdin in a dump.
func (l *lexer) skipCopyRows() {
	if n := len(l.tokens); n > 3 && l.tokens[n-2].is("stdin") && l.tokens[n-3].is("from") {
		l.at += through(l.src[l.at:], 0, "\n\\.")
	}
}

func (l *lexer) startsLine() bool {
	before := strings.TrimRight(l.src[:l.at], " \t")
	return before == "" || before[len(before)-1] == '\n'
}

func (l *lexer) betweenStatements() bool {
	return len(l.tokens) == 0 || l.tokens[len(l.tokens)-1].ends()
}

func operatorLength(rest string) int {
	if strings.HasPrefix(rest, "::") || strings.HasPrefix(rest, ":=") {
		return 2
	}
	return max(1, span(rest, func(c byte) bool { return strings.IndexByte("<>=!~|&", c) >= 0 }))
}

// through returns the length of s up to the end of the first closer at or after an offset, or all of it.
func through(s string, from int, closer string) int {
	if i := strings.Index(s[from:], closer); i >= 0 {
		return from + i + len(closer)
	}
	return len(s)
}

// span returns the length of the longest prefix whose bytes all pass.
func span(s string, pass func(byte) bool) int {
	n := 0
	for n < len(s) && pass(s[n]) {
		n++
	}
	return n
}

func isSpace(c byte) bool    { return c == ' ' || '\t' <= c && c <= '\r' }
func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isLetter(c byte) bool   { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c >= 0x80 }
func isWordByte(c byte) bool { return isLetter(c) || isDigit(c) }

// is reports whether the token is the keyword or the symbol.
func (t token) is(text string) bool { return (t.kind == word || t.kind == symbol) && t.text == text }

func (t token) isName() bool { return t.kind == quoted || t.kind == word && !reserved(t.text) }

// ends reports whether the token ends a statement.
func (t token) ends() bool { return t.kind == eof || t.kind == batch || t.is(";") }
