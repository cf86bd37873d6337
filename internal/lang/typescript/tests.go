package typescript

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/lang/semantic"
	"github.com/ripple-graph/ripple/internal/lang/syntax"
)

// suiteSeparator stands between the titles of a suite and of its test in their qualified name.
const suiteSeparator = " > "

// A runner is a test framework: the module that tests import or projects depend on, the words that
// run it, and its flag for a pattern of titles.
type runner struct{ module, command, flag string }

// runners lists them by precedence. The last needs no installing.
var runners = [...]runner{
	{"vitest", "npx vitest run", "-t"},
	{"jest", "npx jest", "-t"},
	{"react-scripts", "npx react-scripts test --watchAll=false", "-t"},
	{"mocha", "npx mocha", "-g"},
	{"@jest/globals", "npx jest", "-t"},
	{"@playwright/test", "npx playwright test", "-g"},
	{"ava", "npx ava", ""},
	{"bun:test", "bun test", "-t"},
	{"node:test", "node --test", "--test-name-pattern"},
}

func findRunner(module string) int {
	return slices.IndexFunc(runners[:], func(r runner) bool { return r.module == module })
}

func isTestFile(file string) bool {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	last := stem[strings.LastIndexAny(stem, ".-_")+1:]
	return last == "test" || last == "spec" || slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool {
		return folder == "__tests__" || folder == "test" || folder == "tests" || folder == "spec"
	})
}

// noteRunner makes a file that imports a framework a file of tests.
func (l *lowering) noteRunner(specifier string) {
	if findRunner(specifier) >= 0 {
		l.testFile = true
	}
}

// isTestCall reports whether a callee declares a test or a suite: it, describe.skip, test.each(rows).
func isTestCall(callee syntax.Node) bool {
	switch callee.Kind() {
	case "call_expression":
		return isTestCall(callee.Field("function"))
	case "member_expression":
		name := callee.Field("property").Text()
		hook := strings.HasPrefix(name, "before") || strings.HasPrefix(name, "after") || name == "step" || name == "extend"
		return !hook && isTestCall(callee.Field("object"))
	}
	switch callee.Text() {
	case "describe", "it", "test", "suite", "context", "specify", "fit", "fdescribe", "xit", "xdescribe":
		return true
	}
	return false
}

// chooseRunner gives a file that declares tests its runner, as "MODULE FOLDER": the framework
// that it imports, or else that of the nearest package that has one, and the folder to run it in.
func chooseRunner(s *lang.Scope, unit *semantic.Unit) {
	if !unit.Decls[semantic.Root].Is(semantic.Tests) {
		return
	}
	module, folder := "", "."
	for _, x := range unit.Exprs {
		if x.Op == semantic.Module && findRunner(x.Name) >= 0 {
			module = x.Name
		}
	}
	for _, dir := range semantic.Ancestors(path.Dir(s.Path)) {
		if p, _ := packageAt(s, dir); p.Runner != "" {
			module, folder = cmp.Or(module, p.Runner), dir
			break
		}
	}
	s.Runner = cmp.Or(module, runners[len(runners)-1].module) + " " + folder
}

func testCommand(file, chosen string, tests []string) string {
	module, folder, _ := strings.Cut(chosen, " ")
	r := runners[max(findRunner(module), 0)]
	words := strings.Fields(r.command)
	if len(tests) > 0 && r.flag != "" {
		patterns := make([]string, len(tests))
		for i, test := range tests {
			patterns[i] = titlePattern(test)
		}
		words = append(words, r.flag, strings.Join(patterns, "|"))
	}
	if folder == "." {
		return lang.Command(append(words, file)...)
	}
	return "(" + lang.Command("cd", folder) + " && " + lang.Command(append(words, strings.TrimPrefix(file, folder+"/"))...) + ")"
}

// titlePattern returns the regular expression for a test's full title, whose placeholders match anything.
func titlePattern(qualified string) string {
	title := regexp.MustCompile(`~\d+$`).ReplaceAllString(qualified, "")
	pieces := regexp.MustCompile(`\$\{[^}]*\}|\$[\w.]+|%[psdifjoO#$]`).Split(strings.ReplaceAll(title, suiteSeparator, " "), -1)
	for i, piece := range pieces {
		pieces[i] = regexp.QuoteMeta(piece)
	}
	return strings.Join(pieces, ".*")
}
