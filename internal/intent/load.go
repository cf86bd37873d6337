package intent

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/ripple-graph/ripple/internal/git"
	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/source"
)

// InTree is Load for a tree or commit in git's object store, given by its id.
func InTree(ctx context.Context, repo git.Repo, id string) (intents []*Intent, unreadable Faults, err error) {
	tree, err := source.OpenGitTree(ctx, repo, id, source.Filter{Include: []string{source.IntentDir}}, source.IntentDir)
	if err != nil {
		return nil, nil, err
	}
	defer tree.Close()
	return Load(tree, tree.Files)
}

// InFolder is Load for the files of the project at root, committed or not. Outside git, they are the accepted intents.
func InFolder(root string) (intents []*Intent, unreadable Faults, err error) {
	files, err := Files(root)
	if err != nil {
		return nil, nil, err
	}
	return Load(&source.WorkTree{Root: root}, files)
}

// Files lists the files that InFolder reads.
func Files(root string) (files []source.Entry, err error) {
	work, now := source.WorkTree{Root: root}, time.Now()
	children, err := os.ReadDir(filepath.Join(root, filepath.FromSlash(source.IntentDir)))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, child := range children {
		if child.Type().IsRegular() {
			files = append(files, work.Stamp(source.IntentDir+"/"+child.Name(), now))
		}
	}
	return files, err
}

// Load reads the intents among a tree's listed files, in their order. A file that cannot be read
// is skipped and has one fault in unreadable; an error is a failure of the tree itself.
func Load(tree source.Tree, files []source.Entry) (intents []*Intent, unreadable Faults, err error) {
	first, _ := source.Find(files, source.IntentDir+"/")
	end, _ := source.Find(files, source.IntentDir+"0") // "0" follows "/"
	files = files[first:end]
	read, failures := make([]*Intent, len(files)), make([]error, len(files))
	lang.Parallel(len(files), func(i int) { read[i], failures[i] = loadFile(tree, files[i]) })
	for i, failure := range failures {
		_, isMalformed := errors.AsType[Faults](failure)
		_, isUnreadable := errors.AsType[*source.UnreadableError](failure)
		switch {
		case isMalformed || isUnreadable:
			unreadable = append(unreadable, Fault{Path: files[i].Path, Message: lang.OneLine(failure.Error())})
		case failure != nil:
			return nil, nil, fmt.Errorf("read %s: %w", files[i].Path, failure)
		case read[i] != nil:
			intents = append(intents, read[i])
		}
	}
	return intents, unreadable, nil
}

// loadFile returns nil for a file that is not meant as an intent, such as a README.
func loadFile(tree source.Tree, file source.Entry) (*Intent, error) {
	name, ok := NameOf(file.Path)
	switch ext := path.Ext(file.Path); {
	case !ok && path.Dir(file.Path) == source.IntentDir && (ext == ".json" || ext == ".yaml" || ext == ".yml"):
		return nil, Faults{{Message: "only files named *" + Suffix + " count; move it out of this folder and pass it to `ripple intent submit`"}}
	case !ok:
		return nil, nil
	case file.Skip != "":
		return nil, Faults{{Message: file.Skip}}
	}
	text, err := source.ReadText(tree, file.Path, MaxSize)
	if errors.Is(err, source.ErrTooLarge) {
		return nil, Faults{{Message: errTooLarge.Error()}}
	} else if err != nil {
		return nil, err
	}
	return Decode(name, text)
}
