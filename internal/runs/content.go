package runs

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/cespare/xxhash/v2"
)

// Content identifies what a file held.
type Content struct {
	Size     int64     `json:"size"`
	Modified time.Time `json:"modified"`
	XXH64    string    `json:"xxh64"`
}

func contentOf(path string) (Content, error) {
	file, err := os.Open(path)
	if err != nil {
		return Content{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return Content{}, err
	}
	hash := xxhash.New()
	size, err := io.Copy(hash, file)
	return Content{size, info.ModTime().UTC(), fmt.Sprintf("%016x", hash.Sum64())}, err
}

// IsIn reports whether the file still has the content. It reads the file only if that has the same size and another time.
func (c Content) IsIn(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() != c.Size {
		return false
	}
	if info.ModTime().Equal(c.Modified) {
		return true
	}
	now, err := contentOf(path)
	return err == nil && now.XXH64 == c.XXH64
}
