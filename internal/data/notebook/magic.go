package notebook

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// isPython reports whether a cell holds Python, as against what %%bash or %%sql hands to another program.
func isPython(cell []line) bool {
	for _, l := range cell {
		if words := strings.Fields(l.text); len(words) > 0 {
			magic, is := strings.CutPrefix(words[0], "%%")
			return !is || slices.Contains([]string{"time", "timeit", "capture", "prun", "memit"}, magic)
		}
	}
	return true
}

// withoutMagic turns a line of IPython's own syntax into Python.
func withoutMagic(text string) string {
	code := strings.TrimLeft(text, " \t")
	indent := text[:len(text)-len(code)]
	word, rest, _ := strings.Cut(code, " ")
	switch target, assigned, _ := strings.Cut(code, "= "); {
	case word == "%time" || word == "%timeit" && !strings.HasPrefix(rest, "-"):
		return indent + rest
	case word == "%run" && path.Ext(rest) == ".py" && !strings.ContainsAny(rest, " -"):
		return indent + "from " + strings.ReplaceAll(strings.TrimLeft(strings.TrimSuffix(rest, ".py"), "./"), "/", ".") + " import *"
	case isMagic(code), rest == "" && !strings.HasPrefix(code, "#") && (strings.HasPrefix(code, "?") || strings.HasSuffix(code, "?")):
		return indent + "pass"
	case isMagic(assigned) && !strings.ContainsAny(target, `"'(#`):
		return indent + target + "= None"
	}
	return text
}

// isMagic tells %pip and !ls from the operators % and != at the start of a continued line.
func isMagic(code string) bool {
	if strings.HasPrefix(code, "!") {
		return !strings.HasPrefix(code, "!=")
	}
	name := strings.TrimLeft(code, "%")
	return name != code && name != "" && unicode.IsLetter(rune(name[0]))
}
