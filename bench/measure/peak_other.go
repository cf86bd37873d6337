//go:build !linux

package measure

import "os"

func peakMB(*os.ProcessState) int { return 0 }
