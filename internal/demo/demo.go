// Package demo makes the sample repository of `ripple demo`.
package demo

import (
	"context"
	"embed"
	"io/fs"
	"os"

	"golang.org/x/tools/txtar"

	"github.com/ripple-graph/ripple/internal/git"
)

var (
	//go:embed shop.txtar
	shop []byte
	//go:embed workbooks
	workbooks embed.FS
)

// Write fills an empty folder with the sample, and commits it so that a diff has something to start from.
func Write(ctx context.Context, dir string) error {
	text, err := txtar.FS(txtar.Parse(shop))
	if err != nil {
		return err
	}
	binary, err := fs.Sub(workbooks, "workbooks")
	if err != nil {
		return err
	}
	for _, files := range []fs.FS{text, binary} {
		if err := os.CopyFS(dir, files); err != nil {
			return err
		}
	}
	// The user's own identity, hooks and signing key have no part in this.
	settings := []string{"-c", "user.name=Ripple", "-c", "user.email=demo@example.com", "-c", "commit.gpgsign=false", "-c", "core.hooksPath=" + os.DevNull}
	for _, args := range [][]string{{"init", "--quiet"}, {"add", "--all", "--force"}, append(settings, "commit", "--quiet", "--message=Add the shop")} {
		if _, err := (git.Repo{Dir: dir}).Run(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}
