package syntax

func (p *parser) createTrigger() Node {
	p.eat("if", "not", "exists")
	r := &Routine{Kind: Trigger, Name: p.name()}
	for !p.closed() && !p.sees("on") {
		if !p.eat("update", "of") {
			p.skip()
			continue
		}
		for more := true; more; more = p.eat(",") {
			r.Head.Refs = append(r.Head.Refs, Ref{Path: p.path()})
		}
	}
	if !p.eat("on") {
		p.fail()
		return nil
	}
	r.On = p.name()
	for !p.closed() {
		switch {
		case p.eat("when"):
			p.expr(&r.Head)
		case p.eat("execute"):
			p.eatAny("function", "procedure")
			r.Head.Calls = append(r.Head.Calls, p.name())
			p.skipGroup()
		case p.sees("begin"), p.ahead(-1).is("row") && !p.sees("referencing"), p.ahead(-1).is("as") && !p.peek().isName():
			r.Body = p.block()
			return r
		default:
			p.skip()
		}
	}
	return r
}

func (p *parser) createFunction() Node {
	p.eat("if", "not", "exists")
	r := &Routine{Kind: Function, Name: p.name()}
	start := p.at
	if p.skipGroup(); p.eat("returns") {
		p.eat("setof")
		p.typeName()
	}
	r.Signature = p.spelling(start)
	hasBody, procedural := false, true
	for !p.closed() {
		switch {
		case p.eat("language"):
			name := p.ident().Name
			procedural = name == "sql" || name == "plpgsql"
		case p.sees("as") && p.ahead(1).kind == literal:
			p.take()
			r.Body, hasBody = p.inside(p.take()), true
		case p.seesAny("begin", "return") || p.startsStatement() || p.sees("as", "("):
			r.Body = p.block()
			return r
		default:
			p.skip()
		}
	}
	if !hasBody {
		p.fail()
		return nil
	}
	if !procedural {
		r.Body = nil
	}
	return r
}

// block reads the body of a routine: BEGIN to its END, or else one statement.
func (p *parser) block() []Statement {
	start := p.at
	for open := 0; p.peek().kind != eof && p.peek().kind != batch && (open > 0 || p.whole || !p.sees(";")); p.at++ {
		switch next := p.ahead(1); {
		case p.sees("begin") && !next.is("tran") && !next.is("transaction"), p.sees("case") && !p.ahead(-1).is("end"):
			open++
		case p.sees("end") && !next.is("if") && !next.is("loop") && !next.is("while") && !next.is("repeat"):
			open--
		}
	}
	if p.depth >= maxDepth {
		p.fail()
		return nil
	}
	tokens := append(p.tokens[start:p.at:p.at], token{eof, "", p.lastEnd(), p.lastEnd()})
	inner := parser{src: p.src, tokens: tokens, depth: p.depth + maxDepth/4}
	return inner.script(true)
}
