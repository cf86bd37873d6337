package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ripple-graph/ripple/internal/scratch"
)

const links = 150

// chain returns packages of which each calls the one before, from functions whose names end in the suffix.
func chain(suffix int) map[string]string {
	files := map[string]string{"go.mod": "module chain\n", "p0/p.go": fmt.Sprintf("package p\n\nfunc F%d() {}\n", suffix)}
	for i := 1; i <= links; i++ {
		files[fmt.Sprintf("p%d/p.go", i)] = fmt.Sprintf("package p\n\nimport q \"chain/p%d\"\n\nfunc F%d() { q.F%[2]d() }\n", i-1, suffix)
	}
	return files
}

func checkChain(t *testing.T, dir string, suffix int) {
	t.Helper()
	out, err := program(t, dir, "impact", fmt.Sprint("p0.F", suffix), "--json").CombinedOutput()
	if err != nil || !strings.Contains(string(out), fmt.Sprintf(`"total":%d,`, links)) {
		t.Errorf("round %d: %v\n%s", suffix, err, out)
	}
}

func TestKilledIndexerLeavesNoWrongAnswer(t *testing.T) {
	t.Parallel()
	repo := scratch.New(t, chain(0))
	started := time.Now()
	checkChain(t, repo.Dir, 0)
	whole := time.Since(started)
	random := rand.New(rand.NewPCG(1, 2))
	for round := 1; round <= 15; round++ {
		for file, text := range chain(round) {
			repo.Write(file, text)
		}
		if round%3 == 0 {
			repo.Remove(".ripple")
		}
		victim := program(t, repo.Dir, "index")
		if err := victim.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Duration(random.Float64() * float64(whole)))
		_ = victim.Process.Kill()
		_ = victim.Wait()
		checkChain(t, repo.Dir, round)
	}
}

func TestIndexersAtOnceAgree(t *testing.T) {
	t.Parallel()
	repo := scratch.New(t, nil)
	for round := range 3 {
		for file, text := range chain(round) {
			repo.Write(file, text)
		}
		if round == 2 {
			repo.Write(".ripple/local/index.db", "damaged")
		}
		var askers sync.WaitGroup
		for range 8 {
			askers.Go(func() { checkChain(t, repo.Dir, round) })
		}
		askers.Wait()
	}
}
