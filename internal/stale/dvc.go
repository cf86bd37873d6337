package stale

import (
	"bytes"
	"crypto/md5"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// locks compares stages with what DVC recorded when it last ran them.
type locks struct {
	disk *disk
	// files holds each dvc.lock that was read, and matches the answers of holds.
	files   map[string]lockFile
	matches map[lockEntry]bool
}

type lockFile struct {
	Stages map[string]lockedStage
}

type lockedStage struct {
	Deps, Outs []lockEntry
	Params     map[string]map[string]any
}

type lockEntry struct {
	Path, MD5 string
	Size      int64
}

// readYAML leaves the value empty if the file is missing or broken, so that other evidence is used.
func readYAML[T any](d *disk, file string) (value T) {
	const largest = 16 << 20
	if s := d.stat(file); s.exists && s.size <= largest {
		text, _ := os.ReadFile(d.absolute(file))
		_ = yaml.Unmarshal(text, &value)
	}
	return value
}

// compare returns the inputs of a step that differ from its lock, and all that the lock settles.
func (l *locks) compare(step string) (changed, settled []string) {
	pipeline, name, _ := strings.Cut(strings.TrimPrefix(step, "code:"), "#")
	if path.Base(pipeline) != "dvc.yaml" {
		return nil, nil
	}
	if l.files == nil {
		l.files, l.matches = map[string]lockFile{}, map[lockEntry]bool{}
	}
	folder := path.Dir(pipeline)
	if _, read := l.files[folder]; !read {
		l.files[folder] = readYAML[lockFile](l.disk, path.Join(folder, "dvc.lock"))
	}
	lock := l.files[folder]
	head, _, _ := strings.Cut(name, "@")
	wdir := path.Join(folder, readYAML[struct {
		Stages map[string]struct{ Wdir string }
	}](l.disk, pipeline).Stages[head].Wdir)
	for _, dep := range lock.Stages[name].Deps {
		spelt := dep.Path
		if dep.Path = path.Join(wdir, spelt); dep.MD5 == "" || strings.HasPrefix(dep.Path, "../") || path.IsAbs(spelt) {
			continue
		}
		if settled = append(settled, dep.Path); !l.holds(dep, lock.made(spelt)) {
			changed = append(changed, dep.Path)
		}
	}
	for _, spelt := range slices.Sorted(maps.Keys(lock.Stages[name].Params)) {
		file := path.Join(wdir, spelt)
		now := readYAML[map[string]any](l.disk, file)
		if now == nil {
			continue
		}
		for key, then := range lock.Stages[name].Params[spelt] {
			if !reflect.DeepEqual(valueAt(now, key), then) {
				changed = append(changed, file+"#"+key)
			}
		}
	}
	if _, locked := lock.Stages[name]; locked {
		// A stage's own list says on which parameters it depends.
		settled = append(settled, path.Join(wdir, "params.yaml"))
		for spelt := range lock.Stages[name].Params {
			settled = append(settled, path.Join(wdir, spelt))
		}
	}
	return changed, settled
}

// made returns the hash with which a stage last made the path, or "".
func (f lockFile) made(path string) string {
	for _, stage := range f.Stages {
		if i := slices.IndexFunc(stage.Outs, func(out lockEntry) bool { return out.Path == path }); i >= 0 {
			return stage.Outs[i].MD5
		}
	}
	return ""
}

// holds reports whether a dependency is as the entry has it. A folder, and data that was not pulled,
// are judged by the hash that their own stage or .dvc file records.
func (l *locks) holds(dep lockEntry, made string) bool {
	s := l.disk.stat(dep.Path)
	if s.exists && !s.isFolder {
		if _, known := l.matches[dep]; !known {
			l.matches[dep] = hasMD5(l.disk.absolute(dep.Path), s.size, dep)
		}
		return l.matches[dep]
	}
	for _, out := range readYAML[lockedStage](l.disk, dep.Path+".dvc").Outs {
		made = out.MD5
	}
	return (made == "" || made == dep.MD5) && (!s.exists || dep.Size == 0 || s.size == dep.Size)
}

// hasMD5 tries a small file with both kinds of line end, since git and DVC 2 each convert them.
func hasMD5(file string, size int64, want lockEntry) bool {
	const small = 1 << 20
	if size <= small {
		text, _ := os.ReadFile(file)
		unix := bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
		return slices.ContainsFunc([][]byte{text, unix, bytes.ReplaceAll(unix, []byte("\n"), []byte("\r\n"))}, func(text []byte) bool {
			return fmt.Sprintf("%x", md5.Sum(text)) == want.MD5
		})
	}
	f, err := os.Open(file)
	if err != nil {
		return false
	}
	defer f.Close()
	if want.Size > 0 && size != want.Size {
		return false
	}
	hash := md5.New()
	_, err = io.Copy(hash, f)
	return err == nil && fmt.Sprintf("%x", hash.Sum(nil)) == want.MD5
}

func valueAt(value any, key string) any {
	for name := range strings.SplitSeq(key, ".") {
		mapping, _ := value.(map[string]any)
		value = mapping[name]
	}
	return value
}
