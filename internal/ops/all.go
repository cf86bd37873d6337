package ops

// All returns every operation, in the order of the help and of the tool list.
func All() []*Op {
	return []*Op{
		queryImpact,
		why,
		queryContext,

		indexOp,
		status,
		exportCalls,
		version,
	}
}
