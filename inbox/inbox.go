// Package inbox is the pages on which people decide, as a handler that an
// application mounts behind its own sign-in:
//
//	mux.Handle("/approvals/", inbox.New(gate, inbox.Options{Prefix: "/approvals", Person: signedIn}))
//
// Passkeys belong to the service's accounts, so an action that asks for one
// can be rejected here but not approved.
package inbox

import (
	"cmp"
	"log/slog"
	"net/http"
	"net/url"
	"path"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/review"
	"github.com/visto/visto/internal/web"
)

// Options set up the handler.
type Options struct {
	// Prefix is the path at which browsers reach the inbox. Requests may come
	// with it or stripped of it.
	Prefix string
	// Person returns who is signed in, or the zero Principal.
	Person func(*http.Request) (approval.Principal, error)
	// SignIn returns the URL at which someone signs in and then comes back to
	// the path next. Without it, they are only told to sign in.
	SignIn func(next string) string
	// Language is for browsers that prefer none of en, es and pt-BR.
	Language string
	// Logger is slog.Default if nil.
	Logger *slog.Logger
}

// New returns the handler. Without a Person it lets nobody in.
func New(gate *visto.Gate, options Options) http.Handler {
	person := options.Person
	if person == nil {
		cmp.Or(options.Logger, slog.Default()).Warn("the inbox has no Options.Person, so it lets nobody in")
		person = func(*http.Request) (approval.Principal, error) { return approval.Principal{}, nil }
	}
	prefix := path.Join("/", options.Prefix)
	var site *web.Site
	signIn := func(next string) string {
		if options.SignIn == nil {
			return ""
		}
		return options.SignIn(site.URL(next))
	}
	site = web.New(web.Options{
		Public:   &url.URL{Path: prefix},
		Person:   person,
		SignIn:   signIn,
		Language: options.Language,
		Logger:   options.Logger,
	})
	review.Mount(site, gate, review.Service{})
	return web.UnderPath(prefix, site)
}
