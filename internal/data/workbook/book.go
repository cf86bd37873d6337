// Package workbook reads Excel workbooks as a stream: their sheets and columns become nodes, and
// their formulas edges between columns.
package workbook

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/ripple-graph/ripple/internal/data/tabular"
)

// maxBytes bounds what is unpacked from one workbook, and with it time and memory.
const maxBytes = 256 << 20

var errTooLarge = fmt.Errorf("the workbook unpacks to more than %d MB; split it, or keep its data in CSV files", maxBytes>>20)

// A Book is an open workbook.
type Book struct {
	Sheets  []Sheet
	members map[string]*zip.File
	budget  int64
	strings sharedStrings
	names   []definedName
	// links holds the members that describe linked workbooks, which formulas count from 1.
	links []string
}

// A Sheet is a worksheet.
type Sheet struct {
	Name   string
	member string
}

type definedName struct {
	Name string `xml:"name,attr"`
	// Sheet is the position of the sheet to which the name is local, if any.
	Sheet   *int   `xml:"localSheetId,attr"`
	Formula string `xml:",chardata"`
}

type relation struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
	Mode   string `xml:"TargetMode,attr"`
}

// Files returns the patterns of the files that Open understands.
func Files() []string { return []string{"*.xlsx", "*.xlsm"} }

// Open reads a workbook's table of contents. Its errors name the cause and the mend.
func Open(raw *io.SectionReader) (*Book, error) {
	archive, err := zip.NewReader(raw, raw.Size())
	if err != nil {
		return nil, whyNoArchive(raw)
	}
	b := &Book{members: map[string]*zip.File{}, budget: maxBytes}
	for _, f := range archive.File {
		b.members[strings.ToLower(strings.ReplaceAll(f.Name, `\`, "/"))] = f
	}
	main := "xl/workbook.xml"
	for _, r := range b.related("", "officeDocument") {
		main = r.Target
	}
	var contents struct {
		Sheets []struct {
			Name string `xml:"name,attr"`
			ID   string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
		Links []struct {
			ID string `xml:"id,attr"`
		} `xml:"externalReferences>externalReference"`
		Names []definedName `xml:"definedNames>definedName"`
	}
	if err := b.decode(main, &contents); err != nil {
		return nil, explain(err)
	}
	targets := map[string]string{}
	for _, r := range b.related(main, "") {
		if targets[r.ID] = r.Target; path.Base(r.Type) == "sharedStrings" {
			b.strings.member = r.Target
		}
	}
	for _, s := range contents.Sheets {
		b.Sheets = append(b.Sheets, Sheet{s.Name, targets[s.ID]})
	}
	for _, link := range contents.Links {
		b.links = append(b.links, targets[link.ID])
	}
	b.names = contents.Names
	return b, nil
}

func whyNoArchive(raw *io.SectionReader) error {
	start := make([]byte, 32)
	n, _ := raw.ReadAt(start, 0)
	switch text := string(start[:n]); {
	case strings.HasPrefix(text, "\xD0\xCF\x11\xE0"):
		return errors.New("the workbook is encrypted, or in the old .xls format; save it as .xlsx without a password")
	case tabular.IsPointer(text):
		return errors.New(tabular.PointerReason)
	}
	return explain(zip.ErrFormat)
}

func explain(err error) error {
	if errors.Is(err, errTooLarge) {
		return errTooLarge
	}
	return fmt.Errorf("the workbook is corrupt (%w); open it and save it again as .xlsx", err)
}

// related returns a member's relations of one type, or all. Targets in the archive are given from its root.
func (b *Book) related(member, kind string) []relation {
	dir, name := path.Split(member)
	var list struct {
		All []relation `xml:"Relationship"`
	}
	if b.decode(dir+"_rels/"+name+".rels", &list) != nil {
		return nil
	}
	var found []relation
	for _, r := range list.All {
		if r.Mode != "External" {
			if !path.IsAbs(r.Target) {
				r.Target = path.Join(dir, r.Target)
			}
			r.Target = strings.TrimPrefix(r.Target, "/")
		}
		if kind == "" || path.Base(r.Type) == kind {
			found = append(found, r)
		}
	}
	return found
}

func (b *Book) decode(member string, into any) error {
	r, err := b.open(member)
	if err != nil {
		return err
	}
	return xml.NewDecoder(r).Decode(into)
}

// open returns a member's bytes, which count against the budget. Members hold nothing to close.
func (b *Book) open(member string) (io.Reader, error) {
	f := b.members[strings.ToLower(member)]
	if f == nil {
		return nil, fmt.Errorf("%s: %w", member, fs.ErrNotExist)
	}
	r, err := f.Open()
	return &meter{r, &b.budget}, err
}

type meter struct {
	io.Reader
	left *int64
}

func (m *meter) Read(p []byte) (int, error) {
	if *m.left <= 0 {
		return 0, errTooLarge
	}
	n, err := m.Reader.Read(p)
	*m.left -= int64(n)
	return n, err
}
