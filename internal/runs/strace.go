package runs

import (
	"bufio"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
)

// A tracer has strace log the files that a command and its children open.
type tracer struct {
	log string
}

// newTracer tries strace out, since a container or a policy may forbid tracing.
func newTracer() (*tracer, error) {
	if _, err := exec.LookPath("strace"); err != nil {
		return nil, errors.New("strace is not installed")
	}
	log, err := os.CreateTemp("", "ripple-trace-")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	t := &tracer{log.Name()}
	trial := t.around([]string{"true"})
	if said, err := exec.Command(trial[0], trial[1:]...).CombinedOutput(); err != nil || strings.Contains(string(said), "ptrace") {
		t.close()
		return nil, fmt.Errorf("strace does not work here (%s)", lang.OneLine(string(said)))
	}
	return t, nil
}

func (t *tracer) close() { _ = os.Remove(t.log) } // it is in the temporary folder

// around returns the command under strace. With -D the command stays this process's own child, so
// its status and signals are its own; -y gives each opened file's whole path, and -xx spells that in hex.
func (t *tracer) around(command []string) []string {
	return append([]string{
		"strace", "-D", "-f", "-qq", "-y", "-xx", "--seccomp-bpf", "-o", t.log,
		"-e", "trace=?open,openat,?openat2", "-e", "status=successful", "-e", "signal=none", "--",
	}, command...)
}

// reads returns the absolute paths that were opened for reading.
func (t *tracer) reads() ([]string, error) {
	log, err := os.Open(t.log)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	paths := map[string]bool{}
	lines := bufio.NewScanner(log)
	for lines.Scan() {
		if path, ok := readIn(lines.Text()); ok {
			paths[sourceOf(path)] = true
		}
	}
	return slices.Collect(maps.Keys(paths)), lines.Err()
}

// readIn reads a line such as: 7 openat(AT_FDCWD<\x2f>, "\x61", O_RDONLY) = 3<\x2f\x61>
func readIn(line string) (path string, ok bool) {
	call, result, _ := strings.Cut(line, " = ")
	_, spelt, _ := strings.Cut(result, "<")
	spelt, _, _ = strings.Cut(spelt, ">")
	path, err := strconv.Unquote(`"` + spelt + `"`)
	return path, err == nil && path != "" && !strings.Contains(call, "O_WRONLY") && !strings.Contains(call, "O_DIRECTORY") && !strings.Contains(call, "O_PATH")
}

// sourceOf returns the module for a file that Python has cached, and opens in its place.
func sourceOf(path string) string {
	if dir := filepath.Dir(path); filepath.Base(dir) == "__pycache__" {
		module, _, _ := strings.Cut(filepath.Base(path), ".")
		return filepath.Join(filepath.Dir(dir), module+".py")
	}
	return path
}
