package githook

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Lefthook writes the hooks anew whenever its settings change, and runs none that it finds there.
// So its settings are made to extend this file, which has Ripple's hooks in its terms.
func (s site) lefthookJobs() string { return path.Join(s.folder, ".ripple/lefthook.yml") }

// lefthookSettings returns the path of lefthook's main file, or "".
func (s site) lefthookSettings() string {
	for _, stem := range []string{"lefthook", ".lefthook", ".config/lefthook"} {
		for _, extension := range []string{".yml", ".yaml", ".toml", ".json", ".jsonc"} {
			path := filepath.Join(s.top, stem+extension)
			if _, err := os.Lstat(path); err == nil && !s.bare {
				return path
			}
		}
	}
	return ""
}

func (s site) extendLefthook(report *Report) error {
	path, lefthookJobs := s.lefthookSettings(), s.lefthookJobs()
	if path == "" {
		return nil
	}
	// Through the root, since a repository could commit a link in place of either file.
	root, err := os.OpenRoot(s.top)
	if err != nil {
		return err
	}
	defer root.Close()
	jobs := "# Written by `ripple hooks install`.\n"
	for _, h := range hooksOf(false) {
		run := "if command -v ripple >/dev/null; then " + h.call("ripple", s.folder) + "; fi"
		jobs += fmt.Sprintf("%s:\n  commands:\n    %q:\n      run: %q\n", h.name, strings.TrimSpace("ripple "+s.folder), run)
	}
	if err := root.MkdirAll(filepath.Dir(lefthookJobs), 0o777); err != nil {
		return err
	}
	if err := root.WriteFile(lefthookJobs, []byte(jobs), 0o666); err != nil {
		return err
	}
	report.Files = append(report.Files, lefthookJobs)

	text, err := root.ReadFile(s.show(path))
	if err != nil {
		return err
	}
	extended, ok := s.withExtends(string(text))
	if !ok {
		report.Notes = append(report.Notes, fmt.Sprintf("Add %s to `extends` in %s; until then, `lefthook install` takes Ripple's hooks away.", lefthookJobs, s.show(path)))
		return nil
	}
	report.Files = append(report.Files, s.show(path))
	report.Notes = append(report.Notes, fmt.Sprintf("Commit %s and %s, so that other work trees and clones run these hooks too.", s.show(path), lefthookJobs))
	return root.WriteFile(s.show(path), []byte(extended), 0)
}

// withExtends adds one line to YAML in block style, and leaves the rest as it was written.
func (s site) withExtends(text string) (extended string, ok bool) {
	lefthookJobs, tag := s.lefthookJobs(), string(s.tag())
	if strings.Contains(text, lefthookJobs) {
		return text, true
	}
	var settings struct{ Extends yaml.Node }
	if yaml.Unmarshal([]byte(text), &settings) != nil {
		return "", false
	}
	lines := slices.Collect(strings.Lines(text))
	switch list := settings.Extends; {
	case list.IsZero() && (text == "" || strings.HasSuffix(text, "\n")):
		extended = text + "extends: [" + lefthookJobs + "]" + tag
	case list.IsZero():
		extended = text + "\nextends: [" + lefthookJobs + "]" + tag
	case list.Kind == yaml.SequenceNode && list.Style != yaml.FlowStyle:
		extended = strings.Join(slices.Insert(lines, list.Line-1, strings.Repeat(" ", list.Column-1)+"- "+lefthookJobs+tag), "")
	}
	var result struct{ Extends []string }
	return extended, yaml.Unmarshal([]byte(extended), &result) == nil && slices.Contains(result.Extends, lefthookJobs)
}

func (s site) retractLefthook(report *Report) error {
	path, lefthookJobs := s.lefthookSettings(), s.lefthookJobs()
	if rest, had, err := s.tag().readWithout(path); err != nil {
		return err
	} else if had {
		if err := os.WriteFile(path, []byte(rest), 0); err != nil {
			return err
		}
		report.Files = append(report.Files, s.show(path))
	}
	if text, _ := os.ReadFile(path); strings.Contains(string(text), lefthookJobs) {
		report.Notes = append(report.Notes, fmt.Sprintf("Take %s out of `extends` in %s.", lefthookJobs, s.show(path)))
	}
	if jobs := filepath.Join(s.top, lefthookJobs); s.owns(filepath.Dir(jobs)) && os.Remove(jobs) == nil {
		report.Files = append(report.Files, lefthookJobs)
	}
	return nil
}
