package httpapi_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/httpapi"
	"github.com/visto/visto/internal/identity"
)

// proposalIn makes a proposal and takes it to a state. It also returns the claim token.
func (f *fixture) proposalIn(state approval.State, proposer string) (p approval.Proposal, claimToken string) {
	f.t.Helper()
	request := fmt.Sprintf(`{"action":"refund","arguments":{"order":7},"scope":%q}`, rand.Text())
	p = decode[approval.Proposal](f, f.send(proposer, "POST /v1/proposals", request))
	if state != approval.Pending {
		f.want(f.decide("approver", p), 200)
	}
	if state == approval.Running || state == approval.Unknown {
		claimToken = decode[approval.Claim](f, f.send(proposer, "POST /v1/proposals/"+p.ID+"/claim", "")).Token
	}
	if state == approval.Unknown {
		f.skew.Add(int64(5 * time.Minute))
	}
	return p, claimToken
}

func (f *fixture) decide(as string, p approval.Proposal) reply {
	f.t.Helper()
	return f.send(as, "POST /v1/proposals/"+p.ID+"/decisions", `{"decision":"approve","digest":"`+p.Digest+`"}`)
}

func (f *fixture) get(p approval.Proposal) approval.Proposal {
	f.t.Helper()
	return decode[approval.Proposal](f, f.send("admin", "GET /v1/proposals/"+p.ID, ""))
}

func TestEveryRouteForEveryCaller(t *testing.T) {
	// "colleague" is in the approvers' group, and is the proposer of the proposals that they try.
	callers := []string{"no token", "bot", "other-bot", "approver", "outsider", "colleague", "disabled", "admin"}
	const (
		one = " /v1/proposals/{id}"

		revision   = `{"digest":"DIGEST","arguments":{"order":7,"note":1}}`
		newContext = `{"context":{"messages":[{"role":"user","text":"never mind"}]}}`
		approve    = `{"decision":"approve","digest":"DIGEST"}`
		reject     = `{"decision":"reject","digest":"DIGEST","comment":"no"}`
		result     = `{"claim_token":"TOKEN","state":"failed","output":[1]}`
		resolution = `{"state":"failed","comment":"looked"}`
	)
	rows := []struct {
		route, statuses string
		state           approval.State
		body            string
	}{
		{"GET /healthz", "200 200 200 200 200 200 200 200", "", ""},
		{"GET /readyz", "200 200 200 200 200 200 200 200", "", ""},
		{"GET /openapi.json", "200 200 200 200 200 200 200 200", "", ""},
		{"GET /v1/keys", "200 200 200 200 200 200 200 200", "", ""},
		{"GET /v1/me", "401 200 200 200 200 200 401 200", "", ""},
		{"GET /v1/actions", "401 200 200 200 200 200 401 200", "", ""},
		{"POST /v1/proposals", "401 201 403 201 201 201 401 201", "", `{"action":"refund","arguments":{}}`},
		{"GET /v1/report", "401 403 403 403 403 403 401 200", "", ""},
		{"GET /v1/proposals", "401 200 200 200 200 200 401 200", "", ""},
		{"GET" + one, "401 200 404 200 404 200 401 200", approval.Pending, ""},
		{"GET" + one + "/events", "401 200 404 200 404 200 401 200", approval.Running, ""},
		{"GET" + one + "/receipt", "401 200 404 200 404 200 401 200", approval.Unknown, ""},
		{"POST" + one + "/revisions", "401 200 404 200 404 200 401 403", approval.Approved, revision},
		{"POST" + one + "/decisions", "401 403 404 200 404 403 401 403", approval.Pending, approve},
		{"POST" + one + "/decisions", "401 403 404 200 404 403 401 403", approval.Pending, reject},
		{"POST" + one + "/cancel", "401 200 404 403 404 200 401 200", approval.Pending, `{"comment":"no"}`},
		{"POST" + one + "/cancel", "401 200 404 200 404 200 401 200", approval.Approved, `{"comment":"no"}`},
		{"POST /v1/cancel", "401 403 403 403 403 403 401 200", approval.Approved, `{"proposer":"bot"}`},
		{"POST" + one + "/context", "401 200 404 403 404 200 401 403", approval.Pending, newContext},
		{"GET /v1/events", "401 200 200 200 200 200 401 200", "", ""},
		{"POST" + one + "/claim", "401 200 404 403 404 200 401 403", approval.Approved, ""},
		{"POST" + one + "/result", "401 200 404 403 404 200 401 403", approval.Running, result},
		{"POST" + one + "/resolution", "401 403 404 200 404 403 401 403", approval.Unknown, resolution},
		{"GET /v1/pause", "401 200 200 200 200 200 401 200", "", ""},
		{"POST /v1/pause", "401 403 403 403 403 403 401 200", "", `{"action":"refund"}`},
		{"POST /v1/resume", "401 403 403 403 403 403 401 200", "", ""},
	}
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		untried := map[string]bool{}
		for path, item := range f.document.Paths.Map() {
			for method := range item.Operations() {
				untried[method+" "+path] = true
			}
		}
		if len(untried) != httpapi.RouteCount {
			t.Errorf("the document has %d routes and the handler %d", len(untried), httpapi.RouteCount)
		}
		for _, row := range rows {
			delete(untried, row.route)
			for i, caller := range callers {
				var p approval.Proposal
				var token string
				proposer := "bot"
				if caller == "colleague" {
					proposer = caller
				}
				if row.state != "" {
					p, token = f.proposalIn(row.state, proposer)
				}
				fill := strings.NewReplacer("{id}", p.ID, "DIGEST", p.Digest, "TOKEN", token).Replace
				r := f.send(caller, fill(row.route), fill(row.body))
				if want := strings.Fields(row.statuses)[i]; strconv.Itoa(r.status) != want {
					t.Errorf("%s as %s: %d %s; want %s", row.route, caller, r.status, r.body, want)
				}
				if row.state != "" && r.status != http.StatusOK && f.get(p).State != row.state {
					t.Errorf("%s as %s was refused and changed the proposal", row.route, caller)
				}
			}
		}
		if len(untried) > 0 {
			t.Errorf("not tried: %v", untried)
		}
		for _, caller := range []string{"other-bot", "outsider"} {
			f.want(f.send(caller, "GET /v1/proposals?state=running", ""), 200, `{"items":[],"total":0}`)
		}
		if r := f.send("other-bot", "GET /v1/actions", ""); strings.Contains(string(r.body), "refund") {
			t.Errorf("a limited agent is offered %s", r.body)
		}
	})
}

