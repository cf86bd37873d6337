package pack_test

import (
	"errors"
	"flag"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/ripple-graph/ripple/internal/pack"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "1000")
	m.Run()
}

func TestWhatIsWrittenIsRead(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOf(rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"", "a"}))).Draw(t, "texts")
		numbers := rapid.SliceOf(rapid.Int()).Draw(t, "numbers")
		var w pack.Writer
		pack.WriteList(&w, texts, w.String)
		pack.WriteList(&w, numbers, w.Int)
		record := w.Record()

		r := pack.NewReader(record)
		if !slices.Equal(pack.ReadList(r, r.String), texts) || !slices.Equal(pack.ReadList(r, r.Int), numbers) || r.Err() != nil || r.Left() != 0 {
			t.Fatalf("the record reads differently: %v", r.Err())
		}

		cut := pack.NewReader(record[:rapid.IntRange(0, len(record)-1).Draw(t, "cut")])
		pack.ReadList(cut, cut.String)
		pack.ReadList(cut, cut.Int)
		if !errors.Is(cut.Err(), pack.ErrMalformed) {
			t.Fatal("a record that was cut short reads as whole")
		}
	})
}
