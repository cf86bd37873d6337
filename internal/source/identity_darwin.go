package source

import (
	"io/fs"
	"syscall"
	"time"
)

// identity returns the time of a file's last change, which no program can set back, and its inode.
func identity(info fs.FileInfo) (changed time.Time, inode uint64) {
	stat := info.Sys().(*syscall.Stat_t)
	return time.Unix(stat.Ctimespec.Unix()), stat.Ino
}
