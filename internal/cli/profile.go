package cli

import (
	"fmt"
	"os"
	"runtime/pprof"
)

// startProfile writes a CPU profile to the file that RIPPLE_PROFILE names.
func startProfile() (stop func()) {
	path := os.Getenv("RIPPLE_PROFILE")
	if path == "" {
		return func() {}
	}
	file, err := os.Create(path)
	if err == nil {
		err = pprof.StartCPUProfile(file)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "ripple: RIPPLE_PROFILE:", err)
	}
	return func() {
		pprof.StopCPUProfile()
		file.Close()
	}
}
