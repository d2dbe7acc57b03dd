package executor

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/runerror"
)

// MCPTargetPrefix is the prefix of an action's target if the action's output is an MCP tool's result.
const MCPTargetPrefix = "MCP "

// maxPages bounds a list of tools whose cursors are always new.
const maxPages = 1000

// An MCPTool is a tool as its server described it at start-up.
type MCPTool struct {
	Name        string
	Description string
	Schema      []byte
	// Title and Annotations are the server's unchecked word. They are only for passing on to MCP clients.
	Title       string
	Annotations *mcp.ToolAnnotations
	// pinned is the schema as the MCP library decoded it, with rounded numbers. Run compares it with a fresh listing,
	// which is decoded in the same way.
	pinned string
	server *MCPServer
}

// Tool asks the server for one of its tools.
func (s *MCPServer) Tool(ctx context.Context, name string) (MCPTool, error) {
	ctx, raw := withRawResult(ctx)
	session, tools, err := s.list(ctx)
	if err != nil {
		return MCPTool{}, err
	}
	session.release()
	tool, err := s.find(tools, name)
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

// find returns a tool as one of the server's listings describes it.
func (s *MCPServer) find(tools []*mcp.Tool, name string) (MCPTool, error) {
	var names []string
	for _, tool := range tools {
		if tool.Name != name {
			names = append(names, tool.Name)
			continue
		}
		schema, err := exactjson.Marshal(tool.InputSchema)
		if err != nil {
			return MCPTool{}, err
		}
		found := MCPTool{
			Name:        name,
			Description: tool.Description,
			Schema:      schema,
			Title:       tool.Title,
			Annotations: tool.Annotations,
			pinned:      string(schema),
			server:      s,
		}
		return found, nil
	}
	return MCPTool{}, fmt.Errorf("it has no tool %q, only %q", name, names)
}

// list returns the server's tools, and the session that has answered, which the caller must release. Unlike a call, a
// listing is safe to repeat, so it tries a second time on a new session. That replaces a session which has died
// unnoticed before a call is sent on it.
func (s *MCPServer) list(ctx context.Context) (*sharedSession, []*mcp.Tool, error) {
	var lastErr error
	for range 2 {
		session, err := s.connect(ctx)
		if err != nil {
			return nil, nil, err
		}
		tools, err := listTools(ctx, session.ClientSession)
		if err == nil {
			return session, tools, nil
		}
		session.release()
		s.drop(session)
		lastErr = err
	}
	return nil, nil, lastErr
}

// listTools reads the list page by page. A server that gives a cursor again, or that ignores the cursor and repeats
// its tools, has no more to list.
func listTools(ctx context.Context, session *mcp.ClientSession) ([]*mcp.Tool, error) {
	var tools []*mcp.Tool
	listed := map[string]bool{}
	followed := map[string]bool{"": true}
	cursor := ""
	for range maxPages {
		page, err := session.ListTools(ctx, &mcp.ListToolsParams{Cursor: cursor})
		if err != nil {
			return nil, err
		}
		countBefore := len(tools)
		for _, tool := range page.Tools {
			if !listed[tool.Name] {
				listed[tool.Name] = true
				tools = append(tools, tool)
			}
		}
		onlyRepeats := len(page.Tools) > 0 && len(tools) == countBefore
		cursor = page.NextCursor
		if onlyRepeats || followed[cursor] {
			return tools, nil
		}
		followed[cursor] = true
	}
	return nil, fmt.Errorf("its list of tools does not end within %d pages", maxPages)
}

// Run calls the tool once, provided that it still has the schema that it had at start-up.
func (t MCPTool) Run(ctx context.Context, call visto.Call[json.RawMessage]) (any, error) {
	session, tools, err := t.server.list(ctx)
	if err != nil {
		return nil, visto.NoEffect(fmt.Errorf("%s: %w", runerror.ServerUnusable, err))
	}
	defer session.release()
	current, err := t.server.find(tools, t.Name)
	if err != nil {
		return nil, visto.NoEffect(fmt.Errorf("%s: %w", runerror.ServerUnusable, err))
	}
	if current.pinned != t.pinned {
		return nil, visto.NoEffect(errors.New(runerror.ToolChanged))
	}
	ctx, raw := withRawResult(ctx)
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: t.Name, Arguments: call.Arguments})
	switch {
	case err != nil:
		// No JSON-RPC error shows that the tool did not start. The TypeScript SDK answers "invalid params" to a result
		// that is malformed, and a tool may pass on any error that it got from another server.
		return raw.get(), fmt.Errorf("%s: %w", runerror.ServerSilent, err)
	case result.NeedsInput():
		return nil, errors.New(runerror.ToolAsked)
	case result.IsError:
		return trimResult(raw.get()), visto.NoEffect(errors.New(runerror.ToolFailed))
	}
	return trimResult(raw.get()), nil
}

// trimResult shortens a result that is too long to store, which the gate would otherwise cut as if it were text.
// It drops the structured part, which repeats the content, and then puts notes in the place of the largest binary
// parts. If the text alone is too long, the gate still cuts it.
func trimResult(raw json.RawMessage) json.RawMessage {
	if len(raw) <= approval.MaxOutput {
		return raw
	}
	tree, err := exactjson.Parse(raw)
	if err != nil {
		return raw
	}
	result, _ := tree.(map[string]any)
	content, _ := result["content"].([]any)
	if len(content) == 0 {
		return raw
	}
	delete(result, "structuredContent")

	excess := len(encode(result)) - approval.MaxOutput
	for _, i := range largestFirst(content) {
		mediaType, size := binaryPart(content[i])
		if excess <= 0 || size == 0 {
			break
		}
		const format = "[Visto left out %d KiB of %.64q here, because it keeps at most %d MiB of a result.]"
		text := fmt.Sprintf(format, size>>10, mediaType, approval.MaxOutput>>20)
		note := map[string]any{"type": "text", "text": text}
		excess -= len(encode(content[i])) - len(encode(note))
		content[i] = note
	}
	return encode(result)
}

// largestFirst returns the indexes of a result's content, ordered by how much binary data each part has.
func largestFirst(content []any) []int {
	indexes := make([]int, len(content))
	sizes := make([]int, len(content))
	for i, part := range content {
		indexes[i] = i
		_, sizes[i] = binaryPart(part)
	}
	slices.SortStableFunc(indexes, func(a, b int) int { return cmp.Compare(sizes[b], sizes[a]) })
	return indexes
}

// binaryPart describes an image, a sound or an embedded file. The size is zero for any other part of a result.
func binaryPart(part any) (mediaType string, size int) {
	members, _ := part.(map[string]any)
	data, _ := members["data"].(string)
	if resource, isEmbedded := members["resource"].(map[string]any); isEmbedded {
		members = resource
		data, _ = resource["blob"].(string)
	}
	mediaType, _ = members["mimeType"].(string)
	return cmp.Or(mediaType, "application/octet-stream"), base64.StdEncoding.DecodedLen(len(data))
}

func encode(tree any) []byte {
	encoded, _ := exactjson.Marshal(tree) // A parsed tree always encodes.
	return encoded
}
