package lang_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ripple-graph/ripple/internal/lang"
)

func TestContainsEqualsSearching(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	letters := []string{"a", "b", "(", "\x00", "é"}
	word := func(most int) string {
		var b strings.Builder
		for range random.IntN(most) {
			b.WriteString(letters[random.IntN(len(letters))])
		}
		return b.String()
	}
	for range 200 {
		text := word(200)
		file := lang.File{Text: []byte(text)}
		for range 50 {
			if w := word(7); file.Contains(w) != strings.Contains(text, w) {
				t.Fatalf("Contains(%q) = %v in %q", w, file.Contains(w), text)
			}
		}
	}
}
