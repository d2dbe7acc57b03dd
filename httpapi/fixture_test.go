package httpapi_test

import (
	"bytes"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/httpapi"
	"github.com/visto/visto/internal/identity"
	"github.com/visto/visto/internal/secret"
	"github.com/visto/visto/internal/store"
	"github.com/visto/visto/internal/testkit/check"
	"github.com/visto/visto/internal/testkit/testdb"
)

var operator = approval.Person("operator")

// A fixture is the API on real accounts, with one claim action, "refund".
// Every exchange with it is held against the OpenAPI document.
type fixture struct {
	t         *testing.T
	db        testdb.DB
	gate      *visto.Gate
	directory *identity.Directory
	url       string
	tokens    map[string]string
	document  *openapi3.T
	router    routers.Router
	skew      atomic.Int64
}

func onEachDatabase(t *testing.T, test func(*testing.T, *fixture)) {
	t.Helper()
	testdb.Each(t, func(t *testing.T, db testdb.DB) { test(t, newFixture(t, db)) })
}

// onSQLite is for a test in which the database has no part.
func onSQLite(t *testing.T, test func(*testing.T, *fixture)) {
	t.Helper()
	t.Parallel()
	test(t, newFixture(t, testdb.SQLite(t)))
}

func newFixture(t *testing.T, db testdb.DB) *fixture {
	f := &fixture{t: t, db: db, tokens: map[string]string{}}
	skew := func() time.Duration { return time.Duration(f.skew.Load()) }
	s, err := store.Open(t.Context(), store.WithSkew(db.Database, skew), db.KeyFile)
	f.ok(err)
	t.Cleanup(func() { _ = s.Close() })
	refund := visto.Action{
		Name:        "refund",
		Description: "Refund.",
		Target:      "ledger",
		Schema:      []byte(`{"properties":{"order":{"type":"integer"},"note":{}}}`),
		Approval:    approval.Policy{Groups: []string{"support"}, Editable: []string{"note"}},
	}
	f.gate, err = visto.Open(t.Context(), store.Shared(s), visto.Config{
		Actions:   []visto.Action{refund, {Name: "other"}},
		PublicURL: "http://localhost",
		Logger:    slog.New(slog.DiscardHandler),
	})
	f.ok(err)
	t.Cleanup(func() { _ = f.gate.Close() })

	f.directory = identity.New(s.Accounts(), secret.NewSet())
	f.addAccounts()

	server := httptest.NewServer(httpapi.New(f.gate, httpapi.Options{Caller: f.directory.Caller}))
	t.Cleanup(server.Close)
	f.url = server.URL
	f.loadDocument()
	return f
}

func (f *fixture) addAccounts() {
	ctx := f.t.Context()
	support := []string{"support"}
	for _, account := range []identity.Account{
		{Kind: approval.KindAgent, Name: "bot"},
		{Kind: approval.KindAgent, Name: "other-bot", Actions: []string{"other"}},
		{Kind: approval.KindPerson, Name: "approver", Groups: support},
		{Kind: approval.KindPerson, Name: "colleague", Groups: support},
		{Kind: approval.KindPerson, Name: "disabled", Groups: support},
		{Kind: approval.KindPerson, Name: "outsider", Groups: []string{"sales"}},
		{Kind: approval.KindPerson, Name: "admin", Admin: true},
	} {
		f.ok(f.directory.Add(ctx, operator, account))
		token, err := f.directory.NewToken(ctx, operator, identity.Ref{Kind: account.Kind, Name: account.Name})
		f.ok(err)
		f.tokens[account.Name] = token
	}
	f.ok(f.directory.Disable(ctx, operator, person("disabled")))
}

var person = identity.Person

func (f *fixture) ok(err error) {
	f.t.Helper()
	check.OK(f.t, err)
}

func (f *fixture) loadDocument() {
	var err error
	f.document, err = openapi3.NewLoader().LoadFromData(f.send("", "GET /openapi.json", "").body)
	f.ok(err)
	f.router, err = legacy.NewRouter(f.document) // which also validates the document
	f.ok(err)
	// The document lets replies gain fields. Here each has to be described.
	var closeObjects func(*openapi3.SchemaRef)
	closeObjects = func(ref *openapi3.SchemaRef) {
		if len(ref.Value.Properties) > 0 {
			ref.Value.AdditionalProperties.Has = new(false)
		}
		for _, property := range ref.Value.Properties {
			closeObjects(property)
		}
	}
	for _, schema := range f.document.Components.Schemas {
		closeObjects(schema)
	}
}

type reply struct {
	status int
	header http.Header
	body   []byte
}

func decode[T any](f *fixture, r reply) (value T) {
	f.t.Helper()
	if err := json.Unmarshal(r.body, &value); err != nil || r.status/100 != 2 {
		f.t.Fatalf("%d %s, %v", r.status, r.body, err)
	}
	return value
}

// send takes a route such as "GET /v1/me", and headers as name and value in turn.
func (f *fixture) send(as, route, body string, headers ...string) reply {
	f.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	newRequest := func() *http.Request {
		request, err := http.NewRequestWithContext(f.t.Context(), method, f.url+path, strings.NewReader(body))
		f.ok(err)
		request.Header.Set("Content-Type", "application/json")
		if token := f.tokens[as]; token != "" {
			request.Header.Set("Authorization", "Bearer "+token)
		}
		for i := 0; i < len(headers); i += 2 {
			request.Header.Set(headers[i], headers[i+1])
		}
		return request
	}
	response, err := http.DefaultClient.Do(newRequest())
	f.ok(err)
	defer response.Body.Close()
	r := reply{status: response.StatusCode, header: response.Header}
	r.body, err = io.ReadAll(response.Body)
	f.ok(err)
	if f.router != nil {
		f.holdAgainstDocument(newRequest(), r)
	}
	return r
}

func (f *fixture) holdAgainstDocument(request *http.Request, r reply) {
	f.t.Helper()
	route, parameters, err := f.router.FindRoute(request)
	if err != nil {
		if r.status/100 == 2 {
			f.t.Errorf("%s %s is not in the document", request.Method, request.URL.Path)
		}
		return
	}
	options := &openapi3filter.Options{
		AuthenticationFunc:    openapi3filter.NoopAuthenticationFunc,
		IncludeResponseStatus: true,
	}
	input := &openapi3filter.RequestValidationInput{
		Request:    request,
		Route:      route,
		PathParams: parameters,
		Options:    options,
	}
	if r.status/100 == 2 && request.ContentLength < 1000 {
		f.ok(openapi3filter.ValidateRequest(f.t.Context(), input))
	}
	f.ok(openapi3filter.ValidateResponse(f.t.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input,
		Status:                 r.status,
		Header:                 r.header,
		Body:                   io.NopCloser(bytes.NewReader(r.body)),
		Options:                options,
	}))
}

func (f *fixture) want(r reply, status int, parts ...string) {
	f.t.Helper()
	if r.status != status {
		f.t.Errorf("got %d %.300s; want %d with %q", r.status, r.body, status, parts)
	}
	for _, part := range parts {
		if !bytes.Contains(r.body, []byte(part)) {
			f.t.Errorf("%q is not in %.500s", part, r.body)
		}
	}
}
