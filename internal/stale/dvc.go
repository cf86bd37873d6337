package stale

import (
	"bytes"
	"crypto/md5"
	"fmt"
	"io"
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
	// pipelines holds each dvc.yaml that was read, and matches the answers of hasMD5.
	pipelines map[string]*pipeline
	matches   map[lockEntry]bool
}

func newLocks(d *disk) *locks { return &locks{d, map[string]*pipeline{}, map[lockEntry]bool{}} }

// A pipeline is a dvc.yaml with its lock.
type pipeline struct {
	Stages map[string]struct {
		Wdir string
		Cmd  any
	}
	lock lockFile
}

type lockFile struct {
	Stages map[string]lockedStage
}

type lockedStage struct {
	Cmd        any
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
	file, name, _ := strings.Cut(strings.TrimPrefix(step, "code:"), "#")
	if path.Base(file) != "dvc.yaml" {
		return nil, nil
	}
	p := l.pipelines[file]
	if p == nil {
		p = new(readYAML[pipeline](l.disk, file))
		p.lock, l.pipelines[file] = readYAML[lockFile](l.disk, path.Join(path.Dir(file), "dvc.lock")), p
	}
	then, locked := p.lock.Stages[name]
	if !locked {
		return nil, nil
	}
	// The lock has a command with its ${...} filled in.
	now := p.Stages[name]
	if now.Cmd != nil && then.Cmd != nil && !strings.Contains(fmt.Sprint(now.Cmd), "${") && !reflect.DeepEqual(now.Cmd, then.Cmd) {
		changed = append(changed, file)
	}
	wdir := path.Join(path.Dir(file), now.Wdir)
	for _, dep := range then.Deps {
		spelt := dep.Path
		if dep.Path = path.Join(wdir, spelt); dep.MD5 == "" || strings.HasPrefix(dep.Path, "../") || path.IsAbs(spelt) {
			continue
		}
		if settled = append(settled, dep.Path); !l.holds(dep, p.lock.made(spelt)) {
			changed = append(changed, dep.Path)
		}
	}
	// A stage's own list says on which parameters it depends.
	settled = append(settled, path.Join(wdir, "params.yaml"))
	for spelt, params := range then.Params {
		file := path.Join(wdir, spelt)
		values := readYAML[map[string]any](l.disk, file)
		if values == nil { // TOML or Python, which git's history must judge
			continue
		}
		settled = append(settled, file)
		for key, value := range params {
			if !reflect.DeepEqual(valueAt(values, key), value) {
				changed = append(changed, file+"#"+key)
			}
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
