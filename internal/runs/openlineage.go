package runs

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ripple-graph/ripple/internal/redact"
	"github.com/ripple-graph/ripple/internal/source"
)

// maxEventBytes bounds one file of events, which is read whole.
const maxEventBytes = 256 << 20

// An event is the part of an OpenLineage run event or job event that tells of data.
type event struct {
	EventType, EventTime string
	Run                  struct{ RunID string }
	Job                  struct{ Namespace, Name string }
	Inputs, Outputs      []reported
}

type reported struct {
	Namespace, Name string
	Facets          struct {
		ColumnLineage struct {
			Fields map[string]struct {
				InputFields []struct{ Namespace, Name, Field string }
			}
		}
	}
}

// An Import is what a set of OpenLineage events says.
type Import struct {
	// Runs holds the latest completed run of each job, by name.
	Runs   []Run
	Events int
	// Unfinished counts the runs that failed or have no COMPLETE event.
	Unfinished int
}

// ReadOpenLineage reads the events in a file, or in the files of a folder, for the project at root.
func ReadOpenLineage(root, from string) (Import, error) {
	events, err := eventsAt(from)
	if err != nil {
		return Import{}, err
	}
	// A run's datasets may be spread over its events.
	started, completed := map[[2]string]*Run{}, map[[2]string]bool{}
	for _, e := range events {
		if e.Job.Name == "" { // an event about a dataset alone
			continue
		}
		name := nameOf(redact.Text(strings.TrimPrefix(e.Job.Namespace+"/"+e.Job.Name, "/")))
		key := [2]string{name, cmp.Or(e.Run.RunID, e.EventTime)}
		if started[key] == nil {
			started[key] = &Run{Name: name}
		}
		run := started[key]
		run.Reads, run.Writes = addDatasets(root, run.Reads, e.Inputs), addDatasets(root, run.Writes, e.Outputs)
		if strings.EqualFold(e.EventType, "COMPLETE") || e.EventType == "" {
			run.At, completed[key] = timeOf(e.EventTime), true
		}
	}
	if len(started) == 0 {
		return Import{}, fmt.Errorf("%s holds no OpenLineage events; each needs a job with a name", from)
	}
	latest := map[string]Run{}
	for _, key := range slices.SortedFunc(maps.Keys(completed), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		if run := started[key]; !run.At.Before(latest[run.Name].At) && len(run.Reads)+len(run.Writes) > 0 {
			latest[run.Name] = *run
		}
	}
	byName := slices.SortedFunc(maps.Values(latest), func(a, b Run) int { return cmp.Compare(a.Name, b.Name) })
	return Import{byName, len(events), len(started) - len(completed)}, nil
}

// timeOf takes a time without a zone, as some producers write it, for UTC.
func timeOf(text string) time.Time {
	at, err := time.Parse(time.RFC3339, text)
	if err != nil {
		at, _ = time.Parse(time.RFC3339, text+"Z") // an event with no time is older than any other
	}
	return at.UTC()
}

func eventsAt(from string) (events []event, err error) {
	if from, err = filepath.EvalSymlinks(from); err != nil {
		return nil, err
	}
	err = filepath.WalkDir(from, func(file string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() || file != from && !slices.Contains([]string{".json", ".jsonl", ".ndjson"}, strings.ToLower(filepath.Ext(file))) {
			return err
		}
		more, err := eventsIn(file)
		if events = append(events, more...); err != nil {
			return fmt.Errorf("read %s: %w", file, err)
		}
		return nil
	})
	return events, err
}

// eventsIn reads a series of events, or of lists of them.
func eventsIn(file string) ([]event, error) {
	if info, err := os.Stat(file); err == nil && info.Size() > maxEventBytes {
		return nil, fmt.Errorf("it is larger than %d MB; split it into files in one folder", maxEventBytes>>20)
	}
	text, err := os.ReadFile(file)
	if err == nil {
		text, err = source.Decode(text)
	}
	var events []event
	for decoder := json.NewDecoder(bytes.NewReader(text)); err == nil; {
		rest := bytes.TrimLeft(text[decoder.InputOffset():], " \t\n")
		var more []event
		if bytes.HasPrefix(rest, []byte("[")) {
			err = decoder.Decode(&more)
		} else {
			more = make([]event, 1)
			err = decoder.Decode(&more[0])
		}
		if errors.Is(err, io.EOF) {
			return events, nil
		} else if err != nil {
			return nil, fmt.Errorf("what starts on line %d is no OpenLineage event in JSON: %w", 1+bytes.Count(text[:len(text)-len(rest)], []byte("\n")), err)
		}
		events = append(events, more...)
	}
	return nil, err
}

func addDatasets(root string, known []Dataset, more []reported) []Dataset {
	for _, r := range more {
		d := datasetOf(root, r.Namespace, r.Name)
		fields := r.Facets.ColumnLineage.Fields
		for _, column := range slices.Sorted(maps.Keys(fields)) {
			for _, input := range fields[column].InputFields {
				d.Lineage = append(d.Lineage, Origin{column, datasetOf(root, input.Namespace, input.Name), input.Field})
			}
		}
		if i := slices.IndexFunc(known, d.is); i < 0 && r.Name != "" {
			known = append(known, d)
		} else if i >= 0 && d.Lineage != nil {
			known[i] = d
		}
	}
	return known
}

// datasetOf makes a local file one of the repository if its path leads there. A job that ran on
// another machine has the repository in another folder, so the end of the path may do.
func datasetOf(root, namespace, name string) Dataset {
	if scheme, _, _ := strings.Cut(namespace, ":"); scheme == "file" {
		file := path.Clean(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "file://"))
		if inside := strings.TrimPrefix(file, filepath.ToSlash(root)+"/"); filepath.IsLocal(inside) {
			return Dataset{Name: inside}
		}
		for _, end, _ := strings.Cut(file, "/"); strings.Contains(end, "/"); _, end, _ = strings.Cut(end, "/") {
			if _, err := os.Stat(filepath.Join(root, end)); err == nil && filepath.IsLocal(end) {
				return Dataset{Name: end}
			}
		}
	}
	return Dataset{Namespace: redact.Text(cmp.Or(namespace, "default")), Name: name}
}
