package service

import (
	"context"
	"net/http"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/config"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/mcp"
	"github.com/visto/visto/internal/proxy"
	"github.com/visto/visto/internal/toolcall"
)

// mountModels adds the ways in for a model's calls: the proxy and MCP. When serving ends, held calls are let go.
func (n *Node) mountModels(serving context.Context, mux *http.ServeMux, origin string) {
	logger := n.options.Logger
	caller := n.Directory.Caller
	calls := toolcall.New(toolcall.Options{
		Gate:     n.Gate,
		Turns:    turnSettings(n.options.Config),
		Memos:    n.store.Memos(),
		Refusals: n.store.Refusals(),
		Hold:     n.options.Config.Hold,
		Stopping: serving,
		Secrets:  n.secrets,
		Logger:   logger,
		Report:   n.report,
	})
	settings := n.options.Config.Proxy
	proxy.Mount(mux, proxy.Options{
		Passthrough: settings.Passthrough,
		ScopeFields: settings.ScopeFields,
		Messages:    proxy.Messages(settings.Messages),
		Calls:       calls,
		Caller:      caller,
		Key:         n.options.ProviderKey,
		Upstream:    n.options.Upstream,
		Secrets:     n.secrets,
		Logger:      logger,
	})
	mux.Handle("/mcp", mcp.New(mcp.Options{
		Calls:    calls,
		Caller:   caller,
		Origin:   origin,
		Upstream: n.parts.tools,
		Secrets:  n.secrets,
		Logger:   logger,
	}))
}

func turnSettings(loaded config.Config) toolcall.TurnSettings {
	settings := toolcall.TurnSettings{
		ModelReplies:    loaded.Proxy.ModelReplies,
		ContextMessages: loaded.Proxy.Context,
		ErrorPattern:    loaded.Proxy.ErrorPattern,
	}
	for _, action := range loaded.Actions {
		if action.Facts != nil {
			settings.WithFacts = append(settings.WithFacts, action.Name)
		}
	}
	return settings
}

// report stores the result of a call that the proxy claimed in an earlier request. The claim's token is derived
// here, so that the proxy need not keep it or be able to make one.
func (n *Node) report(ctx context.Context, by approval.Principal, p approval.Proposal, report approval.Report) error {
	report.ClaimToken = n.store.ClaimToken(p.ID, p.Revision)
	// The method tells the gate that this is a tool's answer, and not the application's word that all went well.
	by.Method = lifecycle.MethodProxy
	_, err := n.Gate.Report(ctx, by, p.ID, report)
	return err
}
