package syntax

import "strings"

// expr reads one expression into e. Precedence does not matter, so it is operands between operators.
func (p *parser) expr(e *Expr) {
	if !p.operand(e) {
		p.fail()
		return
	}
	for {
		p.suffixes(e)
		if !p.operator() {
			return
		}
		for p.operator() {
		}
		if !p.operand(e) {
			// A string may end in mid-air, for the program to go on with.
			if p.peek().kind != eof {
				p.fail()
			}
			return
		}
	}
}

func (p *parser) operator() bool {
	switch t := p.peek(); {
	case t.kind == symbol:
		if strings.Contains("(),;[]{}.:'\\", t.text) || t.text == branch {
			return false
		}
	case t.is("not"):
		if next := p.ahead(1); next.kind != word || !isOperatorWord(next.text) {
			return false
		}
	case t.kind == word:
		if p.eat("at", "time", "zone") || p.eat("similar", "to") || p.eat("member", "of") ||
			p.eat("is", "distinct", "from") || p.eat("is", "not", "distinct", "from") || p.eat("is") {
			return true
		}
		if !isOperatorWord(t.text) {
			return false
		}
	case t.kind == param:
		// PostgreSQL's ? operator.
		if next := p.ahead(1); next.kind != literal && next.kind != param && !next.is("|") && !next.is("&") {
			return false
		}
	default:
		return false
	}
	p.take()
	return true
}

// operand reads an operand with its prefixes, and reports whether there was one.
func (p *parser) operand(e *Expr) bool {
	p.skipAll("not", "-", "+", "~", "!", "@", "distinct", "binary", "prior", "connect_by_root", "symmetric", branch)
	switch t := p.peek(); {
	case t.kind == hole && !p.ahead(1).is("."):
		// The strings that a macro is given are often columns.
		for _, w := range quotedWords(p.take().text, t.pos) {
			e.Refs = append(e.Refs, Ref{Path: []Ident{{w.text, w.pos}}, Maybe: true})
		}
		p.arguments(e)
	case t.kind == literal:
		for p.peek().kind == literal {
			p.take()
		}
	case t.kind == number || t.kind == param || t.kind == word && isConstant(t.text) && !p.ahead(1).is("("):
		p.take()
	case t.is(".") && p.ahead(1).kind == number:
		p.at += 2
	case t.is("*"):
		p.take()
	case t.is("("):
		p.group(e)
	case t.is("["):
		p.enclosed(e, "]")
	case t.is("{"):
		p.enclosed(e, "}")
	case t.is("case"):
		p.enclosed(e, "end")
	case t.is("interval") && p.startsInterval():
		p.take()
		if p.eatAny("-", "+"); p.peek().is("interval") || !p.operand(e) {
			p.fail()
		}
		for p.peek().kind == word && isTimeUnit(p.peek().text) || p.sees("to") {
			p.take()
		}
	case p.typedLiteral():
	case t.isName() || t.kind == hole || (t.is("insert") || t.is("like")) && p.ahead(1).is("("):
		p.reference(e)
	default:
		return false
	}
	return true
}

func (p *parser) startsInterval() bool {
	next := p.ahead(1)
	unit := p.ahead(2).kind == word && isTimeUnit(p.ahead(2).text)
	return next.kind == literal || next.kind == number || next.kind == param || next.kind == hole ||
		next.is("(") || next.is("-") || next.isName() && (unit || p.ahead(2).is("."))
}

// typedLiteral reads DATE '2024-01-01' and its like.
func (p *parser) typedLiteral() bool {
	start := p.at
	if p.eatAny("date", "time", "timestamp", "timestamptz", "datetime", "json", "jsonb", "uuid", "numeric", "_utf8", "_utf8mb4", "_binary") {
		if p.timeZone(); p.peek().kind == literal {
			p.take()
			return true
		}
	}
	p.at = start
	return false
}

// reference reads a column or a call.
func (p *parser) reference(e *Expr) {
	first, before := p.peek(), p.ahead(-1)
	path := p.path()
	name := nameOf(path)
	switch {
	case name.Schema == "sqlc" && name.Name == "embed":
		for _, table := range p.idents() {
			e.Refs = append(e.Refs, Ref{Path: []Ident{table, {"*", table.Pos}}})
		}
	case name.Schema == "sqlc":
		p.skipGroup()
	case p.sees("("):
		e.Calls = append(e.Calls, name)
		p.arguments(e)
	case first.is("array") && p.sees("["), p.calls > 0 && p.seesAny("=>", ":="), name.Name == "":
	default:
		// MySQL and SQLite take "text" for a string.
		text := p.src[first.pos] == '"' && (p.calls > 0 || before.kind == symbol && !before.is(",") && !before.is("(") ||
			before.is("like") || before.is("then") || before.is("else"))
		e.Refs = append(e.Refs, Ref{path, len(path) == 1 && (text || isBuiltIn(name.Name))})
	}
}

func (p *parser) arguments(e *Expr) {
	if p.sees("(") {
		p.calls++
		p.group(e)
		p.calls--
	}
}

