package lang

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// A Run is one pass over the files that need it. The index implements it.
type Run interface {
	// Do runs the pass for one file and keeps the facts that work leaves in the scope. A panic in
	// work becomes a gap of that file.
	Do(path string, work func(s *Scope))
	// Scope returns a scope for work that several files share. Each of them must Adopt it.
	Scope() *Scope
	// Text returns the decoded text of a file of this pass, as Extract saw it. If the file has
	// changed since, it returns nil and the index starts over.
	Text(path string) []byte
	// Body returns the Facts.Body that Extract left for a file of this pass.
	Body(path string) []byte
	// Cached returns what Cache stored in the slot, by this run or an earlier one, if the stamp is the same.
	Cached(slot string, stamp uint64) []byte
	// Cache keeps a costly value for later runs. The stamp must cover all that the value depends on.
	Cache(slot string, stamp uint64, value []byte)
	// Watch makes the index rebuild when a path outside the repository appears, changes or goes.
	// Each query checks every such path, so there should be few.
	Watch(absolute string)
}

// Each resolves the files in parallel, each on its own.
func Each(run Run, paths []string, work func(s *Scope)) {
	Parallel(len(paths), func(i int) { run.Do(paths[i], work) })
}

// Parallel calls work for 0 to n-1, starting them in that order, on as many goroutines as there are cores.
func Parallel(n int, work func(i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	workers.Wait()
}

// An Export is a value that a file offers under some key.
type Export struct {
	Path  string
	Value []byte
}

// A World is what the scopes of one pass have in common.
type World struct {
	// Lookup returns the exports of earlier passes under a key, ordered by path.
	Lookup    func(key string) []Export
	Observers Observers
	memos     sync.Map
}

// A Scope is one file's view of all others, and collects that file's facts. It is for one goroutine.
type Scope struct {
	Facts
	// Path is the file that the pass is about.
	Path      string
	world     *World
	observers Observers
	read      map[string]struct{}
	// adopted holds the scopes whose reads count as this one's too.
	adopted map[*Scope]struct{}
}

// Scope returns a new scope for the file.
func (w *World) Scope(path string) *Scope {
	return &Scope{Path: path, world: w, observers: w.Observers, read: map[string]struct{}{}, adopted: map[*Scope]struct{}{}}
}

// Lookup returns the exports of earlier passes under a key, ordered by path. The values are shared:
// do not change them.
func (s *Scope) Lookup(key string) []Export {
	s.read[key] = struct{}{}
	return s.world.Lookup(key)
}

// Exists reports whether the repository has the file.
func (s *Scope) Exists(path string) bool { return len(s.Lookup(PathKey+path)) > 0 }

// Named returns the files with the base name, sorted.
func (s *Scope) Named(base string) []string { return s.paths(BaseKey + base) }

// Dir returns the files directly in a folder, sorted. The root is ".".
func (s *Scope) Dir(dir string) []string { return s.paths(DirKey + dir) }

// Prefixes of the keys under which the index lists every file, with no value.
const (
	PathKey = "path:"
	BaseKey = "base:"
	DirKey  = "dir:"
)

func (s *Scope) paths(key string) []string {
	exports := s.Lookup(key)
	paths := make([]string, len(exports))
	for i, e := range exports {
		paths[i] = e.Path
	}
	return paths
}

// Adopt makes this scope depend on all that the other has read. The other must have finished
// reading by the time that this one's file is done.
func (s *Scope) Adopt(other *Scope) { s.adopted[other] = struct{}{} }

// Reads calls visit with each key that the scope depends on, some perhaps more than once.
func (s *Scope) Reads(visit func(key string)) {
	seen := map[*Scope]bool{s: true}
	for queue := []*Scope{s}; len(queue) > 0; queue = queue[1:] {
		for key := range queue[0].read {
			visit(key)
		}
		for other := range queue[0].adopted {
			if !seen[other] {
				seen[other] = true
				queue = append(queue, other)
			}
		}
	}
}

type memo struct {
	scope *Scope
	value func() any
}

// Memo computes a value once in a pass and shares it between all files, each of which then depends
// on what compute read. The key must determine the value, and compute must not come back to it.
func Memo[T any](s *Scope, key string, compute func(s *Scope) T) T {
	found, ok := s.world.memos.Load(key)
	if !ok {
		shared := s.world.Scope("")
		found, _ = s.world.memos.LoadOrStore(key, &memo{shared, sync.OnceValue(func() any { return compute(shared) })})
	}
	m := found.(*memo)
	s.Adopt(m.scope)
	value, _ := m.value().(T)
	return value
}

// Observers returns those to whom a resolver shows what it finds.
func (s *Scope) Observers() *Observers { return &s.observers }
