package workbook_test

import (
	"archive/zip"
	"bytes"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/ripple-graph/ripple/internal/catalog"
	"github.com/ripple-graph/ripple/internal/config"
	"github.com/ripple-graph/ripple/internal/marker"
)

// A book is a workbook that a test fills in.
type book struct {
	*excelize.File
	t *testing.T
}

// newBook takes sheets as "Name: a,b / 1,=A2*2".
func newBook(t *testing.T, sheets ...string) book {
	b := book{excelize.NewFile(), t}
	for i, sheet := range sheets {
		name, rows, _ := strings.Cut(sheet, ": ")
		if i == 0 {
			b.must(b.SetSheetName("Sheet1", name))
		}
		_, err := b.NewSheet(name)
		b.must(err)
		for row, cells := range strings.Split(rows, " / ") {
			for column, text := range strings.Split(cells, ",") {
				cell, _ := excelize.CoordinatesToCellName(column+1, row+1)
				if formula, ok := strings.CutPrefix(text, "="); ok {
					b.must(b.SetCellFormula(name, cell, formula))
				} else {
					b.must(b.SetCellStr(name, cell, text))
				}
			}
		}
	}
	return b
}

func (b book) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b book) saved(options ...excelize.Options) string {
	var out bytes.Buffer
	b.must(b.Write(&out, options...))
	return out.String()
}

// patched returns the workbook with each member passed through edit, and with more members.
func (b book) patched(edit func(name, text string) string, more map[string]string) string {
	saved := b.saved()
	archive, err := zip.NewReader(strings.NewReader(saved), int64(len(saved)))
	b.must(err)
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	add := func(name, text string) {
		member, err := w.Create(name)
		b.must(err)
		_, err = io.WriteString(member, text)
		b.must(err)
	}
	for _, f := range archive.File {
		r, err := f.Open()
		b.must(err)
		text, err := io.ReadAll(r)
		b.must(err)
		add(f.Name, edit(f.Name, string(text)))
	}
	for name, text := range more {
		add(name, text)
	}
	b.must(w.Close())
	return out.String()
}

// check lets "#" stand for the id of b.xlsx before the name of a part.
func check(t *testing.T, files marker.Files, want string) {
	t.Helper()
	marker.Check(t, catalog.For(config.Default()), files, strings.ReplaceAll(want, " #", " file:b.xlsx#"))
}

func TestRanges(t *testing.T) {
	b := newBook(t, "Jan: sku,sold / a,1", "Feb: sku,sold / a,2", "Unit's cost: sku,cost / a,3",
		`Sum: both,column,quoted,text / =SUM(Jan:Feb!B2),=SUM(Jan!B:B),='Unit''s cost'!$B$2*A2,="Jan!A2"&LOG10(2)`)
	check(t, marker.Files{"b.xlsx": b.saved()}, `
		node #Jan = sheet
		impact content #Feb.sold => rerun #Sum.both; rerun #Sum.quoted
		impact #Jan.sold => rerun #Sum.both; rerun #Sum.column; rerun #Sum.quoted
		impact content #Jan.sku =>
		impact content #Unit's cost.cost => rerun #Sum.quoted`)
}

func TestSharedFormulaShifts(t *testing.T) {
	b := newBook(t, "In: a,b,rate / 1,2,3", "Out: x,y / 0,0")
	b.must(b.SetCellFormula("Out", "A2", "In!A2*In!$C2", excelize.FormulaOpts{Type: new(excelize.STCellFormulaTypeShared), Ref: new("A2:B3")}))
	check(t, marker.Files{"b.xlsx": b.saved()}, `
		impact content #In.a => rerun #Out.x
		impact content #In.b => rerun #Out.y
		impact content #In.rate => rerun #Out.x; rerun #Out.y`)
}

