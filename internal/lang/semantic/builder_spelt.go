package semantic

import (
	"strings"
	"text/scanner"
)

const maxSpeltType = 400

// SpeltType adds a type that is written in a string or a comment: dotted names, import("x"),
// arguments in square or angle brackets, T[] for the named list, and alternatives with "|".
// It stops where it no longer understands.
func (b *Builder) SpeltType(text string, line int, list string, marks Mark) Ref {
	if len(text) > maxSpeltType {
		return 0
	}
	p := speltType{b: b, line: line, list: list, marks: marks}
	p.Init(strings.NewReader(strings.ReplaceAll(text, "'", `"`)))
	p.Error = func(*scanner.Scanner, string) {}
	p.token = p.Scan()
	return p.alternatives()
}

type speltType struct {
	scanner.Scanner
	token rune
	b     *Builder
	line  int
	list  string
	marks Mark
}

func (p *speltType) accept(tokens ...rune) bool {
	for _, token := range tokens {
		if p.token == token {
			p.token = p.Scan()
			return true
		}
	}
	return false
}

func (p *speltType) alternatives() Ref {
	all := []Ref{p.applied()}
	for p.accept('|') {
		all = append(all, p.applied())
	}
	if len(all) == 1 {
		return all[0]
	}
	return p.b.Add(p.line, Expr{Op: Either, List: all})
}

func (p *speltType) applied() Ref {
	t := p.primary()
	for t != 0 {
		switch {
		case p.accept('.'):
			if name := p.TokenText(); p.accept(scanner.Ident) {
				t = p.b.Mark(p.b.Member(t, name, p.line), p.marks)
			}
		case p.accept('[', '<'):
			if args := p.arguments(); args == nil {
				t = p.b.Add(p.line, Expr{Op: Sequence, Name: p.list, List: []Ref{t}})
			} else {
				t = p.b.Add(p.line, Expr{Op: Index, A: t, List: args})
			}
		default:
			return t
		}
	}
	return 0
}

func (p *speltType) primary() Ref {
	p.accept('?', '!')
	text := p.TokenText()
	switch {
	case p.accept('('):
		defer p.accept(')')
		return p.alternatives()
	case p.accept('['):
		return p.b.Add(p.line, Expr{Op: Sequence, List: p.arguments()})
	case !p.accept(scanner.Ident):
		return 0
	case text == "None" || text == "null" || text == "undefined":
		return p.b.Add(p.line, Expr{Op: Null})
	case text == "import" && p.accept('('):
		specifier := strings.Trim(p.TokenText(), `"`)
		p.accept(scanner.String)
		p.accept(')')
		return p.b.Add(p.line, Expr{Op: Module, Name: specifier})
	}
	return p.b.Name(text, p.line, p.marks)
}

func (p *speltType) arguments() (args []Ref) {
	for more := !p.accept(']', '>'); more; more = p.accept(',') {
		args = append(args, p.alternatives())
	}
	if args != nil {
		p.accept(']', '>')
	}
	return args
}
