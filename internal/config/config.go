// Package config reads a project's settings from .ripple/config.yaml and the environment.
package config

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/ripple-graph/ripple/internal/source"
)

// File is where the settings are, from the root.
const File = ".ripple/config.yaml"

// MaxSize is the most bytes that a file of settings may have.
const MaxSize = 1 << 20

// Settings is what a project may set; docs/settings.md describes each key.
type Settings struct {
	// Repository tells this repository's ids from those of others.
	Repository string `yaml:"repository"`
	// Services maps a service's name to its folder, to tell apart routes of the same path.
	Services     map[string]string `yaml:"services"`
	Index        Index             `yaml:"index"`
	Requirements Requirements      `yaml:"requirements"`
}

// Index says which files are read.
type Index struct {
	Include     []string `yaml:"include"`
	Exclude     []string `yaml:"exclude"`
	MaxFileSize int64    `yaml:"max_file_size" env:"RIPPLE_MAX_FILE_SIZE,CODE_GRAPH_MAX_FILE_SIZE"`
}

// Requirements says how requirements are recognised.
type Requirements struct {
	// Pattern is a regular expression for their ids. Empty means the built-in one.
	Pattern string `yaml:"pattern"`
}

// Default returns the settings of a project that has made none.
func Default() Settings {
	return Settings{Index: Index{MaxFileSize: 1 << 20}}
}

// Load returns the defaults, overridden by the tree's file and then by the environment.
func Load(tree source.Tree) (Settings, error) {
	settings := Default()
	text, err := source.ReadText(tree, File, MaxSize)
	if err == nil {
		err = Decode(text, &settings)
	}
	if err != nil && !errors.Is(err, source.ErrMissing) {
		return settings, fmt.Errorf("%s: %w", File, err)
	}
	if err := override(&settings); err != nil {
		return settings, err
	}
	if err := settings.validate(); err != nil {
		return settings, fmt.Errorf("%s: %w", File, err)
	}
	return settings, nil
}

func (s *Settings) validate() error {
	for key, globs := range map[string][]string{"index.include": s.Index.Include, "index.exclude": s.Index.Exclude} {
		for _, glob := range globs {
			if glob == "" || !doublestar.ValidatePattern(glob) {
				return fmt.Errorf("%s: %q is not a glob; write one such as vendor or gen/**/*.go", key, glob)
			}
		}
	}
	if s.Index.MaxFileSize < 1 {
		return errors.New("index.max_file_size must be a number of bytes above 0")
	}
	if pattern := s.Requirements.Pattern; pattern != "" {
		if compiled, err := regexp.Compile(pattern); err != nil {
			return fmt.Errorf("requirements.pattern: %w", err)
		} else if compiled.MatchString("") {
			return fmt.Errorf(`requirements.pattern: %q matches the empty text; write one such as REQ-\d+`, pattern)
		}
	}
	return nil
}

// Filter returns the filter of files that the settings describe.
func (s *Settings) Filter() source.Filter {
	return source.Filter{Include: s.Index.Include, Exclude: s.Index.Exclude}
}
