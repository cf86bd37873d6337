package route

import (
	"cmp"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/data/contract"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// A table holds every route of the repository.
type table struct {
	linker
	mounts map[string][]mount
	routes []route
	// makers holds the functions that register routes on a router of their own.
	makers map[string]bool
	// declaredIn holds the file that makes the node of each route.
	declaredIn map[string]string
	// generated holds the schemas whose operations are routes themselves.
	generated []string
}

// A route is a registration under one of its router's prefixes.
type route struct {
	registration
	id, file, pattern string
	segments          []string
	// open means that the routers above it are not all known, so it may have a longer prefix.
	open       bool
	namespaces []string
}

func (l linker) table(s *lang.Scope) *table {
	return lang.Memo(s, "route/table", func(s *lang.Scope) *table {
		t := &table{linker: l, mounts: map[string][]mount{}, declaredIn: map[string]string{}, makers: map[string]bool{}}
		for _, found := range mountTopic.Lookup(s, "") {
			for _, m := range found.Value {
				t.mounts[m.Child] = append(t.mounts[m.Child], m)
			}
		}
		files := registrationTopic.Lookup(s, "")
		for _, found := range files {
			for _, r := range found.Value {
				t.makers[ownerOf(r.Router)] = true
			}
		}
		for _, found := range files {
			for _, r := range found.Value {
				t.add(t.expand(found.Path, r))
			}
		}
		t.addUnimplemented(s)
		return t
	})
}

func (t *table) add(routes []route) {
	for _, r := range routes {
		t.routes, t.declaredIn[r.id] = append(t.routes, r), cmp.Or(t.declaredIn[r.id], r.file)
	}
}

// A base is one way from the root of a server to a router.
type base struct {
	path       string
	open       bool
	namespaces []string
}

const maxBasesOfRouter = 16

// bases returns the prefixes under which a router is served.
func (t *table) bases(router string, below []string) (all []base) {
	var own mount
	var above []mount
	for _, m := range t.mountsOf(router) {
		if m.Own {
			own = m
		} else if !slices.Contains(below, m.At.Router) && len(below) < 2*maxDepth {
			above = append(above, m)
		}
	}
	if above == nil {
		return []base{{own.At.Path, own.Own || isParameter(router), []string{own.Namespace}}}
	}
	for _, m := range above {
		for _, b := range t.bases(m.At.Router, append(below, router)) {
			if b.path = join(b.path, m.At.Path); !m.Replaces {
				b.path = join(b.path, own.At.Path)
			}
			b.namespaces = append(slices.Clip(b.namespaces), m.Namespace, own.Namespace)
			if len(all) < maxBasesOfRouter && !slices.ContainsFunc(all, func(old base) bool { return old.path == b.path }) {
				all = append(all, b)
			}
		}
	}
	return all
}

// mountsOf falls back on conventions. A router that a function makes is its result, and one in a
// Django URLconf is a part of that file's patterns.
func (t *table) mountsOf(router string) []mount {
	mounts := t.mounts[router]
	if slices.ContainsFunc(mounts, func(m mount) bool { return !m.Own }) {
		return mounts
	}
	if owner := ownerOf(router); owner != "" && !isParameter(router) {
		mounts = slices.Concat(mounts, t.mounts[resultOf(owner)])
	}
	if strings.HasPrefix(router, "code:") {
		mounts = slices.Concat(mounts, t.mounts[graph.FileID(contract.FileOf(router))])
	}
	return mounts
}

// isParameter reports whether an origin is a parameter's, or unknown.
func isParameter(origin string) bool {
	return ownerOf(origin) != "" && strings.HasSuffix(strings.TrimRight(origin, "0123456789"), "/")
}

// isComputed reports whether nothing is known of a path below its router.
func (r registration) isComputed() bool {
	return strings.Contains(r.Path, lang.Hole) && len(split(strings.ReplaceAll(r.Path, lang.Hole, ""))) == 0
}

// expand returns the routes that a registration in a file makes: none if it only mounts a router.
func (t *table) expand(file string, r registration) (routes []route) {
	if r.isComputed() || (r.Subtree || isRest(r.Path)) && r.Handler != "" && t.makers[r.Handler] {
		return nil
	}
	for _, b := range t.bases(r.Router, nil) {
		whole := join(b.path, r.Path)
		// What is computed before the first word is a base that the deployment sets.
		pattern := strings.TrimLeft(whole, "/"+lang.Hole)
		open := b.open || strings.Contains(whole[:len(whole)-len(pattern)], lang.Hole)
		pattern = "/" + strings.ReplaceAll(pattern, lang.Hole, "{}")
		routes = append(routes, route{r, graph.RouteID(r.Method, pattern, t.service(file)), file, pattern, split(pattern), open, b.namespaces})
	}
	return routes
}

// service returns the name that the settings give to the nearest folder above a file, or "".
func (l linker) service(file string) (name string) {
	longest := -1
	for _, service := range slices.Sorted(maps.Keys(l.services)) {
		if dir := path.Clean(l.services[service]); len(dir) > longest && (dir == "." || strings.HasPrefix(file, dir+"/")) {
			name, longest = service, len(dir)
		}
	}
	return name
}

// match returns the routes that best fit a request from a file, and whether their whole path is spelt.
// A loose request may lack the start of the path, which its client adds.
func (t *table) match(file, method string, to target, loose bool) (routes []route, whole bool) {
	const perSkip = 1 << 16
	skipped := map[string]int{}
	routes = contract.Best(t.routes, func(r route) int {
		if method != r.Method && method != anyMethod && r.Method != anyMethod && (method != "HEAD" || r.Method != http.MethodGet) {
			return -1
		}
		score, skips := r.fit(to, loose || to.open)
		if score < 0 {
			return -1
		}
		skipped[r.id], score = skips, score<<2
		if method == r.Method {
			score += 2
		}
		if to.slash == strings.HasSuffix(r.pattern, "/") {
			score++
		}
		// Words count most, so /api/users/me with an unknown base beats /{a}/{b} without one.
		return (score>>3*maxDepth+maxDepth-skips)*perSkip + score&7<<8 + min(contract.Nearness(r.file, file), 255)
	})
	return routes, len(routes) > 0 && skipped[routes[0].id] == 0
}

// fit scores a request's path, and tells how many leading segments of either had to be passed over.
func (r route) fit(to target, loose bool) (score, skips int) {
	if score = fit(r.segments, to.segments, r.Subtree); score >= 0 || len(to.segments) == 0 {
		return score, 0
	}
	for skips = 1; skips < maxDepth/2; skips++ {
		if loose && skips < len(r.segments) && !strings.Contains(r.segments[skips-1], "{") && r.segments[skips] == to.segments[0] {
			if score = fit(r.segments[skips:], to.segments, r.Subtree); score >= 0 {
				return score, skips
			}
		}
		// A proxy often takes /api off before the server sees it.
		if (r.open || skips == 1 && to.segments[0] == "api") && skips < len(to.segments) && len(r.segments) > 0 && r.segments[0] == to.segments[skips] {
			if score = fit(r.segments, to.segments[skips:], r.Subtree); score >= 0 {
				return score, skips
			}
		}
	}
	return -1, 0
}

// named returns the routes that Django's reverse or Flask's url_for finds under a name.
func (t *table) named(file, method, name string) []route {
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == ':' || r == '.' })
	return contract.Best(t.routes, func(r route) int {
		if len(parts) == 0 || r.Name != parts[len(parts)-1] || method != anyMethod && r.Method != anyMethod && method != r.Method {
			return -1
		}
		score := 0
		for _, namespace := range parts[:len(parts)-1] {
			// Django's app_name is by custom the name of the folder.
			if slices.Contains(r.namespaces, namespace) || slices.Contains(split(r.file), namespace) {
				score += 1 << 8
			}
		}
		return score + contract.Nearness(r.file, file)
	})
}
