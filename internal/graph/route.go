package graph

import "strings"

// Stem returns what a node's name shares with every unresolved use that may mean it.
func Stem(name string) string {
	if strings.Contains(name, " /") {
		return "/"
	}
	return strings.ToLower(name)
}

// Requests reports whether the gap is a request, such as "GET /users/7", that the route of the name
// would answer, such as "GET /api/users/{id}". The request may lack a base that its client adds.
func (g Gap) Requests(route string) bool {
	method, path, isRequest := strings.Cut(g.Name, " /")
	served, pattern, isRoute := strings.Cut(route, " /")
	if !isRequest || !isRoute || method != served && method != "ANY" && served != "ANY" {
		return false
	}
	asked, wanted := strings.Split(strings.TrimSuffix(path, "/"), "/"), strings.Split(strings.TrimSuffix(pattern, "/"), "/")
	words := 0
	for i := 1; i <= min(len(asked), len(wanted)); i++ {
		if segment := wanted[len(wanted)-i]; segment == asked[len(asked)-i] {
			words++
		} else if !strings.Contains(segment, "{") {
			return false
		}
	}
	return words > 0 && (len(asked) <= len(wanted) || len(asked) == len(wanted)+1 && asked[0] == "api")
}
