package executor

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/outbound"
	"github.com/visto/visto/internal/runerror"
)

// maxAnswer is larger than the limit on outputs, so that the gate notices a long answer and marks it as cut.
const maxAnswer = 2 * approval.MaxOutput

// transport speaks HTTP/1 on a new connection each time, because Go resends a request that has an Idempotency-Key when
// a reused connection drops. It is a bare transport, so it follows no redirect, and it uses no proxy.
var transport = func() *http.Transport {
	transport := &http.Transport{DisableKeepAlives: true, Protocols: &http.Protocols{}}
	transport.Protocols.SetHTTP1(true)
	return transport
}()

// sendOnce never sends a request twice, and leaves no connection open once the response's body is closed.
func sendOnce(request *http.Request) (*http.Response, error) {
	response, err := transport.RoundTrip(request)
	if err != nil {
		// Go goes on connecting after a request has timed out, and would wait for ever on a silent TLS server. This
		// ends the attempts that no request waits for.
		transport.CloseIdleConnections()
		return nil, err
	}
	return response, nil
}

// An HTTP action is one POST whose body is the approved bytes.
type HTTP struct {
	outbound.Endpoint
	Action string
}

// Run sends the request once. It reports that the call had no effect only if no connection was made or the target
// declined it. After any other error the outcome is unknown.
func (h HTTP) Run(ctx context.Context, call visto.Call[json.RawMessage]) (any, error) {
	var connected atomic.Bool
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }}
	ctx = httptrace.WithClientTrace(ctx, trace)
	request, err := h.Request(ctx, call.ID, call.Arguments)
	if err != nil {
		return nil, visto.NoEffect(err)
	}
	request.GetBody = nil // Without GetBody, no layer can send the body again.
	request.Header.Set("Idempotency-Key", call.ID)
	request.Header.Set("Visto-Digest", call.Digest)
	setActionHeaders(request, h.Action, call.Scope)

	response, err := sendOnce(request)
	if err != nil && !connected.Load() {
		return nil, visto.NoEffect(fmt.Errorf("%s: %w", runerror.TargetUnreachable, err))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", runerror.TargetSilent, err)
	}
	defer response.Body.Close()

	answer, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	if err != nil {
		// The part that arrived is dropped, since it may end in half a secret, which scrubbing would miss.
		answer = []byte("(the target's answer broke off)")
	}
	return json.RawMessage(answer), outcomeOf(response.StatusCode)
}

// outcomeOf returns nil for a 2xx status. A 4xx means that the target declined the call, except for 408 and 409, which
// it may also give for a call that it has begun or already done.
func outcomeOf(status int) error {
	if status/100 == 2 {
		return nil
	}
	err := fmt.Errorf("%s %d %s", runerror.TargetAnswered, status, http.StatusText(status))
	if status/100 == 4 && status != http.StatusRequestTimeout && status != http.StatusConflict {
		return visto.NoEffect(err)
	}
	return err
}

func setActionHeaders(request *http.Request, action, scope string) {
	request.Header.Set("Visto-Action", action)
	if scope != "" {
		request.Header.Set("Visto-Scope", scope)
	}
}

// A Lookup posts an action's arguments to an address that answers with the facts.
type Lookup struct {
	outbound.Endpoint
	Action string
}

// Facts asks the application for the facts. An answer of 404 or 422 means that the arguments refer to nothing, and
// refuses the proposal.
func (l Lookup) Facts(ctx context.Context, call visto.Call[json.RawMessage]) (any, error) {
	// The request gets an id of its own. With the proposal's id, its signature could pass for the approved call's.
	request, err := l.Request(ctx, "facts_"+rand.Text(), call.Arguments)
	if err != nil {
		return nil, err
	}
	setActionHeaders(request, l.Action, call.Scope)
	response, err := sendOnce(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, approval.MaxFacts+1))
	status := response.StatusCode
	switch {
	case status == http.StatusNotFound || status == http.StatusUnprocessableEntity:
		return nil, approval.ErrInvalidArguments.Errorf("the application turned these arguments down (%d): %s",
			status, answer)
	case status/100 != 2:
		return nil, fmt.Errorf("the lookup answered %d %s", status, http.StatusText(status))
	case err != nil:
		return nil, err
	}
	return json.RawMessage(answer), nil
}
