// Package term writes text for people, in colour where that is wanted.
package term

import (
	"fmt"
	"io"
	"reflect"
	"strings"
	"unicode"
)

// A Printer writes lines. Whatever comes from a repository goes through its arguments, where it
// cannot move the cursor or change the colour.
type Printer struct {
	Out   io.Writer
	Color bool
}

// A Style is a terminal's code for a look.
type Style string

// The styles.
const (
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "1;31"
	Green  Style = "32"
	Yellow Style = "1;33"
	Blue   Style = "1;34"
)

// Styled is text that is ready to print.
type Styled string

// Style returns the text in a style.
func (p *Printer) Style(style Style, text string) Styled {
	if text = Clean(text); !p.Color || text == "" {
		return Styled(text)
	}
	return Styled("\x1b[" + string(style) + "m" + text + "\x1b[0m")
}

// Line writes one line, formatted as by fmt.Printf.
func (p *Printer) Line(format string, args ...any) {
	for i, arg := range args {
		if _, ready := arg.(Styled); !ready && reflect.ValueOf(arg).Kind() == reflect.String {
			args[i] = Clean(reflect.ValueOf(arg).String())
		}
	}
	fmt.Fprintln(p.Out, strings.TrimRight(fmt.Sprintf(format, args...), " "))
}

// Clean replaces the control characters in text, except tabs and line ends.
func Clean(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' && r != '\n' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Count returns a number with its noun: "1 file", "2 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
