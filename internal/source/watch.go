package source

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"
)

// cookieWait is how long a cookie's event may take before the watcher gives up on events.
const cookieWait = time.Second

// A Watcher spares a long-lived process the scan while nothing changes. It never makes an answer
// wrong: whenever it is in doubt, or the system will not watch, it scans.
type Watcher struct {
	work *WorkTree
	// events is nil if watching has failed.
	events *fsnotify.Watcher
	// cookies gets the names of the files that appear in LocalDir.
	cookies chan string
	dirty   atomic.Bool
	// last is the latest listing whose folders were all watched before it began.
	last     *Listing
	watching map[string]uint64
	serial   int
}

// NewWatcher returns a watcher of the work tree, which the caller must close.
func NewWatcher(work *WorkTree) *Watcher {
	w := &Watcher{work: work, cookies: make(chan string, 64), watching: map[string]uint64{}}
	if events, err := fsnotify.NewWatcher(); err == nil {
		w.events = events
		go w.listen(events)
	}
	return w
}

func (w *Watcher) listen(events *fsnotify.Watcher) {
	local := w.work.absolute(LocalDir)
	for {
		select {
		case event, open := <-events.Events:
			if !open {
				return
			}
			if filepath.Dir(event.Name) != local {
				w.dirty.Store(true)
			} else if event.Has(fsnotify.Create) && filepath.Ext(event.Name) == ".cookie" {
				w.announce(event.Name)
			}
		case _, open := <-events.Errors: // events were lost
			if !open {
				return
			}
			w.dirty.Store(true)
		}
	}
}

// announce drops the oldest cookies, which are other processes', when nobody is waiting.
func (w *Watcher) announce(cookie string) {
	for {
		select {
		case w.cookies <- cookie:
			return
		default:
			select {
			case <-w.cookies:
			default:
			}
		}
	}
}

// Scan is WorkTree.Scan. It is for one goroutine at a time.
func (w *Watcher) Scan(ctx context.Context, last Listing) (Listing, error) {
	if w.last != nil && w.caughtUp() && !w.dirty.Load() && w.work.Unchanged(w.last.Controls) {
		return *w.last, nil
	}
	w.last = nil
	w.dirty.Store(false)
	listing, err := w.work.Scan(ctx, last)
	if err == nil && w.cover(listing.Dirs) && !slices.ContainsFunc(listing.Files, func(e Entry) bool { return e.Racy }) {
		w.last = &listing
	}
	return listing, err
}

// caughtUp makes a file and waits for its event. Events come in order, so by then every earlier
// change has been heard of.
func (w *Watcher) caughtUp() bool {
	w.serial++
	cookie := filepath.Join(w.work.absolute(LocalDir), strconv.Itoa(os.Getpid())+"-"+strconv.Itoa(w.serial)+".cookie")
	file, err := os.OpenFile(cookie, os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return false
	}
	file.Close()
	defer os.Remove(cookie)
	for timeout := time.After(cookieWait); ; {
		select {
		case seen := <-w.cookies:
			if seen == cookie {
				return true
			}
		case <-timeout:
			w.Close()
			return false
		}
	}
}

// cover watches exactly the folders, and reports whether it already did. A folder that has changed
// may be a new one of the same name, so it is watched anew.
func (w *Watcher) cover(dirs []Entry) (already bool) {
	if w.events == nil {
		return false
	}
	already = true
	wanted := make(map[string]uint64, len(dirs))
	for _, dir := range dirs {
		name := filepath.Clean(w.work.absolute(dir.Path))
		wanted[name] = dir.Version
		if version, watched := w.watching[name]; !watched || version != dir.Version || dir.Racy {
			already = false
			if w.events.Add(name) != nil {
				w.Close()
				return false
			}
		}
	}
	for name := range w.watching {
		if _, kept := wanted[name]; !kept {
			_ = w.events.Remove(name) // it fails if the folder is gone, and the watch with it
		}
	}
	w.watching = wanted
	return w.events.Add(w.work.absolute(LocalDir)) == nil && already
}

// Close stops watching. Scan goes on working.
func (w *Watcher) Close() {
	if w.events != nil {
		w.events.Close()
		w.events, w.last = nil, nil
	}
}
