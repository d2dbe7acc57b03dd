// Package mcp offers the listed actions as MCP tools. It keeps no session, so any node can take any request. It never
// asks a client anything, because what a client answers is not a person's decision.
//
// This file admits requests, tools.go answers them, and relay.go connects a desktop client to a service. What becomes
// of a call is decided in package toolcall.
package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/executor"
	"github.com/visto/visto/internal/httpstatus"
	"github.com/visto/visto/internal/secret"
	"github.com/visto/visto/internal/toolcall"
)

const (
	scopeHeader  = "Visto-Scope"
	cancelMethod = "notifications/cancelled"
)

// Options set up the gateway.
type Options struct {
	Calls  *toolcall.Broker
	Caller func(*http.Request) (approval.Principal, error)
	// Origin is the public one, and the only one whose pages may call.
	Origin string
	// Upstream has, by action name, the tools of other MCP servers. Their titles and hints are passed on to clients,
	// and have no bearing on who must approve.
	Upstream map[string]executor.MCPTool
	Secrets  *secret.Set
	Logger   *slog.Logger
}

type gateway struct {
	Options
	protocol http.Handler
	inFlight inFlight
}

// An exchange is one HTTP request of a client that was admitted.
type exchange struct {
	gateway *gateway
	request *http.Request
	calls   *toolcall.Direct
	// clientWaits ends when the client hangs up or cancels the request.
	clientWaits context.Context
}

type exchangeKey struct{}

// New returns the handler for streamable HTTP.
func New(options Options) http.Handler {
	serverFor := func(r *http.Request) *sdk.Server {
		x, _ := r.Context().Value(exchangeKey{}).(*exchange)
		return x.newServer()
	}
	// The SDK would check the host, which a reverse proxy changes. The gateway checks the origin instead.
	protocolOptions := &sdk.StreamableHTTPOptions{Stateless: true, DisableLocalhostProtection: true}
	return &gateway{
		Options:  options,
		protocol: sdk.NewStreamableHTTPHandler(serverFor, protocolOptions),
		inFlight: inFlight{requests: map[*openRequest]bool{}},
	}
}

func (g *gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	agent, scope, err := g.admit(r)
	if err != nil {
		httpstatus.Refuse(w, g.toRefusal(r, err))
		return
	}
	// If the deadline cannot be moved, the server's own applies.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(g.Calls.LongestHold() + time.Minute))

	message := peekMessage(r)
	if message.Method == cancelMethod {
		g.inFlight.cancel(requestKey{agent: agent.Name, scope: scope, id: string(message.Params.RequestID)})
	}
	key := requestKey{agent: agent.Name, scope: scope, id: string(message.ID)}
	clientWaits, done := g.inFlight.add(r.Context(), key)
	defer done()

	authenticate := func() (approval.Principal, error) { return g.Caller(r) }
	x := &exchange{gateway: g, request: r, calls: g.Calls.Direct(agent, scope, authenticate), clientWaits: clientWaits}
	if wait, isGiven := preferredWait(r.Header); isGiven {
		x.calls.AnswerBy(time.Now().Add(wait))
	}
	g.protocol.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), exchangeKey{}, x)))
}

var waitPreference = regexp.MustCompile(`(?i)(?:^|,)\s*wait\s*=\s*"?(\d+)"?\s*(?:[,;]|$)`)

// preferredWait reads "Prefer: wait=4", in seconds. RFC 7240 has a server ignore a preference that it cannot read.
func preferredWait(header http.Header) (wait time.Duration, isGiven bool) {
	match := waitPreference.FindStringSubmatch(strings.Join(header.Values("Prefer"), ","))
	if match == nil {
		return 0, false
	}
	seconds, err := strconv.ParseInt(match[1], 10, 32)
	if err != nil {
		return 0, false
	}
	return time.Duration(seconds) * time.Second, true
}

// admit lets in only agents, and no page of another origin.
func (g *gateway) admit(r *http.Request) (agent approval.Principal, scope string, err error) {
	if origin := r.Header.Get("Origin"); origin != "" && !strings.EqualFold(origin, g.Origin) {
		return approval.Principal{}, "", approval.ErrForbidden.Errorf(
			"a page on another origin may not call tools here")
	}
	agent, err = g.Caller(r)
	if err != nil {
		return approval.Principal{}, "", err
	}
	if agent.Kind != approval.KindAgent {
		return approval.Principal{}, "", approval.ErrForbidden.Errorf(
			"an MCP client needs an agent's token, from `visto agent add`, and never a person's")
	}
	scope = strings.TrimSpace(r.Header.Get(scopeHeader))
	if _, given := r.Header[scopeHeader]; given && scope == "" {
		return approval.Principal{}, "", approval.ErrInvalidRequest.Errorf(
			"give a Visto-Scope header that is not empty, or none")
	}
	return agent, scope, nil
}

// toRefusal logs an error that is not meant for the client, and returns a general one in its place.
func (g *gateway) toRefusal(r *http.Request, err error) *approval.Error {
	if refusal, ok := errors.AsType[*approval.Error](err); ok {
		return refusal
	}
	if r.Context().Err() == nil {
		g.Logger.Error("a request to the MCP gateway failed", "error", err)
	}
	return approval.ErrUnavailable.Errorf("Visto cannot answer just now")
}

// A messageHead is the part of a JSON-RPC message that pairs a cancellation with its request.
type messageHead struct {
	ID     json.RawMessage
	Method string
	Params struct{ RequestID json.RawMessage }
}

// peekMessage leaves the body for the SDK to read. It ignores errors, since the SDK refuses a body that is incomplete,
// too long or not JSON.
func peekMessage(r *http.Request) messageHead {
	body, _ := io.ReadAll(io.LimitReader(r.Body, sdk.DefaultMaxRequestBodyBytes+1))
	r.Body = io.NopCloser(bytes.NewReader(body))
	var head messageHead
	_ = json.Unmarshal(body, &head)
	return head
}

// inFlight has the requests that are being answered. A client that gives up on one may say so in another request and
// leave the first one open. Without sessions the SDK cannot pair the two, so the gateway does.
type inFlight struct {
	mu       sync.Mutex
	requests map[*openRequest]bool
}

type openRequest struct {
	key    requestKey
	cancel context.CancelFunc
}

// A requestKey is not unique: two clients of one agent may use the same id. At worst that ends a hold early.
type requestKey struct{ agent, scope, id string }

// add returns a context that a cancellation with this key ends, until done is called.
func (f *inFlight) add(ctx context.Context, key requestKey) (cancelable context.Context, done func()) {
	cancelable, cancel := context.WithCancel(ctx)
	request := &openRequest{key: key, cancel: cancel}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.requests[request] = true
	return cancelable, func() {
		cancel()
		f.mu.Lock()
		defer f.mu.Unlock()
		delete(f.requests, request)
	}
}

func (f *inFlight) cancel(key requestKey) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for request := range f.requests {
		if request.key == key {
			request.cancel()
		}
	}
}
