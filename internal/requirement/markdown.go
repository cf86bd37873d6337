package requirement

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ripple-graph/ripple/internal/data/tabular"
	"github.com/ripple-graph/ripple/internal/lang"
)

// A document is a Markdown file being read line by line.
type document struct {
	*ids
	entries []entry
	// open holds the entries whose text goes on, the outermost first.
	open []block
	// table holds the rows of the table being read.
	table []tabular.Row
	// history is the level of the heading of a list of changes that is being passed over, or 0.
	history int
}

// A block is a section, a list item or a paragraph that defines a requirement.
type block struct {
	entry int
	// level is a heading's, from 1 to 6. Items and paragraphs lie below all of them, by their indentation.
	level int
}

const itemLevel = 7

func (p *ids) extractMarkdown(file *lang.File, out *lang.Facts) {
	if _, err := p.compile(); err != nil {
		out.Partial(0, "requirements are not read, since the pattern for their ids is not a regular expression: %v", err)
	}
	if text := string(file.Text); !isRecord(file.Path) && len(p.find(text)) > 0 {
		d := &document{ids: p}
		d.read(strings.Split(strings.ReplaceAll(text, "\u00a0", " "), "\n"))
		p.define(out, d.entries)
	}
}

func (d *document) read(lines []string) {
	lines = append(lines, "")
	closer := ""
	for i, line := range lines[:len(lines)-1] {
		text := strings.TrimSpace(line)
		if !strings.Contains(text, "|") {
			d.endTable()
		}
		switch {
		case closer != "":
			if strings.Contains(text, closer) {
				closer = ""
			}
			d.extend(i + 1)
		case strings.HasPrefix(text, "```"), strings.HasPrefix(text, "~~~"):
			closer = text[:3]
			d.extend(i + 1)
		case strings.HasPrefix(text, "<!--") && !strings.Contains(text, "-->"):
			closer = "-->"
		case text == "":
		case d.table != nil || strings.Contains(text, "|") && isRule(lines[i+1], "|-: ") && strings.Contains(lines[i+1], "-"):
			d.addRow(i+1, text)
		default:
			d.addLine(i+1, line, lines[i+1], i == 0 || strings.TrimSpace(lines[i-1]) == "")
		}
	}
	d.endTable()
}

func (d *document) addLine(number int, line, next string, afterBlank bool) {
	line = strings.ReplaceAll(line, "\t", "    ")
	text := strings.TrimLeft(line, " ")
	level := itemLevel + len(line) - len(text)
	text, isItem := cutBullet(text)
	heading := headingLevel(text, next, isItem)
	if heading > 0 {
		level = heading
		if heading <= d.history || d.history == 0 {
			if d.history = 0; isHistory(text) {
				d.history = heading
			}
		}
	}
	id, summary := d.leadingID(text, heading > 0, isItem)
	// A line that is no heading or item continues the paragraph above it.
	if heading > 0 || isItem || afterBlank || id != "" {
		d.open = slices.DeleteFunc(d.open, func(b block) bool { return b.level >= level })
	}
	if id != "" && d.history == 0 {
		d.entries = append(d.entries, entry{id: id, summary: summary, start: number, parent: d.innermostID()})
		if heading == 0 && !isItem {
			// The lists below a paragraph are part of it.
			level = itemLevel
		}
		d.open = append(d.open, block{len(d.entries) - 1, level})
	}
	d.extend(number)
	d.addText(number, text)
}

func (d *document) addText(number int, text string) {
	if len(d.open) > 0 {
		e := &d.entries[d.open[len(d.open)-1].entry]
		if e.text = append(e.text, passage{number, text}); e.summary == "" && number > e.start {
			e.summary = plain(text)
		}
	}
}

func (d *document) extend(number int) {
	for _, b := range d.open {
		d.entries[b.entry].end = number
	}
}

func (d *document) innermostID() string {
	if len(d.open) == 0 {
		return ""
	}
	return d.entries[d.open[len(d.open)-1].entry].id
}

