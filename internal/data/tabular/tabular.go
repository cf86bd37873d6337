// Package tabular makes nodes of the columns and keys of CSV, JSON and parameter files, and tells
// later passes which parts a data file has.
package tabular

import (
	"io"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// Set returns the languages of data files. It claims all JSON, so it belongs after the sets that
// read particular JSON files.
func Set() lang.Set {
	return lang.Set{Languages: []*lang.Language{
		{Name: "csv", Layer: graph.DataLayer, Files: CSVFiles(), Streams: true, Extract: extractCSV},
		{Name: "json", Layer: graph.DataLayer, Files: []string{"*.json", "*.jsonl", "*.ndjson"}, Streams: true, Extract: extractJSON},
		{Name: "yaml", Layer: graph.DataLayer, Files: settingsFiles(), Extract: extractSettings},
	}}
}

// A Part is a column, a key or a sheet.
type Part struct {
	// Names leads from the file to the part: a sheet and its column, or nested keys.
	Names []string `json:"names"`
	// Position counts from 0 among the columns of a table or the sheets of a workbook.
	Position int `json:"position,omitempty"`
}

// Name returns the part's own name.
func (p Part) Name() string { return p.Names[len(p.Names)-1] }

// ID returns the id of the part's node.
func (p Part) ID(file string) string { return graph.FilePartID(file, p.Names...) }

// Node returns the node of a column or key whose name stands on the line.
func (p Part) Node(file string, line int) graph.Node {
	n := graph.Node{
		ID: p.ID(file), Type: graph.Column, Layer: graph.DataLayer, Name: p.Name(), Signature: p.Name(),
		Path: file, Line: line, Start: line, End: line,
	}
	if len(p.Names) > 1 {
		n.Parent = graph.FilePartID(file, p.Names[:len(p.Names)-1]...)
	}
	return n
}

// Parts is all that one file has, wholes before their parts.
type Parts []Part

// Find returns the part to which the names lead. Letter case counts only between namesakes.
func (ps Parts) Find(names ...string) (Part, bool) {
	i := slices.IndexFunc(ps, func(p Part) bool { return slices.Equal(p.Names, names) })
	if i < 0 {
		i = slices.IndexFunc(ps, func(p Part) bool { return slices.EqualFunc(p.Names, names, sameName) })
	}
	if i < 0 {
		return Part{}, false
	}
	return ps[i], true
}

// At returns the part at a position directly inside the whole to which the names lead.
func (ps Parts) At(position int, whole ...string) (Part, bool) {
	for _, p := range ps.In(whole...) {
		if p.Position == position {
			return p, true
		}
	}
	return Part{}, false
}

// In returns the parts directly inside the whole to which the names lead.
func (ps Parts) In(whole ...string) Parts {
	return ps.filter(func(p Part) bool { return slices.EqualFunc(p.Names[:len(p.Names)-1], whole, sameName) })
}

// Named returns the parts with the name, at any depth.
func (ps Parts) Named(name string) Parts {
	return ps.filter(func(p Part) bool { return sameName(p.Name(), name) })
}

func (ps Parts) filter(keep func(Part) bool) Parts {
	var kept Parts
	for _, p := range ps {
		if keep(p) {
			kept = append(kept, p)
		}
	}
	return kept
}

func sameName(a, b string) bool {
	return strings.EqualFold(a, b) || strings.ContainsAny(b, " \n") && strings.EqualFold(a, lang.OneLine(b))
}

const partsTopic lang.Topic[Parts] = "tabular/parts"

const listKey = "tabular/files"

// Publish tells later passes that the file holds data, and what its parts are.
func Publish(out *lang.Facts, file string, parts Parts) {
	partsTopic.Export(out, file, parts)
	out.Export(listKey, nil)
}

// PartsOf returns what Publish was told about a file.
func PartsOf(s *lang.Scope, file string) Parts {
	return lang.Memo(s, string(partsTopic)+":"+file, func(s *lang.Scope) Parts {
		for _, found := range partsTopic.Lookup(s, file) {
			return found.Value
		}
		return nil
	})
}

// PartID returns the id of the part that has exactly these keys, or "".
func PartID(s *lang.Scope, file string, keys []string) string {
	if part, ok := PartsOf(s, file).Find(keys...); ok && slices.Equal(part.Names, keys) {
		return part.ID(file)
	}
	return ""
}

// Files returns the paths of all data files, sorted.
func Files(s *lang.Scope) []string {
	var paths []string
	for _, e := range s.Lookup(listKey) {
		paths = append(paths, e.Path)
	}
	return paths
}

// head returns at most the first limit bytes of the file, as UTF-8 with "\n" line ends.
func head(raw *io.SectionReader, limit int64) (text string, whole bool, err error) {
	data, err := io.ReadAll(transform.NewReader(io.NewSectionReader(raw, 0, limit), unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	text = strings.ReplaceAll(strings.ReplaceAll(string(data), "\r\n", "\n"), "\r", "\n")
	return text, raw.Size() <= limit, err
}

// IsPointer reports whether the start of a file is Git LFS's stand-in for it.
func IsPointer(text string) bool { return strings.HasPrefix(text, "version https://git-lfs") }

// PointerReason is the cause and mend of a gap for such a file.
const PointerReason = "this is a Git LFS pointer, not the data; run git lfs pull"

// IsTable reports whether the file's extension is that of a format with rows and columns.
func IsTable(file string) bool {
	return slices.Contains([]string{".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".parquet", ".feather", ".jsonl"}, strings.ToLower(path.Ext(file)))
}

// IsFixture reports whether the file lies in a folder of tests or of their data.
func IsFixture(file string) bool {
	for name := range strings.SplitSeq(strings.ToLower(path.Dir(file)), "/") {
		if slices.Contains([]string{"test", "tests", "testdata", "test_data", "test-data", "fixture", "fixtures", "snapshots", "mocks"}, strings.Trim(name, "_")) {
			return true
		}
	}
	return false
}
