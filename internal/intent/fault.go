package intent

import (
	"fmt"
	"strings"
)

// A Fault is something wrong with an intent.
type Fault struct {
	// Path is the intent's file. It is empty for an intent that is being submitted.
	Path string `json:"path,omitempty"`
	// Field is empty if the fault is with the whole.
	Field string `json:"field,omitempty"`
	// Message gives the cause and the mend.
	Message string `json:"message"`
}

func (f Fault) Error() string {
	text := f.Message
	for _, place := range []string{f.Field, f.Path} {
		if place != "" {
			text = place + ": " + text
		}
	}
	return text
}

// Faults is the error for an intent that is refused.
type Faults []Fault

func (fs Faults) Error() string {
	const most = 20
	if len(fs) == 1 {
		return fs[0].Error()
	}
	var text strings.Builder
	fmt.Fprintf(&text, "the intent has %d faults:", len(fs))
	for _, f := range fs[:min(len(fs), most)] {
		text.WriteString("\n  " + f.Error())
	}
	if len(fs) > most {
		fmt.Fprintf(&text, "\n  and %d more", len(fs)-most)
	}
	return text.String()
}

// Add notes a fault of a field, which is a Field or a name.
func (fs *Faults) Add(field any, format string, args ...any) {
	*fs = append(*fs, Fault{Field: fmt.Sprint(field), Message: fmt.Sprintf(format, args...)})
}

// Err returns the faults, or nil if there are none.
func (fs Faults) Err() error {
	if len(fs) == 0 {
		return nil
	}
	return fs
}
