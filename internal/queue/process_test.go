package queue_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"time"

	"github.com/ripple-graph/ripple/internal/ledger"
	"github.com/ripple-graph/ripple/internal/ledger/ledgertest"
	"github.com/ripple-graph/ripple/internal/ledger/sqlite"
	"github.com/ripple-graph/ripple/internal/queue"
)

// scaled returns full under RIPPLE_TEST_FULL=1, and otherwise a count that keeps the suite quick.
func scaled(quick, full int) int {
	if os.Getenv("RIPPLE_TEST_FULL") != "" {
		return full
	}
	return quick
}

// The processes also race to create the file, and to add the same tasks.
func TestProcessesClaimEachTaskOnce(t *testing.T) {
	path := newPath(t)
	racers := make([]*child, 32)
	for i := range racers {
		racers[i] = start(t, "race", path)
	}
	for _, c := range racers {
		c.stdin.Close()
	}
	winners, busy := map[string]string{}, 0
	for _, c := range racers {
		before := len(winners)
		for c.stdout.Scan() {
			if id := c.stdout.Text(); winners[id] != "" {
				t.Errorf("task %s was claimed twice", id)
			}
			winners[c.stdout.Text()] = strconv.Itoa(c.Process.Pid)
		}
		equal(t, c.Wait(), nil)
		busy += min(1, len(winners)-before)
	}
	t.Logf("%d of %d processes won a task", busy, len(racers))
	equal(t, len(winners), raceTasks())
	openFixture(t, path).do(func(tx *ledger.Tx) {
		holders := map[string]string{}
		for _, task := range must(q.List(tx.View, queue.Filter{Status: queue.Claimed})) {
			holders[task.ID] = task.Agent
		}
		equal(t, holders, winners)
	})
}

func raceTasks() int { return scaled(40, 1000) }

// race claims as agents do: it lists in one transaction and claims in another, so it often loses.
func race(ctx context.Context, l *ledger.Ledger) error {
	agent := strconv.Itoa(os.Getpid())
	err := l.Update(ctx, space, agent, "add", func(tx *ledger.Tx) error {
		for i := range raceTasks() {
			add(tx, queue.Task{ID: strconv.Itoa(i)})
		}
		return nil
	})
	for err == nil {
		pending := must(q.Wait(ctx, l, space, queue.Filter{Limit: 1}, 0))
		if len(pending) == 0 {
			break
		}
		err = l.Update(ctx, space, agent, "claim", func(tx *ledger.Tx) error { return failure(q.Claim(tx, pending[0].ID, agent)) })
		if err == nil {
			fmt.Println(pending[0].ID)
		} else if _, lost := errors.AsType[*queue.Rejection](err); lost {
			err = nil
		}
	}
	return err
}

func TestKillLosesNothingAndTearsNothing(t *testing.T) {
	path := newPath(t)
	dice := rand.New(rand.NewPCG(1, 2))
	var acknowledged, applied int64
	for round := range scaled(8, 200) {
		c := start(t, "apply", path)
		c.stdin.Close()
		// The first rounds strike at once, perhaps while the file is being made.
		if round >= 3 && !c.stdout.Scan() {
			t.Fatal("the writer stopped:", c.Wait())
		}
		time.Sleep(time.Duration(dice.Int64N(int64(10 * time.Millisecond))))
		equal(t, c.Process.Kill(), nil)
		for line := c.stdout.Text() != "" || c.stdout.Scan(); line; line = c.stdout.Scan() {
			acknowledged = must(strconv.ParseInt(c.stdout.Text(), 10, 64))
		}
		_ = c.Wait() // it says that the child was killed

		// Nothing else has the file open, so this is a recovery.
		l := must(sqlite.OpenReadOnly(path, new(ledgertest.Clock).Now))
		equal(t, l.View(t.Context(), space, func(v *ledger.View) error {
			if applied = must(v.Counter("revision")); applied < acknowledged {
				t.Fatalf("round %d: revision %d was acknowledged, but the ledger has %d", round, acknowledged, applied)
			}
			wantWhole(t, v, int(applied))
			return nil
		}), nil)
		equal(t, l.Close(), nil)
	}
	t.Logf("%d commits, the last acknowledged being %d", applied, acknowledged)
}

