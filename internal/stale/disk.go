package stale

import (
	"io/fs"
	"path/filepath"
	"strings"
	"time"
)

// A disk looks at each path of the work tree once.
type disk struct {
	root  string
	known map[string]state
}

// A state is that of a file, or of all the files in a folder.
type state struct {
	exists, isFolder bool
	size             int64
	modified         time.Time
}

func newDisk(root string) *disk { return &disk{root, map[string]state{}} }

func (d *disk) absolute(path string) string { return filepath.Join(d.root, filepath.FromSlash(path)) }

func (d *disk) stat(path string) state {
	s, known := d.known[path]
	if known {
		return s
	}
	// DVC may put a link to its cache in a file's place. What cannot be read counts as missing.
	if top, err := filepath.EvalSymlinks(d.absolute(path)); err == nil {
		_ = filepath.WalkDir(top, func(file string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || file != top && strings.HasPrefix(entry.Name(), ".") {
				return nil
			}
			if info, err := entry.Info(); err == nil {
				s.exists, s.isFolder, s.size = true, file != top, s.size+info.Size()
				if info.ModTime().After(s.modified) {
					s.modified = info.ModTime()
				}
			}
			return nil
		})
	}
	d.known[path] = s
	return s
}

// within reports whether a path is another, or lies in that folder.
func within(path, whole string) bool { return path == whole || strings.HasPrefix(path, whole+"/") }
