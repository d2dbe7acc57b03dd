// Package proxy stands between an unchanged application and MandAPI. Everything passes through as it is, except a
// reply's tool calls: each becomes a proposal, and reaches the application only once it is claimed. If Visto or a
// worker runs it instead, the model is asked again with the outcome.
//
// This file has the routes, admission and errors, turn.go the order of a turn, stream.go what differs when its reply is
// streamed, and upstream.go the requests to the provider. None of them knows a wire format. That is left to a dialect,
// which dialect.go defines and the completions, responses and messages files implement. What becomes of a call is
// decided in package toolcall.
package proxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/httpstatus"
	"github.com/visto/visto/internal/secret"
	"github.com/visto/visto/internal/toolcall"
	"github.com/visto/visto/internal/visible"
)

const (
	maxBody = 32 << 20
	// longestReply is longer than the time-outs of the clients, which should be the ones to give up.
	longestReply = 15 * time.Minute
)

// Messages are what a customer reads in place of a call. Each is for the [toolcall.Status] of its name.
type Messages struct {
	Pending, Queued, Declined, Undecided, Started, Done, Unfinished string
}

// Options set up the proxy.
type Options struct {
	Passthrough []string
	// ScopeFields are the fields of a request that may name the customer. A dot leads into an object.
	ScopeFields []string
	Messages    Messages

	Calls  *toolcall.Broker
	Caller func(*http.Request) (approval.Principal, error)
	// Key is empty if the service has none. Upstream ends in the API's version, such as /v1.
	Key      string
	Upstream *url.URL
	Secrets  *secret.Set
	Logger   *slog.Logger
}

type proxy struct {
	Options
	transport *http.Transport
}

var (
	// gatedRoutes are those whose tool calls go through the gate, each with its wire format.
	gatedRoutes = map[string]dialect{
		"POST /chat/completions": chatCompletions{},
		"POST /responses":        openAIResponses{},
		"POST /messages":         anthropicMessages{},
	}
	// passedRoutes cannot carry a tool call, so their replies are passed on unread.
	passedRoutes = []string{
		"GET /models", "GET /models/{model...}",
		"POST /embeddings", "POST /moderations", "POST /completions", "POST /rerank",
		"POST /audio/speech", "POST /audio/transcriptions", "POST /audio/translations",
		"POST /images/generations", "POST /images/edits", "POST /images/variations",
	}
	// refusedPaths, and all below them, get an error that says which route to use.
	refusedPaths = []string{
		"/chat", "/responses", "/messages", "/realtime", "/assistants", "/threads", "/conversations", "/batches",
		"/files", "/models", "/videos",
	}
)

// Mount adds the proxy's routes, with and without /v1, as base URLs are written both ways.
func Mount(mux *http.ServeMux, options Options) {
	p := &proxy{Options: options, transport: newTransport()}
	pass := p.handlerForAnyClient((*exchange).pass)
	refuse := p.handlerForAnyClient((*exchange).refuse)
	count := p.handler(anthropicMessages{}, (*exchange).serveCount)
	for _, prefix := range []string{"/v1", ""} {
		for route, dialect := range gatedRoutes {
			mux.Handle(withPrefix(prefix, route), p.handler(dialect, (*exchange).serveTurn))
		}
		mux.Handle(withPrefix(prefix, "POST /messages/count_tokens"), count)
		for _, route := range passedRoutes {
			mux.Handle(withPrefix(prefix, route), pass)
		}
		for _, path := range refusedPaths {
			mux.Handle(prefix+path, refuse)
			mux.Handle(prefix+path+"/", refuse)
		}
	}
	mux.Handle("/v1/v1/", refuse)
	mux.Handle("/v1beta/", refuse)
}

func withPrefix(prefix, route string) string {
	method, path, _ := strings.Cut(route, " ")
	return method + " " + prefix + path
}

// An exchange is one request of an application, and the response to it.
type exchange struct {
	*proxy
	dialect dialect
	w       http.ResponseWriter
	r       *http.Request
	agent   approval.Principal
	// state is set once a turn in which a reply was gated has ended.
	state *turnState
	// flushing keeps a keep-alive apart from the other parts of a stream.
	flushing sync.Mutex
	// streaming is set once the status has been sent, after which an error has to be an event.
	streaming bool
}

