// Package notebook reads Jupyter notebooks as Python, with each line of code where it stands in the file.
package notebook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/ripple-graph/ripple/internal/data/tabular"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/lang/python"
	"github.com/ripple-graph/ripple/internal/source"
)

// maxBytes is far above the limit for source files, since most of a notebook is pictures.
const maxBytes = 64 << 20

// Set returns the language of notebooks.
func Set() lang.Set {
	return lang.Set{Languages: []*lang.Language{
		{Name: "notebook", Layer: graph.ModuleLayer, Files: []string{"*.ipynb"}, Streams: true, Extract: extract, Resolver: python.Resolver},
	}}
}

func extract(file *lang.File, out *lang.Facts) {
	code, err := read(file.Raw)
	if err != nil {
		out.Gaps = append(out.Gaps, graph.Gap{Kind: graph.Skipped, Reason: err.Error()})
		return
	}
	// The observers that come after see the code, not the JSON around it.
	file.Text = code
	python.Extract(file, out)
}

// read returns a notebook's code. Its errors name the cause and the mend.
func read(raw *io.SectionReader) ([]byte, error) {
	if raw.Size() > maxBytes {
		return nil, errors.New("the notebook is larger than 64 MB; clear its outputs")
	}
	saved := make([]byte, raw.Size())
	if _, err := io.ReadFull(raw, saved); err != nil {
		return nil, err
	}
	text, err := source.Decode(saved)
	if err != nil || len(bytes.TrimSpace(text)) == 0 {
		return nil, err
	}
	var book struct {
		Cells []struct {
			Type   string `json:"cell_type"`
			Source json.RawMessage
		}
		Metadata struct {
			Kernelspec   struct{ Language string }
			LanguageInfo struct{ Name string } `json:"language_info"`
		}
		Nbformat int
	}
	err = json.Unmarshal(text, &book)
	switch language := cmp.Or(book.Metadata.Kernelspec.Language, book.Metadata.LanguageInfo.Name, "python"); {
	case tabular.IsPointer(string(text[:min(len(text), 64)])):
		return nil, errors.New(tabular.PointerReason)
	case err != nil:
		return nil, errors.New("the notebook is not valid JSON (" + err.Error() + "); resolve any merge conflict in it, and save it again")
	case book.Nbformat > 0 && book.Nbformat < 4:
		return nil, errors.New("the notebook has a format from before 2015; open it and save it again")
	case !strings.HasPrefix(strings.ToLower(language), "python"):
		return nil, errors.New("the notebook is in " + language + ", and only Python notebooks are read")
	}
	p := page{text: text}
	for _, cell := range book.Cells {
		if lines := p.lines(cell.Source); cell.Type == "code" {
			p.write(lines)
		}
	}
	return p.code.Bytes(), nil
}

// A line is a line of code and its number in the file.
type line struct {
	number int
	text   string
}

// A page lays cells out on the lines that they have in the file.
type page struct {
	// text is what remains of the file, and passed counts the line ends before it.
	text   []byte
	passed int

	code    bytes.Buffer
	written int
}

// lines finds the next cell's source in the file. Inside a JSON string quotes are escaped, so the key cannot be mistaken.
func (p *page) lines(source json.RawMessage) []line {
	for {
		before, after, found := bytes.Cut(p.text, []byte(`"source"`))
		if !found || len(source) == 0 {
			return nil
		}
		p.text = bytes.TrimLeft(after, " \t\n:")
		p.passed += bytes.Count(before, newline) + bytes.Count(after[:len(after)-len(p.text)], newline)
		if bytes.HasPrefix(p.text, source) {
			break
		}
	}
	var lines []line
	continues := false
	for decoder := json.NewDecoder(bytes.NewReader(source)); ; {
		start := decoder.InputOffset()
		token, err := decoder.Token()
		if err != nil {
			p.text = p.text[len(source):]
			return lines
		}
		p.passed += bytes.Count(source[start:decoder.InputOffset()], newline)
		piece, _ := token.(string)
		for text := range strings.Lines(piece) {
			if !continues {
				lines = append(lines, line{number: p.passed + 1})
			}
			lines[len(lines)-1].text += strings.TrimRight(text, "\r\n")
			continues = !strings.HasSuffix(text, "\n")
		}
	}
}

var newline = []byte("\n")

// write adds a cell. Code that shares one line of the file takes the next free ones.
func (p *page) write(cell []line) {
	if !isPython(cell) {
		return
	}
	for _, l := range cell {
		for ; p.written < l.number-1; p.written++ {
			p.code.WriteByte('\n')
		}
		p.code.WriteString(withoutMagic(l.text) + "\n")
		p.written++
	}
}
