package source

import (
	"encoding/binary"
	"io/fs"
	"time"

	"github.com/cespare/xxhash/v2"
)

// File times come from a clock that ticks, so a change soon after another may leave the same time.
const (
	fineTick   = 20 * time.Millisecond
	coarseTick = 2 * time.Second // of file systems that keep whole seconds
)

// entry describes a file whose content is read after started.
func entry(path string, info fs.FileInfo, started time.Time) Entry {
	changed, inode := identity(info)
	var fields [32]byte
	for i, n := range [...]int64{info.Size(), info.ModTime().UnixNano(), changed.UnixNano(), int64(inode)} {
		binary.LittleEndian.PutUint64(fields[8*i:], uint64(n))
	}
	tick := fineTick
	if changed.Nanosecond() == 0 {
		tick = coarseTick
	}
	return Entry{Path: path, Version: xxhash.Sum64(fields[:]), Racy: changed.After(started.Add(-tick))}
}
