package workbook

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/ripple-graph/ripple/internal/data/tabular"
)

const maxColumns = 16384

// A cell is one <c> element. Its row counts from 1 and its column from 0.
type cell struct {
	row, column int
	kind, value string
	formula     string
	// shared names the group of cells that share one formula, which only the first of them spells.
	shared string
}

// Rows returns a sheet's first rows that are not empty, at most limit of them.
func (b *Book) Rows(sheet Sheet, limit int) ([]tabular.Row, error) {
	var rows []tabular.Row
	var cells []string
	line := 0
	endRow := func() {
		if row, ok := tabular.NewRow(line, cells); ok {
			rows = append(rows, row)
		}
		cells = nil
	}
	err := b.eachCell(sheet, func(c cell) bool {
		if c.row != line {
			endRow()
			line = c.row
		}
		if len(rows) == limit {
			return false
		}
		if text := b.text(c); text != "" {
			cells = append(cells, make([]string, max(0, c.column+1-len(cells)))...)
			cells[c.column] = text
		}
		return true
	})
	endRow()
	if err = errors.Join(err, b.strings.err); err != nil {
		return rows, explain(err)
	}
	return rows, nil
}

func (b *Book) text(c cell) string {
	switch {
	case c.kind == "s":
		n, _ := strconv.Atoi(c.value)
		return b.sharedString(n)
	case c.value == "" && (c.formula != "" || c.shared != ""):
		// No program has computed the formula yet, and most yield numbers.
		return "0"
	}
	return c.value
}

// eachCell streams a sheet's cells for as long as visit returns true.
func (b *Book) eachCell(sheet Sheet, visit func(cell) bool) error {
	r, err := b.open(sheet.member)
	if err != nil {
		return err
	}
	var c cell
	for d := xml.NewDecoder(r); err == nil; {
		var token xml.Token
		switch token, err = d.RawToken(); t := token.(type) {
		case xml.StartElement:
			switch t.Name.Local {
			case "row":
				c = cell{row: c.row + 1, column: -1}
				if n, err := strconv.Atoi(attribute(t, "r")); err == nil {
					c.row = n
				}
			case "c":
				c = cell{row: c.row, column: min(c.column+1, maxColumns-1), kind: attribute(t, "t")}
				if at, ok := parseAddress(attribute(t, "r")); ok && at.column >= 0 {
					c.column = at.column
				}
			case "v", "is":
				c.value, err = innerText(d)
			case "f":
				c.shared = attribute(t, "si")
				c.formula, err = innerText(d)
			}
		case xml.EndElement:
			if t.Name.Local == "sheetData" || t.Name.Local == "c" && c.column >= 0 && !visit(c) {
				return nil
			}
		}
	}
	return ignoreEOF(err)
}

// hasFormulas looks for an <f> tag without parsing, which is many times faster on a sheet of plain data.
func (b *Book) hasFormulas(sheet Sheet) (bool, error) {
	if f := b.members[strings.ToLower(sheet.member)]; f != nil && f.UncompressedSize64 > uint64(max(b.budget, 0)) {
		return false, errTooLarge
	}
	r, err := b.open(sheet.member)
	const overlap = len("</f>") - 1
	buffer := make([]byte, 64<<10)
	for err == nil {
		var n int
		n, err = r.Read(buffer[overlap:])
		seen := buffer[:overlap+n]
		if bytes.Contains(seen, []byte("</f>")) || bytes.Contains(seen, []byte(":f>")) {
			return true, nil
		}
		copy(buffer, seen[n:])
	}
	return false, ignoreEOF(err)
}

// sharedStrings is the table of a workbook's texts, read only as far as it is needed.
type sharedStrings struct {
	member  string
	decoder *xml.Decoder
	texts   []string
	err     error
}

func (b *Book) sharedString(n int) string {
	s := &b.strings
	if s.decoder == nil && s.err == nil {
		var r io.Reader
		r, s.err = b.open(s.member)
		s.decoder = xml.NewDecoder(r)
	}
	for len(s.texts) <= n && s.err == nil {
		var token xml.Token
		token, s.err = s.decoder.RawToken()
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "si" {
			var text string
			text, s.err = innerText(s.decoder)
			s.texts = append(s.texts, strings.ReplaceAll(text, "_x000D_", ""))
		}
	}
	if n < 0 || n >= len(s.texts) {
		return ""
	}
	return s.texts[n]
}

// innerText reads to the end of the element that has just started. It leaves out phonetic guides,
// and the white space between the runs of a rich text.
func innerText(d *xml.Decoder) (string, error) {
	var text []byte
	inside := "t"
	for depth, phonetic := 1, false; depth > 0; {
		token, err := d.RawToken()
		if errors.Is(err, io.EOF) {
			return "", io.ErrUnexpectedEOF
		} else if err != nil {
			return "", err
		}
		switch t := token.(type) {
		case xml.StartElement:
			if inside == "t" && depth == 1 {
				text = text[:0]
			}
			depth, inside, phonetic = depth+1, t.Name.Local, phonetic || t.Name.Local == "rPh"
		case xml.EndElement:
			depth, inside, phonetic = depth-1, "", phonetic && t.Name.Local != "rPh"
		case xml.CharData:
			if inside == "t" && !phonetic {
				text = append(text, t...)
			}
		}
	}
	return string(text), nil
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func ignoreEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
