package orm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/data/sql"
	"github.com/ripple-graph/ripple/internal/lang"
)

// djangoUser is the key of the project's model of users, be that its own or Django's.
const djangoUser = "django:AUTH_USER_MODEL"

// djangoKey returns the key of a model that a string names: "Book" or "shop.Book".
func djangoKey(name string) string { return "django:" + strings.ToLower(name) }

// rowsKey returns the key of the model whose rows a view or an admin class shows.
func rowsKey(class string) string { return class + "/rows" }

func djangoClass(s *lang.Scope, class lang.Class) {
	if !isDjangoModel(class) {
		djangoOptions(s, class)
		return
	}
	if isAbstract(class) {
		return
	}
	meta := class.Nested("Meta")
	app := cmp.Or(text(attribute(meta, "app_label").Value), djangoApp(s.Path))
	m := model{ID: class.ID(), Line: class.Line(), Keys: []string{djangoKey(class.Name()), djangoKey(app + "." + class.Name()), namedKey(snake(class.Name()))}}
	if spelt := attribute(meta, "db_table"); isText(spelt.Value) {
		m.Table, m.Line = tableName(strings.ReplaceAll(text(spelt.Value), `"`, "")), spelt.Line
	} else if !isTrue(attribute(meta, "proxy").Value) {
		m.Table, m.Rule = sql.TableName{Name: strings.ToLower(app + "_" + class.Name())}, "Django's table name"
	}
	flattened := withBases(class, func(base lang.Class) bool {
		concrete := isDjangoModel(base) && !isAbstract(base)
		if concrete {
			m.Parent = base.ID()
		}
		return concrete
	})
	if m.Parent == "" {
		m.addDjangoDefaults(class)
	}
	for _, c := range flattened {
		m.addMethods(c)
		for _, f := range c.Fields() {
			m.addDjangoField(s, class, f, c.ID() != class.ID())
		}
	}
	m.offer(s)
	if meta != nil {
		for _, f := range meta.Fields() {
			if isOneOf(f.Name, "ordering unique_together index_together indexes constraints get_latest_by order_with_respect_to") {
				use{ref: ref{Model: m.ID}, From: f.ID, Names: djangoNames(f.ID, f.Value, true, 0)}.offer(s)
			}
		}
	}
}

// isDjangoModel also knows a model by its fields, since its base may come from any package.
func isDjangoModel(class lang.Class) bool {
	return inherits(class, func(base string) bool {
		return strings.HasPrefix(base, "django.") && (strings.HasSuffix(base, "models.Model") || isUserBase(base))
	}) || len(class.Bases()) > 0 && inherits(class, func(base string) bool { return strings.HasSuffix(base, "Model") }) &&
		slices.ContainsFunc(class.Fields(), func(f lang.Field) bool {
			call := callOf(f.Value)
			return call != nil && strings.HasPrefix(call.Callee.Outside, "django.db.")
		})
}

func isUserBase(base string) bool { return isOneOf(lastName(base), "AbstractUser AbstractBaseUser") }

func isAbstract(class lang.Class) bool {
	return isTrue(attribute(class.Nested("Meta"), "abstract").Value)
}

// djangoApp returns the default label of the application: the folder of models.py or of models/.
func djangoApp(file string) string {
	folder := path.Dir(file)
	if above, _, ok := strings.Cut(file, "/models/"); ok {
		folder = above
	}
	return strings.TrimPrefix(path.Base(folder), ".")
}

// addDjangoDefaults adds the fields that Django's own base classes bring.
func (m *model) addDjangoDefaults(class lang.Class) {
	columns := "id"
	if inherits(class, isUserBase) {
		m.Keys = append(m.Keys, djangoUser)
		columns += " password last_login"
	}
	if inherits(class, func(base string) bool { return lastName(base) == "AbstractUser" }) {
		columns += " username first_name last_name email is_staff is_active is_superuser date_joined"
	}
	for name := range strings.FieldsSeq(columns) {
		m.add(field{Name: name, Column: name})
	}
	m.add(field{Name: "pk"})
}

