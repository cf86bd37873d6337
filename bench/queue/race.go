package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/errgroup"

	"github.com/ripple-graph/ripple/internal/ops"
)

// race has each agent, through a server process of its own, claim every task in the same order.
func race(ctx context.Context, r repository, agents, count int) error {
	if err := r.create(count); err != nil {
		return err
	}
	if err := r.change(1); err != nil {
		return err
	}
	sessions := make([]*sdk.ClientSession, agents)
	for i := range sessions {
		server := exec.Command(r.program, "mcp", "--root", r.dir)
		session, err := sdk.NewClient(&sdk.Implementation{Name: "racer"}, nil).Connect(ctx, &sdk.CommandTransport{Command: server}, nil)
		if err != nil {
			return err
		}
		defer session.Close()
		sessions[i] = session
	}
	var offered, held ops.Tasks
	if err := r.sync(); err != nil {
		return err
	}
	if err := call(ctx, sessions[0], "get_pending_tasks", map[string]any{"limit": 0}, &offered); err != nil {
		return err
	}

	wins := make([]atomic.Int32, len(offered.Result))
	winners := make([]atomic.Value, len(offered.Result))
	started := time.Now()
	var racers errgroup.Group
	for n, session := range sessions {
		racers.Go(func() error {
			agent := fmt.Sprint("agent", n)
			for i, task := range offered.Result {
				var claim ops.Claim
				if err := call(ctx, session, "claim_task", map[string]any{"task_id": task.ID, "agent_id": agent}, &claim); err != nil {
					return err
				}
				if !claim.Refused() {
					wins[i].Add(1)
					winners[i].Store(agent)
				}
			}
			return nil
		})
	}
	if err := racers.Wait(); err != nil {
		return err
	}
	took := time.Since(started)

	if err := call(ctx, sessions[0], "get_pending_tasks", map[string]any{"status": "claimed", "limit": 0}, &held); err != nil {
		return err
	}
	if len(offered.Result) != count || len(held.Result) != count {
		return fmt.Errorf("of %d tasks, %d were offered and %d are claimed", count, len(offered.Result), len(held.Result))
	}
	holders := map[string]bool{}
	for i, task := range held.Result {
		if holders[task.Agent] = true; wins[i].Load() != 1 || winners[i].Load() != task.Agent {
			return fmt.Errorf("%d agents won task %s, the last being %v, and %s holds it", wins[i].Load(), task.ID, winners[i].Load(), task.Agent)
		}
	}
	fmt.Printf("%d processes made %d claims in %.1f s, without an error. Each of %d tasks was won once; %d processes won some.\n",
		agents, agents*count, took.Seconds(), count, len(holders))
	return nil
}

func call(ctx context.Context, session *sdk.ClientSession, tool string, arguments map[string]any, answer any) error {
	result, err := session.CallTool(ctx, &sdk.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		return err
	}
	text := result.Content[0].(*sdk.TextContent).Text
	if result.IsError {
		return fmt.Errorf("%s: %s", tool, text)
	}
	return json.Unmarshal([]byte(text), answer)
}
