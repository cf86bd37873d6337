package ops

func gateOps() []*Op { return nil }
