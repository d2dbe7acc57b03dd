package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/exactjson"
	"github.com/visto/visto/internal/executor"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/toolcall"
	"github.com/visto/visto/internal/version"
)

// WaitTool is the one tool that is not an action.
const WaitTool = "visto_wait"

// noteMember is where structured content tells of an approver's edit or comment.
const noteMember = "visto_note"

const instructions = "Calling a tool proposes an action, which a person may have to approve first. " +
	"Say that something was done only when its result says so. While it is pending, " + WaitTool + " gets the outcome."

var waitTool = &sdk.Tool{
	Name: WaitTool,
	Description: `Wait for the outcome of a call that was answered with "pending", or fetch it. ` +
		"It proposes and approves nothing.",
	InputSchema: json.RawMessage(
		`{"type":"object","required":["id"],"properties":{"id":{"type":"string","description":"The proposal's id."}}}`),
	Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true},
}

// newServer returns a server for this one request, with the tools that its agent may call.
func (x *exchange) newServer() *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "visto", Version: version.String()}, &sdk.ServerOptions{
		Instructions: instructions,
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
		SetCacheable: func(_ context.Context, _ sdk.Request, c *sdk.Cacheable) { c.CacheScope = "private" },
	})
	for _, action := range x.calls.Actions() {
		server.AddTool(x.gateway.toolFor(action), x.callAction)
	}
	server.AddTool(waitTool, x.callWait)
	server.AddReceivingMiddleware(x.refuseOtherTools)
	return server
}

// toolFor describes an action to a client.
func (g *gateway) toolFor(action approval.Action) *sdk.Tool {
	tool := &sdk.Tool{Name: action.Name, Description: action.Description, InputSchema: offeredSchema(action.Schema)}
	upstream, isUpstream := g.Upstream[action.Name]
	if !isUpstream {
		return tool
	}
	tool.Title = g.Secrets.Scrub(upstream.Title)
	if upstream.Annotations != nil {
		annotations := *upstream.Annotations
		annotations.Title = g.Secrets.Scrub(annotations.Title)
		tool.Annotations = &annotations
	}
	return tool
}

// refuseOtherTools answers a call to a tool that is not on offer. The SDK would refuse it too, but off the record.
func (x *exchange) refuseOtherTools(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		call, isCall := request.(*sdk.CallToolRequest)
		if !isCall || call.Params.Name == WaitTool {
			return next(ctx, method, request)
		}
		if err := x.calls.CheckOffered(ctx, call.Params.Name); err != nil {
			message := x.gateway.toRefusal(x.request, err).Detail + " (no claim action is offered over MCP)"
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: message}
		}
		return next(ctx, method, request)
	}
}

// offeredSchema returns a schema that means the same as an action's, in the form that MCP clients take.
func offeredSchema(enforced json.RawMessage) json.RawMessage {
	// The gate has compiled the schema, so it is valid JSON.
	tree, _ := exactjson.Parse(enforced)
	adaptProperties(tree)
	offered, _ := exactjson.Marshal(tree)
	return offered
}

// adaptProperties spells out the schemas true and false, at which the TypeScript client refuses the whole list of
// tools. It also drops x-mcp-header, with which clients would have to repeat an argument as a header.
func adaptProperties(schema any) {
	object, _ := schema.(map[string]any)
	delete(object, "x-mcp-header")
	properties, _ := object["properties"].(map[string]any)
	for name, property := range properties {
		switch property {
		case true:
			properties[name] = map[string]any{}
		case false:
			properties[name] = map[string]any{"not": map[string]any{}}
		default:
			adaptProperties(property)
		}
	}
}

// callAction proposes a call and waits for its outcome.
func (x *exchange) callAction(ctx context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	arguments := call.Params.Arguments
	if len(arguments) == 0 || string(arguments) == "null" {
		arguments = []byte("{}")
	}
	id, err := x.calls.Propose(ctx, toolcall.Call{Name: call.Params.Name, Arguments: arguments})
	if err != nil {
		return x.errorResult(err), nil
	}
	return x.hold(ctx, call, id), nil
}

// callWait waits for the outcome of an earlier call.
func (x *exchange) callWait(ctx context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	var arguments struct {
		ID string `json:"id"`
	}
	if err := exactjson.Unmarshal(call.Params.Arguments, &arguments); err != nil {
		return x.errorResult(approval.ErrInvalidArguments.Errorf(`%s takes only an "id": %v`, WaitTool, err)), nil
	}
	if err := x.calls.CheckProposal(ctx, arguments.ID); err != nil {
		return x.errorResult(err), nil
	}
	return x.hold(ctx, call, arguments.ID), nil
}

