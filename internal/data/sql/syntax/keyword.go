package syntax

// reserved reports whether a word can be neither a column nor an alias unless it is quoted.
// It is short, since each dialect allows names that another reserves.
func reserved(word string) bool {
	switch word {
	case "select", "from", "where", "group", "having", "order", "limit", "union", "intersect", "except",
		"join", "inner", "cross", "natural", "on", "using", "as", "and", "or", "not", "in", "is", "like", "between",
		"case", "when", "then", "else", "into", "set", "with", "returning", "distinct", "for", "by",
		"insert", "update", "delete", "create", "alter", "drop", "asc", "desc":
		return true
	}
	return false
}

// followsSource reports whether an unreserved word starts a clause, and so is no alias without AS.
func followsSource(word string) bool {
	switch word {
	case "left", "right", "full", "outer", "straight_join", "lateral", "offset", "fetch", "window", "qualify",
		"values", "value", "default", "minus", "tablesample", "use", "force", "ignore", "indexed", "pivot", "unpivot",
		"output", "option", "lock", "loop", "end", "do", "overriding", "asof", "prewhere", "final", "partition",
		"begin", "declare", "exec", "if", "merge", "truncate", "commit", "return":
		return true
	}
	return false
}

func isOperatorWord(word string) bool {
	switch word {
	case "and", "or", "xor", "in", "like", "ilike", "rlike", "glob", "regexp", "match", "between", "escape",
		"div", "mod", "overlaps", "against":
		return true
	}
	return false
}

func isConstant(word string) bool {
	switch word {
	case "null", "true", "false", "default", "current_date", "current_time", "current_timestamp",
		"localtime", "localtimestamp", "current_user", "session_user", "current_schema", "sysdate":
		return true
	}
	return false
}

func isTimeUnit(word string) bool {
	switch word {
	case "year", "quarter", "month", "week", "day", "hour", "minute", "second", "millisecond", "microsecond",
		"years", "months", "weeks", "days", "hours", "minutes", "seconds", "epoch", "dow", "doy", "yy", "mm", "dd":
		return true
	}
	return false
}

// isBuiltIn reports whether a database may give a name a meaning that no schema shows.
func isBuiltIn(word string) bool {
	switch word {
	case "rowid", "_rowid_", "oid", "ctid", "xmin", "xmax", "tableoid", "rownum", "user", "level",
		"varchar", "nvarchar", "int", "char", "signed", "unsigned", "all":
		return true
	}
	return isTimeUnit(word)
}

// isFrameWord reports whether a word belongs to a window's frame, a sort order or MATCH's modes.
func isFrameWord(word string) bool {
	switch word {
	case "rows", "range", "groups", "unbounded", "preceding", "following", "current", "row", "exclude", "ties",
		"nulls", "first", "last", "asc", "desc", "ignore", "respect":
		return true
	}
	return false
}

// continuesType reports whether a word can follow the first word of a type.
func continuesType(word string) bool {
	switch word {
	case "precision", "varying", "unsigned", "signed", "zerofill", "array":
		return true
	}
	return false
}
