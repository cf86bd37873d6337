// Package typescript reads TypeScript, TSX and JavaScript, which import each other.
package typescript

import (
	_ "embed"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/lang/semantic"
)

// Names of members that the language does not let code spell.
const (
	defaultExport  = "default"
	callSignature  = "()"
	indexSignature = "[]"
)

var dialect = semantic.Dialect{
	Import:       findModule,
	Starred:      func(name string) bool { return name != defaultExport },
	Globals:      true,
	Default:      defaultExport,
	Prelude:      sync.OnceValue(prelude),
	Builtin:      builtin,
	Predeclared:  isPredeclared,
	Operator:     operator,
	List:         "Array",
	Promise:      "Promise",
	Iterator:     "Iterable",
	Callable:     "CallableFunction",
	Primitives:   []string{"string", "number", "boolean", "bigint", "symbol"},
	Constructors: []string{"constructor"},
	Invoke:       callSignature,
	Subscript:    indexSignature,
	DotIndexes:   true,
	Structural:   true,
	Iterate:      []string{"[Symbol.iterator]", "[Symbol.asyncIterator]"},
	Fetches:      fetches,
	StandIn:      standIn,
	Folds:        folds,
	Fold:         fold,
	Finish:       chooseRunner,
}

// Set returns the languages, and the project files that say where their imports lead.
// The function finds the keys of imported JSON files, as semantic.Dialect.DataPart says.
func Set(dataPart func(s *lang.Scope, file string, names []string) string) lang.Set {
	d := dialect
	d.DataPart = dataPart
	resolver := semantic.Resolver(&d)
	code := func(name string, files ...string) *lang.Language {
		return &lang.Language{Name: name, Layer: graph.ModuleLayer, Files: files, Extract: extract, Resolver: resolver, TestCommand: testCommand}
	}
	return lang.Set{Languages: []*lang.Language{
		code("typescript", "*.ts", "*.mts", "*.cts"),
		code("tsx", "*.tsx"),
		code("javascript", "*.js", "*.jsx", "*.mjs", "*.cjs"),
		{Name: "component", Layer: graph.ModuleLayer, Files: []string{"*.vue", "*.svelte"}, Extract: extractComponent, Resolver: resolver},
		{Name: "tsconfig", Layer: graph.ModuleLayer, Files: []string{"tsconfig*.json", "jsconfig*.json", "*.tsconfig.json"}, Extract: extractConfig},
		{Name: "npm", Layer: graph.ModuleLayer, Files: []string{"package.json"}, Extract: extractPackage},
		{Name: "workspace", Layer: graph.ModuleLayer, Files: []string{"pnpm-workspace.yaml", "lerna.json"}, Extract: extractWorkspace},
	}}
}

func extract(file *lang.File, out *lang.Facts) {
	l, tree := start(file, strings.ToLower(path.Ext(file.Path)), semantic.BlockScope, out)
	if l == nil {
		return
	}
	defer tree.Release()
	l.block(tree.Root())
	l.assignFields()
	l.finishExports(file.Path)
	l.Finish()
}

//go:embed prelude.txt
var preludeText []byte

func prelude() *semantic.Unit {
	l, tree := start(&lang.File{Text: slices.Concat(preludeText, librariesText)}, ".ts", semantic.MemberScope, new(lang.Facts))
	defer tree.Release()
	l.block(tree.Root())
	return l.Prelude()
}

// builtin drops the modules whose names the prelude declares.
func builtin(outside string) string {
	switch module, name, _ := strings.Cut(outside, "."); module {
	case "react", "React", "preact", "preact/hooks", "preact/compat":
		return "React_" + name
	case "zod", "zod/v3", "zod/v4":
		return "Zod_" + strings.TrimPrefix(name, "z.")
	case "globalThis":
		return name
	default:
		if prefix := library(module); prefix != "" && !strings.Contains(name, ".") {
			return prefix + name
		}
	}
	return outside
}

func operator(name string) semantic.Operator {
	switch name {
	case "Partial", "Required", "Readonly", "NonNullable", "NoInfer", "Pick", "Omit", "Exclude", "React_PropsWithChildren":
		return semantic.FirstOf
	case "Extract":
		return semantic.Matching
	case "ReturnType", "InstanceType":
		return semantic.ResultOf
	case "Parameters", "ConstructorParameters":
		return semantic.ParametersOf
	case "Awaited":
		return semantic.AwaitedOf
	}
	return ""
}

// fetches names the calls of TypeORM, Sequelize and Angular that yield an instance of their class.
func fetches(name string) bool {
	switch name {
	case "findOne", "findOneBy", "findOneOrFail", "findOneByOrFail", "getOne", "getOneOrFail", "findByPk", "findById",
		"create", "save", "inject", "get":
		return true
	}
	return false
}

func folds(name string) bool {
	return name == "join" || name == "trim" || name == "concat" || name == "String" || name == "raw" || name == "encodeURIComponent"
}

// fold builds the string that one of the calls of folds yields.
func fold(call *lang.Call) (lang.Text, bool) {
	first := call.Arg(0)
	switch outside := call.Callee.Outside; {
	case first != nil && (outside == "String" || outside == "String.raw" || outside == "encodeURIComponent"):
		return first.Text()
	case call.Receiver == nil:
	case call.Name == "trim":
		return semantic.Trim(call.Receiver)
	case call.Name == "join" && len(call.Args) == 1:
		return semantic.Join(call.Receiver, semantic.TextOrHole(first))
	case call.Name == "concat":
		text, ok := call.Receiver.Text()
		for _, arg := range call.Args {
			text.Append(semantic.TextOrHole(arg.Expr))
		}
		return text, ok
	}
	return lang.Text{}, false
}
