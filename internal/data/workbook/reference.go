package workbook

import (
	"strconv"
	"strings"
)

// A reference is an operand of a formula that points at cells, as it is written.
type reference struct {
	// book counts linked workbooks from 1; 0 is the formula's own.
	book int
	// The sheets are empty for the formula's own, and differ in a range of sheets.
	firstSheet, lastSheet string
	// A reference has either a name, of a table or a defined one, or two corners.
	name        string
	first, last address
	// structured marks a table reference; its fields name one column, or the ends of a range, or are none for all.
	structured bool
	fields     []string
}

// An address is a corner of a range. Its column is -1 in a range of whole rows.
type address struct {
	column int
	// fixed marks a column written with $, which stays when the formula is copied.
	fixed bool
}

// references returns the operands of a formula that may point at cells, and whether it computes
// further addresses as it runs.
func references(formula string) (found []reference, computed bool) {
	for rest := formula; rest != ""; {
		n := operandLength(rest)
		operand, isCall := rest[:n], strings.HasPrefix(rest[n:], "(")
		switch {
		case rest[0] == '"':
			n = quotedLength(rest)
		case n == 0:
			n = 1
		case isCall:
			computed = computed || strings.EqualFold(operand, "INDIRECT")
			// In A1:INDEX(...), a reference leads up to the function.
			if before, _, ok := strings.Cut(operand, ":"); ok {
				found = append(found, parseReference(before))
			}
		case !strings.Contains(operand, "#REF!"):
			found = append(found, parseReference(operand))
		}
		rest = rest[n:]
	}
	return found, computed
}

// operandLength measures up to the next operator that is neither quoted nor in brackets.
func operandLength(text string) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\'' && depth > 0:
			i++
		case c == '\'':
			i += quotedLength(text[i:]) - 1
		case c == '[':
			depth++
		case c == ']':
			depth--
		case depth <= 0 && strings.IndexByte("+-*/^&=<>%,;(){}@\" \n", c) >= 0:
			return i
		}
	}
	return len(text)
}

// quotedLength measures a text in the quotes that it starts with, inside which they are doubled.
func quotedLength(text string) int {
	for i := 1; i < len(text); i++ {
		if text[i] == text[0] {
			if i++; i == len(text) || text[i] != text[0] {
				return i
			}
		}
	}
	return len(text)
}

func parseReference(operand string) reference {
	var r reference
	quoted := 0
	if strings.HasPrefix(operand, "'") {
		quoted = quotedLength(operand)
	}
	if bang := strings.IndexByte(operand[quoted:], '!'); bang >= 0 && strings.IndexByte(operand[quoted:quoted+bang], '[') <= 0 {
		place := operand[:quoted+bang]
		// Both corners may repeat the sheet.
		operand = strings.ReplaceAll(operand, place+"!", "")
		place = strings.ReplaceAll(strings.Trim(place, "'"), "''", "'")
		if book, sheet, linked := strings.Cut(place, "]"); linked {
			if r.book, place = -1, sheet; strings.HasPrefix(book, "[") {
				if n, err := strconv.Atoi(book[1:]); err == nil {
					r.book = n
				}
			}
		}
		r.firstSheet, r.lastSheet = ends(place)
	}
	if table, fields, ok := strings.Cut(operand, "["); ok {
		r.name, r.structured, r.fields = table, true, parseFields("["+fields)
		return r
	}
	from, to := ends(strings.TrimSuffix(operand, "#"))
	first, isFirst := parseAddress(from)
	last, isLast := parseAddress(to)
	// Letters alone, or digits alone, are an address only as the end of a range.
	isCell := first.column >= 0 && strings.ContainsAny(from, "0123456789")
	if isFirst && isLast && (isCell || strings.Contains(operand, ":")) {
		r.first, r.last = first, last
	} else {
		r.name = operand
	}
	return r
}

func ends(span string) (first, last string) {
	if first, last, ok := strings.Cut(span, ":"); ok {
		return first, last
	}
	return span, span
}

// parseFields returns the columns in [Price], [@Price] or [[#This Row],[Price]:[Tax]].
func parseFields(text string) []string {
	var fields []string
	var field []byte
	special := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\'' && i+1 < len(text):
			i++
			field = append(field, text[i])
		case c == '[':
			field, special = nil, strings.HasPrefix(text[i:], "[#")
		case c == ']':
			if name := strings.TrimSpace(string(field)); name != "" && !special {
				fields = append(fields, name)
			}
			field = nil
		case c != '@' || len(field) > 0:
			field = append(field, c)
		}
	}
	return fields
}

// parseAddress reads B2, $B$2, B or 2.
func parseAddress(text string) (address, bool) {
	letters := strings.TrimPrefix(strings.TrimRight(text, "$0123456789"), "$")
	number := 0
	for _, c := range []byte(strings.ToUpper(letters)) {
		if number = 26*number + int(c-'A') + 1; c < 'A' || c > 'Z' || number > maxColumns {
			return address{}, false
		}
	}
	return address{column: number - 1, fixed: strings.HasPrefix(text, "$")}, text != ""
}

// ColumnAt returns the position of the column in which a cell such as B2 lies, or that B names.
func ColumnAt(cell string) (int, bool) {
	a, ok := parseAddress(cell)
	return a.column, ok && a.column >= 0 && cell == strings.ToUpper(cell)
}

// letters returns the name of the column at a position.
func letters(position int) string {
	if position < 0 {
		return ""
	}
	return letters(position/26-1) + string(rune('A'+position%26))
}
