package pipeline

import (
	"path"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/graph"
	"github.com/ripple-graph/ripple/internal/lang"
)

// maxSteps bounds what pattern rules and loops may make of one file.
const maxSteps = 2000

type makefile struct {
	variables
	rules []*rule
}

type rule struct {
	targets       []string
	prerequisites []word
	recipe        []word
	line, end     int
	stem          string
	// grouped means that one run of the recipe makes all the targets.
	grouped bool
}

func (r *rule) isPattern() bool { return strings.Contains(r.targets[0], "%") }

func readMakefile(s *lang.Scope, file *lang.File) {
	budget := maxExpansion
	m := &makefile{variables: variables{s, map[string]string{"CURDIR": ".", "PWD": "."}, &budget}}
	m.parse(strings.Split(string(file.Text), "\n"))
	m.instantiate()
	m.addSteps()
	if budget <= 0 {
		s.Partial(0, "its variables expand to more than %d MB, so later rules are not traced", maxExpansion>>20)
	}
}

func (m *makefile) parse(lines []string) {
	var current *rule
	defining := false
	for i := 0; i < len(lines); i++ {
		number, start := i+1, i
		for strings.HasSuffix(lines[i], `\`) && i+1 < len(lines) {
			i++
		}
		line := strings.ReplaceAll(strings.Join(lines[start:i+1], "\n"), "\\\n", " ")
		text, _, _ := strings.Cut(strings.TrimSpace(line), "#")
		switch keyword, rest, _ := strings.Cut(text, " "); {
		case defining || keyword == "define":
			defining = keyword != "endef"
		case strings.HasPrefix(line, "\t") && current != nil:
			current.recipe, current.end = append(current.recipe, word{strings.TrimLeft(text, "@-+"), number}), i+1
		case text == "", slices.Contains([]string{"ifeq", "ifneq", "ifdef", "ifndef", "else", "endif"}, keyword):
		case keyword == "export" || keyword == "override":
			current = m.statement(rest, number, i+1)
		default:
			current = m.statement(text, number, i+1)
		}
	}
}

// statement reads an assignment or the head of a rule, which it returns.
func (m *makefile) statement(text string, line, end int) *rule {
	at := indexOutside(text, ":=")
	if at == len(text) {
		return nil
	}
	if equals := at + len(text[at:]) - len(strings.TrimLeft(text[at:], ":")); strings.HasPrefix(text[equals:], "=") {
		name := strings.TrimRight(text[:at], "?+!")
		m.assign(strings.TrimSpace(name), text[len(name):equals+1], strings.TrimSpace(text[equals+1:]))
		return nil
	}
	targets, grouped := strings.CutSuffix(text[:at], "&")
	rest, command, inline := strings.Cut(strings.TrimLeft(text[at:], ":"), ";")
	r := &rule{targets: strings.Fields(m.expand(targets)), line: line, end: end, grouped: grouped}
	if len(r.targets) == 0 || indexOutside(rest, "=") < len(rest) {
		return nil
	}
	// What follows a bar only has to exist.
	rest, _, _ = strings.Cut(m.expand(rest), "|")
	if pattern, prerequisites, static := strings.Cut(rest, ":"); static {
		// The listed targets become goals of a pattern rule.
		m.rules = append(m.rules, &rule{targets: []string{".GOALS"}, prerequisites: m.paths(strings.Join(r.targets, " "), line)})
		r.targets, rest = []string{strings.TrimSpace(pattern)}, prerequisites
	}
	if r.prerequisites = m.paths(rest, line); inline {
		r.recipe = []word{{command, line}}
	}
	m.rules = append(m.rules, r)
	return r
}

func (m *makefile) paths(list string, line int) []word {
	var words []word
	for name := range strings.FieldsSeq(list) {
		if strings.Contains(name, "*") {
			name = m.wildcard(name)
		}
		for name := range strings.FieldsSeq(name) {
			words = append(words, word{name, line})
		}
	}
	return words
}

// instantiate replaces the pattern rules by a rule for each file that one of them can make: those
// that other rules ask for or, if there are none, those whose sources exist.
func (m *makefile) instantiate() {
	var patterns, explicit []*rule
	made := map[string]bool{}
	for _, r := range m.rules {
		if r.isPattern() {
			patterns = append(patterns, r)
			continue
		}
		explicit = append(explicit, r)
		for _, target := range r.targets {
			made[target] = made[target] || len(r.recipe) > 0
		}
	}
	used := map[*rule]bool{}
	apply := func(pattern *rule, goal string) {
		stem, ok := stemOf(pattern.targets[0], goal)
		if !ok || made[goal] || len(pattern.recipe) == 0 || pattern.targets[0] == "%" || len(explicit) >= maxSteps {
			return
		}
		r := pattern.withStem(stem)
		// Of several patterns for one goal, make takes the one whose source it has or can make.
		rivals := slices.ContainsFunc(patterns, func(other *rule) bool { return other != pattern && other.targets[0] == pattern.targets[0] })
		if len(r.prerequisites) > 0 && (rivals || m.exists(goal) || pattern.feedsItself()) && !m.canHave(r.prerequisites[0].Text, made, patterns, pattern) {
			return
		}
		explicit, made[goal], used[pattern] = append(explicit, r), true, true
	}
	for i := 0; i < len(explicit); i++ {
		for _, goal := range explicit[i].prerequisites {
			for _, pattern := range patterns {
				apply(pattern, goal.Text)
			}
		}
	}
	for _, pattern := range patterns {
		if used[pattern] || len(pattern.prerequisites) == 0 {
			continue
		}
		first := pattern.prerequisites[0].Text
		for source := range strings.FieldsSeq(m.wildcard(strings.Replace(first, "%", "*", 1))) {
			if stem, ok := stemOf(first, source); ok && stem != "" {
				apply(pattern, pattern.withStem(stem).targets[0])
			}
		}
	}
	if m.rules = explicit; len(explicit) >= maxSteps {
		m.scope.Partial(0, "pattern rules are traced only up to %d steps", maxSteps)
	}
}

// canHave reports whether a file exists, or has a rule other than the one that asks.
func (m *makefile) canHave(name string, made map[string]bool, patterns []*rule, asking *rule) bool {
	return made[name] || m.exists(name) || slices.ContainsFunc(patterns, func(other *rule) bool {
		_, matches := stemOf(other.targets[0], name)
		return matches && other.targets[0] != asking.targets[0] && other.targets[0] != "%"
	})
}

// feedsItself reports whether a pattern rule's source fits its own target, as in %.csv: %.raw.csv.
func (r *rule) feedsItself() bool {
	_, fits := stemOf(r.targets[0], r.prerequisites[0].Text)
	return fits
}

func (r *rule) withStem(stem string) *rule {
	instance := &rule{recipe: r.recipe, line: r.line, end: r.end, stem: stem, grouped: true}
	for _, target := range r.targets {
		instance.targets = append(instance.targets, strings.Replace(target, "%", stem, 1))
	}
	for _, p := range r.prerequisites {
		instance.prerequisites = append(instance.prerequisites, word{strings.Replace(p.Text, "%", stem, 1), p.Line})
	}
	return instance
}

func (m *makefile) exists(name string) bool {
	return m.scope.Exists(path.Join(path.Dir(m.scope.Path), name))
}

func (m *makefile) addSteps() {
	// Rules without a recipe add prerequisites to the one that has it.
	extra := map[string][]word{}
	stepOf := map[string]string{}
	for _, r := range m.rules {
		for _, target := range r.targets {
			if len(r.recipe) == 0 {
				extra[target] = append(extra[target], r.prerequisites...)
			} else if stepOf[target] == "" && !strings.Contains(target, lang.Hole) && (strings.Contains(target, "/") || !strings.HasPrefix(target, ".")) {
				if stepOf[target] = target; r.grouped && stepOf[r.targets[0]] != "" {
					stepOf[target] = r.targets[0]
				}
			}
		}
	}
	isFile := func(name string) bool {
		phony := slices.ContainsFunc(extra[".PHONY"], func(w word) bool { return w.Text == name })
		return !phony && (strings.ContainsAny(name, "./") || m.exists(name))
	}
	added := map[string]bool{}
	for _, r := range m.rules {
		for _, target := range r.targets {
			if len(r.recipe) == 0 || stepOf[target] != target || added[target] {
				continue
			}
			added[target] = true
			prerequisites := slices.Concat(r.prerequisites, extra[target])
			st := m.step(r, target, prerequisites, isFile)
			st.add(m.scope)
			for _, p := range prerequisites {
				if !isFile(p.Text) && stepOf[p.Text] != "" {
					m.scope.Exact(st.id(m.scope), graph.DependsOn, graph.CodeID(m.scope.Path, stepOf[p.Text]), p.Line)
				}
			}
		}
	}
}

func (m *makefile) step(r *rule, target string, prerequisites []word, isFile func(string) bool) step {
	st := step{name: target, line: r.line, end: r.end, folder: path.Dir(m.scope.Path)}
	for _, made := range r.targets {
		if isFile(made) && (made == target || r.grouped) {
			st.outputs = append(st.outputs, word{made, r.line})
		}
	}
	var names []string
	for _, p := range prerequisites {
		if names = append(names, p.Text); isFile(p.Text) {
			st.inputs = append(st.inputs, p)
		}
	}
	all := strings.Join(names, " ")
	first, _, _ := strings.Cut(all, " ")
	if strings.Contains(all, lang.Hole) && len(st.outputs) > 0 {
		m.scope.Partial(r.line, "some prerequisites of %s are known only when make runs", target)
	}
	v := m.with(map[string]string{"@": target, "<": first, "^": all, "+": all, "?": all, "*": r.stem})
	for _, command := range r.recipe {
		st.commands = append(st.commands, word{v.expand(command.Text), command.Line})
	}
	return st
}
