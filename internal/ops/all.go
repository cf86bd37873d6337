package ops

import "slices"

// All returns every operation, in the order of the help and of the tool list.
func All() []*Op {
	return slices.Concat([]*Op{queryImpact, why, queryContext}, traceOps(), intentOps(), gateOps(), flowOps(), []*Op{indexOp, status, exportCalls, version})
}