const tasksPerRevision = 3

// apply commits revisions until it is killed, and prints each once it is acknowledged.
func apply(ctx context.Context, l *ledger.Ledger) error {
	for {
		var revision int64
		err := l.Update(ctx, space, "merger", "apply", func(tx *ledger.Tx) error {
			revision = must(tx.Add("revision", 1))
			for i := range tasksPerRevision {
				id := fmt.Sprint(revision, "-", i)
				add(tx, queue.Task{ID: id, SourceNode: "data:x", Target: "module:" + id})
				if err := queue.MarkStale(tx, "module:"+id, "data:x"); err != nil {
					return err
				}
			}
			must(tx.Put(ledger.Record{ID: fmt.Sprint(revision), Label: "Merge"}, nil))
			return tx.Send("webhook", revision)
		})
		if err != nil {
			return err
		}
		fmt.Println(revision)
	}
}

// wantWhole checks that every part of each revision is there, and no part of another.
func wantWhole(t *testing.T, v *ledger.View, revisions int) {
	t.Helper()
	count := func(label string) int { return must(v.CountNodes(ledger.Query{Label: label})) }
	tasks := revisions * tasksPerRevision
	equal(t,
		[]int{int(v.Head()), count("Merge"), len(must(v.Outbox())), count("Task"), count("StaleMark")},
		[]int{revisions, revisions, revisions, tasks, tasks})
	for _, commit := range must(v.Commits(v.Head()-1, 0)) {
		for _, change := range commit.Changes {
			equal(t, must(v.Get(change.ID)), change.Record)
		}
	}
}

// The waiter starts before the ledger exists.
func TestWaitWakesOnAnotherProcess(t *testing.T) {
	path := newPath(t)
	l := must(sqlite.OpenReadOnly(path, new(ledgertest.Clock).Now))
	defer l.Close()
	c := start(t, "offer", path)
	time.AfterFunc(20*time.Millisecond, func() { c.stdin.Close() })
	equal(t, ids(must(q.Wait(t.Context(), l, space, queue.Filter{Agent: "bob"}, time.Minute))), []string{"for bob"})
	equal(t, c.Wait(), nil)
}

func offer(ctx context.Context, l *ledger.Ledger) (err error) {
	for _, agent := range []string{"ann", "bob"} {
		err = errors.Join(err, l.Update(ctx, space, "merger", "offer", func(tx *ledger.Tx) error {
			add(tx, queue.Task{ID: "for " + agent, Subscribers: []string{agent}})
			return nil
		}))
	}
	return err
}

// A child is this test binary, playing a role. It opens the ledger when its stdin is closed.
type child struct {
	*exec.Cmd
	stdin  io.Closer
	stdout *bufio.Scanner
}

const roleVariable = "RIPPLE_TEST_ROLE"

func start(t *testing.T, role, path string) *child {
	cmd := exec.CommandContext(t.Context(), must(os.Executable()), path)
	cmd.Env, cmd.Stderr = append(os.Environ(), roleVariable+"="+role), os.Stderr
	c := &child{cmd, must(cmd.StdinPipe()), bufio.NewScanner(must(cmd.StdoutPipe()))}
	equal(t, cmd.Start(), nil)
	return c
}

func TestMain(m *testing.M) {
	roles := map[string]func(context.Context, *ledger.Ledger) error{"race": race, "apply": apply, "offer": offer}
	play := roles[os.Getenv(roleVariable)]
	if play == nil {
		m.Run()
		return
	}
	must(io.ReadAll(os.Stdin))
	ctx := context.Background()
	l := must(sqlite.Open(ctx, os.Args[1], new(ledgertest.Clock).Now))
	if err := errors.Join(play(ctx, l), l.Close()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
