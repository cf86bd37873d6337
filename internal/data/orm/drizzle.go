package orm

import (
	"cmp"
	"strings"

	"github.com/ripple-graph/ripple/internal/data/sql"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// drizzleKey returns the key of a table by its variable's name, as db.query knows it.
func drizzleKey(variable string) string { return "drizzle:" + variable }

const drizzleTables = "pgTable mysqlTable sqliteTable singlestoreTable table createTable"

var drizzleMethods = strings.Fields(drizzleTables + " relations values set onConflictDoUpdate onDuplicateKeyUpdate findFirst findMany")

func isDrizzleTable(call *lang.Call) bool {
	return isOneOf(call.Name, drizzleTables) && strings.HasPrefix(call.Callee.Outside, "drizzle-orm") && isText(call.Arg(0))
}

// hasProjection reports whether the expression is a select that gives its rows keys of its own.
func hasProjection(e lang.Expr) bool {
	call := callOf(e)
	return call != nil && strings.HasPrefix(call.Name, "select") && len(items(call.Arg(len(call.Args)-1))) > 0
}

func drizzleCall(s *lang.Scope, call *lang.Call) {
	u, at := use{From: call.From}, nesting{Write: true}
	switch {
	case isDrizzleTable(call):
		drizzleTable(s, call)
	case call.Name == "relations":
		drizzleRelations(s, call)
	case call.Name == "values" || call.Name == "set":
		u.Names = at.names(call.From, call.Arg(0))
	case strings.HasPrefix(call.Name, "find"):
		u.Names = nesting{Grammar: drizzleGrammar, Options: true}.names(call.From, call.Arg(0))
	case strings.HasPrefix(call.Name, "on"):
		u.Names = at.names(call.From, setting(call, "set"))
	}
	if u.Names == nil {
		return
	}
	if found, ok := trace(s, call.Receiver); ok && !found.typed {
		u.ref = found.ref
		u.offer(s)
	}
}

func drizzleTable(s *lang.Scope, call *lang.Call) {
	if call.Result.Origin() != call.From {
		return
	}
	m := model{ID: call.From, Keys: []string{drizzleKey(graph.Qualified(call.From))}, Table: sql.TableName{Name: text(call.Arg(0))}, Line: call.Arg(0).Line()}
	if schema := callOf(call.Receiver); schema != nil {
		m.Table.Schema = text(schema.Arg(0))
	}
	m.addDrizzleColumns(s, call.Arg(1), 0)
	m.offer(s)
}

// addDrizzleColumns adds the members of an object, of those spread into it, or of one that a function returns.
func (m *model) addDrizzleColumns(s *lang.Scope, object lang.Expr, depth int) {
	if object == nil || depth > maxAncestors {
		return
	}
	members := items(object)
	if members == nil {
		for _, part := range alternatives(object) {
			m.addDrizzleColumns(s, part, depth+1)
		}
	}
	for _, member := range members {
		if member.Name == "" {
			m.addDrizzleColumns(s, member.Expr, depth+1)
			continue
		}
		// The chain starts with the type: text("email").notNull().
		builder := cmp.Or(member.Call(), &lang.Call{})
		for n := 0; callOf(builder.Receiver) != nil && n < maxNesting; n++ {
			builder = builder.Receiver.Call()
		}
		f := field{Name: member.Name, Column: cmp.Or(text(builder.Arg(0)), member.Name), Type: builder.Name}
		n := keyName(m.ID, member)
		if f.Line = n.Line; strings.HasSuffix(n.From, "."+f.Name) {
			// The member of an object that is declared on its own is a node already.
			f.ID, f.Inherited = n.From, true
			m.add(f)
		} else {
			m.addMember(s, f)
		}
	}
}

// drizzleRelations reads relations(posts, ({ one }) => ({ author: one(users) })).
func drizzleRelations(s *lang.Scope, call *lang.Call) {
	owner, ok := trace(s, call.Arg(0))
	if !ok {
		return
	}
	for _, result := range items(call.Arg(1)) {
		for _, relation := range result.Items() {
			if related := relation.Call(); related != nil {
				if target, ok := trace(s, related.Arg(0)); ok {
					models.Export(&s.Facts, reverseKey(owner.Model, relation.Name), model{ID: target.Model})
				}
			}
		}
	}
}
