package syntax

// A Definition is a statement that changes the schema.
type Definition interface {
	Node
	definition()
}

type isDefinition struct{}

func (isDefinition) node()       {}
func (isDefinition) definition() {}

// Kind says what sort of object a statement defines.
type Kind string

// The kinds of object.
const (
	Table      Kind = "table"
	View       Kind = "view"
	Index      Kind = "index"
	ForeignKey Kind = "foreign key"
	// Check is any other constraint, or the expression of a generated column.
	Check    Kind = "constraint"
	Policy   Kind = "policy"
	Trigger  Kind = "trigger"
	Function Kind = "function"
)

// A CreateTable defines a table or a view.
type CreateTable struct {
	isDefinition
	Kind        Kind
	Name        Name
	Temporary   bool
	IfNotExists bool
	Columns     []Column
	Rules       []Rule
	// Like lists the tables whose columns this one copies or inherits.
	Like  []Name
	Query *Query
	// Open means that the table has columns that the statement does not spell.
	Open bool
}

// A Column is a column's definition.
type Column struct {
	Ident
	Type string
	// Constraints is the rest of the definition, in lower case and evenly spaced.
	Constraints string
}

// A Rule is an index, a constraint or a policy: something that is attached to a table and names its columns.
type Rule struct {
	Kind Kind
	// Ident has the name that PostgreSQL would give, if the statement gives none.
	Ident
	End  int
	Expr Expr
	// Statement means that the rule is a statement of its own, which names the table at TablePos.
	Statement bool
	TablePos  int
	Primary   bool
	// Target and TargetColumns are what a foreign key refers to.
	Target        Name
	TargetColumns []Ident
}

// An AlterTable changes a table. CREATE INDEX and CREATE POLICY are read as one too.
type AlterTable struct {
	isDefinition
	Table   Name
	Actions []Action
}

// An Action is one change of a table.
type Action struct {
	Verb Verb
	// Old names the column or rule that is changed.
	Old    string
	Column Column
	Rule   Rule
	To     Name
}

// Verb says what an action does.
type Verb int

// The verbs, with the fields of Action that they use.
const (
	AddColumn    Verb = iota // Column
	DropColumn               // Old
	ChangeColumn             // Old, and those parts of Column that change
	AddProperty              // Old, Column.Constraints
	DropProperty             // Old, Column.Constraints
	AddRule                  // Rule
	DropRule                 // Old
	RenameRule               // Old, To
	RenameTable              // To
)

// A Rename renames tables, or an index.
type Rename struct {
	isDefinition
	Kind     Kind
	From, To []Name
}

// A Drop removes objects.
type Drop struct {
	isDefinition
	Kind  Kind
	Names []Name
	// On is the table of an index, a trigger or a policy, where the statement gives it.
	On Name
}

// A Routine defines a function, a procedure or a trigger.
type Routine struct {
	isDefinition
	Kind      Kind
	Name      Name
	Signature string
	// On is a trigger's table, and Head holds the columns and the function that its head names.
	On   Name
	Head Expr
	Body []Statement
}

// A Use makes a schema or database the default one.
type Use struct {
	isDefinition
	Schema string
}
