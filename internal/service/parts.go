package service

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/visto/visto"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/config"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/executor"
	"github.com/visto/visto/internal/mcp"
	"github.com/visto/visto/internal/notify"
	"github.com/visto/visto/internal/visible"
)

// mcpStartTime has room for a package runner's first download.
const mcpStartTime = time.Minute

// Parts are the working actions and channels that a configuration describes.
type Parts struct {
	Actions  []visto.Action
	Channels []notify.Channel
	// Warnings say what Visto cannot enforce of the MCP servers' schemas. They are safe to print.
	Warnings []string

	servers map[string]*executor.MCPServer
	// tools has the tool of each MCP action, by the action's name.
	tools map[string]executor.MCPTool
}

// Check returns the problems of a parsed configuration: the parser's, and those that only the MCP gateway and the
// notifier know of. Unlike [Build], it starts nothing.
func Check(c config.Config) error {
	_, err := checkedChannels(c)
	return err
}

// Build makes the parts. It starts the MCP servers that actions use, and asks them for their tools.
// An error has the configuration's file and line.
func Build(ctx context.Context, c config.Config, draftFolder string) (*Parts, error) {
	channels, err := checkedChannels(c)
	if err != nil {
		return nil, err
	}
	parts := &Parts{Channels: channels, servers: map[string]*executor.MCPServer{}}
	for name, server := range c.MCPServers {
		parts.servers[name] = &executor.MCPServer{
			URL:         server.URL,
			Bearer:      server.Bearer,
			Command:     server.Command,
			Environment: server.Environment,
			Folder:      server.Folder,
		}
	}
	tools, answers := parts.askForTools(ctx, c.Actions)
	c, err = c.WithTools(answers)
	if err != nil {
		parts.Close()
		return nil, err
	}
	parts.tools = tools
	for _, action := range c.Actions {
		for _, warning := range action.Warnings {
			parts.Warnings = append(parts.Warnings, visible.Line(warning))
		}
		server := c.MCPServers[action.Run.Server]
		parts.Actions = append(parts.Actions, newAction(action, draftFolder, server, tools[action.Name]))
	}
	return parts, nil
}

// Warnings returns the warnings of the node's parts.
func (n *Node) Warnings() []string { return n.parts.Warnings }

// Close stops the MCP servers.
func (p *Parts) Close() {
	for _, server := range p.servers {
		server.Close()
	}
}

// askForTools returns, by action name, each MCP action's tool and what the configuration needs to know of it.
func (p *Parts) askForTools(
	ctx context.Context, actions []config.Action,
) (map[string]executor.MCPTool, map[string]config.Tool) {
	tools := map[string]executor.MCPTool{}
	answers := map[string]config.Tool{}
	// A server that has timed out is reported once, and is not waited for again.
	timedOut := map[string]bool{}
	for _, action := range actions {
		run := action.Run
		if run.Type != config.RunMCP || timedOut[run.Server] {
			continue
		}
		asking, cancel := context.WithTimeout(ctx, mcpStartTime)
		tool, err := p.servers[run.Server].Tool(asking, run.Tool)
		timedOut[run.Server] = err != nil && asking.Err() != nil
		cancel()
		tools[action.Name] = tool
		answers[action.Name] = config.Tool{Description: tool.Description, Schema: tool.Schema, Err: err}
	}
	return tools, answers
}

// newAction gives an action its executor. The server and the tool matter only to an MCP action.
//
// Target and Version are hashed into each proposal's digest. If their form changed by one byte, an upgrade would
// cancel every waiting proposal.
func newAction(from config.Action, draftFolder string, server config.MCPServer, tool executor.MCPTool) visto.Action {
	action := visto.Action{
		Name:         from.Name,
		Description:  from.Description,
		Schema:       from.Schema,
		SkipDefaults: from.SkipDefaults,
		Approval:     from.Approval,
		Timeout:      from.Run.Timeout,
		Concurrency:  from.Run.Concurrency,
	}
	switch run := from.Run; run.Type {
	case config.RunDraft:
		action.Target = "drafts/"
		action.Run = executor.Draft{Folder: draftFolder}.Run
	case config.RunHTTP:
		action.Target = "POST " + run.Endpoint.URL
		action.Version = credentialNames(run.Endpoint)
		action.Run = executor.HTTP{Endpoint: run.Endpoint.Endpoint, Action: from.Name}.Run
	case config.RunMCP:
		// The tool's schema is pinned, so that a server that changes it voids what was proposed.
		canonical, _ := exactjson.Canonical(tool.Schema) // What is not JSON is refused as a schema.
		action.Target = executor.MCPTargetPrefix + run.Server + ": " + run.Tool
		action.Version = fmt.Sprintf("%q %s", server.Identity, auditlog.Sum(canonical))
		action.Run = tool.Run
	case config.RunClaim:
		// The application runs it.
	}
	if from.Facts != nil {
		action.Facts = executor.Lookup{Endpoint: from.Facts.Endpoint, Action: from.Name}.Facts
		action.Version += " facts=" + from.Facts.URL + " " + credentialNames(*from.Facts)
	}
	return action
}

func credentialNames(endpoint config.Endpoint) string {
	return fmt.Sprintf("bearer_env=%s signing_secret_env=%s", endpoint.BearerEnv, endpoint.SigningSecretEnv)
}

// checkedChannels makes the checks of [Check], and returns the channels that it had to make for them.
func checkedChannels(c config.Config) ([]notify.Channel, error) {
	var problems []config.Problem
	for _, action := range c.Actions {
		if action.Name == mcp.WaitTool {
			cause := fmt.Sprintf("%q is the name of Visto's own MCP tool", action.Name)
			problems = append(problems, config.Problem{Line: action.Line, Cause: cause})
		}
	}
	var channels []notify.Channel
	for _, channel := range c.Channels {
		sender, err := newSender(channel)
		// A channel has no type if the parser could not read it, and has said why.
		if err != nil && channel.Type != "" {
			cause := fmt.Sprintf("%s: %v", channel.URLEnv, err)
			problems = append(problems, config.Problem{Line: channel.URLLine, Cause: cause})
		}
		if channel.EventsLine != 0 && !areNoticeKinds(channel.Events) {
			cause := `"events" must be some of ` + strings.Join(notify.Kinds, ", ")
			problems = append(problems, config.Problem{Line: channel.EventsLine, Cause: cause})
		}
		channels = append(channels, notify.Channel{
			Name:     channel.Name,
			Settings: hashSettings(channel),
			Kinds:    channel.Events,
			Sender:   sender,
		})
	}
	return channels, c.Explain(problems)
}

// hashSettings takes credentials by name and not by value, since the hash is stored.
func hashSettings(channel config.Channel) string {
	events := slices.Compact(slices.Sorted(slices.Values(channel.Events)))
	settings := []string{channel.Name, channel.Endpoint.URL, credentialNames(channel.Endpoint), channel.From}
	return auditlog.Sum(fmt.Appendf(nil, "%q %q", settings, events))
}

func newSender(channel config.Channel) (notify.Sender, error) {
	switch channel.Type {
	case config.Webhook:
		return notify.Webhook{Endpoint: channel.Endpoint.Endpoint}, nil
	case config.Slack:
		return notify.Slack{URL: channel.URL.String()}, nil
	case config.Email:
		return notify.NewEmail(channel.URL, channel.From)
	}
	return nil, fmt.Errorf("%q is not a type of channel", channel.Type)
}

func areNoticeKinds(events []string) bool {
	for _, event := range events {
		if !slices.Contains(notify.Kinds, event) {
			return false
		}
	}
	return len(events) > 0
}
