//go:build !linux && !darwin

package source

import (
	"io/fs"
	"time"
)

// identity returns the time of a file's last change. This system gives no inode without opening the file.
func identity(info fs.FileInfo) (changed time.Time, inode uint64) {
	return info.ModTime(), 0
}
