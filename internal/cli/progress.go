package cli

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/ripple-graph/ripple/internal/index"
)

// A meter shows the progress of work that takes long enough to wonder about: on a terminal as one
// line that is rewritten, elsewhere as an occasional line.
type meter struct {
	out      *os.File
	terminal bool

	mu    sync.Mutex
	next  time.Time
	shown bool
}

const (
	terminalDelay = 200 * time.Millisecond
	logDelay      = 5 * time.Second
)

func newMeter(out *os.File) *meter {
	m := &meter{out: out, terminal: isTerminal(out)}
	m.wait()
	return m
}

func (m *meter) wait() {
	if m.next = time.Now().Add(logDelay); m.terminal {
		m.next = time.Now().Add(terminalDelay)
	}
}

func (m *meter) show(p index.Progress) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if time.Now().Before(m.next) {
		return
	}
	m.wait()
	if m.shown = m.terminal; m.terminal {
		fmt.Fprintf(m.out, "\r\x1b[Kindexing: %s", p)
	} else {
		fmt.Fprintf(m.out, "indexing: %s\n", p)
	}
}

func (m *meter) clear() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.shown {
		fmt.Fprint(m.out, "\r\x1b[K")
	}
}
