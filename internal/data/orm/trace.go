package orm

import (
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
)

// A tracer finds the model whose query, rows or row an expression of Python or TypeScript yields.
// A library's types are not in the repository, so it goes by what the library's methods are known to return.
type tracer struct {
	libraries library
	// seen holds the answer for each expression, since the branches that assign a variable meet again.
	seen map[lang.Expr]*traced
}

// maxSteps bounds the search for one expression's model.
const maxSteps = 200

// A traced value is a ref, and how it was reached.
type traced struct {
	ref
	// typed means that the resolver knows the value's class itself.
	typed bool
	// chained means that the value is a Django manager or query set, whose own methods return another.
	chained bool
}

func trace(s *lang.Scope, e lang.Expr) (traced, bool) {
	return newTracer(inUse(s)).value(e)
}

func newTracer(libraries library) *tracer { return &tracer{libraries, map[lang.Expr]*traced{}} }

func (t *tracer) value(e lang.Expr) (traced, bool) {
	steps, ok := e.(lang.Tracer)
	if !ok {
		return traced{}, false
	}
	if _, seen := t.seen[e]; !seen && len(t.seen) < maxSteps {
		t.seen[e] = nil
		if found, ok := t.derive(e, steps); ok {
			t.seen[e] = &found
		}
	}
	if found := t.seen[e]; found != nil {
		return *found, true
	}
	return traced{}, false
}

func (t *tracer) derive(e lang.Expr, steps lang.Tracer) (traced, bool) {
	if found, ok := ofType(e.Type()); ok {
		return found, true
	}
	sources := steps.Sources()
	step := steps.Step()
	if found, ok := t.first(sources...); ok {
		return found, true
	}
	switch {
	case step.Kind == lang.Member:
		return t.member(step.Of[0], step.Name)
	case step.Kind == lang.Item:
		found, ok := t.first(step.Of...)
		if key, isKey := literal(step.Of[len(step.Of)-1]); ok && isKey && !strings.ContainsAny(key, "0123456789") {
			return traced{ref: found.then(key)}, true
		}
		return found, ok
	case step.Kind == lang.Operation && step.Name != "+":
		return t.first(step.Of...)
	case step.Kind == lang.Callback:
		return t.callback(step.Of[0].Call(), step.Name)
	case sources == nil && e.Call() != nil:
		return t.call(e.Call())
	case step.Kind == lang.Opaque && step.Name != "" && isParameter(e.Origin()):
		return traced{ref: ref{Model: givenKey + e.Origin()}}, true
	}
	return traced{}, false
}

// first returns the first candidate's model. That of a parameter is a last resort.
func (t *tracer) first(candidates ...lang.Expr) (best traced, ok bool) {
	for _, e := range candidates {
		if found, traceable := t.value(e); traceable && (!ok || !found.isGiven()) {
			if best, ok = (traced{ref: found.ref, chained: found.chained}), true; !found.isGiven() {
				break
			}
		}
	}
	return best, ok
}

// ofType returns the model of a class, of a collection of them, or of a type that Prisma generates.
func ofType(t lang.Type) (traced, bool) {
	last := lastName(t.Outside)
	switch {
	case t.ID != "":
		return traced{ref: ref{Model: t.ID}, typed: true}, true
	case t.Outside == "django.contrib.auth.models.User":
		return traced{ref: ref{Model: djangoUser}}, true
	case strings.HasPrefix(t.Outside, "flask_") && last == "current_user":
		return traced{ref: ref{Model: flaskUser}}, true
	case strings.Contains(t.Outside, "prisma") && !strings.Contains(t.Outside, "(") && !strings.HasPrefix(last, "Prisma"):
		last, _, _ = strings.Cut(last, "GetPayload")
		return traced{ref: ref{Model: prismaKey(last)}}, true
	case len(t.Args) == 1 && isOneOf(last, "[] Promise Relation Mapped WriteOnlyMapped DynamicMapped Query Select ScalarResult QuerySet Manager") ||
		len(t.Args) == 1 && (strings.HasSuffix(last, "Repository") || strings.HasSuffix(last, "QueryBuilder")):
		found, ok := ofType(t.Args[0])
		return traced{ref: found.ref, chained: last == "QuerySet" || last == "Manager"}, ok
	}
	return traced{}, false
}

func (t *tracer) member(of lang.Expr, member string) (traced, bool) {
	owner := nameOf(of)
	switch {
	case t.libraries&django != 0 && member == "user" && owner == "request":
		return traced{ref: ref{Model: djangoUser}}, true
	case t.libraries&django != 0 && member == "instance" && of.Type().ID != "":
		return traced{ref: ref{Model: rowsKey(of.Type().ID)}}, true
	case t.libraries&drizzle != 0 && owner == "query":
		return traced{ref: ref{Model: drizzleKey(member)}}, true
	}
	found, ok := t.value(of)
	switch {
	case !ok:
		return traced{}, false
	case member == "objects" || member == "_default_manager":
		return traced{ref: found.ref, chained: true}, true
	case isOneOf(member, "query c $inferSelect $inferInsert"):
		return traced{ref: found.ref}, true
	}
	return traced{ref: found.then(member)}, true
}

