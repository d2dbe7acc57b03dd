package e2e

import (
	"context"
	"crypto/rand"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/client"
	"github.com/visto/visto/internal/identity"
	"github.com/visto/visto/internal/secret"
	"github.com/visto/visto/internal/store"
	"github.com/visto/visto/internal/testkit/testdb"
)

const (
	deskToken     = "desk-MARKER-7c1d9e"
	signingSecret = "whsec_MARKERc2lnbmluZyBzZWNyZXQgMDEyMz"

	serviceConfig = `
proxy: {passthrough: [search_orders]}
actions:
  update:
    schema:
      required: [ticket]
      properties: {ticket: {type: integer}, priority: {default: 1}, note: {}, key: {}, token: {}}
    run: {type: http, url: "TARGET/tickets", bearer_env: DESK_TOKEN, signing_secret_env: DESK_SIGNING_SECRET}
    approval: {groups: [support], editable: [priority, note]}
  careful:
    schema: {additionalProperties: true}
    run: {type: http, url: "TARGET/careful"}
    approval: {quorum: 2}
  hasty:
    run: {type: http, url: "TARGET/hasty", timeout: 2s}
  fleeting:
    run: {type: http, url: "TARGET/fleeting"}
    approval: {decide_within: 300ms}
  refund:
    description: Give money back to a customer.
    schema:
      title: Refund
      properties:
        order: {title: Order, type: integer}
        amount: {title: Amount, description: In pesos., type: number, maximum: 5000}
        way: {enum: [card, voucher]}
        urgent: {type: boolean}
        note: {type: string}
        raw: {type: string}
        lines: {type: array, items: {properties: {sku: {title: Product}}}}
    run: {type: http, url: "TARGET/refunds"}
    approval: {editable: [amount, way, urgent, note, raw, lines]}
  signed:
    schema: {additionalProperties: true}
    run: {type: http, url: "TARGET/signed"}
    approval: {passkey: true}
  grouped:
    run: {type: claim}
    approval: {groups: [support]}
  close_ticket:
    schema: {properties: {ticket: {type: integer}}}
    run: {type: claim}
    approval: {editable: [ticket]}
`
)

// A hit is one request that the target received.
type hit struct {
	header http.Header
	body   string
}

// A service is `visto serve` with a target for its actions, an agent "bot",
// and the people "ana" and "bea" in the group "support".
type service struct {
	shell
	*node
	db       testdb.DB
	config   string
	tokens   map[string]string
	model    model
	upstream string

	mu      sync.Mutex
	hits    []hit
	respond func(http.ResponseWriter, *http.Request)
}

type node struct {
	*process
	url           string
	bot, ana, bea *client.Client
}

func onEachDatabase(t *testing.T, test func(*testing.T, *service)) {
	t.Helper()
	testdb.Each(t, func(t *testing.T, db testdb.DB) { runService(t, db, test) })
}

// onSQLite is for what the database has no part in.
func onSQLite(t *testing.T, test func(*testing.T, *service)) {
	t.Helper()
	t.Parallel()
	runService(t, testdb.SQLite(t), test)
}

func newService(t *testing.T, db testdb.DB) *service {
	return &service{db: db, tokens: map[string]string{}, shell: newShell(t,
		"VISTO_DATA="+db.Folder, "VISTO_DATABASE_URL="+db.URL, "DESK_TOKEN="+deskToken, "DESK_SIGNING_SECRET="+signingSecret)}
}

// postgresTool runs one of PostgreSQL's programs on the test's server.
func (s *service) postgresTool(name string, args ...string) {
	s.t.Helper()
	program := filepath.Join(os.Getenv("VISTO_TEST_POSTGRES_BIN"), name)
	s.launch(s.prepare(program, append(args, "--dbname", os.Getenv("VISTO_TEST_POSTGRES"))...)).finish(0)
}

