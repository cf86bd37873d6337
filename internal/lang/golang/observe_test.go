package golang_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/lang/golang"
	"github.com/ripple-graph/ripple/internal/marker"
)

// TestObservers shows each file under testdata/observe to the probe that starts its name. A comment
// "//= A | B" lists all that the probe reports on its line, and a line without one must yield nothing.
func TestObservers(t *testing.T) {
	paths, _ := filepath.Glob("testdata/observe/*.txtar")
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".txtar")
		t.Run(name, func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			files := marker.Files{}
			for _, file := range archive.Files {
				files[file.Name] = string(file.Data)
			}
			kind, _, _ := strings.Cut(name, "_")
			set := lang.Join(golang.Set(), lang.Set{Observers: []*lang.Observer{probes[kind]}})
			g := marker.Build(t, set, files)
			for file, text := range files {
				checkReports(t, file, text, g.Contents(file).Gaps)
			}
			if !t.Failed() {
				marker.Check(t, set, files, "no gap "+archive.Files[0].Name+": syntax error")
			}
		})
	}
}

func checkReports(t *testing.T, file, text string, gaps []graph.Gap) {
	t.Helper()
	reports := map[int][]string{}
	for _, gap := range gaps {
		if gap.Kind == graph.Partial {
			reports[max(1, gap.Line)] = append(reports[max(1, gap.Line)], gap.Reason)
		}
	}
	for i, line := range strings.Split(text, "\n") {
		code, want, _ := strings.Cut(line, "//= ")
		slices.Sort(reports[i+1])
		if got := strings.Join(reports[i+1], " | "); got != want {
			t.Errorf("%s:%d: %s\n got: %s\nwant: %s", file, i+1, strings.TrimSpace(code), got, want)
		}
	}
}

// probes report as gaps, so that the check of updates covers what observers see.
var probes = map[string]*lang.Observer{
	"strings": {Text: func(s *lang.Scope, from string, text lang.Text) {
		s.Partial(text.Spans[0].Line, "%s: %s", graph.Qualified(from), spellText(text))
	}},
	"text": argumentProbe(func(e lang.Expr) string {
		if text, ok := e.Text(); ok {
			return spellText(text)
		}
		return "unknown"
	}),
	"places": argumentProbe(func(e lang.Expr) string {
		text, _ := e.Text()
		var places []string
		for offset, c := range text.Value {
			if 'A' <= c && c <= 'Z' {
				node, line := text.Place("here", offset)
				places = append(places, fmt.Sprintf("%c=%s:%d", c, graph.Qualified(node), line))
			}
		}
		return strings.Join(places, " ")
	}),
	"types":   argumentProbe(func(e lang.Expr) string { return spellType(e.Type()) }),
	"symbols": argumentProbe(func(e lang.Expr) string { return spellSymbol(e.Symbol()) }),
	"origins": argumentProbe(func(e lang.Expr) string { return "@" + e.Origin() }),
	"items":   argumentProbe(func(e lang.Expr) string { return "{" + spellArgs(e.Items()) + "}" }),
	"yields":  argumentProbe(func(e lang.Expr) string { return spellCall(e.Call()) }),
	"calls": {Calls: []string{"*"}, Call: func(s *lang.Scope, call *lang.Call) {
		s.Partial(call.Line, "%s", spellCall(call))
	}},
	"classes":  {Class: func(s *lang.Scope, class lang.Class) { s.Partial(class.Line(), "%s", spellClass(class)) }},
	"comments": {Extracted: reportComments},
}

// argumentProbe reports on what is passed to the built-in print.
func argumentProbe(spell func(lang.Expr) string) *lang.Observer {
	return &lang.Observer{Calls: []string{"print"}, Call: func(s *lang.Scope, call *lang.Call) {
		var spelt []string
		for _, arg := range call.Args {
			spelt = append(spelt, spell(arg))
		}
		s.Partial(call.Line, "%s", strings.Join(spelt, ", "))
	}}
}

func reportComments(_ *lang.File, out *lang.Facts) {
	for _, comment := range out.Comments {
		if strings.Contains(comment.Text, "REQ") {
			out.Partial(comment.Line, "%d lines", strings.Count(comment.Text, "\n")+1)
		}
	}
}

func spellText(text lang.Text) string {
	return strings.NewReplacer(lang.Hole, "…", "\n", `\n`).Replace(text.Value)
}

func spellSymbol(symbol lang.Symbol) string {
	switch {
	case symbol.Outside != "":
		return symbol.Outside
	case symbol.ID != "":
		return "#" + graph.Qualified(symbol.ID)
	}
	return "-"
}

func spellType(t lang.Type) string { return spellSymbol(t.Symbol) + spellTypeArgs(t.Args) }

func spellTypeArgs(args []lang.Type) string {
	if args == nil {
		return ""
	}
	var spelt []string
	for _, arg := range args {
		spelt = append(spelt, spellType(arg))
	}
	return "<" + strings.Join(spelt, " ") + ">"
}

func spellArgs(args []lang.Arg) string {
	var spelt []string
	for _, arg := range args {
		value := spellSymbol(arg.Symbol())
		if text, ok := arg.Text(); ok {
			value = spellText(text)
		}
		if arg.Name != "" {
			value = arg.Name + "=" + value
		}
		spelt = append(spelt, value)
	}
	return strings.Join(spelt, " ")
}

func spellCall(call *lang.Call) string {
	if call == nil {
		return "no call"
	}
	spelt := fmt.Sprintf("%s %s%s(%s)", call.Name, spellSymbol(call.Callee), spellTypeArgs(call.TypeArgs), spellArgs(call.Args))
	if call.Receiver != nil {
		spelt += " on " + spellType(call.Receiver.Type())
	}
	return spelt
}

func spellClass(class lang.Class) string {
	words := []string{class.Name()}
	for _, base := range class.Bases() {
		if words = append(words, "+"+spellSymbol(base.Symbol)); base.Class != nil {
			words = append(words, "("+spellClass(base.Class)+")")
		}
	}
	for _, field := range class.Fields() {
		words = append(words, strings.TrimSpace(graph.Qualified(field.ID)+":"+spellType(field.Type)+" "+field.Tag))
	}
	if name := class.Returns("TableName"); name != nil {
		text, _ := name.Text()
		words = append(words, "table="+spellText(text))
	}
	return strings.Join(words, " ")
}
