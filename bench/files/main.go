// Files measures what large and many data files cost Ripple. It makes its own corpora.
//
//	go run ./bench/files
package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/xuri/excelize/v2"

	"github.com/ripple-graph/ripple/bench/measure"
)

const (
	header = "sku,price,city\n"
	row    = "abcdef,1234.5,Oslo\n"
	rounds = 3
)

// A corpus writes its files into a folder. An edition after the first differs in its data alone.
type corpus struct {
	name  string
	write func(dir string, edition int) error
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	scratch, err := os.MkdirTemp("", "ripple-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	ripple, err := measure.Build(scratch)
	if err != nil {
		return err
	}
	fmt.Println("| Corpus | Cold index | `impact --diff` of a commit |\n|---|---|---|")
	for i, c := range []corpus{
		{"CSV, one row", csvOf(len(row))},
		{"CSV, 200 MB", csvOf(200e6)},
		{"5,000 JSON fixtures of 5 KB", jsonIn("testdata")},
		{"The same, outside the tests", jsonIn("data")},
		{"Workbook, 100,000 rows", workbookOf("")},
		{"The same, a formula in each row", workbookOf("B%d*2")},
	} {
		if err := report(ripple, filepath.Join(scratch, fmt.Sprint(i)), c); err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
	}
	return nil
}

func report(ripple, dir string, c corpus) error {
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	for edition := range 2 {
		if err := c.write(dir, edition); err != nil {
			return err
		}
		if err := measure.Commit(dir); err != nil {
			return err
		}
	}
	costs := make([][]measure.Cost, 2)
	for range rounds {
		if err := os.RemoveAll(filepath.Join(dir, ".ripple")); err != nil {
			return err
		}
		for i, args := range [][]string{{"index"}, {"impact", "--diff", "HEAD~1..HEAD"}} {
			cmd := exec.Command(ripple, args...)
			cmd.Dir = dir
			_, cost, err := measure.Run(cmd)
			if err != nil {
				return err
			}
			costs[i] = append(costs[i], cost)
		}
	}
	cold, diff := measure.Typical(costs[0]), measure.Typical(costs[1])
	fmt.Printf("| %s | %.2f s, %d MB | %.2f s, %d MB |\n", c.name, cold.CPU.Seconds(), cold.PeakMB, diff.CPU.Seconds(), diff.PeakMB)
	return nil
}

// csvOf writes in pieces, since a child's peak memory counts its parent's.
func csvOf(size int) func(string, int) error {
	return func(dir string, edition int) error {
		file, err := os.Create(filepath.Join(dir, "prices.csv"))
		if err != nil {
			return err
		}
		defer file.Close()
		rows := size/len(row) + edition
		piece := bytes.Repeat([]byte(row), min(rows, 1000))
		_, err = file.WriteString(header)
		for ; rows > 0 && err == nil; rows -= 1000 {
			_, err = file.Write(piece[:min(rows, 1000)*len(row)])
		}
		return err
	}
}

func workbookOf(formula string) func(string, int) error {
	return func(dir string, edition int) error {
		book := excelize.NewFile()
		defer book.Close()
		sheet, err := book.NewStreamWriter("Sheet1")
		if err == nil {
			err = sheet.SetRow("A1", []any{"sku", "price", "double"})
		}
		for n := 2; n <= 100_001 && err == nil; n++ {
			cell := excelize.Cell{Value: edition}
			if formula != "" {
				cell.Formula = fmt.Sprintf(formula, n)
			}
			err = sheet.SetRow(fmt.Sprint("A", n), []any{"abcdef", n, cell})
		}
		if err == nil {
			err = sheet.Flush()
		}
		if err != nil {
			return err
		}
		return book.SaveAs(filepath.Join(dir, "prices.xlsx"))
	}
}

func jsonIn(folder string) func(string, int) error {
	return func(dir string, edition int) error {
		records := bytes.Repeat([]byte(`{"sku": "abcdef", "price": 1234.5, "city": "Oslo"},`+"\n"), 100)
		err := os.MkdirAll(filepath.Join(dir, folder), 0o755)
		for n := 0; n < 5000 && err == nil; n++ {
			err = os.WriteFile(filepath.Join(dir, folder, fmt.Sprint(n, ".json")), fmt.Appendf(nil, `[%s{"price": %d}]`, records, max(n, edition)), 0o644)
		}
		return err
	}
}
