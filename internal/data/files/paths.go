package files

import (
	"path"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
)

// place returns the path of an opening.
func (d *describer) place(o opening) value {
	place := d.value(o.place)
	if o.pattern != "" {
		place = value{Kind: nested, Of: []value{place, text(o.pattern)}}
	}
	if o.doubtful && !place.mayBePath() && (!d.data || !place.hasParameter() && !place.mayHoldData()) {
		return value{}
	}
	return place
}

// foldPath knows the functions that build paths.
func (d *describer) foldPath(c *lang.Call) (value, bool) {
	args := make([]lang.Expr, len(c.Args))
	for i, arg := range c.Args {
		args[i] = arg.Expr
	}
	parent := func(e lang.Expr) value { return wrap(nested, d.value(e), text("..")) }
	switch library := libraryOf(c); c.Name {
	case "/", "joinpath":
		return d.compose(nested, slices.Insert(args, 0, c.Receiver)...), true
	case "join", "Join", "Path", "PurePath", "PosixPath", "resolve":
		if c.Name == "resolve" && len(args) == 0 {
			return d.value(c.Receiver), true
		}
		if slices.Contains([]string{"os", "posixpath", "pathlib", "path", "filepath"}, library) {
			return d.compose(nested, args...), true
		}
	case "dirname", "Dir":
		return parent(c.Arg(0)), true
	case "with_name":
		return wrap(nested, parent(c.Receiver), d.value(c.Arg(0))), true
	case "with_suffix":
		if whole := d.value(c.Receiver); whole.Kind == literal {
			return text(strings.TrimSuffix(whole.Text, path.Ext(whole.Text)) + textOf(c.Arg(0))), true
		}
		return value{}, true
	case "absolute", "expanduser", "as_posix", "abspath", "realpath", "normpath", "normalize", "fspath", "str", "fileURLToPath", "Abs", "Clean", "FromSlash":
		if len(args) == 0 {
			return d.value(c.Receiver), true
		}
		return d.value(args[0]), true
	case "getcwd", "cwd", "Getwd":
		return text("."), true
	case "URL":
		return wrap(nested, parent(c.Arg(1)), d.value(c.Arg(0))), true
	case "getenv", "get", "String":
		if library == "os" || library == "flag" || library == "pflag" {
			// A setting's default stands for it.
			return d.value(c.Arg(1, "default")), true
		}
	}
	return value{}, false
}

// compose returns the parts as one text: a literal if all of them are, and nothing if none is known.
func (d *describer) compose(k kind, parts ...lang.Expr) value {
	whole := value{Kind: k, Of: make([]value, len(parts))}
	folded, literals, known := "", 0, false
	for i, part := range parts {
		v := d.value(part)
		if whole.Of[i], known = v, known || v.Kind != nothing && v.Kind != unknown; v.Kind == literal {
			folded, literals = extend(k, folded, v.Text), literals+1
		}
	}
	switch {
	case literals == len(parts):
		return text(folded)
	case known:
		return whole
	}
	return value{}
}

// formatted fills the holes in the result of Sprintf or format with the call's last unknown arguments.
func (d *describer) formatted(folded string, c *lang.Call) value {
	pieces := strings.Split(folded, lang.Hole)
	unknowns := slices.DeleteFunc(slices.Clone(c.Args), func(arg lang.Arg) bool { return textOf(arg.Expr) != "" })
	if len(unknowns) != len(pieces)-1 {
		return text(folded)
	}
	if c.Name == "str" {
		return d.value(unknowns[0].Expr)
	}
	whole := value{Kind: joined, Of: []value{text(pieces[0])}}
	for i, arg := range unknowns {
		whole.Of = append(whole.Of, d.value(arg.Expr), text(pieces[i+1]))
	}
	return whole
}

// extend adds a piece to a joined or nested text. A piece that starts at a source file starts over.
func extend(k kind, start, piece string) string {
	switch {
	case start == "" || strings.HasPrefix(piece, lang.ThisFile):
		return piece
	case k == nested:
		return strings.TrimSuffix(start, "/") + "/" + strings.TrimPrefix(piece, "/")
	}
	return start + piece
}

// hasExtension reports whether a path ends in a plausible extension after some name.
func hasExtension(template string) bool {
	ext := path.Ext(template)
	return len(ext) > 1 && len(ext) <= 8 && len(path.Base(template)) > len(ext) && strings.Trim(ext, ".0123456789") != "" &&
		!strings.ContainsFunc(strings.ToLower(ext[1:]), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
}
