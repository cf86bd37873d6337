package ops

func traceOps() []*Op {
	return append([]*Op{requirements, staleOutputs, listRuns, forgetRun}, importOps()...)
}
