package git

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const linkMode = "120000"

// A Blob is a file in a tree.
type Blob struct {
	Path string
	ID   string
	Link bool
}

// Blobs lists the files of a tree, without submodules: all of them, or those in the given folders.
func (r Repo) Blobs(ctx context.Context, tree string, folders ...string) ([]Blob, error) {
	out, err := r.Run(ctx, append([]string{"ls-tree", "-r", "-z", tree, "--"}, folders...)...)
	if err != nil {
		return nil, err
	}
	var blobs []Blob
	for _, item := range fields(out) {
		header, path, _ := strings.Cut(item, "\t")
		if mode, id, isBlob := strings.Cut(header, " blob "); isBlob {
			blobs = append(blobs, Blob{path, id, mode == linkMode})
		}
	}
	return blobs, nil
}

// A BlobReader reads objects through one git process, which starts on first use.
// It is safe for concurrent use.
type BlobReader struct {
	command func() *exec.Cmd
	mu      sync.Mutex
	batch   *batch
}

// A batch is a running git cat-file.
type batch struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
}

// NewBlobReader returns a reader, which the caller must close.
func (r Repo) NewBlobReader(ctx context.Context) *BlobReader {
	return &BlobReader{command: func() *exec.Cmd { return r.command(ctx, nil, []string{"cat-file", "--batch"}) }}
}

// Read calls use with the content of an object. A large one is read only as far as use asks.
func (b *BlobReader) Read(id string, use func(*io.SectionReader) error) error {
	b.mu.Lock()
	content, err := b.open(id)
	b.mu.Unlock()
	if err != nil {
		return fmt.Errorf("git cat-file %s: %w", id, err)
	}
	defer content.abandon()
	return use(io.NewSectionReader(content, 0, content.size))
}

func (b *BlobReader) open(id string) (_ *blob, err error) {
	if b.batch == nil {
		if b.batch, err = startBatch(b.command()); err != nil {
			return nil, err
		}
	}
	if _, err := fmt.Fprintln(b.batch.requests, id); err != nil {
		return nil, err
	}
	header, err := b.batch.replies.ReadString('\n') // "ID TYPE SIZE" or "ID missing"
	if err != nil {
		return nil, err
	}
	last := strings.TrimSpace(header[strings.LastIndexByte(header, ' ')+1:])
	size, err := strconv.ParseInt(last, 10, 64)
	if err != nil {
		return nil, fmt.Errorf("the object is %s; run git fsck", last)
	}
	content := &blob{size: size}
	if size > largeBlob {
		content.rest, b.batch = b.batch, nil
		return content, nil
	}
	content.start = make([]byte, size+1) // a line end follows it
	_, err = io.ReadFull(b.batch.replies, content.start)
	return content, err
}

// largeBlob is the size from which starting another process costs less than reading to the end.
const largeBlob = 4 << 20

// A blob is the start of an object and, for a large one, the process that is sending the rest.
type blob struct {
	size  int64
	start []byte
	rest  *batch
}

func (b *blob) ReadAt(p []byte, offset int64) (int, error) {
	if have, want := len(b.start), int(offset)+len(p); have < want {
		b.start = slices.Grow(b.start, want-have)[:want]
		if _, err := io.ReadFull(b.rest.replies, b.start[have:]); err != nil {
			b.start = b.start[:have]
			return 0, err
		}
	}
	return copy(p, b.start[offset:]), nil
}

func (b *blob) abandon() {
	if b.rest != nil {
		_ = b.rest.cmd.Process.Kill() // it may have ended, and its status says only that it was killed
		_ = b.rest.cmd.Wait()
	}
}

func startBatch(cmd *exec.Cmd) (*batch, error) {
	requests, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	replies, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &batch{cmd, requests, bufio.NewReader(replies)}, nil
}

// Close ends the git process.
func (b *BlobReader) Close() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.batch == nil {
		return nil
	}
	b.batch.requests.Close()
	return b.batch.cmd.Wait()
}
