package requirement_test

import (
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/ripple-graph/ripple/internal/catalog"
	"github.com/ripple-graph/ripple/internal/config"
	"github.com/ripple-graph/ripple/internal/marker"
)

func TestMarkers(t *testing.T) { marker.Run(t, catalog.For(config.Default()), "testdata/*.txtar") }

func TestWorkbookList(t *testing.T) {
	book := excelize.NewFile()
	for cell, row := range map[string][]string{
		"A1": {"What the shop must do"},
		"A3": {"No.", "ID", "Description"},
		"A4": {"1", "REQ-1", "Prices include tax"},
		"A5": {"2", "REQ-2", "Refunds; depends on REQ-1"},
	} {
		if err := book.SetSheetRow("Sheet1", cell, &row); err != nil {
			t.Fatal(err)
		}
	}
	var saved strings.Builder
	if err := book.Write(&saved); err != nil {
		t.Fatal(err)
	}
	marker.Check(t, catalog.For(config.Default()), marker.Files{"spec.xlsx": saved.String(), "shop.py": "# REQ-1\ndef gross(): pass\n"}, `
		node req:REQ-1 @ spec.xlsx:4
		impact content req:REQ-1 => review gross; review req:REQ-2`)
}

func TestNoBreakSpaces(t *testing.T) {
	marker.Check(t, catalog.For(config.Default()), marker.Files{"spec.md": "##\u00a0REQ-1\u00a0Tax\n\n-\u00a0REQ-2:\u00a0Rounding\n"}, "req:REQ-1 -REFINED_BY-> req:REQ-2")
}
