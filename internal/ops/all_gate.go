package ops

func gateOps() []*Op { return []*Op{draftIntent, review} }
