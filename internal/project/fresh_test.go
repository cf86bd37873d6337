package project_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/ripple-graph/ripple/internal/project"
	"github.com/ripple-graph/ripple/internal/scratch"
)

// versions holds, for each file, texts that refer to the others in every way that they can agree or not.
var versions = map[string][]string{
	"go.mod": {"module shop\n", "module other\n"},
	"cart/cart.go": {
		"package cart\n\nfunc Total() int { return 1 }\n",
		"package cart\n\nfunc Tidal() int { return 1 }\n",
		"package cart\n\ntype Cart struct{}\n\nfunc Total() *Cart { return nil }\n",
		"package cart\n\nfunc Total( {\n",
	},
	"cart/more.go": {"package cart\n\nfunc (c *Cart) Add() {}\n", "package cart\n\nconst Q = `SELECT email FROM users`\n"},
	"pay/pay.go": {
		"package pay\n\nimport \"shop/cart\"\n\nfunc Pay() { cart.Total().Add() }\n",
		"package pay\n\n// Adder implements REQ-1.\ntype Adder interface{ Add() }\n",
	},
	"app/__init__.py": {"from .models import *\n", "from .models import User as Person\n"},
	"app/models.py":   {"class User:\n    def save(self): pass\n", "class Base:\n    def save(self): pass\nclass User(Base): pass\n"},
	"main.py":         {"import app\napp.User().save()\n", "from app import Person\nPerson().save()\nopen('data/in.csv')\n"},
	"web/a.ts":        {"export function f() {}\n", "function g() {}\nexport { g as f }\n", "export * from './b'\n"},
	"web/b.ts":        {"import { f } from './a'\nf()\n", "export const f = () => 1\n"},
	"db/001.sql":      {"CREATE TABLE users (email text);\n", "CREATE TABLE users (name text);\n"},
	"db/002.sql":      {"ALTER TABLE users RENAME email TO mail;\n", "CREATE VIEW v AS SELECT * FROM users;\n"},
	"data/in.csv":     {"a,b\n1,2\n", "a,c\n1,2\n"},
	"docs/req.md":     {"# REQ-1 Pay\n", "# REQ-2 Keep `users.email`\n"},
	".gitignore":      {"web/\n", "*.py\n", "\n"},
}

func TestUpdatingEqualsRebuilding(t *testing.T) {
	t.Parallel()
	files := slices.Sorted(maps.Keys(versions))
	rapid.Check(t, func(rt *rapid.T) {
		first := map[string]string{}
		for file, texts := range versions {
			first[file] = texts[0]
		}
		delete(first, ".gitignore")
		repo := scratch.New(t, first)
		commits := []string{repo.Git("rev-parse", "HEAD")}
		command := open(t, project.Options{Dir: repo.Dir})
		server := open(t, project.Options{Dir: repo.Dir, Watch: true})
		defer server.Close()
		file := rapid.SampledFrom(files)
		rt.Repeat(map[string]func(*rapid.T){
			"write": func(rt *rapid.T) {
				name := file.Draw(rt, "file")
				repo.Write(name, rapid.SampledFrom(versions[name]).Draw(rt, "text"))
			},
			"remove": func(rt *rapid.T) { repo.Remove(file.Draw(rt, "file")) },
			"rename": func(rt *rapid.T) {
				names := rapid.SampledFrom([]string{"cart", "pay", "web", "db/001.sql", "db/003.sql", "lib"})
				if os.Rename(repo.Path(names.Draw(rt, "from")), repo.Path(names.Draw(rt, "to"))) != nil {
					rt.Skip()
				}
			},
			"commit": func(*rapid.T) {
				repo.Commit()
				commits = append(commits, repo.Git("rev-parse", "HEAD"))
			},
			"checkout": func(rt *rapid.T) {
				repo.Git("checkout", "--force", commits[rapid.IntRange(0, len(commits)-1).Draw(rt, "commit")])
			},
			"": func(rt *rapid.T) {
				if rapid.Bool().Draw(rt, "by the server") {
					dumpOf(rt, server)
				} else {
					dumpOf(rt, command)
				}
			},
		})
	})
}

func TestEditThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	t.Parallel()
	repo := scratch.New(t, shop)
	info, err := os.Stat(repo.Path("cart/cart.go"))
	if err != nil {
		t.Fatal(err)
	}
	for i := range 10 {
		repo.Write("cart/cart.go", fmt.Sprintf("package cart\n\nfunc Tota%d() int { return 1 }\n", i))
		if err := os.Chtimes(repo.Path("cart/cart.go"), info.ModTime(), info.ModTime()); err != nil {
			t.Fatal(err)
		}
		wantIn(t, dump(t, repo.Dir), fmt.Sprint("#Tota", i))
	}
}
