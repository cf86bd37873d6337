package measure

import (
	"os"
	"syscall"
)

func peakMB(state *os.ProcessState) int { return int(state.SysUsage().(*syscall.Rusage).Maxrss >> 10) }
