package executor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/exactjson"
)

// MCPTargetPrefix is the prefix of an action's target if the action's output is an MCP tool's result.
const MCPTargetPrefix = "MCP "

// An MCPTool is a tool as its server described it at start-up.
type MCPTool struct {
	Name        string
	Description string
	Schema      []byte
	// pinned is the schema as the MCP library decoded it, with rounded numbers. Run compares it with a fresh listing,
	// which is decoded in the same way.
	pinned string
	server *MCPServer
}

// Tool asks the server for one of its tools.
func (s *MCPServer) Tool(ctx context.Context, name string) (MCPTool, error) {
	ctx, raw := withRawResult(ctx)
	_, tool, err := s.find(ctx, name)
	if err != nil {
		return MCPTool{}, err
	}
	// The raw listing has the schema's numbers digit for digit. If it cannot be read, the library's version is kept.
	var listing struct {
		Tools []struct {
			Name        string
			InputSchema json.RawMessage
		}
	}
	_ = json.Unmarshal(raw.get(), &listing)
	for _, entry := range listing.Tools {
		if entry.Name == name {
			tool.Schema = entry.InputSchema
		}
	}
	return tool, nil
}

// find returns a tool as the server describes it now, and the session that has just answered.
func (s *MCPServer) find(ctx context.Context, name string) (*mcp.ClientSession, MCPTool, error) {
	session, tools, err := s.list(ctx)
	if err != nil {
		return nil, MCPTool{}, err
	}
	var names []string
	for _, tool := range tools {
		if tool.Name != name {
			names = append(names, tool.Name)
			continue
		}
		schema, err := exactjson.Marshal(tool.InputSchema)
		if err != nil {
			return nil, MCPTool{}, err
		}
		found := MCPTool{Name: name, Description: tool.Description, Schema: schema, pinned: string(schema), server: s}
		return session, found, nil
	}
	return nil, MCPTool{}, fmt.Errorf("it has no tool %q, only %q", name, names)
}

// list returns the server's tools. Unlike a call, a listing is safe to repeat, so it tries a second time on a new
// session. That replaces a session which has died unnoticed before a call is sent on it.
func (s *MCPServer) list(ctx context.Context) (*mcp.ClientSession, []*mcp.Tool, error) {
	var lastErr error
	for range 2 {
		session, err := s.connect(ctx)
		if err != nil {
			return nil, nil, err
		}
		tools, err := listTools(ctx, session)
		if err == nil {
			return session, tools, nil
		}
		s.drop(session)
		lastErr = err
	}
	return nil, nil, lastErr
}

func listTools(ctx context.Context, session *mcp.ClientSession) (tools []*mcp.Tool, err error) {
	for tool, err := range session.Tools(ctx, nil) {
		if err != nil {
			return nil, err
		}
		tools = append(tools, tool)
	}
	return tools, nil
}

// Run calls the tool once, provided that it still has the schema that it had at start-up.
func (t MCPTool) Run(ctx context.Context, call visto.Call[json.RawMessage]) (any, error) {
	session, current, err := t.server.find(ctx, t.Name)
	if err != nil {
		return nil, visto.NoEffect(fmt.Errorf("the MCP server could not be used: %w", err))
	}
	if current.pinned != t.pinned {
		err := errors.New("the MCP server has changed this tool's schema: restart Visto to adopt it")
		return nil, visto.NoEffect(err)
	}
	ctx, raw := withRawResult(ctx)
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: t.Name, Arguments: call.Arguments})
	switch {
	case refusedBeforeRunning(err):
		return nil, visto.NoEffect(fmt.Errorf("the MCP server refused the call: %w", err))
	case err != nil:
		return raw.get(), fmt.Errorf("the MCP server gave no result: %w", err)
	case result.NeedsInput():
		return nil, errors.New("the MCP server asked a question, which Visto does not answer")
	case result.IsError:
		return raw.get(), visto.NoEffect(errors.New("the tool reported an error"))
	}
	return trimResult(raw.get()), nil
}

// refusedBeforeRunning reports whether err is one of the two JSON-RPC errors that mean that the tool did not start.
func refusedBeforeRunning(err error) bool {
	refusal, ok := errors.AsType[*jsonrpc.Error](err)
	return ok && (refusal.Code == jsonrpc.CodeInvalidParams || refusal.Code == jsonrpc.CodeMethodNotFound)
}

// trimResult drops the structured part of a result that is too long to store, since that part repeats the content.
func trimResult(result json.RawMessage) any {
	if len(result) <= approval.MaxOutput {
		return result
	}
	var members map[string]json.RawMessage
	if err := json.Unmarshal(result, &members); err != nil {
		return result
	}
	delete(members, "structuredContent")
	return members
}
