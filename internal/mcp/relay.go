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
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// A Relay carries a desktop client's messages to a service's gateway, unread.
type Relay struct {
	Endpoint, Token, Scope string
	// Hold asks the gateway to keep a call waiting no longer than this, in whole seconds. It may be nil.
	Hold *time.Duration

	mu      sync.Mutex
	cancels map[jsonrpc.ID]context.CancelFunc
}

// Serve returns when the client closes its input, once its calls are answered.
func (r *Relay) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	transport := &sdk.IOTransport{Reader: io.NopCloser(in), Writer: nopWriteCloser{out}}
	client, err := transport.Connect(ctx)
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
		}
		if err != nil {
			return fmt.Errorf("the client's message cannot be read: %w", err)
		}
		// The gateway keeps no session, so only calls and cancellations mean anything to it.
		request, isRequest := message.(*jsonrpc.Request)
		switch {
		case isRequest && request.IsCall():
			callCtx := r.begin(ctx, request.ID)
			calls.Go(func() { r.call(callCtx, client, request) })
		case isRequest && request.Method == cancelMethod:
			r.end(canceledID(request))
		}
	}
}

type nopWriteCloser struct{ io.Writer }

func (nopWriteCloser) Close() error { return nil }

// canceledID returns the zero ID, which no call has, if the cancellation cannot be read.
func canceledID(cancellation *jsonrpc.Request) jsonrpc.ID {
	var params sdk.CancelledParams
	_ = json.Unmarshal(cancellation.Params, &params)
	id, _ := jsonrpc.MakeID(params.RequestID)
	return id
}

// begin returns the context of a call, which end cancels.
func (r *Relay) begin(ctx context.Context, id jsonrpc.ID) context.Context {
	r.mu.Lock()
	defer r.mu.Unlock()
	ctx, r.cancels[id] = context.WithCancel(ctx) //nolint:gosec // The method end calls it.
	return ctx
}

// end hangs up on the gateway. If the call is still open, that tells the gateway that its outcome was not delivered.
func (r *Relay) end(id jsonrpc.ID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if cancel := r.cancels[id]; cancel != nil {
		cancel()
		delete(r.cancels, id)
	}
}

// call answers a request with the gateway's response or with an error, unless the client has canceled it.
func (r *Relay) call(ctx context.Context, client sdk.Connection, request *jsonrpc.Request) {
	defer r.end(request.ID)
	err := r.forward(ctx, client, request)
	if err != nil && ctx.Err() == nil {
		// A client that has gone closes its input too, which ends Serve.
		_ = client.Write(ctx, &jsonrpc.Response{ID: request.ID, Error: r.explain(err)})
	}
}

// forward sends a request to the gateway, and passes back its messages up to the response. Each request has a
// connection of its own, so that the relay outlives a restart of the service.
func (r *Relay) forward(ctx context.Context, client sdk.Connection, request *jsonrpc.Request) error {
	transport := &sdk.StreamableClientTransport{
		Endpoint:             r.Endpoint,
		HTTPClient:           &http.Client{Transport: r},
		MaxRetries:           -1,
		DisableStandaloneSSE: true,
	}
	service, err := transport.Connect(ctx)
	if err != nil {
		return err
	}
	defer service.Close()
	if err := service.Write(ctx, request); err != nil {
		return err
	}
	for {
		message, err := service.Read(ctx)
		if err != nil {
			return err
		}
		// A client that has gone closes its input too, which ends Serve.
		_ = client.Write(ctx, message)
		if _, answered := message.(*jsonrpc.Response); answered {
			return nil
		}
	}
}

// explain passes on the gateway's own complaint about a request. For any other failure it says what to check.
func (r *Relay) explain(err error) *jsonrpc.Error {
	complaint, isRPCError := errors.AsType[*jsonrpc.Error](err)
	if isRPCError && strings.Contains(err.Error(), http.StatusText(http.StatusBadRequest)) {
		return complaint
	}
	const format = "Visto at %s did not take the request; check that it runs, and that VISTO_TOKEN is an agent's: %v"
	return &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: fmt.Sprintf(format, r.Endpoint, err)}
}

// RoundTrip adds the agent's token, the scope and the hold.
func (r *Relay) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+r.Token)
	if r.Scope != "" {
		request.Header.Set(scopeHeader, r.Scope)
	}
	if r.Hold != nil {
		request.Header.Set("Prefer", fmt.Sprintf("wait=%d", *r.Hold/time.Second))
	}
	return http.DefaultTransport.RoundTrip(request)
}
