package files

import (
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
)

const ruleCommand = "the pipeline's command gives the name"

// An option is one call of argparse's add_argument.
type option struct {
	// Name is the attribute that holds it. Flags is empty for a positional one.
	Name    string
	Flags   []string
	Default value
}

// optionTopic holds a script's options in their order, under its path.
const optionTopic lang.Topic[option] = "files/option"

func (d *describer) recordOption(c *lang.Call) {
	o := option{Default: d.value(c.Arg(-1, "default"))}
	for _, arg := range c.Args {
		spelt := textOf(arg.Expr)
		if arg.Name == "" && strings.HasPrefix(spelt, "-") {
			o.Flags = append(o.Flags, spelt)
		}
		if arg.Name == "dest" || arg.Name == "" && (o.Name == "" || strings.HasPrefix(spelt, "--")) {
			o.Name = strings.ReplaceAll(strings.TrimLeft(spelt, "-"), "-", "_")
		}
	}
	optionTopic.Export(&d.scope.Facts, d.scope.Path, o)
}

// commandLines returns a script's words or options as a list, once for each step that runs it.
func (f *flow) commandLines(v value, in *frame) []fact {
	runs := lookup(f.scope, runTopic, v.Text)
	if len(runs) == 0 {
		runs = []Run{{}}
	}
	var lists []fact
	for _, run := range runs {
		members := f.parseOptions(v.Text, run)
		if v.Kind == argv {
			members = []value{{}}
			if !isPython(v.Text) && !isGo(v.Text) { // Node counts itself too
				members = []value{{}, {}}
			}
			for _, word := range run.Args {
				members = append(members, value{Kind: commandWord, Text: word})
			}
		}
		if members != nil {
			lists = append(lists, fact{members: members, in: in})
		}
	}
	return lists
}

func (f *flow) parseOptions(script string, run Run) []value {
	var members []value
	position := 0
	for _, o := range lookup(f.scope, optionTopic, script) {
		word := run.option(o.Flags...)
		if len(o.Flags) == 0 {
			word = run.operand(position)
			position++
		}
		given := o.Default
		if word != "" {
			given = value{Kind: commandWord, Text: word}
		}
		members = append(members, value{Kind: named, Text: o.Name, Of: []value{given}})
	}
	return members
}

// commandOption returns what steps pass for a parameter of main, as click and typer fill it in.
func (f *flow) commandOption(function, name string, position int, in *frame) []fact {
	if !strings.HasSuffix(function, "#main") {
		return nil
	}
	var words []fact
	for _, run := range lookup(f.scope, runTopic, fileOf(function)) {
		word := run.option("--"+name, "--"+strings.ReplaceAll(name, "_", "-"))
		if word == "" {
			word = run.operand(position)
		}
		if word != "" {
			words = append(words, fact{text: word, in: in, rule: ruleCommand})
		}
	}
	return words
}

// option returns the value of the first of the flags that the command has, or "".
func (r Run) option(flags ...string) string {
	for i, word := range r.Args {
		if flag, attached, ok := strings.Cut(word, "="); ok && slices.Contains(flags, flag) {
			return attached
		} else if slices.Contains(flags, word) && i+1 < len(r.Args) {
			return r.Args[i+1]
		}
	}
	return ""
}

// operand returns the word at a position among those that are no flag and follow none, or "".
func (r Run) operand(position int) string {
	for i, word := range r.Args {
		isValue := i > 0 && strings.HasPrefix(r.Args[i-1], "-") && !strings.Contains(r.Args[i-1], "=")
		if !isValue && !strings.HasPrefix(word, "-") {
			if position--; position < 0 {
				return word
			}
		}
	}
	return ""
}
