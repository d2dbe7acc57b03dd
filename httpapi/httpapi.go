// Package httpapi is a gate's HTTP API, as a handler that an application can
// mount behind its own sign-in:
//
//	api := httpapi.New(gate, httpapi.Options{Caller: signedIn})
//	mux.Handle("/visto/", http.StripPrefix("/visto", api))
//
// The handler describes its routes at /openapi.json.
package httpapi

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"log/slog"
	"net/http"
	"strings"

	"github.com/goccy/go-yaml"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/httpstatus"
)

// Options set up the handler.
type Options struct {
	// Caller authenticates a request. For someone who is not signed in it
	// returns the zero Principal. An [*approval.Error] is sent as it is, and
	// any other error is logged and answered with 503.
	Caller func(*http.Request) (approval.Principal, error)
	// Logger is slog.Default if nil.
	Logger *slog.Logger
}

//go:embed openapi.yaml
var openAPI []byte

type api struct {
	gate *visto.Gate
	Options
}

// A handler returns the value to answer with. The principal is authenticated, unless the route is public.
type handler func(r *http.Request, by approval.Principal) (any, error)

type route struct {
	method     string
	path       string
	public     bool
	parameters []string // Any other query parameter is refused.
	serve      handler
}

var listParameters = []string{
	"state", "action", "scope", "batch", "proposer", "from", "to",
	"search", "for_me", "newest_first", "limit", "cursor",
}

func (a *api) routes() []route {
	const (
		get      = http.MethodGet
		post     = http.MethodPost
		proposal = "/v1/proposals/{id}"
	)
	return []route{
		{method: get, path: "/healthz", public: true, serve: a.health},
		{method: get, path: "/readyz", public: true, serve: a.readiness},
		{method: get, path: "/openapi.json", public: true, serve: a.description},
		{method: get, path: "/v1/keys", public: true, serve: a.keys},
		{method: get, path: "/v1/me", serve: a.me},
		{method: get, path: "/v1/actions", serve: a.actions},
		{method: post, path: "/v1/proposals", serve: a.propose},
		{method: get, path: "/v1/proposals", parameters: listParameters, serve: a.list},
		{method: get, path: proposal, parameters: []string{"wait"}, serve: a.get},
		{method: get, path: proposal + "/events", serve: a.events},
		{method: get, path: proposal + "/receipt", serve: a.receipt},
		{method: post, path: proposal + "/revisions", serve: a.revise},
		{method: post, path: proposal + "/context", serve: a.setContext},
		{method: post, path: proposal + "/decisions", serve: a.decide},
		{method: post, path: proposal + "/cancel", serve: a.cancel},
		{method: post, path: proposal + "/claim", serve: a.claim},
		{method: post, path: proposal + "/result", serve: a.report},
		{method: post, path: proposal + "/resolution", serve: a.resolve},
		{method: get, path: "/v1/events", parameters: []string{"after", "wait", "limit"}, serve: a.feed},
		{method: get, path: "/v1/report", parameters: []string{"from", "to", "action"}, serve: a.summary},
		{method: post, path: "/v1/cancel", serve: a.cancelAll},
		{method: get, path: "/v1/pause", serve: a.pauses},
		{method: post, path: "/v1/pause", serve: changePauses(a.gate.Pause)},
		{method: post, path: "/v1/resume", serve: changePauses(a.gate.Resume)},
	}
}

// New returns the handler. Without a Caller it lets nobody in.
func New(gate *visto.Gate, options Options) http.Handler {
	options.Logger = cmp.Or(options.Logger, slog.Default())
	a := &api{gate: gate, Options: options}
	mux := http.NewServeMux()
	allowed := map[string][]string{}
	for _, route := range a.routes() {
		mux.HandleFunc(route.method+" "+route.path, func(w http.ResponseWriter, r *http.Request) {
			value, err := a.serve(route, r)
			if err != nil {
				a.replyError(w, r, err)
				return
			}
			a.reply(w, r, value)
		})
		allowed[route.path] = append(allowed[route.path], route.method)
	}
	// The mux would answer a wrong method or path in plain text, and every error of this API is JSON.
	for path, methods := range allowed {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Allow", strings.Join(methods, ", "))
			refusal := approval.ErrInvalidRequest.Errorf("use %s here", strings.Join(methods, " or "))
			httpstatus.WriteProblem(w, http.StatusMethodNotAllowed, refusal)
		})
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		a.replyError(w, r, approval.ErrNotFound.Errorf(
			"there is no such route: /openapi.json lists them, and an application that mounts them strips its prefix"))
	})
	return mux
}

// crossOrigin guards an application whose sign-in is a cookie, which a browser also sends with other sites' forms.
var crossOrigin http.CrossOriginProtection

// serve makes the checks that all routes share, and then calls the route's handler.
func (a *api) serve(route route, r *http.Request) (any, error) {
	if route.public {
		return route.serve(r, approval.Principal{})
	}
	if crossOrigin.Check(r) != nil {
		return nil, approval.ErrForbidden.Errorf("a page on another origin may not change anything here")
	}
	by, err := a.authenticate(r)
	if err != nil {
		return nil, err
	}
	if err := checkQuery(r, route.parameters); err != nil {
		return nil, err
	}
	return route.serve(r, by)
}

func (a *api) authenticate(r *http.Request) (approval.Principal, error) {
	var by approval.Principal
	if a.Caller != nil {
		var err error
		if by, err = a.Caller(r); err != nil {
			return approval.Principal{}, err
		}
	}
	if by.Name == "" {
		return approval.Principal{}, approval.ErrUnauthenticated.Errorf("sign in first")
	}
	return by, nil
}

type status struct {
	Status string `json:"status"`
}

func (a *api) health(*http.Request, approval.Principal) (any, error) { return status{"ok"}, nil }

func (a *api) readiness(r *http.Request, _ approval.Principal) (any, error) {
	return status{"ok"}, a.gate.Ping(r.Context())
}

func (a *api) description(*http.Request, approval.Principal) (any, error) {
	document, err := yaml.YAMLToJSON(openAPI)
	return json.RawMessage(document), err
}

func (a *api) keys(*http.Request, approval.Principal) (any, error) {
	return map[string][]string{"keys": {a.gate.PublicKey()}}, nil
}

func (a *api) me(_ *http.Request, by approval.Principal) (any, error) { return by, nil }

func (a *api) actions(_ *http.Request, by approval.Principal) (any, error) {
	return items[approval.Action]{a.gate.Actions(by)}, nil
}

func (a *api) pauses(r *http.Request, by approval.Principal) (any, error) {
	pauses, err := a.gate.Pauses(r.Context(), by)
	return items[approval.Pause]{pauses}, err
}

// changePauses makes a handler of [visto.Gate.Pause] or [visto.Gate.Resume].
func changePauses(change func(context.Context, approval.Principal, string) ([]approval.Pause, error)) handler {
	return func(r *http.Request, by approval.Principal) (any, error) {
		body, err := readBody[struct {
			Action string `json:"action"`
		}](r, maxBody)
		if err != nil {
			return nil, err
		}
		pauses, err := change(r.Context(), by, body.Action)
		return items[approval.Pause]{pauses}, err
	}
}
