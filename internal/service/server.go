// Package service puts the service's handlers on one port, with its time-outs.
package service

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/visto/visto"
	"github.com/visto/visto/internal/identity"
	"github.com/visto/visto/internal/notify"
	"github.com/visto/visto/internal/proxy"
	"github.com/visto/visto/internal/secret"
	"github.com/visto/visto/internal/store"
)

const drainTimeout = 15 * time.Second

// Options are the parts of a service.
type Options struct {
	Gate      *visto.Gate
	Directory *identity.Directory
	Provider  *identity.ProviderConfig // nil without single sign-on
	PublicURL string
	Language  string
	Logger    *slog.Logger

	Store    *store.Store
	Secrets  *secret.Set
	Hold     time.Duration
	Proxy    proxy.Settings
	Channels []notify.Channel
	Key      string // MandAPI's, if there is one
	Upstream *url.URL
}

// Serve answers requests until ctx ends, and then lets those in progress finish.
func Serve(ctx context.Context, listener net.Listener, options Options) error {
	public, err := url.Parse(options.PublicURL)
	if err != nil {
		return err
	}
	notifier := &notify.Notifier{
		Channels: options.Channels, Outbox: options.Store.Outbox(), PublicURL: options.PublicURL, Language: options.Language, Secrets: options.Secrets, Logger: options.Logger,
	}
	handler := routes(ctx, options, public, notifier)
	notifying, stopNotifying := context.WithCancel(ctx)
	stopped, err := notifier.Start(notifying)
	defer func() { stopNotifying(); stopped() }()
	if err != nil {
		return err
	}
	go boundGarbage(ctx)
	server := &http.Server{
		Handler:           releaseWaiters(ctx, handler),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       75 * time.Second, // both outlast the longest wait
		WriteTimeout:      90 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(options.Logger.Handler(), slog.LevelError),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	if err := server.Shutdown(draining); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}

// releaseWaiters ends long polls when the service stops, so that they are
// answered and can go to another node. Writes are left to finish.
func releaseWaiters(service context.Context, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			ctx, cancel := context.WithCancel(r.Context())
			defer cancel()
			defer context.AfterFunc(service, cancel)()
			r = r.WithContext(ctx)
		}
		next.ServeHTTP(w, r)
	})
}
