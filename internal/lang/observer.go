package lang

import (
	"iter"
	"strings"
)

// An Observer finds the data and requirements in code, whatever its language. Resolvers know
// languages and no libraries; observers know libraries and no syntax. Every field is optional.
type Observer struct {
	// Extracted sees each file after extraction, with its nodes and comments.
	Extracted func(file *File, out *Facts)
	// Text sees each outermost string expression that folds to more than one word, with the id of
	// the node that holds it.
	Text func(s *Scope, from string, text Text)
	// Calls lists the values of Call.Name that Call wants to see. It sees every call for "*".
	Calls []string
	Call  func(s *Scope, call *Call)
	// Class sees each class, struct and interface, and each alias of an object type.
	Class func(s *Scope, class Class)
	// Accesses may range over those of a file whose language lets a value lack a type.
	Accesses func(s *Scope, accesses iter.Seq[Access])
	// Open is for an observer that needs a whole file at once. It returns nil to pass the file by.
	Open func(s *Scope) Reader
}

// A Reader sees every call, function and class of one file, and then its end. By then, expressions
// are spent and the file has all its edges.
type Reader interface {
	Call(call *Call)
	Function(function Function)
	Class(class Class)
	Close()
}

// Observers hands what a resolver finds to each observer that wants it.
type Observers struct {
	all    []*Observer
	byCall map[string][]*Observer
	// readers holds those of the file that is being shown.
	readers []Reader
}

// NewObservers returns the observers as one.
func NewObservers(all []*Observer) Observers {
	byCall := map[string][]*Observer{}
	for _, o := range all {
		for _, name := range o.Calls {
			byCall[name] = append(byCall[name], o)
		}
	}
	return Observers{all: all, byCall: byCall}
}

// Show runs the work in which a resolver shows the scope's file, between the readers' start and end.
func (s *Scope) Show(work func()) {
	for _, o := range s.observers.all {
		if o.Open != nil {
			if reader := o.Open(s); reader != nil {
				s.observers.readers = append(s.observers.readers, reader)
			}
		}
	}
	work()
	for _, reader := range s.observers.readers {
		reader.Close()
	}
}

// Text shows a string expression, unless it is a single word.
func (os *Observers) Text(s *Scope, from string, text Text) {
	if !strings.ContainsAny(text.Value, " \t\n") {
		return
	}
	for _, o := range os.all {
		if o.Text != nil {
			o.Text(s, from, text)
		}
	}
}

// Wants reports whether a call of that name is worth describing.
func (os *Observers) Wants(name string) bool {
	return len(os.byCall[name])+len(os.byCall["*"])+len(os.readers) > 0
}

// Call shows a call.
func (os *Observers) Call(s *Scope, call *Call) {
	for _, name := range [...]string{call.Name, "*"} {
		for _, o := range os.byCall[name] {
			o.Call(s, call)
		}
	}
	for _, reader := range os.readers {
		reader.Call(call)
	}
}

// Function shows a function.
func (os *Observers) Function(function Function) {
	for _, reader := range os.readers {
		reader.Function(function)
	}
}

// Class shows a class.
func (os *Observers) Class(s *Scope, class Class) {
	for _, o := range os.all {
		if o.Class != nil {
			o.Class(s, class)
		}
	}
	for _, reader := range os.readers {
		reader.Class(class)
	}
}
