package mcp

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ripple-graph/ripple/internal/integrate"
	"github.com/ripple-graph/ripple/internal/ledger"
	"github.com/ripple-graph/ripple/internal/ops"
	"github.com/ripple-graph/ripple/internal/project"
	"github.com/ripple-graph/ripple/internal/queue"
)

// resources sets the options that subscriptions need, and returns what adds the resources to the server.
func resources(ctx context.Context, p *project.Project, options *sdk.ServerOptions) (add func(*sdk.Server)) {
	f := &taskFeed{project: p, told: map[string][]string{}}
	watch := sync.OnceFunc(func() { go f.watch(ctx) })
	options.SubscribeHandler = func(ctx context.Context, request *sdk.SubscribeRequest) error {
		defer watch()
		return f.follow(ctx, request.Params.URI)
	}
	// The server keeps track of who still listens.
	options.UnsubscribeHandler = func(context.Context, *sdk.UnsubscribeRequest) error { return nil }
	return func(server *sdk.Server) {
		f.server = server
		server.AddResource(&sdk.Resource{
			URI: ops.TasksURI, Name: "tasks", MIMEType: jsonType, Description: "The pending tasks. Subscribe to hear when they change.",
		}, f.read)
		server.AddResourceTemplate(&sdk.ResourceTemplate{
			URITemplate: ops.TasksURI + "/{agent_id}", Name: "agent_tasks", MIMEType: jsonType, Description: "The pending tasks that are addressed to one agent.",
		}, f.read)
	}
}

const jsonType = "application/json"

// A taskFeed tells clients when pending tasks come or go, whichever process made that happen.
type taskFeed struct {
	project *project.Project
	server  *sdk.Server

	mu sync.Mutex
	// told holds, for each URI ever subscribed to, the ids of the tasks as clients last heard of them.
	told map[string][]string
}

// agentOf returns the agent whose tasks a URI names, or "" for everyone's.
func agentOf(uri string) (string, error) {
	escaped, isAgents := strings.CutPrefix(uri, ops.TasksURI+"/")
	if agent, err := url.PathUnescape(escaped); isAgents && err == nil {
		return agent, nil
	} else if uri != ops.TasksURI {
		return "", sdk.ResourceNotFoundError(uri)
	}
	return "", nil
}

func (f *taskFeed) read(ctx context.Context, request *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
	agent, err := agentOf(request.Params.URI)
	if err != nil {
		return nil, err
	}
	list, err := ops.Named("get_pending_tasks")
	if err != nil {
		return nil, err
	}
	tasks, err := list.Call(ctx, f.project, ops.JSON(map[string]string{"agent_id": agent}))
	if err != nil {
		return nil, err
	}
	return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{URI: request.Params.URI, MIMEType: jsonType, Text: string(ops.JSON(tasks))}}}, nil
}

// follow starts to compare a resource with what it is now.
func (f *taskFeed) follow(ctx context.Context, uri string) error {
	if _, err := agentOf(uri); err != nil {
		return err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if _, followed := f.told[uri]; followed {
		return nil
	}
	pending, _, err := f.pending(ctx)
	if err == nil {
		f.told[uri] = idsAt(uri, pending)
	}
	return err
}

// watch wakes on each commit to the ledger. Between those it looks for lapsed claims, and for a
// merge at which no git hook ran. It outlasts failures, which a client meets when it reads.
func (f *taskFeed) watch(ctx context.Context) {
	for ctx.Err() == nil {
		integrate.CatchUp(ctx, f.project)
		round, cancel := context.WithTimeout(ctx, ops.CatchUpEvery)
		_ = f.announceEachCommit(round)
		<-round.Done()
		cancel()
	}
}

func (f *taskFeed) announceEachCommit(ctx context.Context) error {
	l, err := f.project.OpenLedgerReadOnly()
	if err != nil {
		return err
	}
	defer l.Close()
	for {
		seen, err := f.announce(context.WithoutCancel(ctx))
		if err != nil {
			return err
		}
		if _, err := l.Wait(ctx, f.project.Space(), seen); err != nil {
			return err
		}
	}
}

// announce tells of each resource that has changed, and returns the commit that it read.
func (f *taskFeed) announce(ctx context.Context) (seen int64, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	pending, seen, err := f.pending(ctx)
	for uri, told := range f.told {
		if now := idsAt(uri, pending); err == nil && !slices.Equal(now, told) {
			f.told[uri], err = now, f.server.ResourceUpdated(ctx, &sdk.ResourceUpdatedNotificationParams{URI: uri})
		}
	}
	return seen, err
}

func (f *taskFeed) pending(ctx context.Context) (tasks []queue.Task, seen int64, err error) {
	q, err := f.project.Queue()
	if err != nil {
		return nil, 0, err
	}
	err = f.project.ReadLedger(ctx, func(v *ledger.View) (err error) {
		seen = v.Head()
		tasks, err = q.List(v, queue.Filter{})
		return err
	})
	return tasks, seen, err
}

func idsAt(uri string, pending []queue.Task) (ids []string) {
	agent, _ := agentOf(uri)
	for _, t := range pending {
		if agent == "" || slices.Contains(t.Subscribers, agent) {
			ids = append(ids, t.ID)
		}
	}
	return ids
}
