// Package review has the inbox's pages for proposals. They authenticate nobody
// and decide nothing: each form becomes one call to the gate.
package review

import (
	"context"
	"embed"
	"net/http"
	"time"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/schema"
	"github.com/visto/visto/internal/web"
)

//go:embed pages
var files embed.FS

// Accounts knows the people and their passkeys.
type Accounts interface {
	People(ctx context.Context) ([]approval.Principal, error)
	PasskeyOrigin() string
	BeginApproval(ctx context.Context, name, digest string) (options any, err error)
	FinishApproval(r *http.Request, name, digest, response string) (*approval.Assertion, error)
}

// A Channel is one place that notices go to, with those that have failed and wait to be tried again.
type Channel struct {
	Name    string
	Failing int
	Since   time.Time
	Error   string
}

// Service is what only the service has. An embedded inbox leaves it empty.
type Service struct {
	Accounts Accounts
	Notices  func(context.Context) ([]Channel, error)
}

type pages struct {
	Service
	gate   *visto.Gate
	shapes map[string]schema.Shape

	queuePage, historyPage, proposalPage, editPage, operationsPage web.Page
}

// Mount adds the pages to a site.
func Mount(site *web.Site, gate *visto.Gate, service Service) {
	page := func(name string) web.Page { return site.Page(files, "pages/parts.html", "pages/"+name+".html") }
	p := &pages{
		Service: service, gate: gate, operationsPage: page("operations"), shapes: map[string]schema.Shape{},
		queuePage: page("queue"), historyPage: page("history"), proposalPage: page("proposal"), editPage: page("edit"),
	}
	for _, action := range gate.Actions(approval.Principal{}) {
		compiled, _ := schema.Compile(action.Schema) // the gate has compiled it too; without it there would only be no labels
		p.shapes[action.Name] = compiled.Shape()
	}
	site.Handle("GET /{$}", p.queue)
	site.Handle("GET /history", p.history)
	site.Handle("GET /operations", p.operations)
	site.Handle("POST /operations", p.switchPause)
	site.Handle("GET /proposals/{id}", p.proposal)
	site.Handle("GET /proposals/{id}/version", p.version)
	site.Handle("GET /proposals/{id}/receipt", p.receipt)
	site.Handle("GET /proposals/{id}/edit", p.editForm)
	site.Handle("POST /proposals/{id}", p.act)
	site.Handle("POST /proposals/{id}/edit", p.edit)
	site.Handle("POST /proposals/{id}/passkey", p.challenge)
}

func pathOf(p approval.Proposal) string { return "/proposals/" + p.ID }
