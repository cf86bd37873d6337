package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"ripple": main})
}

// TestScript runs each scenario with the real program, git and SQLite, in a folder and a home of its own.
func TestScript(t *testing.T) {
	cache := t.TempDir()
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.Getenv("TMPDIR"), "home")
			env.Setenv("HOME", home)
			env.Setenv("RIPPLE_CACHE_DIR", cache)
			env.Setenv("RIPPLE_PANIC", "1")
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			if err := os.MkdirAll(home, 0o755); err != nil {
				return err
			}
			return os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gitConfig), 0o644)
		},
	})
}

const gitConfig = `[user]
	name = Test
	email = test@example.com
[init]
	defaultBranch = main
`
