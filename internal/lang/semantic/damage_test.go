package semantic_test

import (
	"maps"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/ripple-graph/ripple/internal/marker"
)

// TestDamagedCode cuts random pieces out of both languages' test files. Whatever is left must be
// read without a failure, and updating must equal rebuilding.
func TestDamagedCode(t *testing.T) {
	archives, err := filepath.Glob("../[pt]*/testdata/*.txtar")
	if err != nil || len(archives) == 0 {
		t.Fatalf("no test files (%v)", err)
	}
	random, set := rand.New(rand.NewPCG(1, 2)), languages()
	for _, path := range archives {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files := marker.Files{}
		for _, file := range archive.Files {
			files[file.Name] = string(file.Data)
		}
		g := marker.Build(t, set, files)
		for range 20 {
			damaged := maps.Clone(files)
			for range 4 {
				name := archive.Files[random.IntN(len(archive.Files))].Name
				text := damaged[name]
				start := random.IntN(len(text) + 1)
				damaged[name] = text[:start] + text[min(start+random.IntN(12), len(text)):]
			}
			g = marker.Revise(t, set, g, damaged, "damaging "+path)
			if dump := marker.Dump(g); strings.Contains(dump, "Ripple failed") {
				t.Fatalf("%q gives:\n%s", damaged, dump)
			}
		}
	}
}

// TestLimits gives code that would take without end, or overflow the stack, if nothing bounded the work.
func TestLimits(t *testing.T) {
	marker.Check(t, languages(), marker.Files{
		"deep.py":     "def f(): pass\nx = " + strings.Repeat("[\n", 3000) + strings.Repeat("]\n", 3000) + "f()\n",
		"branches.py": "def g(c):\n s = 'a b'\n" + strings.Repeat(" if c: s += s\n", 200) + " return s\n",
		"chain.ts":    "class A { m() { return this } }\nconst a0 = new A()\n" + strings.Repeat("a0.m().m().m()\n", 2000),
		"packed.js":   strings.Repeat("var a=1;", 2000),
	}, `
		gap deep.py: nested too deeply
		file:deep.py -CALLS-> f
		node g
		no gap chain.ts: m
		gap packed.js: minified`)
}