func TestDefinedNames(t *testing.T) {
	b := newBook(t, "Rates: general,special / 1,2", "Shop: tax,id / =Tax,1", "Export: tax,loop / =Rate,=Circle")
	for _, name := range []excelize.DefinedName{
		{Name: "Rate", RefersTo: "Rates!$A$2"},
		{Name: "Rate", RefersTo: "Rates!$B$2", Scope: "Export"},
		{Name: "Tax", RefersTo: "Rate*2"},
		{Name: "Circle", RefersTo: "Circle+1"},
	} {
		b.must(b.SetDefinedName(&name))
	}
	check(t, marker.Files{"b.xlsx": b.saved()}, `
		impact content #Rates.general => rerun #Shop.tax
		impact content #Rates.special => rerun #Export.tax`)
}

func TestTables(t *testing.T) {
	b := newBook(t, "Data: sku,unit price,double / a,1,=[@[unit price]]*2", `Sum: total,lost / =SUM(Prices[double]),=INDIRECT("Data!A2")`)
	b.must(b.AddTable("Data", &excelize.Table{Name: "Prices", Range: "A1:C2"}))
	check(t, marker.Files{"b.xlsx": b.saved()}, `
		impact content #Data.unit price => rerun #Data.double; rerun #Sum.total
		impact content #Data.sku =>
		gap b.xlsx: INDIRECT`)
}

func TestLinkedWorkbooks(t *testing.T) {
	link := func(target string) string {
		return `<Relationships><Relationship Id="rId1" Type="x/externalLinkPath" Target="` + target + `" TargetMode="External"/></Relationships>`
	}
	links := strings.NewReplacer(
		"</sheets>", `</sheets><externalReferences><externalReference r:id="a"/><externalReference r:id="b"/></externalReferences>`,
		`<Relationship Id="rId1" Target="worksheets`, `<Relationship Id="a" Target="links/a.xml"/><Relationship Id="b" Target="links/b.xml"/><Relationship Id="rId1" Target="worksheets`)
	saved := newBook(t, "Sum: near,far / =[1]Costs!B2,=[2]Costs!B2").patched(func(_, text string) string { return links.Replace(text) }, map[string]string{
		"xl/links/_rels/a.xml.rels": link(`file:///C:\Users\ann\unit%20costs.xlsx`),
		"xl/links/_rels/b.xml.rels": link("../elsewhere.xlsx"),
	})
	check(t, marker.Files{"b.xlsx": saved, "in/unit costs.xlsx": newBook(t, "Costs: sku,cost / a,1").saved()}, `
		impact content file:in/unit costs.xlsx#Costs.cost => rerun #Sum.near
		impact content file:in/unit costs.xlsx#Costs.sku =>
		gap b.xlsx: elsewhere.xlsx, which is not in the repository`)
}

func TestCodeNamesSheetsAndColumns(t *testing.T) {
	b := newBook(t, "Prices: sku,price / a,1", "Stock: sku,count / a,1")
	check(t, marker.Files{"b.xlsx": b.saved(), "report.py": strings.ReplaceAll(`
import openpyxl
import pandas as pd

def frames():
    first = pd.read_excel("b.xlsx") #@ reads(X#Prices), implicit(X#Prices), no(X#Stock)
    first["sku"] #@ reads(X#Prices.sku), no(X#Stock.sku)
    stock = pd.read_excel("b.xlsx", sheet_name="Stock") #@ reads(X#Stock)
    stock["sku"] #@ reads(X#Stock.sku), no(X#Prices.sku)
    stock["price"] #@ unresolved(price), none()
    pd.read_excel("b.xlsx", "Orders") #@ unresolved(Orders)
    pd.read_excel("b.xlsx", sheet_name=None)["Stock"]["count"] #@ reads(X#Stock, X#Stock.count)
    with pd.ExcelFile("b.xlsx") as book:
        pd.read_excel(book, "Stock")["count"] #@ reads(X#Stock.count)
        book.parse("Prices")["price"] #@ reads(X#Prices, X#Prices.price)

def cells():
    book = openpyxl.load_workbook("b.xlsx")
    book["Stock"]["B2"] #@ reads(X#Stock.count), implicit(X#Stock.count)
    book.active["A"] #@ reads(X#Prices.sku)
    book["Gone"] #@ unresolved(Gone)

def write(frame):
    with pd.ExcelWriter("b.xlsx") as writer: #@ writes(file:b.xlsx)
        frame.to_excel(writer, sheet_name="Stock") #@ writes(X#Stock)
`, "X#", "file:b.xlsx#")}, "")
}

