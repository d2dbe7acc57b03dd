package testkit

import (
	"context"
	"crypto/rand"
	"maps"
	"net/http"
	"os"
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
	"github.com/visto/visto/internal/testkit/check"
	"github.com/visto/visto/internal/testkit/mandapitest"
	"github.com/visto/visto/internal/testkit/testdb"
)

// These are the credentials of the action "update". Every secret in a test has the word MARKER in it.
const (
	DeskToken     = "desk-MARKER-7c1d9e"
	SigningSecret = "whsec_MARKERc2lnbmluZyBzZWNyZXQgMDEyMz"
)

// AnyPort is an address for a node that need not come back where it was.
const AnyPort = "127.0.0.1:0"

// Some tests name lines of this configuration by their number, and some add to its last action.
const serviceConfig = `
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

// A Service is `visto serve` with a target for its actions, a stand-in for the
// model, an agent "bot", and the people "ana" and "bea" in the group "support".
type Service struct {
	Shell
	*Node
	DB     testdb.DB
	Config string
	Tokens map[string]string
	Model  *mandapitest.Server
	Target *Receiver

	nodesAreProcesses bool
}

// A Node is one run of `visto serve`, with a client for each account.
type Node struct {
	*Command
	URL           string
	Bot, Ana, Bea *client.Client
}

// Start returns a running service on SQLite, for a test in which the database has no part.
// The lines are added to its configuration.
func Start(t *testing.T, lines ...string) *Service {
	t.Helper()
	s := New(t, testdb.SQLite(t))
	s.RestartWith(strings.Join(lines, "\n"))
	return s
}

// OnEachDatabase runs test with a service on SQLite and with one on PostgreSQL, in parallel with other tests.
func OnEachDatabase(t *testing.T, test func(*testing.T, *Service)) {
	t.Helper()
	testdb.Each(t, func(t *testing.T, db testdb.DB) {
		s := New(t, db)
		s.Restart()
		test(t, s)
	})
}

// StartProcess returns a running service whose nodes are real processes.
func StartProcess(t *testing.T, db testdb.DB) *Service {
	t.Helper()
	s := New(t, db)
	s.nodesAreProcesses = true
	s.Restart()
	return s
}

// New returns a service that [Service.Restart] will start. Whatever the test
// then does, the log must verify afterwards, and no secret may have got out.
func New(t *testing.T, db testdb.DB) *Service {
	t.Helper()
	s := Empty(t, db)
	s.Model = mandapitest.StartLenient(t)
	s.Shell = s.With("MANDAPI_BASE_URL="+s.Model.URL, "MANDAPI_API_KEY="+mandapitest.ServiceKey)
	s.Target = NewReceiver(t)
	s.Config = strings.ReplaceAll(serviceConfig, "TARGET", s.Target.URL)
	s.Write("visto.yaml", s.Config)
	if db.URL == "" {
		s.copyAccounts()
	} else {
		s.AddAccounts()
	}
	t.Cleanup(func() {
		if s.Node == nil {
			return // the test was skipped, or failed, before the start
		}
		s.Stop()
		check.Contains(t, s.Run("audit", "verify"), "The log verifies")
		check.Lacks(t, db.Dump(t)+s.Output(), "MARKER", s.Tokens["bot"], s.Tokens["ana"])
	})
	return s
}

// Empty returns a service that has no configuration, accounts, target, model or closing checks.
func Empty(t *testing.T, db testdb.DB) *Service {
	shell := NewShell(t, "VISTO_DATA="+db.Folder, "VISTO_DATABASE_URL="+db.URL).
		With("DESK_TOKEN="+DeskToken, "DESK_SIGNING_SECRET="+SigningSecret)
	return &Service{Shell: shell, DB: db, Tokens: map[string]string{}}
}

// AddAccounts stores bot, ana and bea, each with a token.
func (s *Service) AddAccounts() {
	s.T.Helper()
	ctx := s.Context()
	opened, err := store.Open(ctx, s.DB.Database, s.DB.KeyFile)
	s.OK(err)
	defer opened.Close()
	directory := identity.New(opened.Accounts(), secret.NewSet())
	operator := approval.Person("operator")
	for _, account := range []identity.Account{
		{Kind: approval.KindAgent, Name: "bot"},
		{Kind: approval.KindPerson, Name: "ana", Groups: []string{"support"}},
		{Kind: approval.KindPerson, Name: "bea", Groups: []string{"support"}},
	} {
		s.OK(directory.Add(ctx, operator, account))
		token, err := directory.NewToken(ctx, operator, identity.Ref{Kind: account.Kind, Name: account.Name})
		s.OK(err)
		s.Tokens[account.Name] = token
	}
}

// template is a SQLite database with the accounts in it. Under the race detector,
// making one costs more than most tests do, so the first is kept and copied.
var template struct {
	sync.Mutex
	database, key string
	tokens        map[string]string
}

func (s *Service) copyAccounts() {
	template.Lock()
	defer template.Unlock()
	if template.tokens == nil {
		s.AddAccounts()
		template.database = s.Data().Read("visto.db")
		template.key = s.Data().Read("visto.key")
		template.tokens = maps.Clone(s.Tokens)
		return
	}
	s.Data().Write("visto.db", template.database)
	s.Data().Write("visto.key", template.key)
	s.Tokens = maps.Clone(template.tokens)
}

// Data is a shell in the service's data folder.
func (s *Service) Data() Shell { return s.In(s.DB.Folder) }

// As is a shell that talks to the service with someone's token.
func (s *Service) As(name string) Shell {
	return s.With("VISTO_SERVER="+s.URL, "VISTO_TOKEN="+s.Tokens[name])
}

// StartNode starts one more node on the service's database.
func (s *Service) StartNode(address string, flags ...string) *Node {
	s.T.Helper()
	shell := s.Shell
	if s.nodesAreProcesses {
		shell = shell.WithProcesses()
	}
	command := shell.Start(append([]string{"serve", "--listen", address}, flags...)...)
	s.T.Cleanup(func() {
		command.Interrupt() // before the shell would kill it
		<-command.exited
	})
	url := command.Expect(`listening on (http://[\d.:]+)`)
	return &Node{
		Command: command,
		URL:     url,
		Bot:     client.New(url, s.Tokens["bot"]),
		Ana:     client.New(url, s.Tokens["ana"]),
		Bea:     client.New(url, s.Tokens["bea"]),
	}
}

