package syntax

import "strings"

// maxDepth bounds the nesting of parentheses, queries and bodies. What lies deeper is a fault.
const maxDepth = 100

type parser struct {
	src    string
	tokens []token
	at     int
	depth  int
	// calls counts the argument lists that are open.
	calls int
	fault int
	// whole means that the text is one statement.
	whole bool
}

func newParser(src string, from int) *parser {
	return &parser{src: src, tokens: lex(src, from, nil), fault: NoFault}
}

func (p *parser) peek() token { return p.tokens[p.at] }

func (p *parser) ahead(n int) token { return p.tokens[max(0, min(p.at+n, len(p.tokens)-1))] }

// take consumes a token, unless it ends the statement.
func (p *parser) take() token {
	t := p.peek()
	if !t.ends() {
		p.at++
	}
	return t
}

// lastEnd returns the offset after the last token that was consumed.
func (p *parser) lastEnd() int { return p.ahead(-1).end }

// sees reports whether the keywords or symbols come next, in that order.
func (p *parser) sees(texts ...string) bool {
	for i, text := range texts {
		if !p.ahead(i).is(text) {
			return false
		}
	}
	return true
}

func (p *parser) seesAny(texts ...string) bool {
	for _, text := range texts {
		if p.peek().is(text) {
			return true
		}
	}
	return false
}

// eat consumes the keywords or symbols if they come next, in that order.
func (p *parser) eat(texts ...string) bool {
	ok := p.sees(texts...)
	if ok {
		p.at += len(texts)
	}
	return ok
}

func (p *parser) eatAny(texts ...string) bool {
	ok := p.seesAny(texts...)
	if ok {
		p.at++
	}
	return ok
}

// skipAll consumes any run of the keywords.
func (p *parser) skipAll(texts ...string) {
	for p.eatAny(texts...) {
	}
}

// fail records that the next token is not understood.
func (p *parser) fail() {
	if p.fault == NoFault {
		p.fault = p.peek().pos
	}
}

// closed reports whether the statement or the parentheses end here.
func (p *parser) closed() bool { return p.peek().ends() || p.sees(")") }

// skip consumes one token, or a whole group in parentheses.
func (p *parser) skip() {
	for open := 0; !p.peek().ends(); {
		if t := p.take(); t.is("(") {
			open++
		} else if t.is(")") {
			open--
		}
		if open <= 0 {
			return
		}
	}
}

func (p *parser) skipGroup() {
	if p.sees("(") {
		p.skip()
	}
}

// skipTo consumes up to one of the keywords or symbols, or to the end of the statement or parentheses.
func (p *parser) skipTo(texts ...string) {
	for !p.closed() && !p.seesAny(texts...) {
		p.skip()
	}
}

// parens reads the group that starts at the next token, by calling inside until it closes.
func (p *parser) parens(inside func()) {
	if p.depth >= maxDepth {
		p.fail()
		p.skip()
		return
	}
	p.depth++
	for p.take(); !p.closed(); {
		p.advancing(inside)
	}
	if !p.eat(")") {
		p.fail()
	}
	p.depth--
}

// advancing calls read, and skips a token as a fault if that consumed none.
func (p *parser) advancing(read func()) {
	before := p.at
	if read(); p.at == before {
		p.fail()
		p.skip()
	}
}

// ident reads a name of any spelling. It has no name if a hole or a placeholder stands there.
func (p *parser) ident() Ident {
	t := p.peek()
	switch t.kind {
	case word, quoted:
		p.take()
		return Ident{t.text, t.pos}
	case literal:
		p.take()
		return Ident{strings.ToLower(t.text), t.pos}
	case hole, param:
		p.take()
	default:
		p.fail()
	}
	return Ident{Pos: t.pos}
}

// path reads a dotted name, which may end in a star.
func (p *parser) path() []Ident {
	path := []Ident{p.ident()}
	for p.eat(".") {
		if t := p.peek(); p.eat("*") {
			return append(path, Ident{"*", t.pos})
		}
		p.eat(".")
		path = append(path, p.ident())
	}
	return path
}

// name reads the name of an object, without its database and without a default schema.
func (p *parser) name() Name {
	path := p.path()
	if last := path[len(path)-1]; strings.Contains(last.Name, ".") {
		// BigQuery quotes a whole path.
		path = nil
		for part := range strings.SplitSeq(last.Name, ".") {
			path = append(path, Ident{part, last.Pos})
		}
	}
	return nameOf(path)
}

func nameOf(path []Ident) Name {
	name := Name{Ident: path[len(path)-1]}
	if len(path) > 1 {
		schema := path[len(path)-2].Name
		name.Schema, name.Qualified = SchemaName(schema), schema != ""
	}
	return name
}

// SchemaName returns a schema's name as ids spell it: in lower case, and empty for a default schema.
func SchemaName(name string) string {
	switch name = strings.ToLower(name); name {
	case "public", "main", "dbo", "temp", "pg_temp":
		return ""
	}
	return name
}

// idents reads a list of names in parentheses, if one comes next. What follows each name is skipped.
func (p *parser) idents() (list []Ident) {
	if p.sees("(") {
		p.parens(func() {
			path := p.path()
			list = append(list, path[len(path)-1])
			p.skipTo(",")
			p.eat(",")
		})
	}
	return list
}

func (p *parser) names() []Name {
	names := []Name{p.name()}
	for p.skipGroup(); p.eat(","); p.skipGroup() {
		names = append(names, p.name())
	}
	return names
}

// spelling returns the tokens from an index up to here, in a form that layout and case do not change.
func (p *parser) spelling(from int) string {
	var b strings.Builder
	for i := from; i < p.at; i++ {
		t := p.tokens[i]
		if i > from && !t.is("(") && !t.is(")") && !t.is(",") && !t.is("[") && !t.is("]") && !t.is("::") && !t.is(".") {
			if before := p.tokens[i-1]; !before.is("(") && !before.is("::") && !before.is(".") {
				b.WriteByte(' ')
			}
		}
		switch t.kind {
		case word, quoted:
			b.WriteString(t.text)
		case hole:
			b.WriteByte('?')
		default:
			b.WriteString(strings.Join(strings.Fields(p.src[t.pos:t.end]), " "))
		}
	}
	return b.String()
}