func (m *model) addDjangoField(s *lang.Scope, class lang.Class, declared lang.Field, inherited bool) {
	call := callOf(declared.Value)
	if call == nil {
		return
	}
	f := field{ID: declared.ID, Name: declared.Name, Line: declared.Line, Inherited: inherited}
	column := text(option(call.Args, "db_column"))
	switch kind := call.Name; {
	case kind == "as_manager" || kind == "" || strings.HasSuffix(kind, "Manager"):
		m.add(field{Name: f.Name, Target: m.ID})
		for _, manager := range managerClasses(call) {
			standFor(s, manager, m.ID)
		}
		return
	case kind == "GenericForeignKey":
	case strings.HasSuffix(kind, "ManyToManyField"), strings.HasSuffix(kind, "ForeignKey"), strings.HasSuffix(kind, "OneToOneField"):
		f.Target = m.djangoTarget(s, call.Arg(0, "to"))
		own := strings.ToLower(class.Name())
		related := strings.ReplaceAll(text(option(call.Args, "related_name")), "%(class)s", own)
		f.Reverse = cmp.Or(text(option(call.Args, "related_query_name")), related, own)
		if accessor := cmp.Or(related, own+"_set"); accessor != f.Reverse {
			models.Export(&s.Facts, reverseKey(f.Target, accessor), model{ID: m.ID})
		}
		if !strings.HasSuffix(kind, "ManyToManyField") {
			f.Column, f.Type = cmp.Or(column, f.Name+"_id"), kind
			m.add(field{Name: f.Name + "_id", Column: f.Column, Type: kind, Line: f.Line})
		}
	case strings.HasSuffix(kind, "Field"):
		f.Column, f.Type = cmp.Or(column, f.Name), kind
	default:
		return
	}
	if isTrue(option(call.Args, "primary_key")) {
		m.Fields = slices.DeleteFunc(m.Fields, func(old field) bool { return old.Name == "id" && old.ID == "" })
	}
	m.add(f)
}

// managerClasses returns the repository's classes in Manager(), QuerySet.as_manager() or Manager.from_queryset(QuerySet)().
func managerClasses(call *lang.Call) (ids []string) {
	for _, e := range []lang.Expr{call.Result, call.Receiver, call.Arg(0)} {
		if e != nil && e.Type().ID != "" {
			ids = append(ids, e.Type().ID)
		}
	}
	return ids
}

func (m *model) djangoTarget(s *lang.Scope, to lang.Expr) string {
	switch name := text(to); {
	case to == nil:
		return ""
	case name == "self":
		return m.ID
	case nameOf(to) == "AUTH_USER_MODEL" || name == "auth.User":
		return djangoUser
	case name != "":
		return djangoKey(name)
	}
	found, _ := trace(s, to)
	return found.Model
}

// djangoSettings lists the attributes in which a form, a serializer, a filter, a view or an admin class names fields.
const djangoSettings = "fields exclude read_only_fields readonly_fields list_display list_display_links list_editable list_filter " +
	"list_select_related search_fields ordering ordering_fields filterset_fields filter_horizontal filter_vertical raw_id_fields " +
	"autocomplete_fields date_hierarchy lookup_field slug_field fieldsets add_fieldsets widgets labels help_texts extra_kwargs " +
	"prepopulated_fields django_get_or_create"

// djangoOptions reads a class that is about a model.
func djangoOptions(s *lang.Scope, class lang.Class) {
	subject := ref{Model: rowsKey(class.ID())}
	for _, c := range withBases(class, nil) {
		about := []lang.Expr{attribute(c, "queryset").Value, attribute(c, "model").Value, attribute(c.Nested("Meta"), "model").Value}
		for _, decorator := range c.Decorators() {
			if decorator != nil && decorator.Name == "register" {
				about = append(about, decorator.Arg(0))
			}
		}
		if found, ok := newTracer(django).first(about...); ok && found.Path == nil {
			subject = found.ref
		}
	}
	if subject.Model != rowsKey(class.ID()) {
		standFor(s, rowsKey(class.ID()), subject.Model)
	}
	meta := attribute(class.Nested("Meta"), "model").Value != nil
	for _, f := range class.Fields() {
		u := use{ref: subject, From: f.ID}
		switch call := callOf(f.Value); {
		case isOneOf(f.Name, djangoSettings):
			u.Names = djangoNames(f.ID, f.Value, true, 0)
		case !meta || f.Value == nil:
		case call != nil && isText(cmp.Or(option(call.Args, "source"), option(call.Args, "field_name"))):
			u.Names = djangoNames(f.ID, cmp.Or(option(call.Args, "source"), option(call.Args, "field_name")), true, 0)
		default:
			// A form, a serializer or a factory declares its own field for one of the model's.
			u.Names, u.Rule = []name{{Text: f.Name, From: f.ID, Line: f.Line, Operator: true}}, "field of a class whose Meta names the model"
		}
		u.offer(s)
	}
}