func (p *proxy) handler(dialect dialect, serve func(*exchange) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		deadline := time.Now().Add(longestReply + p.Calls.LongestHold())
		ctx, cancel := context.WithDeadline(r.Context(), deadline)
		defer cancel()
		x := &exchange{proxy: p, dialect: dialect, w: w, r: r.WithContext(ctx)}
		if err := x.admit(); err != nil {
			x.fail(err)
			return
		}
		// If the deadline cannot be moved, the server's shorter one applies.
		_ = http.NewResponseController(w).SetWriteDeadline(deadline.Add(time.Minute))
		if err := serve(x); err != nil {
			x.fail(err)
		}
	}
}

// handlerForAnyClient is for a route without a dialect of its own. It answers Anthropic's clients in their form, and
// all others in OpenAI's.
func (p *proxy) handlerForAnyClient(serve func(*exchange) error) http.HandlerFunc {
	forAnthropic := p.handler(anthropicMessages{}, serve)
	forOthers := p.handler(chatCompletions{}, serve)
	return func(w http.ResponseWriter, r *http.Request) {
		isMessages := strings.HasPrefix(strings.TrimPrefix(r.URL.Path, "/v1"), "/messages")
		if isMessages || r.Header.Get("Anthropic-Version") != "" {
			forAnthropic(w, r)
		} else {
			forOthers(w, r)
		}
	}
}

// refuse says what to use in place of a route that is closed.
func (x *exchange) refuse() error {
	path := strings.TrimPrefix(x.r.URL.Path, "/v1")
	switch {
	case strings.HasPrefix(path, "/v1/"):
		return badRequest("unsupported_protocol",
			"the path has /v1 twice: this client adds it itself, so give it Visto's base URL without /v1")
	case path == "/responses":
		return badRequest("unsupported_protocol",
			"Visto cannot gate the calls on a WebSocket: use POST /v1/responses, with or without a stream")
	case strings.HasPrefix(path, "/responses/"), strings.HasPrefix(path, "/conversations"):
		return badRequest("unsupported_protocol", "what the provider has stored may show a call that Visto withheld, "+
			"so this route is closed: keep the reply to POST /v1/responses, and go on with previous_response_id")
	default:
		return errUnsupportedProtocol
	}
}

// admit lets in only agents, and never a request that Visto sent itself.
func (x *exchange) admit() error {
	header := x.r.Header
	if header.Get(loopHeader) != "" {
		return errLoop
	}
	// Anthropic's older clients send their key in another header.
	if key := header.Get("X-Api-Key"); key != "" && header.Get("Authorization") == "" {
		header.Set("Authorization", "Bearer "+key)
	}
	agent, err := x.authenticate()
	if err != nil {
		return err
	}
	if agent.Kind != approval.KindAgent {
		return approval.ErrForbidden.Errorf(
			"the API key must be an agent's token, from `visto agent add`, and never a person's")
	}
	x.agent = agent
	return nil
}

func (x *exchange) authenticate() (approval.Principal, error) { return x.Caller(x.r) }

func (x *exchange) readBody() ([]byte, error) {
	tooLarge := approval.ErrTooLarge.Errorf("the request is larger than the limit of %d MiB", maxBody>>20)
	if x.r.ContentLength > maxBody {
		return nil, tooLarge
	}
	body, err := io.ReadAll(http.MaxBytesReader(x.w, x.r.Body, maxBody))
	if _, pastLimit := errors.AsType[*http.MaxBytesError](err); pastLimit {
		return nil, tooLarge
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return nil, errSlowUpload
	}
	if err != nil {
		return nil, approval.ErrInvalidRequest.Errorf("the request did not arrive whole")
	}
	return body, nil
}

// sendWhole sends a response that is not a stream, with secrets masked. It leaves nothing for the server to send later,
// since the outcomes in the response are noted as delivered before the handler returns.
func (x *exchange) sendWhole(status int, body []byte) {
	body = x.scrub(body)
	x.w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	x.w.WriteHeader(status)
	x.flush(body)
}