// callback returns the model of a function literal's parameter.
func (t *tracer) callback(call *lang.Call, position string) (traced, bool) {
	switch {
	case call == nil:
	case isDrizzleTable(call):
		return t.call(call)
	case isOneOf(call.Name, typeORMRelations):
		return traced{ref: ref{Model: relatedEntity(call.Arg(0))}}, true
	case position == "0" && isOneOf(call.Name, "findFirst findMany map flatMap forEach filter find findLast findIndex some every sort toSorted then"),
		position == "1" && isOneOf(call.Name, "reduce sort toSorted"):
		return t.first(call.Receiver)
	}
	return traced{}, false
}

func (t *tracer) call(call *lang.Call) (traced, bool) {
	switch {
	case t.libraries&(django|alchemy) != 0:
		return t.pythonCall(call)
	case isDrizzleTable(call):
		return traced{ref: ref{Model: call.Result.Origin()}}, true
	}
	if delegate, ok := prismaDelegate(call); ok && t.libraries&prisma != 0 {
		return traced{ref: delegate}, isOneOf(call.Name, prismaRows)
	}
	switch {
	case isOneOf(call.Name, "from") && hasProjection(call.Receiver), call.Name == "returning" && len(call.Args) > 0:
		return traced{}, false
	case isOneOf(call.Name, "from insert update delete alias aliasedTable") && t.libraries&drizzle != 0,
		isOneOf(call.Name, "getRepository getTreeRepository getCustomRepository"), isClass(call.Arg(0)):
		if found, ok := t.first(call.Arg(0)); ok {
			return found, true
		}
	}
	if isOneOf(call.Name, scriptPasses) || isOneOf(call.Name, typeORMJoins) && !strings.Contains(call.Callee.Outside, "drizzle") && isText(call.Arg(1)) {
		return t.first(call.Receiver)
	}
	return traced{}, false
}

// scriptPasses lists the methods of arrays, TypeORM and Drizzle that yield more of their receiver's model.
const scriptPasses = "filter find findLast slice sort toSorted reverse concat at pop shift catch " +
	"findBy findOne findOneBy findOneOrFail findOneByOrFail findByIds findAndCount findAndCountBy create save preload merge extend " +
	"createQueryBuilder select addSelect where andWhere orWhere orderBy addOrderBy groupBy having skip take limit offset setParameter " +
	"setParameters getOne getOneOrFail getMany getManyAndCount update insert set values " +
	"returning onConflictDoNothing onConflictDoUpdate findFirst findMany $dynamic execute get all"

// pythonPasses lists those of Django and SQLAlchemy.
const pythonPasses = "all filter exclude get first last order_by select_related prefetch_related annotate alias distinct only defer using none " +
	"create get_or_create update_or_create iterator latest earliest select_for_update reverse values values_list union order " +
	"aget afirst alast acreate aget_or_create aiterator filter_by where join outerjoin options limit offset group_by having unique one " +
	"one_or_none scalar scalars scalar_one scalar_one_or_none get_or_404 first_or_404 fetchone fetchall with_for_update returning select update delete insert"

func (t *tracer) pythonCall(call *lang.Call) (traced, bool) {
	switch {
	case call.Name == "get_user_model":
		return traced{ref: ref{Model: djangoUser}}, true
	case call.Name == "Table" && strings.Contains(call.Callee.Outside, "sqlalchemy"):
		return traced{ref: ref{Model: call.Result.Origin()}}, true
	case call.Name == "save" && call.Receiver != nil && call.Receiver.Type().ID != "":
		// A form or a serializer yields the row that it has saved.
		return traced{ref: ref{Model: rowsKey(call.Receiver.Type().ID)}}, true
	case isOneOf(call.Name, "get_queryset get_object") && call.Receiver != nil:
		class := call.From[:max(0, strings.LastIndexByte(call.From, '.'))]
		return traced{ref: ref{Model: rowsKey(class)}, chained: call.Name == "get_queryset"}, true
	case isOneOf(call.Name, "query select update delete insert") && t.libraries&alchemy != 0 && len(call.Args) > 0 && call.Args[0].Name == "":
		// A query of one attribute is still a query of its model.
		if found, ok := t.first(call.Arg(0)); ok {
			return traced{ref: ref{Model: found.Model}}, true
		}
	case isOneOf(call.Name, "get get_one get_or_404") && isClass(call.Arg(0)),
		isOneOf(call.Name, "get_object_or_404 get_list_or_404 aget_object_or_404 aliased exec execute scalar scalars first_or_404 one_or_404 list sorted") && len(call.Args) > 0:
		return t.first(call.Arg(0))
	}
	found, ok := t.first(call.Receiver)
	passes := isOneOf(call.Name, pythonPasses)
	if !ok || !passes && (!found.chained || isOneOf(call.Name, "count exists aggregate in_bulk")) {
		return traced{}, false
	}
	found.chained = found.chained && !strings.Contains(call.Name, "get") && !isOneOf(call.Name, "first last create latest earliest afirst alast acreate")
	return found, true
}