// leadingID returns the id that a line defines, and the rest of it. A line that only mentions ids defines none.
func (d *document) leadingID(text string, isHeading, isItem bool) (id, summary string) {
	text, _, _ = strings.Cut(text, "<!--")
	hits := d.find(text)
	if len(hits) == 0 {
		return "", ""
	}
	h := hits[0]
	before, after := text[:h.offset], text[h.end():]
	rest := strings.TrimLeft(after, "*_`] )")
	isLink := strings.HasPrefix(after, "](")
	isList := len(hits) > 1 && len(words(text[h.end():hits[1].offset])) <= 1 && !strings.HasPrefix(rest, ":")
	label := slices.DeleteFunc(words(before), func(word string) bool {
		return isNumber(word) || slices.Contains([]string{"requirement", "user", "story", "use", "case", "id"}, word)
	})
	first, _ := utf8.DecodeRuneInString(rest)
	setOff := strings.ContainsRune(":–—-：", first) || strings.HasPrefix(after, "**") || strings.HasPrefix(after, "]")
	switch {
	case isLink && !isHeading, isList:
	case isHeading && len(label) == 0:
		return h.id, plain(rest)
	case isHeading && len(hits) == 1 && plain(rest) == "" && strings.ContainsAny(before, "([{"):
		return h.id, plain(strings.TrimRight(before, "([{#*` "))
	case len(label) == 0 && plain(rest) != "" && (setOff || isItem && (!unicode.IsLower(first) || strings.HasPrefix(before, "**"))):
		return h.id, plain(rest)
	}
	return "", ""
}

func (d *document) addRow(number int, text string) {
	if isRule(text, "|-: ") {
		return
	}
	cells := strings.Split(strings.TrimPrefix(strings.ReplaceAll(text, `\|`, "¦"), "|"), "|")
	if row, ok := tabular.NewRow(number, cells); ok {
		d.table = append(d.table, row)
	}
	d.open = slices.DeleteFunc(d.open, func(b block) bool { return b.level >= itemLevel })
	d.extend(number)
}

func (d *document) endTable() {
	if d.table == nil {
		return
	}
	entries := d.listed(d.table[0], d.table[1:])
	for _, e := range entries {
		if e.parent = d.innermostID(); d.history == 0 {
			d.entries = append(d.entries, e)
		}
	}
	if len(entries) == 0 {
		for _, row := range d.table {
			d.addText(row.Line, strings.Join(row.Cells, " | "))
		}
	}
	d.table = nil
}

func headingLevel(text, next string, isItem bool) int {
	title := strings.TrimLeft(text, "#")
	switch level := len(text) - len(title); {
	case isItem:
		return 0
	case 0 < level && level < itemLevel && strings.HasPrefix(title, " "):
		return level
	case isRule(next, "="):
		return 1
	case isRule(next, "-"):
		return 2
	}
	return 0
}

func isRule(line, characters string) bool {
	line = strings.TrimSpace(line)
	return len(line) > 1 && strings.Trim(line, characters) == ""
}

func cutBullet(text string) (rest string, isItem bool) {
	mark, rest, _ := strings.Cut(text, " ")
	number := strings.TrimRight(mark, ".)")
	if mark != "-" && mark != "*" && mark != "+" && (number == mark || number == "" || !isNumber(number)) {
		return text, false
	}
	for _, box := range []string{"[ ] ", "[x] ", "[X] "} {
		rest = strings.TrimPrefix(rest, box)
	}
	return strings.TrimSpace(rest), true
}

func isHistory(heading string) bool {
	title := key(slices.DeleteFunc(words(heading), isNumber))
	return slices.Contains([]string{"changelog", "changehistory", "revisionhistory", "releasenotes", "history"}, title)
}

// plain strips emphasis, and the punctuation that sets a title off from its id.
func plain(text string) string {
	return strings.Trim(strings.NewReplacer("**", "", "`", "").Replace(text), " :：–—-#*_}")
}
