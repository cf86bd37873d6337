package files

import (
	"path"
	"strconv"
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
)

// A location is a path as code spells it.
type location struct {
	// Template may hold lang.Hole and marks for parameters, and may start with lang.ThisFile.
	Template string `json:"t"`
	// In is the source file, against whose folders a relative path is tried.
	In string `json:"i"`
	// Sheet is the key of the one sheet that is read, if any.
	Sheet string `json:"h,omitempty"`
	// Served marks the path of a URL, which may name a file in a public folder.
	Served bool `json:"s,omitempty"`
}

// A parameter's mark is this byte and then its position as a letter.
const (
	paramMark = "\x02"
	maxParams = 26
)

func hasParams(template string) bool { return strings.Contains(template, paramMark) }

// bind fills in the parameters from a call's arguments. One that holds no path becomes a hole.
func (l location) bind(caller string, args []value) location {
	if !hasParams(l.Template) {
		return l
	}
	pieces := strings.Split(l.Template, paramMark)
	bound := pieces[0]
	for _, piece := range pieces[1:] {
		arg := lang.Hole
		if position := int(piece[0] - 'a'); position < len(args) {
			arg = args[position].template()
		}
		if strings.HasPrefix(arg, lang.ThisFile) {
			bound = ""
		}
		bound += arg + piece[1:]
	}
	if pieces[0] == "" && caller != "" {
		l.In = fileOf(caller)
	}
	l.Template = bound
	return l
}

func (d *describer) locationOf(o opening) location {
	template := d.template(o.place)
	if o.pattern != "" {
		template = join(template, o.pattern)
	}
	if o.doubtful && !hasExtension(template) {
		template = lang.Hole
	}
	return location{template, d.scope.Path, o.sheet, o.served}
}

// template folds an expression to a path.
func (d *describer) template(e lang.Expr) string {
	if e == nil || !d.spend() {
		return lang.Hole
	}
	if c := e.Call(); c != nil && c.Callee.ID == "" {
		if folded, ok := d.foldCall(c); ok {
			return folded
		}
	}
	if position, ok := d.parameter(e); ok {
		return paramMark + string(rune('a'+position))
	}
	if text, ok := e.Text(); ok && len(text.Value) < 300 && !strings.ContainsAny(text.Value, "\n"+paramMark) {
		return strings.ReplaceAll(text.Value, `\`, "/")
	}
	return lang.Hole
}

// foldCall knows the functions that build paths.
func (d *describer) foldCall(c *lang.Call) (string, bool) {
	switch library := libraryOf(c); c.Name {
	case "/", "joinpath":
		return d.join(d.template(c.Receiver), c.Args), true
	case "join", "Join", "Path", "PurePath", "PosixPath", "resolve":
		if c.Name == "resolve" && len(c.Args) == 0 {
			return d.template(c.Receiver), true
		}
		return d.join("", c.Args), library == "os" || library == "posixpath" || library == "pathlib" || library == "path" || library == "filepath"
	case "dirname", "Dir":
		return join(d.template(c.Arg(0)), ".."), true
	case "with_name":
		return d.join(join(d.template(c.Receiver), ".."), c.Args), true
	case "with_suffix":
		whole := d.template(c.Receiver)
		return strings.TrimSuffix(whole, path.Ext(whole)) + d.template(c.Arg(0)), true
	case "absolute", "expanduser", "as_posix", "abspath", "realpath", "normpath", "normalize", "fspath", "str", "fileURLToPath", "Abs", "Clean", "FromSlash":
		if len(c.Args) == 0 {
			return d.template(c.Receiver), true
		}
		return d.template(c.Arg(0)), true
	case "getcwd", "cwd", "Getwd":
		return ".", true
	case "URL":
		base := d.template(c.Arg(1))
		return join(join(base, ".."), d.template(c.Arg(0))), strings.HasPrefix(base, lang.ThisFile)
	case "getenv", "get", "String":
		// A setting's default stands for it.
		return d.template(c.Arg(1, "default")), library == "os" || library == "flag" || library == "pflag"
	}
	// An open file stands for its path.
	if o, ok := openingOf(c); ok && (strings.EqualFold(c.Name, "open") || strings.HasPrefix(c.Name, "Excel")) {
		return d.locationOf(o).Template, true
	}
	return "", false
}

func (d *describer) join(start string, args []lang.Arg) string {
	for _, arg := range args {
		start = join(start, d.template(arg.Expr))
	}
	return start
}

func join(dir, name string) string {
	if dir == "" || strings.HasPrefix(name, lang.ThisFile) {
		return name
	}
	return strings.TrimSuffix(dir, "/") + "/" + strings.TrimPrefix(name, "/")
}

// parameter returns the position of the parameter of the described function that the expression holds.
func (d *describer) parameter(e lang.Expr) (int, bool) {
	rest, ok := strings.CutPrefix(e.Origin(), d.function+"/")
	if !ok {
		return 0, false
	}
	position, err := strconv.Atoi(rest)
	return position, err == nil && position < maxParams
}

// hasExtension reports whether a path ends in a known extension after some name.
func hasExtension(template string) bool {
	ext := path.Ext(template)
	return len(ext) > 1 && len(ext) <= 8 && len(path.Base(template)) > len(ext) &&
		!strings.ContainsFunc(strings.ToLower(ext[1:]), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
}

// fileOf returns the path of the file that declares a node.
func fileOf(id string) string {
	_, rest, _ := strings.Cut(id, ":")
	file, _, _ := strings.Cut(rest, "#")
	return file
}
