// Package mcp offers the listed actions as MCP tools. It keeps no
// session, so any node can take any request, and it never asks a client
// anything: what a client answers is not a person's decision.
package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/httpstatus"
	"github.com/visto/visto/internal/lifecycle"
	"github.com/visto/visto/internal/toolcall"
	"github.com/visto/visto/internal/version"
)

// WaitTool is the one tool that is not an action.
const WaitTool = "visto_wait"

const cancellation = "notifications/cancelled"

const instructions = "Calling a tool proposes an action, which a person may have to approve first. " +
	"Say that something was done only when its result says so. While it is pending, " + WaitTool + " gets the outcome."

var waitTool = &mcp.Tool{
	Name:        WaitTool,
	Description: "Wait for the outcome of a call that was answered with \"pending\", or fetch it. It proposes and approves nothing.",
	InputSchema: json.RawMessage(`{"type":"object","required":["id"],"properties":{"id":{"type":"string","description":"The proposal's id."}}}`),
	Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true},
}

// Options set up the gateway.
type Options struct {
	Calls  *toolcall.Broker
	Caller func(*http.Request) (approval.Principal, error)
	// Origin is the public one, and the only one whose pages may call.
	Origin string
	Logger *slog.Logger
}

// A visit is one request of a client.
type visit struct {
	Options
	request *http.Request
	agent   approval.Principal
	scope   string
	// attending ends when the client hangs up or cancels.
	attending context.Context
	giveUp    context.CancelFunc
}

type visitKey struct{}

// New returns the handler for streamable HTTP.
func New(options Options) http.Handler {
	server := func(r *http.Request) *mcp.Server {
		v, _ := r.Context().Value(visitKey{}).(*visit)
		return v.server()
	}
	// admit checks the origin in place of the host, which a reverse proxy changes.
	protocol := mcp.NewStreamableHTTPHandler(server, &mcp.StreamableHTTPOptions{Stateless: true, DisableLocalhostProtection: true})
	inFlight := callsInFlight{visits: map[*visit]string{}}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		v := &visit{Options: options, request: r, scope: strings.TrimSpace(r.Header.Get("Visto-Scope"))}
		if err := v.admit(); err != nil {
			httpstatus.Refuse(w, v.refusal(err))
			return
		}
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(options.Calls.Hold + time.Minute)) // else the server's own holds
		defer inFlight.follow(v, r)()
		protocol.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), visitKey{}, v)))
	})
}

func (v *visit) admit() (err error) {
	if origin := v.request.Header.Get("Origin"); origin != "" && !strings.EqualFold(origin, v.Origin) {
		return approval.ErrForbidden.Errorf("a page on another origin may not call tools here")
	}
	if v.agent, err = v.Caller(v.request); err != nil {
		return err
	}
	if v.agent.Kind != approval.KindAgent {
		return approval.ErrForbidden.Errorf("an MCP client needs an agent's token, from `visto agent add`, and never a person's")
	}
	if _, given := v.request.Header["Visto-Scope"]; given && v.scope == "" {
		return approval.ErrInvalidRequest.Errorf("give a Visto-Scope header that is not empty, or none")
	}
	return nil
}

func (v *visit) server() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "visto", Version: version.String()}, &mcp.ServerOptions{
		Instructions: instructions, Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
		SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { c.CacheScope = "private" },
	})
	var offered []string
	for _, action := range v.Calls.Gate.Actions(v.agent) {
		if !action.Claimable { // which nobody would run
			offered = append(offered, action.Name)
			server.AddTool(&mcp.Tool{Name: action.Name, Description: action.Description, InputSchema: offeredSchema(action.Schema)}, v.call)
		}
	}
	server.AddTool(waitTool, v.wait)
	v.agent = lifecycle.Narrowed(v.agent, offered)
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			// A tool that is not on offer goes to the gate too, which refuses it on the record.
			if call, ok := request.(*mcp.CallToolRequest); ok && call.Params.Name != WaitTool && !slices.Contains(offered, call.Params.Name) {
				_, err := v.Calls.Gate.Propose(ctx, v.agent, approval.Request{Action: cmp.Or(call.Params.Name, "?")})
				return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: v.refusal(err).Detail + " (no claim action is offered over MCP)"}
			}
			return next(ctx, method, request)
		}
	})
	return server
}
