package syntax

import "strings"

func (p *parser) create() Node {
	temporary := false
	// Any number of modifiers come first: OR REPLACE, UNIQUE, MATERIALIZED, DEFINER = x.
	for n := 0; n < 16 && !p.closed() && !p.seesAny("(", "as", "schema", "type", "extension", "sequence", "database", "role", "publication"); n++ {
		switch t := p.take(); {
		case t.is("temp") || t.is("temporary"):
			temporary = true
		case t.is("table") && !p.sees("function"):
			return p.createTable(Table, temporary)
		case t.is("view"):
			return p.createTable(View, temporary)
		case t.is("index"):
			return p.createIndex()
		case t.is("policy"):
			return p.createPolicy()
		case t.is("trigger"):
			return p.createTrigger()
		case t.is("function") || t.is("procedure") || t.is("proc"):
			return p.createFunction()
		}
	}
	p.skipRest()
	return nil
}

func (p *parser) createTable(kind Kind, temporary bool) Node {
	c := &CreateTable{Kind: kind, IfNotExists: p.eat("if", "not", "exists")}
	c.Name = p.name()
	c.Temporary = temporary || strings.HasPrefix(c.Name.Name, "#")
	if p.eat("using") {
		// A virtual table of SQLite has hidden columns.
		c.Open = true
		p.take()
	}
	if p.sees("(") && !p.opensQuery() {
		p.parens(func() { p.element(c) })
	}
	for !p.closed() && c.Query == nil {
		switch {
		case p.eat("inherits"):
			p.parens(func() { c.Like = append(c.Like, p.names()...) })
		case p.eatAny("like", "clone"), p.eat("partition", "of"):
			c.Like = append(c.Like, p.name())
		case p.eat("as"), p.sees("select") && !p.startsLine():
			c.Query = p.query()
			p.skipAll("with", "no", "data", "local", "cascaded", "check", "option", "schema", "binding")
		case p.startsLine() && (p.startsStatement() && !p.sees("with") || p.startsBlock()):
			return c
		default:
			p.skip()
		}
	}
	if len(c.Columns)+len(c.Like) == 0 && c.Query == nil && !c.Open && !p.ahead(-1).is(")") {
		p.fail()
		return nil
	}
	return c
}

// element reads one entry of a table's definition.
func (p *parser) element(c *CreateTable) {
	switch {
	case p.eatAny(",", branch):
	case p.eat("like"):
		c.Like = append(c.Like, p.name())
		p.skipTo(",")
	case p.peek().kind == hole:
		c.Open = true
		p.skipTo(",")
	case p.ahead(1).is("="):
		p.skipTo(",")
	case p.startsRule():
		c.Rules = append(c.Rules, p.rule(c.Name.Name))
	default:
		column, rules := p.column(c.Name.Name)
		c.Columns, c.Rules = append(c.Columns, column), append(c.Rules, rules...)
	}
}

// startsRule tells a constraint from a column, which may be named key or index.
func (p *parser) startsRule() bool {
	if p.seesAny("key", "index", "fulltext", "spatial") {
		return p.ahead(1).is("(") || p.ahead(1).is("key") || p.ahead(1).is("index") || p.ahead(2).is("using") ||
			p.ahead(2).is("(") && p.ahead(3).isName() && !p.ahead(3).is("max")
	}
	return p.seesAny("constraint", "unique") || p.sees("primary", "key") || p.sees("foreign", "key") || p.sees("check", "(") ||
		p.sees("exclude", "using") || p.sees("exclude", "(")
}

// rule reads a table's constraint or one of MySQL's inline indexes.
func (p *parser) rule(table string) Rule {
	r := Rule{Kind: Check, Ident: Ident{Pos: p.peek().pos}}
	if p.eat("constraint") && !p.seesAny("primary", "foreign", "unique", "check") {
		r.Ident = p.ident()
	}
	first := p.take()
	r.Primary = first.is("primary")
	if first.is("key") || first.is("index") || !first.is("primary") && !first.is("foreign") && p.seesAny("key", "index") {
		r.Kind = Index
	}
	p.skipAll("key", "index", "if", "not", "exists", "clustered", "nonclustered")
	if p.peek().isName() && p.ahead(1).is("(") && r.Name == "" {
		r.Ident = p.ident()
	}
	p.skipTo("(", ",")
	p.indexed(&r.Expr)
	if p.eat("references") {
		p.references(&r)
	}
	p.skipTo(",")
	r.End = p.lastEnd()
	if r.Name == "" {
		r.Name = defaultName(table, first.text, r.Expr.Refs)
	}
	return r
}

