package ops

func traceOps() []*Op { return []*Op{requirements} }