// sendEvents sends a part of a stream at once, with secrets masked.
func (x *exchange) sendEvents(events []byte) { x.flush(x.scrub(events)) }

func (x *exchange) scrub(text []byte) []byte { return []byte(x.Secrets.Scrub(string(text))) }

func (x *exchange) flush(data []byte) {
	x.flushing.Lock()
	defer x.flushing.Unlock()
	x.streaming = true
	x.write(data)
	_ = http.NewResponseController(x.w).Flush()
}

// write ignores an error. It would mean that the application has hung up, which also ends the request's context.
func (x *exchange) write(data []byte) { _, _ = x.w.Write(data) }

// An apiError is an error that the proxy reports to the application in its own name.
type apiError struct {
	status  int
	code    string
	message string
	// routine is set if clients meet the error on their default settings and recover, so it is not put on record.
	routine bool
	// state, unless it is nil, goes beside the error under the name "visto".
	state *turnState
}

func (e *apiError) Error() string { return e.message }

var (
	errUnsupportedProtocol = badRequest("unsupported_protocol",
		"Visto could not gate the tool calls on this route, so it is closed: "+
			"use POST /v1/chat/completions, /v1/responses or /v1/messages")
	errLoop = &apiError{
		status: http.StatusLoopDetected,
		code:   "proxy_loop",
		message: "Visto's own MANDAPI_BASE_URL points at Visto: " +
			"set it there to your provider's address, and to Visto's only for the application",
	}
	errSlowUpload = &apiError{
		status:  http.StatusRequestTimeout,
		code:    "request_timeout",
		message: "the request did not arrive whole in time, so it was not sent on",
	}
	errBesideCalls = badReply("MandAPI reported an error beside its tool calls, so none was used")
	errBrokeOff    = badReply("MandAPI's reply broke off or could not be read, so no call in it was used")
)

func badRequest(code, format string, args ...any) error {
	return &apiError{status: http.StatusBadRequest, code: code, message: fmt.Sprintf(format, args...)}
}

func badReply(message string) error {
	return &apiError{status: http.StatusBadGateway, code: "bad_upstream_reply", message: message}
}

func (x *exchange) hungUp() bool { return errors.Is(x.r.Context().Err(), context.Canceled) }

// fail reports an error to the application, even one that seems to have hung up. The server ends the context of a
// request whose upload has stalled in the same way, and would answer it with an empty success.
func (x *exchange) fail(err error) {
	failure := x.toAPIError(err)
	failure.state = x.state
	failure.message = visible.Shorten(visible.Line(x.Secrets.Scrub(failure.message)), approval.MaxComment)
	if x.streaming {
		// The provider's last event may lack its blank line, and a client would then take this one for a part of it.
		x.flush(append([]byte("\n"), x.dialect.errorEvent(failure)...))
		return
	}
	// The provider's headers may be in place already.
	header := x.w.Header()
	clear(header)
	header.Set("Content-Type", "application/json")
	mayRetry := failure.code == string(approval.ErrUnavailable) ||
		failure.status == http.StatusBadGateway || failure.status == http.StatusRequestTimeout
	if !mayRetry {
		header.Set("X-Should-Retry", "false")
	}
	x.w.WriteHeader(failure.status)
	x.write(x.dialect.errorBody(failure))
}

// toAPIError logs an error that is not meant for the application, and returns a general one in its place.
func (x *exchange) toAPIError(err error) apiError {
	if refusal, ok := errors.AsType[*approval.Error](err); ok {
		return apiError{status: httpstatus.Of(refusal.Code), code: string(refusal.Code), message: refusal.Detail}
	}
	if failure, ok := errors.AsType[*apiError](err); ok {
		return *failure
	}
	if !x.hungUp() {
		x.Logger.Error("a request to the chat proxy failed", "error", x.Secrets.Scrub(err.Error()))
	}
	return apiError{
		status:  http.StatusServiceUnavailable,
		code:    string(approval.ErrUnavailable),
		message: "Visto cannot answer just now: try again",
	}
}
