package ops_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ripple-graph/ripple/internal/ops"
	"github.com/ripple-graph/ripple/internal/project"
	"github.com/ripple-graph/ripple/internal/scratch"
)

func TestPagesAreSmallAndMakeUpTheWhole(t *testing.T) {
	source := "def hub(): pass\n"
	for i := range 120 {
		source += fmt.Sprintf("def test_%d():\n    \"\"\"%s\"\"\"\n    user_%[1]d()\ndef user_%[1]d(): hub()\n", i, strings.Repeat("长", i))
	}
	repo := scratch.New(t, map[string]string{"test_hub.py": source})
	p, err := project.Open(project.Options{Dir: repo.Dir})
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	ask := func(arguments string) *ops.Impact {
		op, _ := ops.Named("query_impact")
		result, err := op.Call(t.Context(), p, []byte(arguments))
		if err != nil {
			t.Fatal(err)
		}
		return result.(*ops.Impact)
	}
	names := func(page *ops.Impact) (all []string) {
		for _, item := range page.Result {
			all = append(all, item.ID)
		}
		for _, test := range page.Tests {
			all = append(all, test.Command)
		}
		return all
	}

	whole := ask(`{"node_id": "hub", "limit": 0}`)
	if whole.Total != 240 || len(whole.Tests) != 120 || whole.NextCursor != "" {
		t.Fatalf("the whole answer has %d results and %d tests", whole.Total, len(whole.Tests))
	}
	var paged []string
	for cursor, more := "", true; more; more = cursor != "" {
		page := ask(fmt.Sprintf(`{"node_id": "hub", "cursor": %q}`, cursor))
		if size := len(ops.JSON(page)); size > 8000 || page.Total != whole.Total {
			t.Errorf("page %q has %d bytes, and a total of %d", cursor, size, page.Total)
		}
		paged, cursor = append(paged, names(page)...), page.NextCursor
	}
	if !slices.Equal(slices.Sorted(slices.Values(paged)), slices.Sorted(slices.Values(names(whole)))) {
		t.Errorf("the pages hold %d items, which are not the whole answer's %d", len(paged), len(names(whole)))
	}
}
