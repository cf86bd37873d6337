package ops

func intentOps() []*Op {
	return []*Op{submitIntent, pendingIntents, withdrawIntent, restoreIntent, graphRevision}
}
