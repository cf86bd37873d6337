package ops

func flowOps() []*Op {
	return []*Op{
		getPendingTasks, claimTask, completeTask, retryTask, subscribe, syncOp, logOp, maintainOp,
		initOp, installHooks, uninstallHooks, listTools(), trustOp, backup, restore, uninstall,
	}
}
