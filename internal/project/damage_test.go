package project_test

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/ripple-graph/ripple/internal/index"
	"github.com/ripple-graph/ripple/internal/project"
	"github.com/ripple-graph/ripple/internal/scratch"
)

func TestDamagedIndexIsRebuilt(t *testing.T) {
	t.Parallel()
	repo := scratch.New(t, shop)
	want := dump(t, repo.Dir)
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 24 {
		saved, err := os.ReadFile(repo.Path(".ripple/local/index.db"))
		if err != nil {
			t.Fatal(err)
		}
		switch at := random.IntN(len(saved)); round % 4 {
		case 0:
			saved = saved[:at]
		case 1:
			clear(saved[at:min(at+4096, len(saved))])
		case 2:
			saved[at%100] ^= 1 << random.IntN(8) // the header
		default:
			for range 200 {
				saved[random.IntN(len(saved))] ^= 0xff
			}
		}
		repo.Write(".ripple/local/index.db", string(saved))
		if diff := cmp.Diff(want, dump(t, repo.Dir)); diff != "" {
			t.Fatalf("round %d:\n%s", round, diff)
		}
		repo.Remove(".ripple/local")
		dump(t, repo.Dir)
	}
}

func TestUnreadableFilesAreNamed(t *testing.T) {
	t.Parallel()
	repo := scratch.New(t, shop)
	outside := scratch.Folder(t, map[string]string{"secret.go": "package secret\n\nfunc Secret() {}\n"})
	repo.Write("bad/binary.go", "package bad\x00\x01")
	repo.Write("bad/huge.go", "package bad\n"+strings.Repeat("// a line\n", 1<<18))
	repo.Write("bad/broken.go", "package bad\n\nfunc Whole() {}\n\nfunc Half( {\n")
	for link, target := range map[string]string{"out.go": outside.Path("secret.go"), "outdir": outside.Dir, "loop.go": "loop.go", "up": "..", "inside.go": "../cart/cart.go"} {
		if err := os.Symlink(target, repo.Path("bad/"+link)); err != nil {
			t.Fatal(err)
		}
	}
	wantIn(t, dump(t, repo.Dir), payCallsTotal, "broken.go#Whole", "!Secret", "!inside.go")

	reasons := map[string]string{}
	err := open(t, project.Options{Dir: repo.Dir}).View(t.Context(), func(g *index.Graph) error {
		for _, gap := range g.Problems() {
			reasons[gap.Path] += string(gap.Kind) + ": " + gap.Reason
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for file, want := range map[string]string{
		"binary.go": "binary", "huge.go": "raise index.max_file_size", "broken.go": "partial: ",
		"out.go": "out of the repository", "outdir": "out of the repository", "loop.go": "loop", "up": "loop",
	} {
		wantIn(t, file+" "+reasons["bad/"+file], want)
	}
}

func TestSavedFormDoesNotMatter(t *testing.T) {
	t.Parallel()
	want := dump(t, scratch.New(t, shop).Dir)
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
			return encoded
		}
	}
	for name, save := range map[string]func(string) string{
		"BOM":       func(text string) string { return "\ufeff" + text },
		"CRLF":      func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"CR":        func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"UTF-16 LE": utf16(unicode.LittleEndian),
		"UTF-16 BE": utf16(unicode.BigEndian),
	} {
		files := map[string]string{}
		for path, text := range shop {
			files[path] = save(text)
		}
		if diff := cmp.Diff(want, dump(t, scratch.New(t, files).Dir)); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestLinkedLocalFolderIsRefused(t *testing.T) {
	t.Parallel()
	repo, elsewhere := scratch.New(t, shop), scratch.Folder(t, nil)
	repo.Write(".ripple/config.yaml", "")
	if err := os.Symlink(elsewhere.Dir, repo.Path(".ripple/local")); err != nil {
		t.Fatal(err)
	}
	err := open(t, project.Options{Dir: repo.Dir}).View(t.Context(), func(*index.Graph) error { return nil })
	if written, _ := os.ReadDir(elsewhere.Dir); err == nil || !strings.Contains(err.Error(), "remove the link") || len(written) > 0 {
		t.Errorf("the view gives %v, and wrote %v", err, written)
	}
}
