package ops

func traceOps() []*Op { return nil }
