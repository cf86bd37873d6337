package semantic_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/lang/python"
	"github.com/ripple-graph/ripple/internal/lang/typescript"
	"github.com/ripple-graph/ripple/internal/marker"
)

func languages() lang.Set {
	return lang.Join(python.Set(), typescript.Set(func(*lang.Scope, string, []string) string { return "" }))
}

// observed returns, as lines, what an observer sees of the files whose names start with "main".
func observed(t *testing.T, files marker.Files) string {
	t.Helper()
	var mu sync.Mutex
	var seen strings.Builder
	note := func(s *lang.Scope, format string, args ...any) {
		mu.Lock()
		defer mu.Unlock()
		if strings.HasPrefix(s.Path, "main") {
			fmt.Fprintf(&seen, "\n"+format, args...)
		}
	}
	marker.Build(t, lang.Join(languages(), lang.Set{Observers: []*lang.Observer{{
		Text: func(s *lang.Scope, from string, text lang.Text) {
			node, line := text.Place(from, len(text.Value)-1)
			note(s, "text %s ends in %s:%d", spell(text), graph.Qualified(node), line)
		},
		Calls: []string{"probe", "readFile", "read_csv", "route"},
		Call:  func(s *lang.Scope, call *lang.Call) { note(s, "call %s", describeCall(call)) },
		Class: func(s *lang.Scope, class lang.Class) {
			note(s, "class %s", class.Name())
			for _, base := range class.Bases() {
				note(s, "  base %s", symbol(base.Symbol))
			}
			for _, field := range class.Fields() {
				note(s, "  field %s %s", field.Name, describeType(field.Type))
				for _, decorator := range field.Decorators {
					note(s, "    %s", describeCall(decorator))
				}
			}
		},
	}}}), files)
	return seen.String()
}

func spell(text lang.Text) string {
	return "'" + strings.NewReplacer(lang.Hole, "?", lang.ThisFile, "@", "\n", "/").Replace(text.Value) + "'"
}

func symbol(s lang.Symbol) string { return graph.Qualified(s.ID) + s.Outside }

func describeType(t lang.Type) string {
	text := symbol(t.Symbol)
	for _, arg := range t.Args {
		text += "<" + describeType(arg) + ">"
	}
	return text
}

func describeCall(call *lang.Call) string {
	text := symbol(call.Callee) + describeArgs(call.Args)
	if call.Receiver != nil && call.Receiver.Origin() != "" {
		text += " on " + graph.Qualified(call.Receiver.Origin())
	}
	if call.Decorates != "" {
		text += " decorates " + graph.Qualified(call.Decorates)
	}
	return text
}

func describeArgs(args []lang.Arg) string {
	var parts []string
	for _, arg := range args {
		value := symbol(arg.Symbol()) + ":" + describeType(arg.Type())
		if text, ok := arg.Text(); ok {
			value = spell(text)
		} else if items := arg.Items(); items != nil {
			value = describeArgs(items)
		}
		parts = append(parts, strings.TrimPrefix(arg.Name+"="+value, "="))
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

func TestObserversSeePython(t *testing.T) {
	got := observed(t, marker.Files{
		"lib.py": "import flask\nTABLE = 'users'\napp = flask.Flask()\n",
		"main.py": `from pandas import read_csv as load
from lib import TABLE, app
from orm import Model
class User(Model):
    tags: list["User"]
@app.route("/u", methods=["GET"])
def show(n, user: User):
    query = f"SELECT {n} FROM " + TABLE
    if n:
        query += " LIMIT %d" % 1
    load(__file__, sep="{}{x}".format("a", x="b"))
    probe(query, user, show)
`,
	})
	want := `
text 'SELECT ? FROM users LIMIT 1' ends in show:10
call flask.Flask().route('/u', methods=('GET')) on app decorates show
call pandas.read_csv('@main.py', sep='ab')
call probe('SELECT ? FROM users LIMIT 1', :User, show:)
class User
  base orm.Model
  field tags []<User>`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestObserversSeeTypeScript(t *testing.T) {
	got := observed(t, marker.Files{
		"lib.ts": "import express from 'express'\nexport const names = { table: 'users' } as const\nexport const app = express()\n",
		"main.ts": `import { readFile as read } from "node:fs/promises"
import { Column, Base } from "orm"
import { names, app } from "./lib"
class User extends Base {
  @Column({ name: "e_mail" }) email?: string
}
type Page = { users: User[] }
function show(n: number, page: Page) {
  read(__dirname + "/a.csv")
  probe(page, [n, "x"].join("-"), sql` + "`SELECT ${n}\n    FROM ${names.table}`" + `)
}
app.route("/u", (req) => { show() })
`,
	})
	want := `
text 'SELECT ?/    FROM users' ends in names.table:0
call fs.promises.readFile('@main.ts/../a.csv')
call probe(:Page, '?-x', :sql)
call express().route('/u', route /u:) on app
class User
  base orm.Base
  field email string
    orm.Column((name='e_mail')) decorates User.email
class Page
  field users []<User>`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
