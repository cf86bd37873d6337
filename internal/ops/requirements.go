package ops

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/index"
	"github.com/ripple-graph/ripple/internal/project"
	"github.com/ripple-graph/ripple/internal/requirement"
	"github.com/ripple-graph/ripple/internal/term"
)

var requirements = define(Op{
	Name:    "requirements",
	Summary: "Show what implements and what tests each requirement.",
	Formats: []string{"csv"},
	Command: Command{Words: "requirements", Group: Ask, Examples: `ripple requirements
ripple requirements --status untested
ripple requirements --format csv > traceability.csv`},
}, runRequirements)

type requirementsIn struct {
	Status string `json:"status,omitempty" enum:"covered,untested,unimplemented,neither" help:"list only the requirements with this status"`
}

// A TraceMatrix lists requirements with their code and tests.
type TraceMatrix struct {
	Result []TraceRow `json:"result"`
	// Total and Counts cover all requirements, whichever are listed.
	Total  int                        `json:"total"`
	Counts map[requirement.Status]int `json:"counts"`
	// Undefined holds the mentions of ids that no document defines.
	Undefined []graph.Gap `json:"undefined"`
	// Gaps holds the documents and lists that could not be wholly read.
	Gaps []graph.Gap `json:"gaps"`
}

// A TraceRow is one requirement.
type TraceRow struct {
	Pointer
	Status        requirement.Status `json:"status"`
	ImplementedBy []Evidence         `json:"implemented_by"`
	TestedBy      []Evidence         `json:"tested_by"`
	RefinedBy     []string           `json:"refined_by"`
}

// Evidence is what implements or tests a requirement, and the place that says so.
type Evidence struct {
	ID         string           `json:"id"`
	Path       string           `json:"path"`
	Line       int              `json:"line"`
	Confidence graph.Confidence `json:"confidence"`
}

func runRequirements(ctx context.Context, p *project.Project, in requirementsIn) (m *TraceMatrix, err error) {
	err = p.View(ctx, func(g *index.Graph) error {
		traces, undefined := requirement.Matrix(g)
		m = &TraceMatrix{
			Result: []TraceRow{}, Total: len(traces), Undefined: list(undefined),
			Counts: map[requirement.Status]int{requirement.Covered: 0, requirement.Untested: 0, requirement.Unimplemented: 0, requirement.Neither: 0},
			Gaps:   list(slices.DeleteFunc(g.Problems(), func(gap graph.Gap) bool { return !requirement.MayDefine(gap.Path) })),
		}
		for _, t := range traces {
			if m.Counts[t.Status]++; in.Status == "" || in.Status == string(t.Status) {
				m.Result = append(m.Result, TraceRow{pointer(t.Node), t.Status, evidence(t.ImplementedBy), evidence(t.TestedBy), list(t.RefinedBy)})
			}
		}
		return nil
	})
	return m, err
}

func evidence(edges []graph.Edge) []Evidence {
	found := make([]Evidence, len(edges))
	for i, e := range edges {
		found[i] = Evidence{e.From, e.Path, e.Line, e.Confidence}
	}
	return found
}

func (e Evidence) String() string {
	text := fmt.Sprintf("%s (%s)", graph.Qualified(e.ID), place(e.Path, e.Line))
	if e.Confidence == graph.Inferred {
		text += " inferred"
	}
	return text
}

// Text writes each requirement above its code and tests, then the counts.
func (m *TraceMatrix) Text(out *term.Printer) {
	for _, row := range m.Result {
		style := term.Yellow
		if row.Status == requirement.Covered {
			style = term.Green
		}
		out.Line("%s  %s  %s  %s", out.Style(term.Bold, graph.Qualified(row.ID)), out.Style(style, string(row.Status)), row.Summary, out.Style(term.Dim, place(row.Path, row.Line)))
		for _, e := range row.ImplementedBy {
			out.Line("  implemented by  %s", e.String())
		}
		for _, e := range row.TestedBy {
			out.Line("  tested by       %s", e.String())
		}
		if len(row.RefinedBy) > 0 {
			out.Line("  refined by      %s", joined(row.RefinedBy, graph.Qualified, ", "))
		}
	}
	if len(m.Result) > 0 {
		out.Line("")
	}
	if m.Total == 0 {
		out.Line("No document defines a requirement. Start a Markdown heading with an id such as REQ-001, or set requirements.pattern to your own form of id.")
	} else {
		out.Line("%s: %d covered, %d untested, %d unimplemented, %d neither", term.Count(m.Total, "requirement"),
			m.Counts[requirement.Covered], m.Counts[requirement.Untested], m.Counts[requirement.Unimplemented], m.Counts[requirement.Neither])
	}
	section(out, "mentioned but not defined", len(m.Undefined), len(m.Undefined), func() {
		for _, gap := range m.Undefined {
			out.Line("  %s  %s", gap.Name, place(gap.Path, gap.Line))
		}
	})
	section(out, "gaps", len(m.Gaps), len(m.Gaps), func() { printGaps(out, m.Gaps) })
}

// Format writes CSV. Excel takes a file for UTF-8 only by its byte order mark, so text that is not ASCII gets one.
func (m *TraceMatrix) Format(_ string, out *term.Printer) {
	records := [][]string{{"id", "status", "summary", "defined_at", "implemented_by", "tested_by", "refined_by"}}
	for _, row := range m.Result {
		record := []string{
			graph.Qualified(row.ID), string(row.Status), row.Summary, place(row.Path, row.Line),
			joined(row.ImplementedBy, Evidence.String, "\n"), joined(row.TestedBy, Evidence.String, "\n"), joined(row.RefinedBy, graph.Qualified, "\n"),
		}
		for i, cell := range record {
			record[i] = textCell(cell)
		}
		records = append(records, record)
	}
	var text strings.Builder
	_ = csv.NewWriter(&text).WriteAll(records) // a Builder cannot fail
	if strings.ContainsFunc(text.String(), func(r rune) bool { return r > unicode.MaxASCII }) {
		_, _ = io.WriteString(out.Out, "\ufeff")
	}
	out.Line("%s", strings.TrimSuffix(text.String(), "\n"))
}

// textCell keeps a spreadsheet from taking the cell for a formula.
func textCell(cell string) string {
	if strings.IndexAny(strings.TrimSpace(cell), "=+-@") == 0 {
		return "'" + cell
	}
	return cell
}

func joined[T any](items []T, spell func(T) string, separator string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = spell(item)
	}
	return strings.Join(texts, separator)
}