func TestLosingTheRightVoidsAnApprovalAtOnce(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		setGroup := func(group string) {
			change := func(a *identity.Account) { a.Groups = []string{group} }
			f.ok(f.directory.Change(t.Context(), operator, person("approver"), change))
		}
		moved, _ := f.proposalIn(approval.Approved, "bot")
		setGroup("sales")
		f.want(f.send("bot", "POST /v1/proposals/"+moved.ID+"/claim", ""), 409, `"state":"pending"`)
		setGroup("support")

		approved, _ := f.proposalIn(approval.Approved, "bot")
		running, _ := f.proposalIn(approval.Running, "bot")
		f.ok(f.directory.Disable(t.Context(), operator, person("Approver")))
		f.ok(f.directory.Enable(t.Context(), operator, person("approver")))
		f.want(f.send("approver", "GET /v1/me", ""), 401)
		f.want(f.send("bot", "GET /v1/proposals?scope="+approved.Scope, ""), 200, `"state":"pending"`, `"decisions":[]`)
		f.want(f.send("bot", "POST /v1/proposals/"+approved.ID+"/claim", ""), 409, `"state":"pending"`)
		f.want(f.send("bot", "GET /v1/proposals/"+running.ID, ""), 200, `"state":"running"`)
	})
}

func TestTokens(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, f *fixture) {
		first, err := f.directory.Credentials(t.Context(), person("approver"), identity.KindToken)
		f.ok(err)
		f.tokens["second"], err = f.directory.NewToken(t.Context(), operator, person("approver"))
		f.ok(err)
		f.ok(f.directory.Revoke(t.Context(), operator, person("approver"), identity.KindToken, first[0].ID))
		f.want(f.send("approver", "GET /v1/me", ""), 401)

		// Failures are limited, and a valid caller at the same address is not.
		for range 45 {
			f.send("approver", "GET /v1/me", "")
		}
		f.want(f.send("approver", "GET /v1/me", ""), 429, "too_many_requests")
		f.want(f.send("second", "GET /v1/me", ""), 200, `"name":"approver"`)

		stored := f.db.Dump(t)
		for name, token := range f.tokens {
			if strings.Contains(stored, token[len(token)-20:]) {
				t.Errorf("the token of %s is stored", name)
			}
		}
		if got := strings.Count(stored, `"attempt":"authenticate"`); got != 40 {
			t.Errorf("%d failures are logged", got)
		}
	})
}

func TestMountedBehindAHostsSignIn(t *testing.T) {
	onSQLite(t, func(t *testing.T, f *fixture) {
		p, _ := f.proposalIn(approval.Pending, "bot")
		mux := http.NewServeMux()
		mux.Handle("/closed/", http.StripPrefix("/closed", httpapi.New(f.gate, httpapi.Options{})))
		signedIn := func(r *http.Request) (approval.Principal, error) {
			if cookie, _ := r.Cookie("user"); cookie != nil {
				return approval.Person(cookie.Value, "support"), nil
			}
			return approval.Principal{}, nil
		}
		mux.Handle("/visto/", http.StripPrefix("/visto", httpapi.New(f.gate, httpapi.Options{Caller: signedIn})))
		host := httptest.NewServer(mux)
		defer host.Close()
		f.url, f.router = host.URL, nil

		route, body := "/v1/proposals/"+p.ID+"/decisions", `{"decision":"approve","digest":"`+p.Digest+`"}`
		f.want(f.send("", "POST /closed"+route, body, "Cookie", "user=u1"), 401)
		f.want(f.send("", "POST /visto"+route, body), 401)
		f.want(f.send("", "POST /visto"+route, body, "Cookie", "user=u1", "Sec-Fetch-Site", "cross-site"), 403)
		f.want(f.send("", "POST /visto"+route, body, "Cookie", "user=u1"), 200, `"by":"u1"`)
	})
}
