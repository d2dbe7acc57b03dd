package service

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/httpapi"
	"github.com/visto/visto/internal/httpstatus"
	"github.com/visto/visto/internal/identity"
	"github.com/visto/visto/internal/mcp"
	"github.com/visto/visto/internal/metrics"
	"github.com/visto/visto/internal/notify"
	"github.com/visto/visto/internal/proxy"
	"github.com/visto/visto/internal/review"
	"github.com/visto/visto/internal/signin"
	"github.com/visto/visto/internal/toolcall"
	"github.com/visto/visto/internal/web"
)

func routes(ctx context.Context, options Options, public *url.URL, notifier *notify.Notifier) http.Handler {
	passkeys := options.Directory.Passkeys(public)
	site := signin.NewSite(web.Options{Public: public, Language: options.Language, Logger: options.Logger}, passkeys, options.Provider)
	review.Mount(site, options.Gate, review.Service{Accounts: passkeys, Notices: func(ctx context.Context) ([]review.Channel, error) {
		healths, err := notifier.Health(ctx)
		var channels []review.Channel
		for _, health := range healths {
			channels = append(channels, review.Channel(health))
		}
		return channels, err
	}})

	// A cookie never authenticates the API, nor a token a page.
	mux, api := http.NewServeMux(), httpapi.New(options.Gate, httpapi.Options{Caller: options.Directory.Caller, Logger: options.Logger})
	for _, path := range []string{"/v1/", "/healthz", "/readyz", "/openapi.json"} {
		mux.Handle(path, api)
	}
	calls := toolcall.New(toolcall.Options{
		Gate: options.Gate, Memos: options.Store.Memos(), Refusals: options.Store.Refusals(),
		Hold: options.Hold, Stopping: ctx, Secrets: options.Secrets, Logger: options.Logger,
		Report: func(ctx context.Context, agent approval.Principal, p approval.Proposal, report approval.Report) error {
			report.ClaimToken = options.Store.ClaimToken(p.ID, p.Revision)
			_, err := options.Gate.Report(ctx, agent, p.ID, report)
			return err
		},
	})
	proxy.Mount(mux, proxy.Options{
		Settings: options.Proxy, Calls: calls, Caller: options.Directory.Caller, Key: options.Key, Upstream: options.Upstream,
		Secrets: options.Secrets, Logger: options.Logger,
	})
	mux.Handle("/mcp", mcp.New(mcp.Options{Calls: calls, Caller: options.Directory.Caller, Origin: site.Origin(), Logger: options.Logger}))
	mux.Handle("GET /metrics", authenticated(options.Directory, metrics.New(options.Store, notifier, options.Logger)))
	mux.Handle("/", site)
	return web.UnderPath(public.Path, mux)
}

func authenticated(directory *identity.Directory, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, err := directory.Caller(r)
		if refusal, ok := errors.AsType[*approval.Error](err); ok {
			httpstatus.Refuse(w, refusal)
		} else if err != nil {
			http.Error(w, "the database cannot be read", http.StatusServiceUnavailable)
		} else {
			next.ServeHTTP(w, r)
		}
	})
}
