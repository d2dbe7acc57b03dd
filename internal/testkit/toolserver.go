package testkit

import (
	"context"
	"encoding/json"
	"os"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// OpenSchema allows any arguments.
const OpenSchema = `{"type":"object","additionalProperties":true}`

// ToolServer is an upstream MCP server that counts its calls. Its tools all have the schema:
// echo returns its arguments, environment returns the process's, die exits, and hidden does nothing.
func ToolServer(calls *atomic.Int32, schema string) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "tools", Version: "1"}, &mcp.ServerOptions{
		SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { c.TTLMs = 3_600_000 },
	})
	add := func(name string, result func(*mcp.CallToolRequest) any) {
		tool := &mcp.Tool{Name: name, Description: "From the server.", InputSchema: json.RawMessage(schema)}
		server.AddTool(tool, func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			calls.Add(1)
			picture := &mcp.ImageContent{Data: []byte("picture"), MIMEType: "image/png"}
			return &mcp.CallToolResult{Content: []mcp.Content{picture}, StructuredContent: result(request)}, nil
		})
	}
	add("echo", func(request *mcp.CallToolRequest) any { return request.Params.Arguments })
	add("environment", func(*mcp.CallToolRequest) any { return map[string]any{"all": os.Environ()} })
	add("die", func(*mcp.CallToolRequest) any {
		os.Exit(1)
		return nil
	})
	add("hidden", func(*mcp.CallToolRequest) any { return nil })
	return server
}

// ServeTools is a program for [Main]: a [ToolServer] on standard input and output.
func ServeTools() {
	_ = ToolServer(new(atomic.Int32), OpenSchema).Run(context.Background(), &mcp.StdioTransport{})
}
