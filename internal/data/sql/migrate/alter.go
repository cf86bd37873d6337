package migrate

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/data/sql/schema"
	"github.com/ripple-graph/ripple/internal/data/sql/syntax"
)

func (db *database) alter(t *schema.Table, a syntax.Action, origin schema.Origin) {
	c := t.Column(a.Old)
	switch a.Verb {
	case syntax.AddColumn:
		addColumn(t, a.Column, origin)
	case syntax.DropColumn:
		detach(t, func(o *schema.Object) bool {
			return c != nil && o.Rule != nil && slices.ContainsFunc(o.Rule.Expr.Refs, func(r syntax.Ref) bool { return t.Successor(r.Last().Name) == c })
		})
		t.Columns = slices.DeleteFunc(t.Columns, func(other *schema.Column) bool { return other == c })
		retire(t, a.Old, "")
	case syntax.ChangeColumn:
		changeColumn(t, a, origin)
	case syntax.AddProperty, syntax.DropProperty:
		if c != nil {
			c.Constraints = withProperty(c.Constraints, a.Column.Constraints, a.Verb == syntax.AddProperty)
		}
	case syntax.AddRule:
		attach(t, &schema.Object{Kind: a.Rule.Kind, Name: a.Rule.Name, Created: schema.Place{Origin: origin, Pos: a.Rule.Pos}, Rule: &a.Rule})
	case syntax.DropRule:
		detach(t, func(o *schema.Object) bool { return o.Name == a.Old && o.Rule != nil })
	case syntax.RenameRule:
		for _, o := range t.Objects {
			if o.Name == a.Old {
				o.Name = a.To.Name
			}
		}
	case syntax.RenameTable:
		if a.To.Name == "" {
			return
		}
		if db.Remove(t); origin.Rank == schema.Applied {
			db.Former[t.ID()] = t
		}
		t.Schema, t.Name, t.Named = a.To.Schema, a.To.Name, schema.Place{Origin: origin, Pos: a.To.Pos}
		db.put(t)
	}
}

// addColumn adds a column, unless the table has it already: programs often try ADD COLUMN and ignore the error.
func addColumn(t *schema.Table, c syntax.Column, origin schema.Origin) {
	if c.Name == "" {
		t.Open = t.Open || t.Query == nil
	} else if t.Column(c.Name) == nil {
		t.Columns = append(t.Columns, &schema.Column{Name: c.Name, Type: c.Type, Constraints: c.Constraints, Named: schema.Place{Origin: origin, Pos: c.Pos}})
		delete(t.Former, c.Name)
	}
}

func changeColumn(t *schema.Table, a syntax.Action, origin schema.Origin) {
	to := a.Column
	if t.Open {
		addColumn(t, syntax.Column{Ident: syntax.Ident{Name: a.Old, Pos: to.Pos}}, origin)
	}
	c := t.Column(a.Old)
	if c == nil {
		return
	}
	if c.Type = cmp.Or(to.Type, c.Type); to.Name != "" && to.Type != "" {
		c.Constraints = to.Constraints
	}
	if to.Name != "" && t.Column(to.Name) == nil {
		retire(t, c.Name, to.Name)
		delete(t.Former, to.Name)
		c.Name, c.Named = to.Name, schema.Place{Origin: origin, Pos: to.Pos}
	}
}

func retire(t *schema.Table, name, successor string) {
	if t.Former == nil {
		t.Former = map[string]string{}
	}
	t.Former[name] = successor
}

// withProperty sets or drops "not null" or a "default ..." in a column's constraints.
func withProperty(constraints, property string, set bool) string {
	if !strings.HasPrefix(property, "default") {
		constraints = strings.Replace(constraints, property, "", 1)
	} else if before, value, ok := strings.Cut(constraints, "default"); ok {
		end := len(value)
		for _, next := range []string{" not null", " primary key", " unique", " references", " check", " constraint"} {
			if i := strings.Index(value, next); i >= 0 {
				end = min(end, i)
			}
		}
		constraints = before + value[end:]
	}
	if set {
		constraints += " " + property
	}
	return strings.Join(strings.Fields(constraints), " ")
}

// attach adds an object in place of its namesake. That of another dialect's folder stays.
func attach(t *schema.Table, o *schema.Object) {
	detach(t, func(old *schema.Object) bool {
		return old.Name == o.Name && old.Kind == o.Kind && old.Created.Origin != o.Created.Origin &&
			dialect(path.Dir(old.Created.Path)) == dialect(path.Dir(o.Created.Path))
	})
	t.Objects = append(t.Objects, o)
}

func detach(t *schema.Table, matches func(*schema.Object) bool) (found bool) {
	before := len(t.Objects)
	t.Objects = slices.DeleteFunc(t.Objects, matches)
	return len(t.Objects) < before
}
