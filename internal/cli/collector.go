package cli

import (
	"runtime"
	"runtime/debug"
)

// ballast counts as live memory, but its pages are never touched.
var ballast []byte //nolint:unused // Only the collector looks at it.

// relaxCollector spares a query any collection, and lets an index collect a third as often.
func relaxCollector() {
	const headroom, smallestGoal = 40 << 20, 4 << 20
	// Making the ballast now would itself start a collection, so the first one is put off instead.
	usual := debug.SetGCPercent(100 * headroom / smallestGoal)
	runtime.AddCleanup(new(*byte), func(percent int) {
		ballast = make([]byte, headroom)
		debug.SetGCPercent(percent)
	}, usual)
}
