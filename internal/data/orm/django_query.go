package orm

import (
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
)

// The methods of a query set whose keywords are lookups, whose keywords are stored, and whose strings are fields.
const (
	djangoFilters = "filter exclude get aget get_object_or_404 get_list_or_404 aget_object_or_404"
	djangoWriters = "create update get_or_create update_or_create acreate aupdate aget_or_create aupdate_or_create create_user create_superuser"
	djangoListers = "values values_list order_by only defer select_related prefetch_related distinct latest earliest dates datetimes"
)

var djangoMethods = strings.Fields(djangoFilters + " " + djangoWriters + " " + djangoListers +
	" annotate aggregate alias bulk_update save asave refresh_from_db get_field register Q")

const djangoLookups = "in exact iexact isnull gt gte lt lte range"

func djangoCall(s *lang.Scope, call *lang.Call) {
	subject, args := call.Receiver, call.Args
	switch {
	case call.Name == "Q":
		use{From: call.From, Names: djangoNames(call.From, call.Result, false, 0), Loose: true}.offer(s)
		return
	case call.Name == "register" && isClass(call.Arg(0)) && isClass(call.Arg(1)):
		standFor(s, rowsKey(call.Arg(1).Symbol().ID), call.Arg(0).Symbol().ID)
		return
	case strings.HasSuffix(call.Name, "_or_404") && len(args) > 0:
		subject, args = args[0].Expr, args[1:]
	case call.Name == "get_field" && nameOf(subject) == "_meta":
		subject = step(subject).Of[0]
	}
	u := use{From: call.From}
	for i, arg := range args {
		u.Names = append(u.Names, djangoArgument(call, i, arg)...)
	}
	if u.Names == nil || subject == nil {
		return
	}
	found, ok := trace(s, subject)
	u.ref, u.Query = found.ref, ok
	// Any object may have a get or an update, but few have a filter that takes keywords.
	if u.Doubtful = isOneOf(call.Name, "filter exclude order_by values_list"); ok || u.Doubtful {
		u.offer(s)
	}
}

func djangoArgument(call *lang.Call, position int, arg lang.Arg) []name {
	writes := isOneOf(call.Name, djangoWriters)
	switch {
	case arg.Name == "update_fields" || arg.Name == "fields" || call.Name == "bulk_update" && position == 1:
		return djangoNames(call.From, arg.Expr, true, 0)
	case writes && (arg.Name == "defaults" || arg.Name == "create_defaults"), writes && arg.Name == "":
		return nesting{Grammar: djangoGrammar, Write: true}.names(call.From, arg.Expr)
	case writes, isOneOf(call.Name, djangoFilters) && arg.Name != "":
		return lookups(call.From, []lang.Arg{arg}, writes)
	case isOneOf(call.Name, djangoFilters):
		return append(djangoNames(call.From, arg.Expr, false, 0), nesting{Grammar: djangoGrammar}.read(spreadNames(call.From, arg))...)
	case isOneOf(call.Name, "dates datetimes") && position > 0, isOneOf(call.Name, "save asave refresh_from_db bulk_update"):
		return nil
	}
	return djangoNames(call.From, arg.Expr, arg.Name == "", 0)
}

// lookups returns the fields that keywords such as author__email__iexact name, and those in their values.
func lookups(from string, args []lang.Arg, write bool) (names []name) {
	for _, n := range keyNames(from, args, write) {
		names = append(names, n.split("__", djangoLookups))
	}
	for _, arg := range args {
		if arg.Name != "" {
			names = append(names, djangoNames(from, arg.Expr, false, maxNesting-maxAncestors)...)
		}
	}
	return names
}

// djangoNames returns the fields that an expression, an index or a list of them names. Spells tells
// whether a bare string is a field or a value.
func djangoNames(from string, e lang.Expr, spells bool, depth int) (names []name) {
	if depth += 2; e == nil || depth > maxNesting {
		return nil
	}
	if n, ok := spelledName(from, e); ok {
		if n.Text = strings.ReplaceAll(strings.TrimLeft(n.Text, "-^=@$"), ".", "__"); spells && !isOneOf(n.Text, "? * __all__ True False") {
			names = append(names, n.split("__", djangoLookups))
		}
		return names
	}
	members := e.Items()
	// A field set is a title and a dictionary.
	if len(members) == 2 && option(members[1].Items(), "fields") != nil {
		return djangoNames(from, option(members[1].Items(), "fields"), spells, depth)
	}
	for _, member := range members {
		if member.Name == "" {
			names = append(names, djangoNames(from, member.Expr, spells, depth)...)
		} else if spells {
			names = append(names, keyName(from, member).split("__", djangoLookups))
		}
	}
	if call := e.Call(); call != nil && call.Receiver != nil && isOneOf(call.Name, "asc desc") {
		return djangoNames(from, call.Receiver, spells, depth)
	} else if call != nil && strings.HasPrefix(call.Callee.Outside, "django.") && isUpper(call.Name) {
		return djangoExpression(from, call, depth)
	}
	if members == nil {
		for _, part := range alternatives(e) {
			names = append(names, djangoNames(from, part, spells, depth)...)
		}
	}
	return names
}

// djangoExpression reads the construction of a Q, an F, a database function, an index or a constraint.
func djangoExpression(from string, call *lang.Call, depth int) (names []name) {
	if isOneOf(call.Name, "Value OuterRef Subquery Exists RawSQL SearchQuery") || strings.HasSuffix(call.Name, "Field") {
		return nil
	}
	for i, arg := range call.Args {
		switch {
		case arg.Name == "":
			names = append(names, djangoNames(from, arg.Expr, call.Name != "Q" && (i == 0 || !isOneOf(call.Name, "Trunc Extract Prefetch")), depth)...)
		case isOneOf(arg.Name, "fields include then default order_by partition_by expression"):
			names = append(names, djangoNames(from, arg.Expr, call.Name != "Q", depth)...)
		case call.Name == "Q" || call.Name == "When":
			if !strings.HasPrefix(arg.Name, "_") {
				names = append(names, keyName(from, arg).split("__", djangoLookups))
			}
			fallthrough
		default:
			names = append(names, djangoNames(from, arg.Expr, false, depth)...)
		}
	}
	return names
}