// Address is where the node listens, without the scheme.
func (n *Node) Address() string { return strings.TrimPrefix(n.URL, "http://") }

// Restart stops the service's node, if it has one, and starts another.
func (s *Service) Restart() {
	s.T.Helper()
	if s.Node != nil {
		s.Stop()
	}
	s.Node = s.StartNode(AnyPort)
}

// RestartWith restarts the service with Config and some more lines as its configuration.
func (s *Service) RestartWith(lines string) {
	s.T.Helper()
	s.Write("visto.yaml", s.Config+lines)
	s.Restart()
}

// PostgresTool runs one of PostgreSQL's programs on the test's server.
func (s *Service) PostgresTool(name string, args ...string) {
	s.T.Helper()
	program := s.In(os.Getenv("VISTO_TEST_POSTGRES_BIN")).Path(name)
	s.Exec(program, append(args, "--dbname", os.Getenv("VISTO_TEST_POSTGRES"))...).Finish(0)
}

// Context is for one call, which fails the test if it hangs.
func (s *Service) Context() context.Context {
	ctx, cancel := context.WithTimeout(s.T.Context(), time.Minute)
	s.T.Cleanup(cancel)
	return ctx
}

// Must ends the test if a call failed.
func (s *Service) Must(p approval.Proposal, err error) approval.Proposal {
	s.T.Helper()
	s.OK(err)
	return p
}

// Propose makes a new proposal, in a scope of its own.
func (s *Service) Propose(action, arguments string) approval.Proposal {
	s.T.Helper()
	request := approval.Request{Action: action, Arguments: []byte(arguments), Scope: rand.Text()}
	return s.Must(s.Bot.Propose(s.Context(), request))
}

// TryPropose makes a proposal that has no scope, and may be refused.
func (s *Service) TryPropose(action, arguments string) (approval.Proposal, error) {
	return s.Bot.Propose(s.Context(), approval.Request{Action: action, Arguments: []byte(arguments)})
}

