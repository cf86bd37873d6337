package syntax

// Parse reads a script. The statements of a DO block or of a T-SQL batch are listed like any other.
func Parse(src string) []Statement { return ParseFrom(src, 0) }

// ParseFrom reads a script that starts at an offset.
func ParseFrom(src string, offset int) []Statement { return newParser(src, offset).script(false) }

// ParseStatement reads the text of one Statement again. Unlike Parse, it takes semicolons in a
// routine's body for part of it.
func ParseStatement(src string) Statement {
	p := newParser(src, 0)
	p.whole = true
	return p.statement(true)
}

// script reads statements up to the end. In procedural code they may stand anywhere, and what lies
// between them gives statements whose body is an *Expr.
func (p *parser) script(procedural bool) (list []Statement) {
	for inBlock := procedural; p.peek().kind != eof; {
		switch {
		case p.peek().ends():
			inBlock = procedural
			p.at++
		case p.eatAny(branch):
		case p.sees("do") && (p.ahead(1).kind == literal || p.ahead(3).kind == literal):
			for p.take(); !p.peek().ends(); {
				if t := p.take(); t.kind == literal {
					list = append(list, p.inside(t)...)
				}
			}
		case p.eat("explain"):
			p.skipAll("analyze", "verbose", "query", "plan")
			p.skipGroup()
		case p.startsStatement() || !inBlock && !p.startsBlock():
			list = append(list, p.statement(procedural))
		default:
			inBlock = true
			if s := p.procedural(); procedural && s.Body != nil {
				list = append(list, s)
			}
		}
	}
	return list
}

func (p *parser) startsStatement() bool {
	return p.seesAny("select", "create", "alter", "drop", "truncate", "merge", "delete") || p.startsWith() ||
		p.seesAny("insert", "update") && !p.ahead(1).is("(") && !p.ahead(1).ends() || p.sees("replace", "into")
}

func (p *parser) startsBlock() bool {
	return p.seesAny("if", "begin", "declare", "while", "end", "else", "prepare") || p.peek().kind == hole
}

func (p *parser) statement(procedural bool) Statement {
	p.fault = NoFault
	s, start := Statement{Start: p.peek().pos}, p.at
	switch {
	case p.eat("create"):
		s.Body = p.create()
	case p.eat("alter"):
		s.Body = p.alter()
	case p.eat("drop"):
		s.Body = p.drop()
	case p.eat("rename", "table"):
		s.Body = p.renameTables()
	case p.eat("use"), p.eat("set", "search_path", "to"), p.eat("set", "search_path", "="):
		s.Body = &Use{Schema: p.ident().Name}
		p.skipRest()
	case p.startsStatement() || p.opensQuery() || p.sees("upsert", "into"):
		s.Body = p.manipulation()
	default:
		if s.Body = p.touch(); s.Body == nil {
			if !p.startsCommand() {
				p.fail()
			}
			p.skip()
			p.skipRest()
		}
	}
	if !p.peek().ends() && !procedural && (p.at == start || !p.startsLine() || !p.startsStatement() && !p.startsBlock()) {
		p.fail()
		s.Body = p.salvage(s.Body)
	}
	if p.at == start {
		p.take()
	}
	s.End, s.Fault = max(s.Start, p.lastEnd()), p.fault
	return s
}

// startsCommand reports whether a statement starts here that is valid but names no column.
func (p *parser) startsCommand() bool {
	return p.seesAny("set", "reset", "commit", "rollback", "start", "savepoint", "release", "grant", "revoke", "pragma", "vacuum",
		"analyze", "reindex", "comment", "call", "exec", "execute", "show", "describe", "desc", "lock", "unlock", "listen", "notify",
		"attach", "detach", "load", "install", "flush", "optimize", "print", "source", "deallocate", "cluster", "checkpoint")
}

func (p *parser) startsLine() bool {
	for i := p.peek().pos - 1; i >= p.lastEnd(); i-- {
		if p.src[i] == '\n' {
			return true
		}
	}
	return false
}

// skipRest skips the rest of a statement. Where semicolons are left out, that ends before a line
// that starts another.
func (p *parser) skipRest() {
	for !p.peek().ends() && (!p.startsLine() || !p.sees("create") && !p.sees("insert", "into") && !p.sees("alter", "table") && !p.sees("drop", "table")) {
		p.skip()
	}
}

// salvage reads on after a fault, and adds to a query or change whatever still looks like a table or a column.
func (p *parser) salvage(body Node) Node {
	var from *[]Source
	var found *Expr
	switch body := body.(type) {
	case *Query:
		last := body.Arms[len(body.Arms)-1]
		from, found = &last.From, &last.Filter
	case *Change:
		from, found = &body.From, &body.Filter
	default:
		p.skipRest()
		return body
	}
	sure := len(found.Refs)
	for !p.peek().ends() {
		p.advancing(func() {
			switch {
			case p.eatAny("from", "join"):
				*from = p.sources(*from)
			case p.sees("select") || p.startsWith():
				found.Queries = append(found.Queries, p.query())
			case p.eat("as"):
				p.take()
			default:
				p.operand(found)
			}
		})
	}
	for i := sure; i < len(found.Refs); i++ {
		found.Refs[i].Maybe = true
	}
	return body
}

// procedural reads one piece of procedural code, for the fields of a trigger's rows.
func (p *parser) procedural() Statement {
	s := Statement{Start: p.peek().pos, Fault: NoFault}
	switch {
	case p.sees("perform"):
		p.tokens[p.at].text = "select"
	case p.sees("(") && p.opensQuery(), p.peek().isName() && p.ahead(1).is("."):
		e := &Expr{}
		p.operand(e)
		s.Body = e
	case p.peek().isName() && p.ahead(1).is("("):
		s.Body = &Expr{Calls: []Name{p.name()}}
	default:
		p.take()
	}
	s.End = p.lastEnd()
	return s
}

// inside reads the procedural code that a string holds.
func (p *parser) inside(t token) []Statement {
	if p.depth >= maxDepth {
		p.fail()
		return nil
	}
	quote := (t.end - t.pos - len(t.text)) / 2
	inner := newParser(p.src[:t.end-quote], t.end-quote-len(t.text))
	inner.depth = p.depth + maxDepth/4
	return inner.script(true)
}

// ParseFragment reads a part of a query that a program will join to others: conditions, columns,
// assignments or whole clauses. It fails unless all of the text is understood.
func ParseFragment(src string) (*Query, bool) {
	p := newParser(src, 0)
	s := &Select{}
	if t := p.peek(); p.eatAny(",", "set", "returning", "select", "on") || !t.is("and") && !t.is("or") && !p.seesJoin() && !p.startsClause() {
		for s.Items = p.items(); p.seesAny("asc", "desc"); p.exprs(&s.Filter) {
			p.skipAll("asc", "desc", "nulls", "first", "last", ",")
		}
	}
	p.clauses(s)
	for _, item := range s.Items {
		// Two words in a row are prose.
		if item.Alias.Name != "" && !p.followsAs(item.Alias) {
			return nil, false
		}
	}
	p.eat(";")
	return &Query{Arms: []*Select{s}}, p.fault == NoFault && p.peek().kind == eof
}

func (p *parser) followsAs(name Ident) bool {
	for i, t := range p.tokens[1:] {
		if t.pos == name.Pos {
			return p.tokens[i].is("as")
		}
	}
	return false
}
