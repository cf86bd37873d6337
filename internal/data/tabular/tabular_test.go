package tabular_test

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/ripple-graph/ripple/internal/catalog"
	"github.com/ripple-graph/ripple/internal/config"
	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/marker"
)

func TestMarkers(t *testing.T) { marker.Run(t, catalog.For(config.Default()), "testdata/*.txtar") }

func TestCSVAsPeopleSaveIt(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("sku\tunit price\tcity\r\na\t1\tZürich\r\n")
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"semicolons":     "sku;unit price;city\na;1,50;Oslo\nb;2,25;Rome\n",
		"separator hint": "sep=;\nsku;unit price;city\na;1;Oslo\n",
		"mark and CRLF":  "\ufeffsku,unit price,city\r\na,1,Oslo\r\n",
		"old line ends":  "sku,unit price,city\ra,1,Oslo\r",
		"UTF-16":         utf16,
		"title":          "Prices, 2024\n\nsku,unit price,city\na,1,Oslo\nb,2,Rome\n",
		"padded title":   "Prices,,\n,,\nsku,unit price,city\n,,\na,1,Oslo\n",
		"spaces":         " sku , \"unit\nprice\", city,\na,1,Oslo,\n",
		"merged cells":   "Item,Sale,\nsku,unit price,city\na,1,Oslo\n",
		"comments":       "# made by hand, twice, thrice\nsku,unit price,city\na,1,Oslo\n",
		"missing value":  "sku,unit price,city\na,N/A,Oslo\nb,2,Rome\nc,3,Bern\n",
		"header only":    "sku,unit price,city",
		"NUL in a value": "sku,unit price,city\na\x00,1,Oslo\n",
	} {
		g := marker.Build(t, catalog.For(config.Default()), marker.Files{"PRICES.CSV": text})
		var columns []string
		for _, n := range g.NodesIn("PRICES.CSV") {
			columns = append(columns, n.Name)
		}
		if want := []string{"sku", "unit price", "city"}; !slices.Equal(columns, want) || len(g.Problems()) > 0 {
			t.Errorf("%s: got %q and the gaps %v, want %q", name, columns, g.Problems(), want)
		}
	}
}

func TestUnreadableCSVNamesItsCause(t *testing.T) {
	marker.Check(t, catalog.For(config.Default()), marker.Files{
		"latin.csv":  "gr\xf6\xdfe,sku\n1,a\n",
		"binary.csv": "s\x00k\x00u\x00",
		"groups.csv": "Item,Sale\nsku,price\na,1\nb,2\n",
	}, `
		gap latin.csv: save the file as CSV UTF-8
		node file:latin.csv#sku
		gap groups.csv: row 1 was taken for the header, but row 2
		gap binary.csv: without a byte order mark`)
}

// An endless file repeats a text after its start, and notes how far it was read.
type endless struct {
	start, repeated string
	reached         int64
}

func (e *endless) ReadAt(p []byte, offset int64) (int, error) {
	for i := range p {
		if at := int(offset) + i; at < len(e.start) {
			p[i] = e.start[at]
		} else {
			p[i] = e.repeated[(at-len(e.start))%len(e.repeated)]
		}
	}
	e.reached = max(e.reached, offset+int64(len(p)))
	return len(p), nil
}

func TestOnlyTheHeadIsRead(t *testing.T) {
	for path, file := range map[string]*endless{
		"big.csv":   {start: "sku,price\n", repeated: "a,1\n"},
		"big.json":  {start: "[", repeated: `{"sku": "a", "price": 1},`},
		"big.jsonl": {repeated: `{"sku": "a", "price": 1}` + "\n"},
	} {
		var facts lang.Facts
		for _, language := range catalog.For(config.Default()).Claiming(path) {
			if language.Streams {
				language.Extract(&lang.File{Path: path, Raw: io.NewSectionReader(file, 0, 200<<20)}, &facts)
			}
		}
		if len(facts.Nodes) != 2 || len(facts.Gaps) > 0 || file.reached > 128<<10 {
			t.Errorf("%s: got %d nodes and the gaps %v from %d bytes", path, len(facts.Nodes), facts.Gaps, file.reached)
		}
	}
}

func TestKeysBeyondTheBoundAreGapsOnlyWhereNamed(t *testing.T) {
	var keys []string
	for i := range 400 {
		keys = append(keys, fmt.Sprintf(`"k%d": 1`, i))
	}
	marker.Check(t, catalog.For(config.Default()), marker.Files{
		"many.json": "{" + strings.Join(keys, ",") + "}",
		"use.py":    "import json\njson.load(open('many.json'))['k399'] #@ unresolved(k399)\n",
	}, "no gap many.json:")
}