// group reads parentheses that hold a query, or expressions with any words between them.
func (p *parser) group(e *Expr) {
	callee, start := p.ahead(-1), p.at
	p.parens(func() {
		switch t := p.peek(); {
		case p.startsQuery():
			e.Queries = append(e.Queries, p.query())
		case p.at == start+1 && p.startsWithUnit(callee):
			p.take()
		case p.eat("as"):
			p.typeName()
			p.skipTo(",")
		case p.eat("using"), p.sees("in") && p.ahead(1).kind == word:
			p.skipTo(",")
		case p.eatAny(",", "from", "for", "where", "limit", "separator", "placing", "with", "on", "in", "and", "or", "between", branch),
			p.eat("order", "by"), p.eat("partition", "by"), callee.is("trim") && p.eatAny("both", "leading", "trailing"):
		case t.kind == word && p.isNoise(callee):
			p.take()
		default:
			p.expr(e)
		}
	})
}

// startsWithUnit reports whether a call's first argument is a unit of time, as in EXTRACT(year FROM d).
func (p *parser) startsWithUnit(callee token) bool {
	switch callee.text {
	case "extract":
		return true
	case "dateadd", "datediff", "datepart", "datename", "date_part", "date_trunc", "timestampdiff", "timestampadd":
		return p.peek().kind == word && (isTimeUnit(p.peek().text) || strings.HasPrefix(p.peek().text, "epoch_"))
	}
	return false
}

// isNoise reports whether the next word only qualifies the expression before it, or spells a window's frame.
func (p *parser) isNoise(callee token) bool {
	switch before := p.ahead(-1); {
	case before.is(",") || before.is("by") || before.is(branch):
		return false
	case callee.is("over") || callee.is("as"):
		return isFrameWord(p.peek().text) || before.is("(")
	default:
		return !before.is("(") && (before.kind != word || !reserved(before.text) || before.is("asc") || before.is("desc")) &&
			!before.is("both") && !before.is("leading") && !before.is("trailing") && !before.is("separator") && before.kind != hole
	}
}

// enclosed reads from an opening token to its closer: CASE, an array or a struct.
func (p *parser) enclosed(e *Expr, closer string) {
	if p.take(); p.depth >= maxDepth {
		p.fail()
		return
	}
	p.depth++
	for !p.eat(closer) {
		if p.closed() || p.sees("from") {
			p.fail()
			break
		}
		if !p.eatAny("when", "then", "else", ",", ":", branch) {
			p.advancing(func() { p.expr(e) })
		}
	}
	p.depth--
}

func (p *parser) suffixes(e *Expr) {
	for {
		switch {
		case p.eat("::"):
			p.typeName()
		case p.sees("["):
			p.enclosed(e, "]")
		case p.seesAny(".", ":") && p.ahead(1).pos == p.peek().end && (p.ahead(1).isName() || p.ahead(1).is("*")):
			p.at += 2
			p.arguments(e)
		case p.eat("collate"):
			p.path()
		case p.sees("filter", "("), p.sees("over", "("):
			p.take()
			p.group(e)
		case p.eat("within", "group"):
			p.arguments(e)
		case p.eat("over"):
			p.take()
		case p.eatAny("isnull", "notnull"), p.eat("not", "null"), p.eat("ignore", "nulls"), p.eat("respect", "nulls"):
		case p.ahead(-1).kind == number && p.seesAny("days", "months", "years"):
			p.take()
		default:
			return
		}
	}
}

func (p *parser) typeName() {
	if p.closed() {
		return
	}
	p.path()
	for {
		switch t := p.peek(); {
		case t.is("("):
			p.skip()
		case t.kind == word && continuesType(t.text):
			p.take()
		case t.is("[") && p.ahead(1).kind == number && p.ahead(2).is("]"):
			p.at += 3
		case t.is("<") && (p.ahead(-1).is("array") || p.ahead(-1).is("struct") || p.ahead(-1).is("map")):
			p.typeArguments()
		case p.eat("[", "]"), p.timeZone():
		default:
			return
		}
	}
}

// typeArguments skips the angle brackets of BigQuery's ARRAY<STRUCT<a INT64>>.
func (p *parser) typeArguments() {
	for open := 0; !p.closed(); {
		if t := p.peek(); t.kind == symbol {
			open += strings.Count(t.text, "<") - strings.Count(t.text, ">")
		}
		if p.skip(); open <= 0 {
			return
		}
	}
}

func (p *parser) timeZone() bool {
	return p.eat("with", "time", "zone") || p.eat("without", "time", "zone")
}

// exprs reads a list of expressions, each perhaps with a sort order.
func (p *parser) exprs(e *Expr) {
	for p.peek().kind != eof {
		p.eat("grouping", "sets")
		p.expr(e)
		p.skipAll("asc", "desc", "nulls", "first", "last")
		if p.peek().kind == hole && p.ahead(1).is(",") {
			p.take()
		}
		if p.eat("with", "rollup"); !p.eat(",") {
			return
		}
	}
}
