// Index measures Ripple's index: its call edges against compilers, and its speed beside two peers.
// It prints the tables of docs/benchmarks.md.
//
//	go run ./bench/index [-truth FOLDER [-app LANGUAGE=FOLDER]...] [-runs N] [-work FOLDER]
//
// It needs git, Python 3.11, and Node.js 22 with npm.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/ripple-graph/ripple/bench/measure"
)

// A bench is one run of the program.
type bench struct {
	// work holds the corpora, the peers and their home folder.
	work   string
	ripple string
	runs   int
}

func main() {
	var apps []corpus
	work := flag.String("work", filepath.Join(os.TempDir(), "ripple-bench"), "`folder` for the corpora and the peers")
	runs := flag.Int("runs", 5, "runs of each speed measurement; 0 skips them")
	truth := flag.String("truth", "", "`folder` with the compiler oracles and their scorer; without it, call edges are not scored")
	flag.Func("app", "one more application to score, as `LANGUAGE=FOLDER`: go, python or typescript", func(value string) error {
		language, dir, _ := strings.Cut(value, "=")
		if oracles[language] == nil || dir == "" {
			return errors.New("want go=FOLDER, python=FOLDER or typescript=FOLDER")
		}
		dir, err := filepath.Abs(dir)
		apps = append(apps, corpus{name: filepath.Base(dir), language: language, root: dir, inPlace: true})
		return err
	})
	flag.Parse()
	if err := run(*work, *runs, *truth, apps); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(work string, runs int, truth string, apps []corpus) (err error) {
	b := bench{runs: runs}
	if b.work, err = filepath.Abs(work); err != nil {
		return err
	}
	if err := os.MkdirAll(b.work, 0o755); err != nil {
		return err
	}
	if b.ripple, err = measure.Build(b.work); err != nil {
		return err
	}
	accuracy, speed, err := b.corpora()
	if err != nil {
		return err
	}
	if truth != "" {
		if err := b.scoreCalls(truth, append(accuracy, apps...)); err != nil {
			return err
		}
	}
	if runs == 0 {
		return nil
	}
	tools, err := b.tools()
	if err != nil {
		return err
	}
	for _, c := range speed {
		if err := b.race(c, tools); err != nil {
			return err
		}
	}
	return nil
}

// install puts an npm package into a folder of its own, once, and returns its node_modules.
func (b bench) install(pkg string) (string, error) {
	prefix := filepath.Join(b.work, "npm", strings.ReplaceAll(pkg, "/", "-"))
	_, err := os.Stat(filepath.Join(prefix, "package-lock.json"))
	if err != nil {
		_, err = measure.Output(b.work, "npm", "install", "--prefix", prefix, pkg)
	}
	return filepath.Join(prefix, "node_modules"), err
}

func row(cells ...any) {
	for _, cell := range cells {
		fmt.Print("| ", cell, " ")
	}
	fmt.Println("|")
}

func header(titles ...any) {
	fmt.Println()
	row(titles...)
	fmt.Println(strings.Repeat("|---", len(titles)) + "|")
}
