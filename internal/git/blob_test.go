package git_test

import (
	"io"
	"strings"
	"testing"

	"github.com/ripple-graph/ripple/internal/git"
	"github.com/ripple-graph/ripple/internal/scratch"
)

func TestLargeBlobMayBeLeftUnread(t *testing.T) {
	files := map[string]string{"large": "start" + strings.Repeat("x", 5<<20) + "end", "small": "all"}
	r := scratch.New(t, files)
	reader := git.Repo{Dir: r.Dir}.NewBlobReader(t.Context())
	defer reader.Close()
	for _, read := range []struct {
		path, want string
		offset     int64
	}{{"large", "start", 0}, {"small", "all", 0}, {"large", "end", 5 + 5<<20}, {"small", "ll", 1}} {
		got := make([]byte, len(read.want))
		err := reader.Read(r.Git("rev-parse", "HEAD:"+read.path), func(raw *io.SectionReader) error {
			_, err := raw.ReadAt(got, read.offset)
			return err
		})
		if err != nil || string(got) != read.want {
			t.Errorf("%s at %d: got %q, %v; want %q", read.path, read.offset, got, err, read.want)
		}
	}
}
