package graph

import (
	"hash/fnv"
	"strconv"
	"strings"
)

// Users store ids, so their forms are fixed; docs/ids.md describes them.

// FileID returns the id of the file at a root-relative path with forward slashes.
func FileID(path string) string { return "file:" + path }

// FilePartID returns the id of a part of a data file: a column, a sheet, or a sheet's column.
func FilePartID(path string, names ...string) string {
	return FileID(path) + "#" + strings.Join(names, ".")
}

// CodeID returns the id of a symbol. Its qualified name lists the declarations around it: Store.GetUser.
func CodeID(path, qualified string) string { return "code:" + path + "#" + qualified }

// Nth tells apart namesakes in one scope, such as Go's init functions. The first, n = 1, keeps the plain name.
func Nth(qualified string, n int) string {
	if n <= 1 {
		return qualified
	}
	return qualified + "~" + strconv.Itoa(n)
}

// TableID returns the id of a table or view. The schema is empty for the database's default one.
func TableID(schema, table string) string { return "table:" + sqlName(schema, table) }

// ColumnID returns the id of a column of a table or view.
func ColumnID(schema, table, column string) string {
	return "column:" + sqlName(schema, table+"."+column)
}

// SchemaObjectID returns the id of an index, a trigger or another named object of a database.
func SchemaObjectID(t NodeType, schema, name string) string {
	return string(t) + ":" + sqlName(schema, name)
}

func sqlName(schema, name string) string {
	if schema != "" {
		name = schema + "." + name
	}
	return strings.ToLower(name)
}

// RouteID returns the id of an HTTP route. The pattern writes parameters as {name}, and the
// service is empty unless the settings name one for the route's folder.
func RouteID(method, pattern, service string) string {
	id := "route:" + method + " " + pattern
	if service != "" {
		id += " @" + service
	}
	return id
}

// RequirementID returns the id of a requirement such as REQ-001.
func RequirementID(name string) string { return "req:" + name }

// Qualified returns the name by which people know a node: Store.GetUser, users.email, a file's path.
func Qualified(id string) string {
	kind, rest, ok := strings.Cut(id, ":")
	if !ok {
		return id
	}
	if _, name, inFile := strings.Cut(rest, "#"); inFile && (kind == "code" || kind == "file") {
		return name
	}
	return rest
}

// Number returns the id as a 53-bit integer, which JSON carries exactly.
func Number(id string) int64 {
	h := fnv.New64a()
	h.Write([]byte(id))
	return int64(h.Sum64() >> 11)
}
