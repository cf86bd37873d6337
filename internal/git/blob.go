package git

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os/exec"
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
	mu       sync.Mutex
	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
}

// NewBlobReader returns a reader, which the caller must close.
func (r Repo) NewBlobReader(ctx context.Context) *BlobReader {
	return &BlobReader{cmd: r.command(ctx, nil, []string{"cat-file", "--batch"})}
}

// Read returns the content of an object.
func (b *BlobReader) Read(id string) ([]byte, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	content, err := b.read(id)
	if err != nil {
		return nil, fmt.Errorf("git cat-file %s: %w", id, err)
	}
	return content, nil
}

func (b *BlobReader) read(id string) ([]byte, error) {
	if b.replies == nil {
		if err := b.start(); err != nil {
			return nil, err
		}
	}
	if _, err := fmt.Fprintln(b.requests, id); err != nil {
		return nil, err
	}
	header, err := b.replies.ReadString('\n') // "ID TYPE SIZE" or "ID missing"
	if err != nil {
		return nil, err
	}
	last := strings.TrimSpace(header[strings.LastIndexByte(header, ' ')+1:])
	size, err := strconv.Atoi(last)
	if err != nil {
		return nil, fmt.Errorf("the object is %s; run git fsck", last)
	}
	content := make([]byte, size+1) // a line end follows it
	_, err = io.ReadFull(b.replies, content)
	return content[:size], err
}

func (b *BlobReader) start() (err error) {
	if b.requests, err = b.cmd.StdinPipe(); err != nil {
		return err
	}
	replies, err := b.cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := b.cmd.Start(); err != nil {
		return err
	}
	b.replies = bufio.NewReader(replies)
	return nil
}

// Close ends the git process.
func (b *BlobReader) Close() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.replies == nil {
		return nil
	}
	b.requests.Close()
	return b.cmd.Wait()
}
