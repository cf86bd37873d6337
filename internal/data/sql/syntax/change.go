package syntax

// manipulation reads a query or a change, with its WITH clause.
func (p *parser) manipulation() Node {
	c := &Change{With: p.with()}
	switch {
	case p.eatAny("insert", "replace", "upsert"):
		p.insert(c)
	case p.eat("update"):
		p.update(c)
	case p.eat("delete"):
		p.delete(c)
	case p.eat("merge"):
		p.eat("into")
		p.target(c)
	default:
		return p.arms(c.With)
	}
	p.changeClauses(c)
	return c
}

func (p *parser) changeModifiers() {
	if p.eat("or") {
		p.take()
	}
	p.skipAll("ignore", "low_priority", "high_priority", "delayed", "only")
}

func (p *parser) target(c *Change) {
	c.Target.Table = p.name()
	p.hints(&c.Target)
	c.Target.Alias = p.alias()
}

func (p *parser) insert(c *Change) {
	p.changeModifiers()
	p.skipAll("into", "overwrite", "table")
	p.target(c)
	if p.sees("(") && !p.opensQuery() {
		c.Columns = p.idents()
	}
	if p.eat("overriding") {
		p.take()
		p.take()
	}
	if p.eat("output") {
		c.Returning = p.items()
	}
	if p.eat("default", "values") {
		c.Columns = []Ident{{}}
	} else if !p.sees("set") && p.peek().kind != eof {
		c.Rows = p.query()
	}
}

func (p *parser) update(c *Change) {
	p.changeModifiers()
	p.target(c)
	// MySQL joins before SET.
	c.From = p.joins(nil)
}

func (p *parser) delete(c *Change) {
	c.Deletes = true
	p.changeModifiers()
	if !p.eat("from") {
		// MySQL and T-SQL name the target before a FROM clause that defines it.
		c.Target.Table = p.names()[0]
		c.Deletes = p.seesAny("from", "where")
		return
	}
	p.eat("only")
	p.target(c)
}

func (p *parser) changeClauses(c *Change) {
	for !p.closed() {
		switch {
		case p.eat("set"), p.eat("on", "duplicate", "key", "update"):
			p.assignments(c)
		case p.eatAny("from", "using"):
			c.From = p.sources(c.From)
		case p.eat("on", "conflict"):
			if p.eat("on", "constraint") {
				p.take()
			}
			p.arguments(&c.Filter)
		case p.eat("where", "current", "of"):
			p.take()
		case p.eatAny("where", "and", "or", "limit"), p.eat("order", "by"):
			p.exprs(&c.Filter)
		case p.eatAny("returning", "output"):
			c.Returning = p.items()
		case p.eat("into"):
			p.eat("strict")
			p.names()
		case p.eat("as"):
			// MySQL's alias for the new row.
			c.From = append(c.From, Source{Args: &Expr{}, Alias: p.ident(), Columns: p.idents()})
		case p.eat("when"):
			p.skipAll("not", "matched", "by", "source", "target")
		case p.eat("then", "insert"):
			p.mergeInsert(c)
		case p.eat("then", "delete"):
			c.Deletes = true
		case p.eat("do", "nothing"), p.eat("do", "update"), p.eat("then", "update"), p.eat("then", "do", "nothing"):
		case p.peek().kind == hole || p.sees(branch):
			if p.take(); p.startsOperand() {
				p.exprs(&c.Filter)
			}
		default:
			return
		}
	}
}

func (p *parser) assignments(c *Change) {
	// A string may end here, for the program to go on with.
	if p.peek().kind == eof {
		c.Sets = append(c.Sets, Assignment{})
	}
	for p.skipAll(branch); p.peek().isName() || p.peek().kind == hole || p.sees("("); p.skipAll(",", branch) {
		var a Assignment
		unknown := p.peek().kind == hole
		if p.sees("(") {
			for _, column := range p.idents() {
				a.Columns = append(a.Columns, Ref{Path: []Ident{column}})
			}
		} else if path := p.path(); path[len(path)-1].Name != "" {
			a.Columns = []Ref{{Path: path}}
		}
		p.suffixes(&a.Value)
		if p.eatAny("+", "-"); p.eat("=") {
			if p.peek().kind != eof {
				p.expr(&a.Value)
			}
		} else if !unknown {
			p.fail()
			return
		}
		c.Sets = append(c.Sets, a)
		if !unknown && !p.seesAny(",", branch) && p.peek().kind != hole {
			return
		}
	}
}

// mergeInsert reads a MERGE's INSERT as assignments, since its values see the tables being merged.
func (p *parser) mergeInsert(c *Change) {
	columns := p.idents()
	var values Select
	if p.eatAny("row", "*"); p.eat("values") {
		p.rows(&values)
	}
	for i, item := range values.Items {
		a := Assignment{Value: item.Expr}
		if i < len(columns) {
			a.Columns = []Ref{{Path: columns[i : i+1]}}
		}
		c.Sets = append(c.Sets, a)
	}
}

// touch reads TRUNCATE, COPY, COMMENT ON and their like.
func (p *parser) touch() Node {
	t := &Touch{}
	switch {
	case p.eat("truncate"):
		p.skipAll("table", "only")
		t.Tables, t.Writes = p.names(), true
		p.skipAll("restart", "continue", "identity", "cascade", "restrict")
		return t
	case p.eat("copy"):
		if p.sees("(") {
			var e Expr
			p.group(&e)
			p.skipTo()
			return &e
		}
		p.eat("into")
		t.Tables, t.Columns = []Name{p.name()}, p.idents()
		if t.Writes = p.sees("from"); !t.Writes && !p.sees("to") || !p.ahead(1).is("stdin") && !p.ahead(1).is("stdout") && p.ahead(1).kind == word {
			p.fail()
		}
	case p.eat("comment", "on", "column"):
		if path := p.path(); len(path) > 1 {
			t.Tables, t.Columns = []Name{nameOf(path[:len(path)-1])}, path[len(path)-1:]
		}
	case p.eat("comment", "on", "table"), p.eat("lock", "table"), p.eat("refresh", "materialized", "view"):
		p.eat("concurrently")
		t.Tables = p.names()
	default:
		return nil
	}
	p.skipTo()
	return t
}
