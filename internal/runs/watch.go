package runs

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/redact"
	"github.com/ripple-graph/ripple/internal/source"
)

// A Watch is a command to run in the current folder, with this process's streams.
type Watch struct {
	// Root is the project's folder, absolute and free of links.
	Root string
	// Name is empty to name the run after its command.
	Name    string
	Command []string
	// NoTrace leaves the tracer out even if it works.
	NoTrace bool
}

// An Outcome is what a watched command did.
type Outcome struct {
	// Run is zero unless Status is.
	Run
	// Status is the exit status, as a shell gives it.
	Status int
	// NoTracer says why reads were not traced, unless that was asked for.
	NoTracer error
}

// Do runs the command. If that cannot start, there is an error as well as a status.
func (w Watch) Do() (o Outcome, err error) {
	const cannotRun, notFound = 126, 127
	if _, err := exec.LookPath(w.Command[0]); errors.Is(err, fs.ErrPermission) {
		return Outcome{Status: cannotRun}, err
	} else if err != nil {
		return Outcome{Status: notFound}, err
	}
	words := w.Command
	var t *tracer
	if !w.NoTrace {
		if t, o.NoTracer = newTracer(); t != nil {
			defer t.close()
			words = t.around(words)
		}
	}
	before := w.snapshot()
	if o.Status, err = execute(words); err != nil {
		return Outcome{Status: cannotRun}, err
	} else if o.Status != 0 {
		return o, nil
	}
	after := w.snapshot()

	read := w.named()
	if t != nil {
		if read, err = t.reads(); err != nil {
			return o, err
		}
		read = append(read, w.Command[0])
	}
	isRead := map[string]bool{}
	for _, path := range read {
		isRead[w.relative(path)] = true
	}
	o.Run = Run{Command: w.shellCommand(), At: time.Now().UTC(), Untraced: t == nil}
	o.Name = nameOf(cmp.Or(w.Name, o.Command))
	for _, path := range slices.Sorted(maps.Keys(after)) {
		list := &o.Writes
		if after[path] == before[path] {
			if list = &o.Reads; !isRead[path] {
				continue
			}
		}
		// A file that has gone since, or that cannot be read, has no content to compare later.
		if content, err := contentOf(filepath.Join(w.Root, path)); err == nil {
			*list = append(*list, Dataset{Name: path, Content: content})
		}
	}
	return o, nil
}

// execute runs a command to its end. An interrupt reaches it through the terminal, and a request to end is handed on.
func execute(words []string) (status int, err error) {
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer close(signals)
	defer signal.Stop(signals)
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	go func() {
		for s := range signals {
			if s != os.Interrupt {
				_ = cmd.Process.Signal(s) // it may have ended already
			}
		}
	}()
	if err := cmd.Wait(); cmd.ProcessState == nil {
		return 0, err
	}
	if end, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && end.Signaled() {
		return 128 + int(end.Signal()), nil
	}
	return cmd.ProcessState.ExitCode(), nil
}

// snapshot returns the version of each file, with those that git ignores, as it does many outputs.
// It returns only when any later write will show as another version.
func (w Watch) snapshot() map[string]uint64 {
	versions := map[string]uint64{}
	tree, started := source.WorkTree{Root: w.Root}, time.Now()
	latest := ""
	// A folder that cannot be read holds nothing to record.
	_ = fs.WalkDir(os.DirFS(w.Root), ".", func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil || path == ".":
		case d.IsDir() && (source.LeftOutByDefault(d.Name()) || isEnvironment(filepath.Join(w.Root, path))):
			return fs.SkipDir
		case d.Type().IsRegular() && !source.LeftOutByDefault(d.Name()):
			entry := tree.Stamp(path, started)
			if versions[path] = entry.Version; entry.Racy {
				latest = path
			}
		}
		return nil
	})
	const pause, longest = 20 * time.Millisecond, 2 * time.Second
	for latest != "" && tree.Stamp(latest, time.Now()).Racy && time.Since(started) < longest {
		time.Sleep(pause)
	}
	return versions
}

// isEnvironment reports whether a folder is a virtual environment of Python.
func isEnvironment(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, "pyvenv.cfg"))
	return err == nil
}

// named returns the command's words that may be paths, also those inside a script for a shell.
func (w Watch) named() []string {
	words := slices.Clone(w.Command)
	for _, word := range w.Command {
		words = append(words, strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune(" \n=<>|;&'\"()", r) })...)
	}
	return words
}

// relative returns a path from the root, or "" if there is no such file inside it.
func (w Watch) relative(path string) string {
	path, err := filepath.Abs(path)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err == nil {
		path, err = filepath.Rel(w.Root, path)
	}
	if err != nil || !filepath.IsLocal(path) {
		return ""
	}
	return filepath.ToSlash(path)
}

func (w Watch) shellCommand() string {
	command := lang.Command(w.Command...)
	if dir := w.relative("."); dir != "." && dir != "" {
		command = lang.Command("cd", dir) + " && " + command
	}
	return redact.Text(command)
}
