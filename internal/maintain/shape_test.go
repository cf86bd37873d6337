package maintain

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestCyclesAreTheNodesThatReachOneAnother(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	const size = 8
	for range 500 {
		next := map[string][]string{}
		var reaches [size][size]bool
		for range dice.IntN(2 * size) {
			from, to := dice.IntN(size), dice.IntN(size)
			next[fmt.Sprint(from)], reaches[from][to] = append(next[fmt.Sprint(from)], fmt.Sprint(to)), true
		}
		for i := range size * size * size {
			via, from, to := i/size/size, i/size%size, i%size
			reaches[from][to] = reaches[from][to] || reaches[from][via] && reaches[via][to]
		}
		found := cycles(next)
		for i := range size * size {
			a, b := i/size, i%size
			together := slices.ContainsFunc(found, func(cycle []string) bool {
				return slices.Contains(cycle, fmt.Sprint(a)) && slices.Contains(cycle, fmt.Sprint(b))
			})
			if a != b && together != (reaches[a][b] && reaches[b][a]) {
				t.Fatalf("%v has the cycles %v, which is wrong about %d and %d", next, found, a, b)
			}
		}
	}
}
