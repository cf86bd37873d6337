package syntax

// startsQuery reports whether a query comes next. One that starts with a parenthesis counts only
// if a set operation follows, since it is otherwise read as well as an operand.
func (p *parser) startsQuery() bool {
	if p.sees("(") && p.opensQuery() {
		start := p.at
		p.skip()
		combined := p.seesSetOperation()
		p.at = start
		return combined
	}
	return p.sees("select") || p.startsWith() || p.sees("values", "(") && p.ahead(-1).is("(") && !p.ahead(2).isName()
}

// opensQuery reports whether a query starts after any opening parentheses.
func (p *parser) opensQuery() bool {
	n := 0
	for n < maxDepth && p.ahead(n).is("(") {
		n++
	}
	return p.ahead(n).is("select") || p.ahead(n).is("with") || p.ahead(n).is("values")
}

func (p *parser) startsWith() bool {
	return p.sees("with") && (p.ahead(1).is("recursive") || p.ahead(1).is(branch) || p.ahead(2).is("as") || p.ahead(2).is("("))
}

func (p *parser) seesSetOperation() bool { return p.seesAny("union", "intersect", "except", "minus") }

func (p *parser) query() *Query { return p.arms(p.with()) }

func (p *parser) with() (list []CTE) {
	if !p.eat("with") {
		return nil
	}
	p.eat("recursive")
	for {
		p.skipAll(",", branch)
		if t := p.peek(); t.kind == hole && !p.ahead(1).is("as") {
			p.take()
			continue
		} else if !t.isName() && t.kind != hole || !p.ahead(1).is("as") && !p.ahead(1).is("(") {
			return list
		}
		cte := CTE{Name: p.ident(), Columns: p.idents()}
		if p.skipAll("as", "not", "materialized"); !p.sees("(") {
			p.fail()
			return list
		}
		p.parens(func() {
			if body := p.manipulation(); cte.Body == nil {
				cte.Body = body
			}
		})
		list = append(list, cte)
	}
}

func (p *parser) arms(with []CTE) *Query {
	q := &Query{With: with}
	for {
		q.Arms = append(q.Arms, p.arm())
		if !p.seesSetOperation() {
			return q
		}
		p.take()
		p.skipAll("all", "distinct", "by", "name", branch)
	}
}

func (p *parser) arm() *Select {
	s := &Select{}
	switch t := p.peek(); {
	case t.is("("):
		p.parens(func() { s.Nested = p.query() })
	case p.eatAny("values", "value"):
		p.rows(s)
	case p.eat("table"):
		s.Items = []Item{{Expr: Expr{Refs: []Ref{{Path: []Ident{{"*", t.pos}}}}}, Pos: t.pos, Bare: true}}
		s.From = []Source{{Table: p.name()}}
	case p.eat("select"):
		p.selectModifiers(s)
		s.Items = p.items()
	case t.kind == hole:
		s.Items = []Item{{Pos: t.pos, Unknown: true}}
	default:
		p.fail()
		return s
	}
	p.clauses(s)
	return s
}

// rows reads VALUES as one select list, whose items each hold a position of all rows.
func (p *parser) rows(s *Select) {
	p.calls++
	for p.eat("row"); p.sees("("); p.skipAll(",", "row", branch) {
		i := 0
		p.parens(func() {
			if i == len(s.Items) {
				s.Items = append(s.Items, Item{Pos: p.peek().pos})
			}
			if p.expr(&s.Items[i].Expr); p.eat(",") {
				i++
			}
		})
	}
	p.calls--
}

func (p *parser) selectModifiers(s *Select) {
	if p.eat("distinct", "on") {
		p.arguments(&s.Order)
	}
	p.skipAll("distinct", "all", "sql_calc_found_rows", "sql_no_cache", "straight_join")
	if p.eat("as") {
		p.take()
	}
	if next := p.ahead(1); p.sees("top") && (next.kind == number || next.kind == param || next.is("(")) {
		p.take()
		p.skip()
		p.eat("percent")
		p.eat("with", "ties")
	}
}

