package syntax

import "strings"

// ParseModel reads a dbt model as one query. Its templates may hide the query, which then has
// columns of unknown number, or offer several, of which the last gives the columns.
func ParseModel(src string) Statement {
	query, fault := lastQuery(src)
	if fault != NoFault {
		// Branches that each open a parenthesis cannot be read one after the other.
		if other, still := lastQuery(firstBranches(src)); still == NoFault {
			query, fault = other, still
		}
	}
	// A table that only a macro is given, as in union_relations, is read all the same.
	for _, name := range templateTables(src) {
		query.alsoReads(&Query{Arms: []*Select{{From: []Source{{Table: name}}}}})
	}
	return Statement{End: len(src), Body: query, Fault: fault}
}

func lastQuery(src string) (last *Query, fault int) {
	last, fault = &Query{Arms: []*Select{{Items: []Item{{Unknown: true}}}}}, NoFault
	p := &parser{src: src, tokens: lex(src, 0, &loops{lists: map[string][]token{}}), fault: NoFault}
	for _, s := range p.script(false) {
		if q, ok := s.Body.(*Query); ok {
			q.alsoReads(last)
			last = q
		}
		if fault == NoFault {
			fault = s.Fault
		}
	}
	return last, fault
}

func (q *Query) alsoReads(other *Query) {
	q.Arms[0].Filter.Queries = append(q.Arms[0].Filter.Queries, other)
}

// firstBranches blanks out each else and elif of a template, up to its endif.
func firstBranches(src string) string {
	kept := []byte(src)
	depth, start, blankedDepth := 0, 0, 0
	for at := through(src, 0, "{%"); at < len(src); at = through(src, at, "{%") {
		switch name := tagName(src[at:]); {
		case name == "if":
			depth++
		case (name == "else" || name == "elif") && blankedDepth == 0:
			start, blankedDepth = at-len("{%"), depth
		case name == "endif" && depth > 0:
			if depth == blankedDepth {
				copy(kept[start:], strings.Repeat(" ", at-len("{%")-start))
				blankedDepth = 0
			}
			depth--
		}
	}
	return string(kept)
}

// templateTables returns the tables of all calls of ref and source, wherever they stand outside comments.
func templateTables(src string) (tables []Name) {
	for at := 0; at < len(src); at++ {
		rest := src[at:]
		if strings.HasPrefix(rest, "{#") {
			at += through(rest, 2, "#}") - 1
		}
		if at > 0 && isWordByte(src[at-1]) || !strings.HasPrefix(rest, "ref(") && !strings.HasPrefix(rest, "source(") {
			continue
		}
		switch names := quotedWords(rest[:through(rest, 0, ")")], at); {
		case rest[0] == 'r' && len(names) > 0:
			last := names[len(names)-1]
			tables = append(tables, Name{Qualified: true, Ident: Ident{last.text, last.pos}})
		case len(names) == 2:
			tables = append(tables, nameOf([]Ident{{names[0].text, names[0].pos}, {names[1].text, names[1].pos}}))
		}
	}
	return tables
}