// Get reads a proposal again.
func (s *Service) Get(p approval.Proposal) approval.Proposal {
	s.T.Helper()
	return s.Must(s.Bot.Get(s.Context(), p.ID))
}

// Revise replaces the arguments of the revision that p shows.
func (s *Service) Revise(by *client.Client, p approval.Proposal, arguments string) approval.Proposal {
	s.T.Helper()
	return s.Must(by.Revise(s.Context(), p.ID, p.Digest, []byte(arguments)))
}

// TryDecide gives a verdict on the revision that p shows, and may be refused.
func (s *Service) TryDecide(by *client.Client, p approval.Proposal, v approval.Verdict) (approval.Proposal, error) {
	return by.Decide(s.Context(), p.ID, approval.Answer{Verdict: v, Digest: p.Digest})
}

// TryApprove is [Service.TryDecide] with an approval.
func (s *Service) TryApprove(by *client.Client, p approval.Proposal) (approval.Proposal, error) {
	return s.TryDecide(by, p, approval.Approve)
}

// Approve is a [Service.TryApprove] that has to succeed.
func (s *Service) Approve(by *client.Client, p approval.Proposal) approval.Proposal {
	s.T.Helper()
	return s.Must(s.TryApprove(by, p))
}

// Reject has ana reject the revision that p shows.
func (s *Service) Reject(p approval.Proposal, comment string) {
	s.T.Helper()
	answer := approval.Answer{Verdict: approval.Reject, Digest: p.Digest, Comment: comment}
	s.Must(s.Ana.Decide(s.Context(), p.ID, answer))
}

// Outcome waits for a proposal, and checks how it came out.
func (s *Service) Outcome(p approval.Proposal, want approval.State) approval.Proposal {
	s.T.Helper()
	p = s.Must(s.Bot.Wait(s.Context(), p.ID))
	if p.State != want {
		s.T.Fatalf("the proposal is %s; want %s\n%s", p.State, want, p.Message)
	}
	return p
}

// Approved has ana approve a proposal, and checks how it came out.
func (s *Service) Approved(p approval.Proposal, want approval.State) approval.Proposal {
	s.T.Helper()
	return s.Outcome(s.Approve(s.Ana, p), want)
}

// AwaitIn waits until that many proposals are in a state, and returns them.
func (s *Service) AwaitIn(state approval.State, count int) []approval.Proposal {
	s.T.Helper()
	ctx := s.Context()
	for {
		page, err := s.Bot.List(ctx, approval.Filter{State: state})
		s.OK(err)
		if page.Total == count {
			return page.Items
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// WantHits stops the service, and requires that its target got exactly these proposals, once each.
func (s *Service) WantHits(ran ...approval.Proposal) {
	s.T.Helper()
	s.Stop()
	var got, want []string
	for _, hit := range s.Target.Hits() {
		header := hit.Header.Get
		fields := []string{header("Idempotency-Key"), header("Visto-Digest"), header("Visto-Scope"), hit.Body}
		got = append(got, strings.Join(fields, " "))
	}
	for _, p := range ran {
		want = append(want, strings.Join([]string{p.ID, p.Digest, p.Scope, string(p.Arguments)}, " "))
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		s.T.Errorf("the target got %.200q; want %.200q", got, want)
	}
}

// TryAsk sends a request to a route such as "GET /metrics". It is the agent's,
// unless the headers, which are names and values in turn, say otherwise.
func (s *Service) TryAsk(ctx context.Context, route, body string, headers ...string) (Response, error) {
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(ctx, method, s.URL+path, strings.NewReader(body))
	if err != nil {
		return Response{}, err
	}
	request.Header.Set("Authorization", "Bearer "+s.Tokens["bot"])
	request.Header.Set("Content-Type", "application/json")
	return Send(request, headers...)
}

// Ask is a [Service.TryAsk] that has to get an answer.
func (s *Service) Ask(route, body string, headers ...string) Response {
	s.T.Helper()
	response, err := s.TryAsk(s.Context(), route, body, headers...)
	s.OK(err)
	return response
}