func (p *parser) items() (items []Item) {
	for {
		p.skipAll(",", branch)
		if t := p.peek(); p.closed() || t.kind == word && reserved(t.text) && !p.seesAny("not", "case", "distinct") {
			return items
		}
		start := p.at
		items = append(items, p.item())
		// A comma may hide in a hole or in a template's branch.
		if p.at == start || !p.seesAny(",", branch) && p.peek().kind != hole && p.ahead(-1).kind != hole {
			return items
		}
	}
}

func (p *parser) item() Item {
	first, start := p.peek(), p.at
	item := Item{Pos: first.pos}
	if p.eat("*") {
		item.Refs, item.Bare = []Ref{{Path: []Ident{{"*", first.pos}}}}, true
	} else if p.expr(&item.Expr); len(item.Refs) == 1 && first.kind != hole {
		length := 2*len(item.Refs[0].Path) - 1
		cast := p.at-start == length+2 && p.tokens[start+length].is("::")
		item.Bare = p.at-start == length || cast || first.is("sqlc")
	}
	if item.Bare && item.Refs[0].Last().Name == "*" {
		p.starModifiers(&item)
		return item
	}
	item.Alias = p.alias()
	for i, ref := range item.Refs {
		// A macro's string is surely a column if the result keeps its name.
		if first.kind == hole && ref.Last().Name == item.Alias.Name {
			item.Refs[i].Maybe = false
		}
	}
	item.Unknown = p.ahead(-1).kind == hole && (p.at == start+1 || p.ahead(-2).is("as"))
	return item
}

func (p *parser) starModifiers(item *Item) {
	if p.sees("exclude") || p.sees("except", "(") && !p.ahead(2).is("select") {
		if p.take(); p.sees("(") {
			item.Except = p.idents()
		} else {
			item.Except = []Ident{p.ident()}
		}
	}
	if p.eat("replace") {
		p.arguments(&item.Expr)
	}
}

func (p *parser) alias() Ident {
	if t := p.peek(); p.eat("as") && !p.sees("(") || t.kind == quoted || t.kind == literal || t.isName() && !p.startsClause() {
		return p.ident()
	}
	return Ident{}
}

func (p *parser) startsClause() bool {
	return followsSource(p.peek().text) && (!p.sees("value") || p.ahead(1).is("("))
}

// clauses reads what follows a select list, in any order, since holes and templates can hide any part.
func (p *parser) clauses(s *Select) {
	for !p.closed() {
		switch {
		case p.eat("from"):
			s.From = p.sources(s.From)
		case p.seesJoin():
			s.From = p.joins(s.From)
		case p.eatAny("where", "having", "qualify", "prewhere", "and", "or"), p.eat("group", "by"), p.eat("connect", "by"), p.eat("start", "with"):
			p.exprs(&s.Filter)
		case p.eat("order", "by"):
			p.exprs(&s.Order)
		case p.eatAny("limit", "offset"):
			p.exprs(&s.Filter)
			p.eatAny("row", "rows")
		case p.eat("window"):
			for more := true; more; more = p.eat(",") {
				p.ident()
				p.eat("as")
				p.arguments(&s.Filter)
			}
		case p.eat("into"):
			p.skipAll("strict", "temp", "temporary", "table", "outfile")
			p.names()
		case p.eat("for"):
			p.skipAll("update", "no", "key", "share")
			p.skipOptions()
		case p.eatAny("fetch", "lock", "option"):
			p.skipAll("in")
			p.skipOptions()
		case p.peek().kind == hole || p.sees(branch):
			if p.take(); p.startsOperand() {
				p.exprs(&s.Filter)
			}
			p.skipAll("asc", "desc")
		case p.sees(",") && p.ahead(-1).kind == hole:
			p.take()
			p.exprs(&s.Order)
		default:
			return
		}
	}
}

func (p *parser) startsOperand() bool {
	return p.peek().isName() && !p.startsClause() && !p.seesSetOperation() || p.seesAny("(", "not", "case") || p.operator()
}

// skipOptions skips words up to the next reserved one.
func (p *parser) skipOptions() {
	for !p.closed() && !p.sees("loop") && (p.peek().kind != word || !reserved(p.peek().text) || p.sees("with", "ties")) {
		p.skip()
	}
}