// hold waits for a proposal while the client does, and sends progress if the client asked for it.
func (x *exchange) hold(ctx context.Context, call *sdk.CallToolRequest, id string) *sdk.CallToolResult {
	waiting, cancel := context.WithCancel(x.clientWaits)
	defer cancel()
	unregister := context.AfterFunc(ctx, cancel)
	defer unregister()

	token := call.Params.GetProgressToken()
	step := 0
	p, err := x.calls.Hold(waiting, id, func(p approval.Proposal) {
		if token == nil {
			return
		}
		step++
		// An error means that the client has gone, which ends the hold.
		_ = call.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{
			ProgressToken: token,
			Progress:      float64(step),
			Message:       string(p.State) + ": " + p.URL,
		})
	})
	if err != nil {
		return x.errorResult(err)
	}
	return resultOf(p)
}

func resultOf(p approval.Proposal) *sdk.CallToolResult {
	if result, ok := upstreamResult(p); ok {
		return result
	}
	message := p.Message
	if !p.Ready() {
		message = fmt.Sprintf("pending: proposal %s, at %s\n%s\nGet the outcome with %s.",
			p.ID, p.URL, message, WaitTool)
	}
	if p.Result != nil && p.Result.Truncated {
		message += fmt.Sprintf("\nThe output was larger than Visto's limit of %d MiB.", approval.MaxOutput>>20)
	}
	structured := map[string]any{"id": p.ID, "state": p.State, "url": p.URL, "message": message}
	if p.Result != nil && p.Result.Output != nil {
		structured["output"] = p.Result.Output
	}
	return &sdk.CallToolResult{
		Content:           textContent(message),
		StructuredContent: structured,
		IsError:           p.Ready() && p.State != approval.Succeeded,
	}
}

// upstreamResult returns the tool's own result if another MCP server ran the action. It adds a note if a person edited
// the call or commented on it.
func upstreamResult(p approval.Proposal) (*sdk.CallToolResult, bool) {
	endedWithResult := !p.State.Open() && p.Ending == nil && p.Result != nil
	if !strings.HasPrefix(p.Target, executor.MCPTargetPrefix) || !endedWithResult {
		return nil, false
	}
	var parsed sdk.CallToolResult
	if err := json.Unmarshal(p.Result.Output, &parsed); err != nil {
		return nil, false
	}
	// The SDK rounds numbers, so the structured content is passed on as it came.
	var exact struct {
		StructuredContent json.RawMessage `json:"structuredContent"`
	}
	if err := json.Unmarshal(p.Result.Output, &exact); err != nil {
		return nil, false
	}
	result := &sdk.CallToolResult{Content: parsed.Content, IsError: p.State != approval.Succeeded}
	structured := exact.StructuredContent
	commented := slices.ContainsFunc(p.Decisions, func(d approval.Decision) bool { return d.Comment != "" })
	if p.Revision > 1 || commented {
		note := lifecycle.WithoutOutput(p.Message)
		result.Content = append(result.Content, textContent(note)...)
		structured = withNote(structured, note)
	}
	if structured != nil {
		result.StructuredContent = structured
	}
	return result, true
}

// withNote adds the note to a result's structured content, if it has any, since some clients show the model nothing
// else. Content that is not an object moves to the member "result".
func withNote(structured json.RawMessage, note string) json.RawMessage {
	// The gate has stored the output as strict JSON, so only content that is absent fails to parse.
	tree, _ := exactjson.Parse(structured)
	if tree == nil {
		return nil
	}
	object, isObject := tree.(map[string]any)
	if !isObject {
		object = map[string]any{"result": tree}
	}
	object[noteMember] = note
	noted, _ := exactjson.Marshal(object) // A parsed tree always encodes.
	return noted
}

// errorResult reports an error as a tool's result, which the model gets to read.
func (x *exchange) errorResult(err error) *sdk.CallToolResult {
	message, turnedAway := toolcall.TurnedAway(err)
	if !turnedAway {
		refusal := x.gateway.toRefusal(x.request, err)
		message = fmt.Sprintf("Error (%s): %s", refusal.Code, refusal.Detail)
	}
	return &sdk.CallToolResult{Content: textContent(message), IsError: true}
}

func textContent(text string) []sdk.Content { return []sdk.Content{&sdk.TextContent{Text: text}} }
