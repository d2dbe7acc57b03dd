package mcp

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/executor"
	"github.com/visto/visto/internal/lifecycle"
)

func text(message string) []mcp.Content { return []mcp.Content{&mcp.TextContent{Text: message}} }

func resultOf(p approval.Proposal) *mcp.CallToolResult {
	if result, ok := upstreamResult(p); ok {
		return result
	}
	message := p.Message
	if !p.Ready() {
		message = fmt.Sprintf("pending: proposal %s, at %s\n%s\nGet the outcome with %s.", p.ID, p.URL, message, WaitTool)
	}
	if p.Result != nil && p.Result.Truncated {
		message += fmt.Sprintf("\nThe output was larger than Visto's limit of %d MiB.", approval.MaxOutput>>20)
	}
	structured := map[string]any{"id": p.ID, "state": p.State, "url": p.URL, "message": message}
	if p.Result != nil && p.Result.Output != nil {
		structured["output"] = p.Result.Output
	}
	return &mcp.CallToolResult{Content: text(message), StructuredContent: structured, IsError: p.Ready() && p.State != approval.Succeeded}
}

// upstreamResult is an MCP tool's own result, with a note where a person has had a hand in it.
func upstreamResult(p approval.Proposal) (*mcp.CallToolResult, bool) {
	var parsed mcp.CallToolResult
	var exact struct {
		StructuredContent json.RawMessage `json:"structuredContent"`
	}
	if !strings.HasPrefix(p.Target, executor.MCPTarget) || p.State.Open() || p.Ending != nil || p.Result == nil ||
		json.Unmarshal(p.Result.Output, &parsed) != nil || json.Unmarshal(p.Result.Output, &exact) != nil {
		return nil, false
	}
	result := &mcp.CallToolResult{Content: parsed.Content, IsError: p.State != approval.Succeeded}
	if exact.StructuredContent != nil {
		result.StructuredContent = exact.StructuredContent // as it came, since the library rounds its numbers
	}
	if p.Revision > 1 || slices.ContainsFunc(p.Decisions, func(d approval.Decision) bool { return d.Comment != "" }) {
		result.Content = append(result.Content, text(lifecycle.WithoutOutput(p.Message))...)
	}
	return result, true
}

// refusal makes an error fit for a client, and logs one that is not the client's doing.
func (v *visit) refusal(err error) *approval.Error {
	refusal, ok := errors.AsType[*approval.Error](err)
	if !ok {
		if v.request.Context().Err() == nil {
			v.Logger.Error("a request to the MCP gateway failed", "error", err)
		}
		return approval.ErrUnavailable.Errorf("Visto cannot answer just now")
	}
	return refusal
}

func (v *visit) failure(err error) *mcp.CallToolResult {
	message, turnedAway := lifecycle.TurnedAway(err)
	if !turnedAway {
		refusal := v.refusal(err)
		message = fmt.Sprintf("Error (%s): %s", refusal.Code, refusal.Detail)
	}
	return &mcp.CallToolResult{Content: text(message), IsError: true}
}