// runService also checks, after the test, that the log verifies and that no secret got out.
func runService(t *testing.T, db testdb.DB, test func(*testing.T, *service)) {
	s := newService(t, db)
	upstream := httptest.NewServer(&s.model)
	defer upstream.Close()
	s.upstream, s.shell = upstream.URL, s.with("MANDAPI_BASE_URL="+upstream.URL, "MANDAPI_API_KEY="+upstreamKey)
	s.respondWith(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"ok": true}`) })
	target := httptest.NewServer(http.HandlerFunc(s.receive))
	defer target.Close()
	s.config = strings.ReplaceAll(serviceConfig, "TARGET", target.URL)
	s.write("visto.yaml", s.config)
	s.addAccounts()
	s.node = s.startNode("127.0.0.1:0")

	test(t, s)
	s.stop()
	wantContains(t, s.run("audit", "verify"), "The log verifies")
	wantWithout(t, db.Dump(t)+s.output(), "MARKER", s.tokens["bot"], s.tokens["ana"])
}

func (s *service) addAccounts() {
	t := s.t
	opened, err := store.Open(t.Context(), s.db.Database, s.db.KeyFile)
	s.ok(err)
	defer opened.Close()
	directory, operator := identity.New(opened.Accounts(), secret.NewSet()), approval.Person("operator")
	for _, account := range []identity.Account{
		{Kind: approval.KindAgent, Name: "bot"},
		{Kind: approval.KindPerson, Name: "ana", Groups: []string{"support"}}, {Kind: approval.KindPerson, Name: "bea", Groups: []string{"support"}},
	} {
		s.ok(directory.Add(t.Context(), operator, account))
		s.tokens[account.Name], err = directory.NewToken(t.Context(), operator, identity.Ref{Kind: account.Kind, Name: account.Name})
		s.ok(err)
	}
}

func (s *service) startNode(address string, flags ...string) *node {
	p := s.start(append([]string{"serve", "--listen", address}, flags...)...)
	url := p.expect(`listening on (http://[\d.:]+)`)
	return &node{p, url, client.New(url, s.tokens["bot"]), client.New(url, s.tokens["ana"]), client.New(url, s.tokens["bea"])}
}

// stop returns once running actions have finished, so that the hits are final.
func (n *node) stop() {
	n.t.Helper()
	_ = n.command.Process.Signal(os.Interrupt) // it may have stopped already
	n.wait(0)
}

func (s *service) restart() { s.stop(); s.node = s.startNode("127.0.0.1:0") }

// restartWith adds lines to the configuration.
func (s *service) restartWith(lines string) {
	s.write("visto.yaml", s.config+lines)
	s.restart()
}

// as is a shell that talks to the service with someone's token.
func (s *service) as(name string) shell {
	return s.with("VISTO_SERVER="+s.url, "VISTO_TOKEN="+s.tokens[name])
}

func (s *service) respondWith(respond func(http.ResponseWriter, *http.Request)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.respond = respond
}

func (s *service) receive(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	s.mu.Lock()
	s.hits = append(s.hits, hit{r.Header, string(body)})
	respond := s.respond
	s.mu.Unlock()
	respond(w, r)
}

func (s *service) received() []hit {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.hits)
}

// wantHits stops the service, and compares what the target got with the proposals' arguments.
func (s *service) wantHits(ran ...approval.Proposal) {
	t := s.t
	t.Helper()
	s.stop()
	var got, want []string
	for _, hit := range s.received() {
		got = append(got, hit.header.Get("Idempotency-Key")+" "+hit.header.Get("Visto-Digest")+" "+hit.header.Get("Visto-Scope")+" "+hit.body)
	}
	for _, p := range ran {
		want = append(want, p.ID+" "+p.Digest+" "+p.Scope+" "+string(p.Arguments))
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("the target got %.200q; want %.200q", got, want)
	}
}

func (s *service) ctx() context.Context {
	ctx, cancel := context.WithTimeout(s.t.Context(), time.Minute)
	s.t.Cleanup(cancel)
	return ctx
}

func (s *service) must(p approval.Proposal, err error) approval.Proposal {
	s.t.Helper()
	s.ok(err)
	return p
}

// propose makes a new proposal, in a scope of its own.
func (s *service) propose(action, arguments string) approval.Proposal {
	s.t.Helper()
	return s.must(s.bot.Propose(s.ctx(), approval.Request{Action: action, Arguments: []byte(arguments), Scope: rand.Text()}))
}

func (s *service) approve(by *client.Client, p approval.Proposal) (approval.Proposal, error) {
	return by.Decide(s.ctx(), p.ID, approval.Answer{Verdict: approval.Approve, Digest: p.Digest})
}

// outcome waits for a proposal, and checks how it came out.
func (s *service) outcome(p approval.Proposal, want approval.State) approval.Proposal {
	s.t.Helper()
	if p = s.must(s.bot.Wait(s.ctx(), p.ID)); p.State != want {
		s.t.Fatalf("the proposal is %s; want %s\n%s", p.State, want, p.Message)
	}
	return p
}

func (s *service) approved(p approval.Proposal, want approval.State) approval.Proposal {
	s.t.Helper()
	return s.outcome(s.must(s.approve(s.ana, p)), want)
}

type answer struct {
	status int
	header http.Header
	body   string
}

// send follows no redirect. The headers are names and values in turn.
func send(request *http.Request, headers []string) (answer, error) {
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return answer{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return answer{response.StatusCode, response.Header, string(body)}, err
}
