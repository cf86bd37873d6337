package pipeline

import (
	"maps"
	"path"
	"strings"

	"github.com/ripple-graph/ripple/internal/data/files"
	"github.com/ripple-graph/ripple/internal/lang"
)

// maxExpansion bounds the bytes that all of one Makefile's variables may expand to.
const maxExpansion = 16 << 20

// variables expands a Makefile's text. What only running it could tell becomes lang.Hole.
type variables struct {
	scope  *lang.Scope
	values map[string]string
	// budget is shared with the copies that with makes.
	budget *int
}

func (v variables) assign(name, operator, value string) {
	old, isSet := v.values[name]
	switch operator {
	case ":=", "::=":
		value = strings.ReplaceAll(v.expand(value), "$", "$$")
	case "+=":
		value = strings.TrimSpace(old + " " + value)
	case "!=":
		value = lang.Hole
	case "?=":
		if isSet {
			return
		}
	}
	v.values[name] = value
}

func (v variables) with(more map[string]string) variables {
	v.values = maps.Clone(v.values)
	maps.Copy(v.values, more)
	return v
}

func (v variables) expand(text string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, "$")
		if out.WriteString(before); !found || rest == "" {
			return out.String()
		}
		reference, length := rest[:1], 1
		if reference == "(" || reference == "{" {
			end := 1 + indexOutside(rest[1:], ")}")
			reference, length = rest[1:end], min(end+1, len(rest))
		}
		value := lang.Hole
		if *v.budget -= 100 + len(reference); *v.budget > 0 {
			value = v.evaluate(reference)
		}
		*v.budget -= len(value)
		out.WriteString(value)
		text = rest[length:]
	}
}

// indexOutside returns the index of the first of the characters outside any brackets, or the text's length.
func indexOutside(text, characters string) int {
	depth := 0
	for i := range len(text) {
		switch c := text[i]; {
		case depth == 0 && strings.IndexByte(characters, c) >= 0:
			return i
		case c == '(' || c == '{':
			depth++
		case depth > 0 && (c == ')' || c == '}'):
			depth--
		}
	}
	return len(text)
}

func (v variables) evaluate(reference string) string {
	if reference == "$" {
		return "$"
	}
	if at := indexOutside(reference, " :"); at < len(reference) && reference[at] == ' ' {
		return v.call(reference[:at], reference[at+1:])
	}
	name, substitution, substitutes := strings.Cut(v.expand(reference), ":")
	text, isSet := v.values[name]
	if !isSet {
		return lang.Hole
	}
	// A variable that holds itself is unknown there.
	delete(v.values, name)
	value := v.expand(text)
	v.values[name] = text
	if !substitutes {
		return value
	}
	from, to, _ := strings.Cut(substitution, "=")
	if !strings.Contains(from, "%") {
		from, to = "%"+from, "%"+to
	}
	return substitute(from, to, value)
}

func (v variables) call(function, text string) string {
	var spelt [3]string
	for i := range spelt {
		comma := indexOutside(text, ",")
		spelt[i], text = text[:comma], text[min(comma+1, len(text)):]
	}
	arg := func(i int) string { return strings.TrimSpace(v.expand(spelt[i])) }
	switch function {
	case "wildcard":
		return each(arg(0), v.wildcard)
	case "patsubst":
		return substitute(arg(0), arg(1), arg(2))
	case "subst":
		if from, to, in := arg(0), arg(1), arg(2); from != "" && len(in)*len(to) < maxExpansion {
			return strings.ReplaceAll(in, from, to)
		}
	case "addprefix":
		return substitute("%", arg(0)+"%", arg(1))
	case "addsuffix":
		return substitute("%", "%"+arg(0), arg(1))
	case "notdir":
		return each(arg(0), path.Base)
	case "dir":
		return each(arg(0), func(file string) string { return path.Dir(file) + "/" })
	case "basename":
		return each(arg(0), func(file string) string { return strings.TrimSuffix(file, path.Ext(file)) })
	case "strip", "sort", "abspath", "realpath":
		return arg(0)
	case "foreach":
		name, inner := arg(0), v.with(nil)
		return each(arg(1), func(item string) string {
			inner.values[name] = item
			return inner.expand(spelt[2])
		})
	}
	return lang.Hole
}

// wildcard returns the files that match, from the Makefile's folder.
func (v variables) wildcard(pattern string) string {
	folder := path.Dir(v.scope.Path)
	if v.scope.Exists(path.Join(folder, pattern)) {
		return pattern
	}
	up := strings.Repeat("../", strings.Count(v.scope.Path, "/"))
	matches := files.Glob(v.scope, path.Join(folder, pattern))
	for i, file := range matches {
		if inside, ok := strings.CutPrefix(file, folder+"/"); ok {
			matches[i] = inside
		} else {
			matches[i] = up + file
		}
	}
	return strings.Join(matches, " ")
}

func substitute(from, to, list string) string {
	return each(list, func(item string) string {
		if stem, ok := stemOf(from, item); ok {
			return strings.Replace(to, "%", stem, 1)
		}
		return item
	})
}

// stemOf returns what the % in a pattern stands for in a name.
func stemOf(pattern, name string) (string, bool) {
	prefix, suffix, wild := strings.Cut(pattern, "%")
	rest, starts := strings.CutPrefix(name, prefix)
	stem, ends := strings.CutSuffix(rest, suffix)
	return stem, starts && ends && wild == (stem != "")
}

func each(list string, change func(string) string) string {
	var out strings.Builder
	for item := range strings.FieldsSeq(list) {
		if out.Len() > maxExpansion {
			return lang.Hole
		}
		out.WriteString(change(item) + " ")
	}
	return strings.TrimSpace(out.String())
}
