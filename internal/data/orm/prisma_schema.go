package orm

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/ripple-graph/ripple/internal/data/sql"
	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// prismaKey returns the key of a model by its own name or by that of its client's delegate.
func prismaKey(name string) string { return "prisma:" + strings.ToLower(name) }

// prismaModelKey starts the key under which the first pass lists the models, which tells relations from enums.
const prismaModelKey = "orm/prisma:"

// A block is a model or a view of a Prisma schema.
type block struct {
	name      string
	line, end int
	summary   string
	entries   []entry
}

// An entry is a line of a block: a field or, without a name, attributes of the block.
type entry struct {
	name, kind, attributes string
	line                   int
}

var prismaPatterns = sync.OnceValue(func() (p struct{ code, head, mapped, schema, list *regexp.Regexp }) {
	p.code = regexp.MustCompile(`^(?:"(?:[^"\\]|\\.)*"|[^"/])*`)
	p.head = regexp.MustCompile(`^(?:model|view)\s+(\w+)\s*\{`)
	p.mapped = regexp.MustCompile(`@map\(\s*(?:name:\s*)?"([^"]*)"`)
	p.schema = regexp.MustCompile(`@@schema\(\s*"([^"]*)"`)
	p.list = regexp.MustCompile(`(references:\s*)?\[([^\]]*)\]`)
	return p
})

func prismaBlocks(schema []byte) (blocks []block) {
	number, open, summary := 0, false, ""
	for line := range strings.Lines(string(schema)) {
		number++
		line = strings.TrimSpace(line)
		code := strings.TrimSpace(prismaPatterns().code.FindString(line))
		if doc, ok := strings.CutPrefix(line, "///"); ok {
			summary += doc
			continue
		}
		switch head, words := prismaPatterns().head.FindStringSubmatch(code), strings.Fields(code); {
		case head != nil:
			blocks, open = append(blocks, block{name: head[1], line: number, summary: lang.Summary(summary)}), true
		case !open || code == "":
		case code[0] == '}':
			open = false
		case code[0] == '@':
			blocks[len(blocks)-1].entries = append(blocks[len(blocks)-1].entries, entry{attributes: code, line: number})
		case len(words) > 1:
			blocks[len(blocks)-1].entries = append(blocks[len(blocks)-1].entries, entry{words[0], words[1], strings.Join(words[2:], " "), number})
		}
		if summary = ""; len(blocks) > 0 && (open || code == "}" && blocks[len(blocks)-1].end == number-1) {
			blocks[len(blocks)-1].end = number
		}
	}
	return blocks
}

func extractPrismaSchema(file *lang.File, out *lang.Facts) {
	for _, b := range prismaBlocks(file.Text) {
		id := graph.CodeID(file.Path, b.name)
		out.Export(prismaModelKey+b.name, nil)
		out.Nodes = append(out.Nodes, graph.Node{
			ID: id, Type: graph.Class, Layer: graph.ModuleLayer, Name: b.name, Line: b.line, Start: b.line, End: b.end, Summary: b.summary, Traits: graph.Exported,
		})
		for _, e := range b.entries {
			if e.name != "" {
				out.Nodes = append(out.Nodes, graph.Node{
					ID: id + "." + e.name, Type: graph.Field, Layer: graph.ModuleLayer, Name: e.name, Parent: id,
					Line: e.line, Start: e.line, End: e.line, Signature: e.name + " " + e.kind, Traits: graph.Exported,
				})
			}
		}
	}
}

func readPrismaSchema(s *lang.Scope, schema []byte) {
	patterns := prismaPatterns()
	first := func(pattern *regexp.Regexp, text string) string {
		if found := pattern.FindStringSubmatch(text); found != nil {
			return found[1]
		}
		return ""
	}
	for _, b := range prismaBlocks(schema) {
		m := model{ID: graph.CodeID(s.Path, b.name), Keys: []string{prismaKey(b.name)}, Table: sql.TableName{Name: b.name}, Line: b.line}
		for _, e := range b.entries {
			mapped := first(patterns.mapped, e.attributes)
			if e.name == "" {
				if m.Table.Schema = cmp.Or(first(patterns.schema, e.attributes), m.Table.Schema); mapped != "" {
					m.Table.Name, m.Line = mapped, e.line
				}
				m.prismaLists(s, e, field{ID: m.ID})
				continue
			}
			f := field{ID: m.ID + "." + e.name, Name: e.name, Line: e.line}
			if kind := strings.TrimRight(e.kind, "[]?"); len(s.Lookup(prismaModelKey+kind)) > 0 {
				f.Target = prismaKey(kind)
				m.prismaLists(s, e, f)
			} else {
				f.Column, f.Type = cmp.Or(mapped, e.name), e.kind
			}
			m.add(f)
		}
		m.offer(s)
	}
}

// prismaLists adds the uses in the lists of @relation, @@index, @@unique and @@id. The client knows
// the last two as one field, whose name joins theirs.
func (m *model) prismaLists(s *lang.Scope, e entry, owner field) {
	for _, list := range prismaPatterns().list.FindAllStringSubmatch(e.attributes, -1) {
		u := use{ref: ref{Model: m.ID}, From: owner.ID}
		if list[1] != "" {
			u.Model = owner.Target
		}
		var parts []string
		for item := range strings.SplitSeq(list[2], ",") {
			if item, _, _ = strings.Cut(strings.TrimSpace(item), "("); item != "" && !strings.Contains(item, ":") {
				u.Names, parts = append(u.Names, name{Text: item, From: owner.ID, Line: e.line}), append(parts, item)
			}
		}
		if u.offer(s); len(parts) > 1 && e.name == "" {
			m.add(field{Name: strings.Join(parts, "_"), Target: m.ID})
		}
	}
}
