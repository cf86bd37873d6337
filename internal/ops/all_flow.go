package ops

func flowOps() []*Op { return nil }
