package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A Relay carries a desktop client's messages to a service's gateway, unread.
type Relay struct {
	Endpoint, Token, Scope string

	mu      sync.Mutex
	cancels map[jsonrpc.ID]context.CancelFunc
}

// Serve returns when the client closes its input, once its calls are answered.
func (r *Relay) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	client, err := (&mcp.IOTransport{Reader: io.NopCloser(in), Writer: keptOpen{out}}).Connect(ctx)
	if err != nil {
		return err
	}
	r.cancels = map[jsonrpc.ID]context.CancelFunc{}
	var calls sync.WaitGroup
	defer calls.Wait()
	for {
		message, err := client.Read(ctx)
		if errors.Is(err, io.EOF) || ctx.Err() != nil {
			return nil
		} else if err != nil {
			return fmt.Errorf("the client's message cannot be read: %w", err)
		}
		// The gateway keeps no session, so no other notification or answer means anything to it.
		if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
			callCtx := r.begin(ctx, request.ID)
			calls.Go(func() { r.call(callCtx, client, request) })
		} else if ok && request.Method == cancellation {
			var params mcp.CancelledParams
			_ = json.Unmarshal(request.Params, &params) // without an id there is nothing to end
			id, _ := jsonrpc.MakeID(params.RequestID)
			r.end(id)
		}
	}
}

type keptOpen struct{ io.Writer }

func (keptOpen) Close() error { return nil }

func (r *Relay) begin(ctx context.Context, id jsonrpc.ID) context.Context {
	r.mu.Lock()
	defer r.mu.Unlock()
	ctx, r.cancels[id] = context.WithCancel(ctx) //nolint:gosec // end calls it
	return ctx
}

// end hangs up, which tells the gateway that an outcome was not delivered.
func (r *Relay) end(id jsonrpc.ID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if cancel := r.cancels[id]; cancel != nil {
		cancel()
		delete(r.cancels, id)
	}
}

// call has a connection of its own, so the relay outlives a restart of the service.
func (r *Relay) call(ctx context.Context, client mcp.Connection, request *jsonrpc.Request) {
	defer r.end(request.ID)
	transport := &mcp.StreamableClientTransport{Endpoint: r.Endpoint, HTTPClient: &http.Client{Transport: r}, MaxRetries: -1, DisableStandaloneSSE: true}
	service, err := transport.Connect(ctx)
	if err == nil {
		defer service.Close()
		err = service.Write(ctx, request)
	}
	for err == nil {
		var message jsonrpc.Message
		if message, err = service.Read(ctx); err == nil {
			_ = client.Write(ctx, message) // a client that has gone closes its input too
		}
		if _, answered := message.(*jsonrpc.Response); answered {
			return
		}
	}
	failure, fromService := errors.AsType[*jsonrpc.Error](err)
	if !fromService || !strings.Contains(err.Error(), http.StatusText(http.StatusBadRequest)) {
		failure = &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: fmt.Sprintf("Visto at %s did not take the request; check that it runs, and that VISTO_TOKEN is an agent's: %v", r.Endpoint, err)}
	}
	if ctx.Err() == nil {
		_ = client.Write(ctx, &jsonrpc.Response{ID: request.ID, Error: failure})
	}
}

// RoundTrip adds the agent's token and the scope.
func (r *Relay) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+r.Token)
	if r.Scope != "" {
		request.Header.Set("Visto-Scope", r.Scope)
	}
	return http.DefaultTransport.RoundTrip(request)
}
