package outline

import (
	"iter"
	"strings"
)

// These scans know only words, comments and quotes, which makes them several times faster than go/scanner.

// skip returns the end of the word, comment or quoted literal that starts at i, or else i+1.
func skip(text string, i int) int {
	switch c := text[i]; {
	case inWord(c):
		for i++; i < len(text) && inWord(text[i]); i++ {
		}
		return i
	case c == '"' || c == '\'':
		for i++; i < len(text) && text[i] != c && text[i] != '\n'; i++ {
			if text[i] == '\\' {
				i++
			}
		}
		return min(i+1, len(text))
	case c == '`':
		return after(text, i+1, "`")
	case c != '/':
	case strings.HasPrefix(text[i:], "/*"):
		return after(text, i+2, "*/")
	case strings.HasPrefix(text[i:], "//"):
		if n := strings.IndexByte(text[i:], '\n'); n >= 0 {
			return i + n
		}
		return len(text)
	}
	return i + 1
}

func after(text string, from int, closer string) int {
	if n := strings.Index(text[from:], closer); n >= 0 {
		return from + n + len(closer)
	}
	return len(text)
}

func inWord(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c >= 0x80
}

// lexemes yields where each piece that skip passes over starts and ends.
func lexemes(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for start := 0; start < len(text); {
			end := skip(text, start)
			if !yield(start, end) {
				return
			}
			start = end
		}
	}
}

// words yields each identifier that no dot selects, and whether a dot follows it.
func words(text string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for i, end := range lexemes(text) {
			if !inWord(text[i]) || text[i] <= '9' || i > 1 && text[i-1] == '.' && text[i-2] != '.' {
				continue
			}
			if !yield(text[i:end], end < len(text) && text[end] == '.') {
				return
			}
		}
	}
}

// compact appends the text without comments, indentation, alignment and empty lines.
func compact(out []byte, text string) []byte {
	for i, end := range lexemes(text) {
		piece := text[i:end]
		if c := piece[0]; c != ' ' && c != '\t' && c != '\n' && (c != '/' || len(piece) == 1) {
			out = append(out, piece...)
			continue
		}
		space := byte(' ')
		if strings.Contains(piece, "\n") {
			space = '\n'
		}
		switch last := len(out) - 1; {
		case last < 0 || out[last] == '\n':
		case out[last] == ' ':
			out[last] = space
		default:
			out = append(out, space)
		}
	}
	return out
}

// WithoutBodies drops the bodies of the functions of a well-formed file, which then parses much faster.
func WithoutBodies(text string) string {
	var out strings.Builder
	kept, depth := 0, 0
	inFunc, inBody, lastWord := false, false, ""
	for i, end := range lexemes(text) {
		switch c := text[i]; c {
		case '(', '[', '{':
			if c == '{' && depth == 0 && inFunc && lastWord != "struct" && lastWord != "interface" {
				out.WriteString(text[kept:i])
				inBody = true
			}
			depth, lastWord = depth+1, ""
		case ')', ']', '}':
			if depth, lastWord = depth-1, ""; depth == 0 && inBody {
				kept, inBody = end, false
			}
		case '\n':
			if depth == 0 {
				inFunc = strings.HasPrefix(text[end:], "func ")
			}
		default:
			if inWord(c) {
				lastWord = text[i:end]
			}
		}
	}
	if !inBody {
		out.WriteString(text[kept:])
	}
	return out.String()
}
