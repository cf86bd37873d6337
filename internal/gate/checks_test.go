package gate_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/ripple-graph/ripple/internal/gate"
	"github.com/ripple-graph/ripple/internal/scratch"
)

// TestChecks runs the cases in testdata. An archive's files are committed, with base.yaml as an
// intent. Each file named "case: ..." is then one change from there, in lines:
//
//	edit FILE: OLD => NEW      where \n is a line end, and an empty OLD writes the file
//	git ARGUMENTS
//	submit YAML
//	want FINDING               as found lists them; the review must find nothing else
//
// What is unannounced must be cleared by the drafted intent.
func TestChecks(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range archives {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			runArchive(t, archive)
		})
	}
}

func runArchive(t *testing.T, archive *txtar.Archive) {
	base := files{}
	for _, file := range archive.Files {
		if !strings.HasPrefix(file.Name, "case: ") {
			base[file.Name] = string(file.Data)
		}
	}
	f := open(t, scratch.New(t, base))
	if declared := base["base.yaml"]; declared != "" {
		f.submit(declared)
		f.Commit()
	}
	for _, file := range archive.Files {
		if title, isCase := strings.CutPrefix(file.Name, "case: "); isCase {
			t.Run(title, func(t *testing.T) {
				f.Git("checkout", "--quiet", "--force", "-b", strings.NewReplacer(" ", "-", ":", "").Replace(title), "main")
				fixture{f.Repo, t, f.p}.runCase(string(file.Data))
			})
		}
	}
}

func (f fixture) runCase(script string) {
	var want []string
	for line := range strings.Lines(script) {
		switch verb, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " "); verb {
		case "edit":
			file, change, _ := strings.Cut(strings.ReplaceAll(rest, `\n`, "\n"), ":")
			old, replacement, _ := strings.Cut(change, " =>")
			if replacement = strings.TrimPrefix(replacement, " "); old == "" {
				f.Write(file, replacement)
			} else {
				f.edit(file, old[1:], replacement)
			}
		case "git":
			f.Git(strings.Fields(rest)...)
		case "submit":
			f.submit(rest)
		case "want":
			want = append(want, rest)
		default:
			f.t.Fatalf("cannot read %q", line)
		}
	}
	r := f.review()
	f.finds(r, want...)
	isUnannounced := func(f gate.Finding) bool { return f.Rule == gate.Unannounced }
	if slices.ContainsFunc(r.Failures, isUnannounced) {
		others := len(slices.DeleteFunc(r.Failures, isUnannounced))
		f.submit(r.Draft.Indented())
		if again := f.review(); len(again.Failures) != others {
			f.t.Errorf("after the draft %s: %v", r.Draft.Indented(), again.Failures)
		}
	}
}
