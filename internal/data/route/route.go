// Package route finds HTTP routes, their handlers and the code that requests them.
//
// While a file is resolved, a reader notes what it registers, mounts, requests, decodes and
// encodes. The linkers then put the routers together into one table, make a node of each route,
// and match each request against the table. Where a request meets a route, package contract joins
// the types at the two ends.
package route

import (
	"path"
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
)

// Set returns the observer and the linkers. Services maps a service's name to its folder.
// The set belongs after all others, since its last linker moves their edges into inline handlers.
func Set(services map[string]string) lang.Set {
	l := linker{services}
	return lang.Set{
		Observers: []*lang.Observer{{Extracted: observeFile, Open: open}},
		Linkers: []*lang.Linker{
			servedTopic.Linker(l.linkRoutes), requestTopic.Linker(l.linkRequests),
			operationTopic.Linker(l.linkOperations), inlineTopic.Linker(moveIntoInline),
		},
	}
}

// A linker holds the settings of the third pass.
type linker struct{ services map[string]string }

// A candidate is a file of code that may have to do with HTTP.
type candidate struct{ Test bool }

const candidateTopic lang.Topic[candidate] = "route/candidate"

// A language is a family of languages whose libraries share their conventions.
type language int

const (
	noLanguage language = iota
	golang
	python
	script
)

func languageOf(file string) language {
	switch path.Ext(file) {
	case ".go":
		return golang
	case ".py":
		return python
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte":
		return script
	}
	return noLanguage
}

// hints holds, for each language, words of which a file about HTTP has at least one.
var hints = [...][]string{
	golang: {`"/`, "`/", "%s/", `"net/http`, "gin-gonic", "labstack", "go-chi", "gofiber", "Client"},
	python: {`"/`, `'/`, "}/", "%s/", "requests", "httpx", "flask", "fastapi", "django", "rest_framework", "starlette", "client.", "api."},
	script: {`"/`, `'/`, "`/", "}/", "fetch", "Fetch", "axios", "req", "res.", "reply", "api", "Api", "API", "http", ".use(", ".register(", "@nestjs"},
}

func observeFile(file *lang.File, out *lang.Facts) {
	if file.Contains(hints[languageOf(file.Path)]...) {
		candidateTopic.Export(out, file.Path, candidate{Test: out.Runner != "" || strings.HasSuffix(file.Path, "_test.go") || path.Base(file.Path) == "conftest.py"})
	}
}