// indexed reads the columns and expressions of an index or a constraint, if they come next.
func (p *parser) indexed(e *Expr) {
	if !p.sees("(") {
		return
	}
	p.parens(func() {
		if p.ahead(1).is("(") && p.ahead(2).kind == number && p.ahead(3).is(")") {
			// MySQL indexes a prefix: name(20).
			e.Refs = append(e.Refs, Ref{Path: p.path()})
		} else {
			p.expr(e)
		}
		p.skipTo(",")
		p.eat(",")
	})
}

func (p *parser) references(r *Rule) {
	r.Kind, r.Target, r.TargetColumns = ForeignKey, p.name(), p.idents()
}

// defaultName returns the name that PostgreSQL gives a rule that starts with the keyword.
func defaultName(table, keyword string, columns []Ref) string {
	parts := []string{table}
	for _, c := range columns {
		if name := c.Last().Name; name != parts[len(parts)-1] {
			parts = append(parts, name)
		}
	}
	switch keyword {
	case "primary":
		return table + "_pkey"
	case "foreign", "references":
		keyword = "fkey"
	case "unique":
		keyword = "key"
	case "index", "key":
		keyword = "idx"
	}
	return strings.Join(append(parts, keyword), "_")
}

// column reads a column's definition, and returns the rules within it too.
func (p *parser) column(table string) (c Column, rules []Rule) {
	c.Ident = p.ident()
	start := p.at
	if t := p.peek(); (t.isName() || t.is("set")) && !p.seesAny("primary", "unique", "references", "default", "check", "constraint", "null") {
		p.typeName()
	}
	c.Type = p.spelling(start)
	self := []Ref{{Path: []Ident{c.Ident}}}
	name := ""
	for start = p.at; !p.closed() && !p.seesAny(",", "after", "first"); {
		r := Rule{Kind: Check, Ident: Ident{name, p.peek().pos}}
		switch keyword := p.peek().text; {
		case p.eat("constraint"):
			name = p.ident().Name
		case p.sees("references"), p.sees("check", "("), p.sees("as", "("):
			if p.take(); keyword == "references" {
				r.Expr.Refs = self
				p.references(&r)
			} else {
				p.group(&r.Expr)
			}
			if r.End = p.lastEnd(); r.Name == "" {
				r.Name = defaultName(table, strings.Replace(keyword, "as", "generated", 1), self)
			}
			rules, name = append(rules, r), ""
		case p.sees("["):
			p.enclosed(&Expr{}, "]")
		default:
			p.skip()
		}
	}
	c.Constraints = p.spelling(start)
	p.skipTo(",")
	return c, rules
}

func (p *parser) createIndex() Node {
	r := Rule{Kind: Index, Ident: Ident{Pos: p.peek().pos}}
	if p.skipAll("concurrently", "if", "not", "exists"); !p.sees("on") {
		r.Ident = p.name().Ident
	}
	if p.eat("using") {
		p.take()
	}
	if !p.eat("on") {
		p.fail()
		return nil
	}
	p.eat("only")
	table := p.name()
	if p.skipTo("("); !p.sees("(") {
		p.fail()
		return nil
	}
	if p.indexed(&r.Expr); r.Name == "" {
		r.Name = defaultName(table.Name, "index", r.Expr.Refs)
	}
	return p.attach(table, r)
}

func (p *parser) createPolicy() Node {
	r := Rule{Kind: Policy, Ident: p.ident()}
	if !p.eat("on") {
		p.fail()
		return nil
	}
	return p.attach(p.name(), r)
}

// attach reads the rest of CREATE INDEX or CREATE POLICY.
func (p *parser) attach(table Name, r Rule) Node {
	for !p.closed() && (!p.startsLine() || !p.seesAny("create", "alter", "drop", "end")) {
		if p.eatAny("where", "include", "check") || p.sees("using", "(") && p.eat("using") {
			p.expr(&r.Expr)
		} else {
			p.skip()
		}
	}
	r.End, r.Statement, r.TablePos = p.lastEnd(), true, table.Pos
	return &AlterTable{Table: table, Actions: []Action{{Verb: AddRule, Rule: r}}}
}
