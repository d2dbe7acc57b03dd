// Package proxy stands between an unchanged application and MandAPI. All
// passes through as it is, except a reply's tool calls: each becomes a proposal,
// and reaches the application only with its claim. Conversations are not stored.
package proxy

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/secret"
	"github.com/visto/visto/internal/toolcall"
)

const (
	maxBody = 32 << 20
	// longestReply is past the time-outs of the clients, which should be the ones to give up.
	longestReply = 15 * time.Minute
)

// Settings are the configuration's part.
type Settings struct {
	Passthrough []string
	// These are what a customer reads in place of a call.
	Pending, Declined, Started string
}

// Options set up the proxy.
type Options struct {
	Settings
	Calls  *toolcall.Broker
	Caller func(*http.Request) (approval.Principal, error)
	// Key is empty if the service has none. Upstream ends in /v1.
	Key      string
	Upstream *url.URL
	Secrets  *secret.Set
	Logger   *slog.Logger
}

type proxy struct {
	Options
	transport *http.Transport
}

// Only what cannot carry a tool call is passed on unread.
var (
	passed = []string{
		"GET /models", "GET /models/{model...}", "POST /embeddings", "POST /moderations", "POST /completions", "POST /rerank",
		"POST /audio/speech", "POST /audio/transcriptions", "POST /audio/translations",
		"POST /images/generations", "POST /images/edits", "POST /images/variations",
	}
	refused = []string{
		"/chat", "/responses", "/messages", "/realtime", "/assistants", "/threads", "/conversations", "/batches", "/files", "/models", "/videos",
	}
)

// Mount adds the proxy's routes, with and without /v1, as base URLs are written both ways.
func Mount(mux *http.ServeMux, options Options) {
	p := &proxy{options, &http.Transport{
		Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true,
		MaxIdleConnsPerHost: 64, IdleConnTimeout: time.Minute, TLSHandshakeTimeout: 15 * time.Second,
	}}
	for _, prefix := range []string{"/v1", ""} {
		mux.Handle("POST "+prefix+"/chat/completions", p.handle(p.chat))
		for _, route := range passed {
			mux.Handle(strings.Replace(route, " ", " "+prefix, 1), p.handle(p.pass))
		}
		for _, path := range refused {
			mux.Handle(prefix+path, p.handle(refuseProtocol))
			mux.Handle(prefix+path+"/", p.handle(refuseProtocol))
		}
	}
	mux.Handle("/v1/v1/", p.handle(refuseProtocol))
	mux.Handle("/v1beta/", p.handle(refuseProtocol))
}

// An exchange is one request of an application.
type exchange struct {
	w     http.ResponseWriter
	r     *http.Request
	agent approval.Principal
	// streaming is set once the status has gone out, after which an error is an event.
	streaming bool
}

func (p *proxy) handle(serve func(*exchange) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		deadline := time.Now().Add(longestReply + p.Calls.Hold)
		ctx, cancel := context.WithDeadline(r.Context(), deadline)
		defer cancel()
		x := &exchange{w: w, r: r.WithContext(ctx)}
		err := p.admit(x)
		if err == nil {
			_ = http.NewResponseController(w).SetWriteDeadline(deadline.Add(time.Minute)) // else the server's shorter one holds
			err = serve(x)
		}
		if err != nil && !errors.Is(r.Context().Err(), context.Canceled) {
			p.fail(x, err)
		}
	}
}

func (p *proxy) admit(x *exchange) (err error) {
	if x.r.Header.Get(loopHeader) != "" {
		return &fault{http.StatusLoopDetected, "proxy_loop", "Visto's own MANDAPI_BASE_URL points at Visto: set it there to your provider's address, and to Visto's only for the application"}
	}
	// Clients of other protocols send their key otherwise, and should still learn the real cause.
	if key := x.r.Header.Get("X-Api-Key"); key != "" && x.r.Header.Get("Authorization") == "" {
		x.r.Header.Set("Authorization", "Bearer "+key)
	}
	if x.agent, err = p.Caller(x.r); err != nil {
		return err
	}
	if x.agent.Kind != approval.KindAgent {
		return approval.ErrForbidden.Errorf("the API key must be an agent's token, from `visto agent add`, and never a person's")
	}
	return nil
}

func refuseProtocol(*exchange) error {
	return &fault{http.StatusBadRequest, "unsupported_protocol", "Visto could not gate the tool calls on this route, so it is closed: use POST /v1/chat/completions"}
}
