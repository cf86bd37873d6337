package ops

func intentOps() []*Op { return nil }