func TestHeadersAsPeopleMakeThem(t *testing.T) {
	b := newBook(t, "Titled: Prices in 2024 /  / sku,price / a,1", "Merged: Item,,Amounts, / sku,name,net,gross / a,b,1,2", "Empty: ")
	b.must(b.MergeCell("Merged", "A1", "B1"))
	b.must(b.MergeCell("Merged", "C1", "D1"))
	check(t, marker.Files{"b.xlsx": b.saved(), "OLD.XLSX": b.saved(), "~$b.xlsx": "\x05owner"}, `
		node #Titled.price
		no node #Titled.Prices in 2024
		node #Merged.name
		node #Merged.gross
		no node #Merged.Item
		node #Empty
		node file:OLD.XLSX#Titled.sku
		no gap b.xlsx:
		no gap ~$b.xlsx:`)
}

func TestUnreadableWorkbooksAreGaps(t *testing.T) {
	b := newBook(t, "Prices: sku,price / a,1", "Stock: sku,count / a,1")
	sheet := func(change func(string) string) string {
		return b.patched(func(name, text string) string {
			if strings.HasSuffix(name, "sheet2.xml") {
				return change(text)
			}
			return text
		}, nil)
	}
	whole := b.saved()
	files := marker.Files{
		"b.xlsx":     sheet(func(text string) string { return text[:strings.Index(text, "<v>")+4] }),
		"cut.xlsx":   whole[:len(whole)/2],
		"empty.xlsx": "",
		"lfs.xlsx":   "version https://git-lfs.github.com/spec/v1\x00",
		"old.xls":    "\xD0\xCF\x11\xE0",
	}
	files["secret.xlsx"] = b.saved(excelize.Options{Password: "open sesame"})
	check(t, files, `
		node #Prices.price
		gap b.xlsx: sheet Stock: the workbook is corrupt
		gap cut.xlsx: corrupt
		gap empty.xlsx: corrupt
		gap lfs.xlsx: git lfs pull
		gap old.xls: save it as .xlsx
		gap secret.xlsx: encrypted`)
}

func TestOverLargeSheetIsAGap(t *testing.T) {
	saved := newBook(t, "Prices: sku,price / a,1").patched(func(name, text string) string {
		return strings.Replace(text, "</sheetData>", strings.Repeat(`<row><c><v>1</v></c></row>`, 5000)+"</sheetData>", 1)
	}, nil)
	// The archive's directory gives each member's size, so nothing that large needs to be made.
	entry := strings.LastIndex(saved, "xl/worksheets/sheet1.xml")
	const sizeBeforeName = 22
	saved = saved[:entry-sizeBeforeName] + "\x00\x00\x00\x40" + saved[entry-sizeBeforeName+4:]
	check(t, marker.Files{"b.xlsx": saved}, `
		node #Prices.price
		gap b.xlsx: unpacks to more than 256 MB`)
}

func TestDamageNeverPanics(t *testing.T) {
	b := newBook(t, "In: a,b / 1,2", "Out: x,y / =SUM(In!A:B)+T[a],='In'!$A$2:B9")
	b.must(b.AddTable("In", &excelize.Table{Name: "T", Range: "A1:B2"}))
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		saved := b.patched(func(name, text string) string {
			if at := random.IntN(len(text)); !strings.Contains(name, "theme") && random.IntN(3) == 0 {
				return text[:at] + string(`'![]:$"<9Z-`[random.IntN(11)]) + text[at+1:]
			}
			return text
		}, nil)
		if dump := marker.Dump(marker.Build(t, catalog.For(config.Default()), marker.Files{"b.xlsx": saved})); strings.Contains(dump, "Ripple failed") {
			t.Fatal(dump)
		}
	}
}
