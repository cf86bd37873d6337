package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/ripple-graph/ripple/bench/measure"
)

// oracles holds, by language, the command that prints the compiler's call edges. It runs in the
// truth folder, and is given the corpus as it was installed and the copy that Ripple reads.
var oracles = map[string]func(original, copied string) []string{
	"go":         func(original, _ string) []string { return []string{"go", "run", "-C", "go", ".", original} },
	"typescript": func(original, _ string) []string { return []string{"node", "ts/oracle.js", original} },
	"python":     func(_, copied string) []string { return []string{"python3", "python/oracle.py", copied} },
}

func (b bench) scoreCalls(truth string, corpora []corpus) error {
	header("Corpus", "Precision", "Recall", "Right", "Wrong", "Missed")
	for _, c := range corpora {
		score, err := b.score(truth, c)
		if err != nil {
			return err
		}
		var precision, recall, f1 string
		var right, wrong, missed int
		if _, err := fmt.Sscanf(score, "all precision %s recall %s f1 %s right %d wrong %d missed %d", &precision, &recall, &f1, &right, &wrong, &missed); err != nil {
			return fmt.Errorf("read the score %q: %w", score, err)
		}
		row(c.name, precision, recall, right, wrong, missed)
	}
	return nil
}

// score returns the scorer's report on Ripple's call edges.
func (b bench) score(truth string, c corpus) (string, error) {
	dir := c.root
	if !c.inPlace {
		dir = filepath.Join(b.work, "scored")
		if err := c.copyTo(dir); err != nil {
			return "", err
		}
	}
	wanted, found := filepath.Join(b.work, "oracle.jsonl"), filepath.Join(b.work, "ripple.jsonl")
	for file, command := range map[string][]string{
		wanted: oracles[c.language](c.root, dir),
		found:  {b.ripple, "--root", dir, "export", "calls"},
	} {
		edges, err := measure.Output(truth, command[0], command[1:]...)
		if err != nil {
			return "", err
		}
		if err := os.WriteFile(file, []byte(edges), 0o644); err != nil {
			return "", err
		}
	}
	return measure.Output(truth, "python3", "score", wanted, found, "--pairs")
}
