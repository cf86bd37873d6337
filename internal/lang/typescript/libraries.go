package typescript

import (
	_ "embed"
	"strings"
)

//go:embed libraries.txt
var librariesText []byte

// library returns the prefix of a module's names in the prelude, or "".
func library(module string) string {
	switch module {
	case "@tanstack/react-query", "react-query", "@apollo/client", "@apollo/client/react":
		return "Query_"
	case "@tanstack/react-table":
		return "Table_"
	case "@bufbuild/protobuf", "@bufbuild/protobuf/codegenv1", "@bufbuild/protobuf/codegenv2":
		return "Protobuf_"
	case "react-hook-form":
		return "Form_"
	case "axios":
		return "Axios_"
	case "vue":
		return "Vue_"
	}
	return ""
}

// standIn names the prelude's function that yields what an HTTP client's call does, given the type of the body.
func standIn(outside string) string {
	module := outside[:strings.IndexAny(outside+".", ".(")]
	switch name := outside[strings.LastIndexByte(outside, '.')+1:]; {
	case module == "axios" && name != "create" && name != "isAxiosError":
		return "Axios_request"
	case module == "swr" && name == module:
		return "Query_swr"
	case module == "ofetch", module == "$fetch", name == "json" && (module == "ky" || module == "got"):
		return "Typed_promise"
	}
	return ""
}
