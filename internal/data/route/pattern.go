package route

import (
	"cmp"
	"net/netip"
	"strings"
	"unicode"

	"github.com/ripple-graph/ripple/internal/lang"
)

// normalize rewrites the parameters of any framework's pattern as {name}, or as {name...} for one
// that takes the rest of the path.
func normalize(pattern string) string {
	var out strings.Builder
	for i := 0; i < len(pattern); {
		rest, atStart := pattern[i:], i == 0 || strings.IndexByte("/.-", pattern[i-1]) >= 0
		var name, kind string
		length := 1
		switch c := rest[0]; {
		case c == '{':
			length = enclosed(rest, '{', '}')
			name, kind, _ = strings.Cut(strings.TrimSuffix(rest[1:length], "}"), ":")
			if name == "$" {
				i += length
				continue
			}
		case c == '<':
			length = enclosed(rest, '<', '>')
			inside := strings.TrimSuffix(rest[1:length], ">")
			colon := strings.LastIndexByte(inside, ':')
			name, kind = inside[colon+1:], inside[:max(colon, 0)]
		case c == ':' && atStart && word(rest[1:]) != "":
			name = word(rest[1:])
			if length += len(name); strings.HasPrefix(rest[length:], "(") {
				length += enclosed(rest[length:], '(', ')')
			}
			if length < len(rest) && strings.IndexByte("?*+", rest[length]) >= 0 {
				kind, length = rest[length:length+1], length+1
			}
		case c == '*' && atStart:
			length += len(word(rest[1:]))
			name, kind = cmp.Or(rest[1:length], "path"), "*"
		default:
			out.WriteByte(c)
			i++
			continue
		}
		if i += length; oneOf(kind, "path", "*", "+", ".*", ".+") {
			name += "..."
		}
		// Protobuf's annotations spell out what a parameter matches: {name=users/*}.
		if name, inner, spelt := strings.Cut(name, "="); spelt {
			out.WriteString(strings.NewReplacer("**", "{"+name+"...}", "*", "{"+name+"}").Replace(inner))
		} else {
			out.WriteString("{" + name + "}")
		}
	}
	return out.String()
}

// enclosed returns the length of the brackets at the start of the text, or of all of it if they are not closed.
func enclosed(text string, left, right byte) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case left:
			depth++
		case right:
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

// word returns the identifier at the start of the text.
func word(text string) string {
	return text[:len(text)-len(strings.TrimLeftFunc(text, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }))]
}

// fromRegexp rewrites one of Django's regular expressions as a pattern.
func fromRegexp(expression string) string {
	var out strings.Builder
	for rest := strings.TrimPrefix(expression, "^"); rest != ""; {
		length := 1
		switch rest[0] {
		case '(':
			length = enclosed(rest, '(', ')')
			group := strings.TrimSuffix(rest[1:length], ")")
			named, isNamed := strings.CutPrefix(group, "?P<")
			switch {
			case strings.HasPrefix(group, "?:") && strings.HasPrefix(rest[length:], "?"):
			case isNamed && (strings.HasSuffix(group, ">.*") || strings.HasSuffix(group, ">.+")):
				out.WriteString("{" + word(named) + "...}")
			case isNamed:
				out.WriteString("{" + word(named) + "}")
			default:
				out.WriteString("{arg}")
			}
		case '\\', '$', '?':
		default:
			out.WriteByte(rest[0])
		}
		rest = rest[length:]
	}
	return out.String()
}

// join puts one slash between two parts of a pattern.
func join(before, after string) string {
	if after == "" {
		return before
	}
	return strings.TrimSuffix(before, "/") + "/" + strings.TrimPrefix(after, "/")
}

func split(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}

// A target is the path that a request asks for.
type target struct {
	// segments has a hole for each one that is computed.
	segments []string
	slash    bool
	// open means that an unknown base comes before the segments.
	open bool
}

// parseTarget takes the path out of a URL. It fails for a public host, which is not this repository's.
func parseTarget(url string) (t target, ok bool) {
	if end := strings.IndexAny(url, "?#"); end >= 0 {
		url = url[:end]
	}
	if strings.ContainsAny(url, " \n"+lang.ThisFile) {
		return t, false
	}
	if _, rest, absolute := strings.Cut(url, "://"); absolute {
		host, path, _ := strings.Cut(rest, "/")
		if url, t.open = "/"+path, strings.HasSuffix(host, lang.Hole); !isOwnHost(host) {
			return t, false
		}
	}
	path := strings.TrimLeft(url, lang.Hole)
	t.open, t.slash = t.open || !strings.HasPrefix(url, "/"), strings.HasSuffix(path, "/")
	t.segments = split(path)
	for i, segment := range t.segments {
		// What is appended to the last word is a query, if anything.
		if trimmed := strings.TrimRight(segment, lang.Hole); i == len(t.segments)-1 && !t.slash && word(trimmed) != "" && !strings.ContainsAny(trimmed[len(trimmed)-1:], ".-_:") {
			segment = trimmed
		}
		if strings.Trim(segment, lang.Hole) == "" || segment[0] == ':' {
			segment = lang.Hole
		}
		for open := strings.IndexByte(segment, '{'); open >= 0; open = strings.IndexByte(segment, '{') {
			segment = segment[:open] + lang.Hole + segment[open+enclosed(segment[open:], '{', '}'):]
		}
		t.segments[i] = segment
	}
	return t, true
}

// isOwnHost reports whether a host may be a service of this repository: a local, a private or an unknown one.
func isOwnHost(host string) bool {
	if i := strings.LastIndexByte(host, ':'); i >= 0 && !strings.HasSuffix(host, "]") {
		host = host[:i]
	}
	if address, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		return !address.IsGlobalUnicast() || address.IsPrivate()
	}
	domain := host[strings.LastIndexByte(host, '.')+1:]
	return domain == host || strings.Contains(domain, lang.Hole) || oneOf(domain, "local", "localhost", "internal", "test", "svc") ||
		strings.HasSuffix("."+host, ".example.com")
}

// String returns the path with {} for each hole.
func (t target) String() string {
	return strings.ReplaceAll("/"+strings.Join(t.segments, "/"), lang.Hole, "{}")
}

// fit scores how closely a pattern's segments describe a path's, or is negative if they do not.
// A computed segment never stands for a word, and a pattern must have a word or nothing else.
func fit(pattern, path []string, subtree bool) (score int) {
	for i, p := range pattern {
		if isRest(p) {
			pattern, subtree = pattern[:i], true
			break
		}
	}
	if len(path) < len(pattern) || len(path) > len(pattern) && !subtree || subtree && len(pattern) == 0 && len(path) > 0 {
		return -1
	}
	for i, p := range pattern {
		before, after, variable := around(p)
		switch {
		case p == path[i]:
			score += 8
		case !variable || !strings.HasPrefix(path[i], before) || !strings.HasSuffix(path[i], after):
			return -1
		case before+after != "":
			score += 6
		default:
			score += 4
		}
	}
	if !subtree {
		score++
	}
	return score
}

// isRest reports whether a pattern ends in a parameter that takes the rest of the path.
func isRest(pattern string) bool { return strings.HasSuffix(pattern, "...}") }

// around returns the text before a segment's first parameter and after its last.
func around(segment string) (before, after string, variable bool) {
	before, _, variable = strings.Cut(segment, "{")
	return before, segment[strings.LastIndexByte(segment, '}')+1:], variable
}
