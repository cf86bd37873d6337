package route

import (
	"slices"
	"strings"
)

// A library is what an outside package does, and how.
type library uint16

const (
	// serves marks a framework, and calls marks a client.
	serves library = 1 << iota
	calls
	// trimsSlash means that "/" in a group is the group's own path.
	trimsSlash
	// handlerFirst means that middleware follows the handler, where others put it before.
	handlerFirst
	// subtrees means that a pattern which ends in a slash matches all below it.
	subtrees
	// globalBase means that the base URL is often set far from the requests.
	globalBase
	// bare means that a request yields the decoded body, not a response that holds it.
	bare
	// django and flask have ways of their own.
	django
	flask
)

func (l library) is(traits library) bool { return l&traits != 0 }

// libraries is searched in order, for the start of an outside name.
var libraries = [...]struct {
	name string
	library
}{
	{"net/http", serves | calls | subtrees},
	{"github.com/go-chi/chi", serves | trimsSlash},
	{"github.com/gin-gonic/gin", serves},
	{"github.com/labstack/echo", serves | handlerFirst},
	{"github.com/gorilla/mux", serves},
	{"github.com/gofiber/fiber", serves | trimsSlash},
	{"github.com/julienschmidt/httprouter", serves},
	{"github.com/go-resty/resty", calls | globalBase},

	{"express", serves | trimsSlash},
	{"fastify", serves | trimsSlash},
	{"hono", serves | trimsSlash},
	{"@koa/router", serves | trimsSlash},
	{"koa-router", serves | trimsSlash},
	{"fetch", calls},
	{"window.fetch", calls},
	{"globalThis.fetch", calls},
	{"node-fetch", calls},
	{"cross-fetch", calls},
	{"undici", calls},
	{"swr", calls},
	{"axios", calls | globalBase},
	{"ky", calls | globalBase},
	{"got", calls | globalBase},
	{"superagent", calls | globalBase},
	{"supertest", calls},
	{"chai.request", calls},
	{"openapi-fetch", calls | globalBase},
	{"@playwright/test", calls | globalBase},
	{"ofetch", calls | globalBase | bare},
	{"$fetch", calls | globalBase | bare},
	{"@angular/common/http", calls | globalBase | bare},

	{"fastapi.testclient", calls},
	{"starlette.testclient", calls},
	{"flask.testing", calls},
	{"flask.Flask().test_client", calls},
	{"django.test", calls},
	{"rest_framework.test", calls},
	{"requests", calls},
	{"httpx", calls},
	{"aiohttp.ClientSession", calls},
	{"fastapi", serves},
	{"starlette", serves},
	{"flask", serves | flask},
	{"quart", serves | flask},
	{"django", django},
	{"rest_framework", django},
}

// libraryOf returns what is known of the library to which an outside name belongs.
func libraryOf(outside string) library {
	for _, l := range libraries {
		if rest, ok := strings.CutPrefix(outside, l.name); ok && (rest == "" || strings.IndexByte("./(_-", rest[0]) >= 0) {
			return l.library
		}
	}
	return 0
}

// anyMethod stands for every method in a route, and for an unknown one in a request.
const anyMethod = "ANY"

var methods = [...]string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"}

// verb returns the method that a function is named after, or "".
func verb(name string) string {
	if name == "del" {
		return "DELETE"
	}
	for _, method := range methods {
		if strings.EqualFold(name, method) {
			return method
		}
	}
	return ""
}

func oneOf(name string, names ...string) bool { return slices.Contains(names, name) }

// mentions reports whether a name holds one of the lower-case words, in any case.
func mentions(name string, words ...string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
}
