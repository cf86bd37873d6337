package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ripple-graph/ripple/internal/project"
)

// resources sets the options that subscriptions need, and returns what adds the resources to the server.
func resources(context.Context, *project.Project, *sdk.ServerOptions) (add func(*sdk.Server)) {
	return func(*sdk.Server) {}
}
