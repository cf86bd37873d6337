package syntax

// sources reads a FROM clause and appends its entries, without the parentheses around joins.
func (p *parser) sources(list []Source) []Source { return p.joins(p.source(list)) }

func (p *parser) joins(list []Source) []Source {
	for {
		switch {
		case p.eat(","):
			list = p.source(list)
		case p.seesJoin():
			natural := p.sees("natural")
			p.skipAll("natural", "inner", "left", "right", "full", "cross", "outer", "asof", "semi", "anti")
			p.eatAny("join", "apply", "straight_join")
			list = p.source(list)
			list[len(list)-1].Natural = natural
		case len(list) == 0:
			return nil
		case p.sees("on") && !p.ahead(1).is("conflict") && !p.ahead(1).is("duplicate"):
			p.take()
			p.expr(&list[len(list)-1].On)
		case p.sees("using", "(") && !p.ahead(2).is("select") && !p.ahead(2).is("values"):
			p.take()
			list[len(list)-1].Using = p.idents()
		default:
			return list
		}
	}
}

func (p *parser) seesJoin() bool {
	return p.seesAny("join", "inner", "cross", "natural", "straight_join", "outer", "asof") || p.sees("lateral", "view") ||
		p.seesAny("left", "right", "full") && !p.ahead(1).is("(")
}

// source appends one entry, or several if they are joined in parentheses.
func (p *parser) source(list []Source) []Source {
	var s Source
	p.eat("lateral", "view")
	p.skipAll("lateral", "only", branch)
	switch t := p.peek(); {
	case t.is("(") && (p.ahead(1).is("(") && !p.nestsQuery() || !p.opensQuery()):
		before := len(list)
		if p.parens(func() { list = p.sources(list) }); len(list) == before {
			list = append(list, s)
		}
		if alias := p.alias(); alias.Name != "" {
			// The alias of a whole join is known, but not its columns.
			list = append(list, Source{Args: &Expr{}, Alias: alias})
		}
		return list
	case t.is("("):
		p.parens(func() { s.Query = p.query() })
	case t.kind == literal && !p.ahead(1).is("."):
		// DuckDB reads a file.
		s.Args = &Expr{}
		p.take()
	case t.kind == word && reserved(t.text):
		p.fail()
	default:
		if s.Table = p.name(); p.sees("(") && !p.ahead(1).is("nolock") {
			s.Args = &Expr{Calls: []Name{s.Table}}
			p.arguments(s.Args)
		}
	}
	p.hints(&s)
	if alias := p.alias(); alias.Name != "" || p.sees("(") {
		s.Alias, s.Columns = alias, p.idents()
	}
	p.hints(&s)
	return append(list, s)
}

// nestsQuery tells ((SELECT ...) UNION ...) and ((SELECT ...)) from ((SELECT ...) a JOIN ...).
func (p *parser) nestsQuery() bool {
	start := p.at
	p.take()
	p.skip()
	nests := p.seesSetOperation() || p.seesAny(")", "order", "limit")
	p.at = start
	return nests
}

// hints reads what may follow a table or its alias.
func (p *parser) hints(s *Source) {
	for {
		switch {
		case p.eat("with", "ordinality"), p.eat("not", "indexed"), p.eat("final"):
		case p.eat("with", "offset"):
			p.alias()
		case p.eat("indexed", "by"):
			p.take()
		case p.sees("with", "("), p.sees("partition", "("):
			p.take()
			p.skip()
		case p.eat("tablesample"), p.seesAny("use", "force", "ignore") && (p.ahead(1).is("index") || p.ahead(1).is("key")):
			p.skipTo("(")
			p.skipGroup()
		case p.eatAny("pivot", "unpivot"):
			p.skipTo("(")
			p.arguments(&s.On)
			s.Pivoted = true
			if alias := p.alias(); alias.Name != "" {
				s.Alias = alias
			}
		default:
			return
		}
	}
}
