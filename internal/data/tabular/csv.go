package tabular

import (
	"encoding/csv"
	"errors"
	"io"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
)

// HeadBytes is how much of a CSV file is read to find its header.
const HeadBytes = 128 << 10

// CSVFiles returns the patterns of the files that ReadCSV understands.
func CSVFiles() []string { return []string{"*.csv", "*.tsv"} }

// IsLockFile reports whether an office program keeps the file beside one that is open.
func IsLockFile(file string) bool { return strings.HasPrefix(path.Base(file), "~$") }

func extractCSV(file *lang.File, out *lang.Facts) {
	if IsLockFile(file.Path) {
		return
	}
	rows, err := ReadCSV(file.Raw, HeadBytes, SampleRows)
	header, found := Header(rows)
	switch doubt := Doubt(rows, header); {
	case IsFixture(file.Path): // which is often odd on purpose
	case err != nil:
		out.Partial(0, "%v", err)
	case !found && len(rows) > 0:
		out.Partial(rows[0].Line, "no row names the columns; add a header row to trace them")
	case slices.ContainsFunc(header.Cells, func(name string) bool { return strings.ContainsRune(name, '\uFFFD') }):
		out.Partial(header.Line, "a column's name is not UTF-8; save the file as CSV UTF-8")
	case doubt != "":
		out.Partial(header.Line, "%s", doubt)
	}
	columns := Columns(header)
	for _, column := range columns {
		out.Nodes = append(out.Nodes, column.Node(file.Path, header.Line))
	}
	Publish(out, file.Path, columns)
}

// ReadCSV returns up to maxRows rows from the first maxBytes of a file, whatever its delimiter.
func ReadCSV(raw *io.SectionReader, maxBytes int64, maxRows int) ([]Row, error) {
	text, whole, err := head(raw, maxBytes)
	if err != nil {
		return nil, err
	}
	if !whole {
		text = text[:strings.LastIndexByte(text, '\n')+1]
	}
	switch {
	case IsPointer(text):
		return nil, errors.New(PointerReason)
	case strings.Contains(text[:strings.IndexByte(text+"\n", '\n')], "\x00"):
		return nil, errors.New("this is not text, or is UTF-16 without a byte order mark; save it as CSV UTF-8")
	case text == "" && !whole:
		return nil, errors.New("the first line is too long to be a header")
	}
	if hint, rest, _ := strings.Cut(text, "\n"); len(hint) == len("sep=;") && strings.EqualFold(hint[:4], "sep=") {
		text = "\n" + rest
	}
	return split(text, delimiter(text), maxRows), nil
}

// delimiter returns the one that splits the most rows into the same number of cells.
func delimiter(text string) rune {
	best, bestScore := ',', 0.0
	for _, candidate := range "\t;,|" {
		rows := split(text, candidate, SampleRows)
		width := usualWidth(rows)
		if width < 2 {
			continue
		}
		// Width only breaks ties: decimal commas split rows widely, but never the header.
		score := math.Log10(float64(width)) / 10
		for _, r := range rows {
			if len(r.Cells) > 1 {
				score++
			}
			if len(r.Cells) == width {
				score += 0.5
			}
		}
		if _, named := Header(rows); !named {
			score /= 2
		}
		if score > bestScore {
			best, bestScore = candidate, score
		}
	}
	return best
}

func split(text string, delimiter rune, maxRows int) []Row {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.LazyQuotes, r.FieldsPerRecord, r.TrimLeadingSpace = delimiter, true, -1, delimiter != '\t'
	var rows []Row
	for len(rows) < maxRows {
		cells, err := r.Read()
		if err != nil {
			break
		}
		line, _ := r.FieldPos(0)
		if row, ok := NewRow(line, cells); ok && !strings.HasPrefix(row.Cells[0], "# ") {
			rows = append(rows, row)
		}
	}
	return rows
}
