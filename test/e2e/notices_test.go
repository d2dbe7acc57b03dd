package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/visto/visto"
	"github.com/visto/visto/approval"
	"github.com/visto/visto/client"
)

// eventually waits for something that no signal announces.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
	}
}

// A receiver takes notices, unless it is down.
type receiver struct {
	url  string
	down atomic.Bool
	mu   sync.Mutex
	hits []hit
}

func newReceiver(t *testing.T) *receiver {
	r := &receiver{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if r.down.Load() {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		body, _ := io.ReadAll(request.Body)
		r.mu.Lock()
		defer r.mu.Unlock()
		r.hits = append(r.hits, hit{request.Header, string(body)})
	}))
	t.Cleanup(server.Close)
	r.url = server.URL
	return r
}

func (r *receiver) await(t *testing.T, count int) (hits []hit) {
	t.Helper()
	eventually(t, fmt.Sprint(count, " notices"), func() bool {
		r.mu.Lock()
		defer r.mu.Unlock()
		hits = slices.Clone(r.hits)
		return len(hits) >= count
	})
	return hits
}

func (r *receiver) webhook(more string) string {
	return `notify: [{type: webhook, url: "` + r.url + `", signing_secret_env: DESK_SIGNING_SECRET` + more + "}]\n"
}

func TestEachNoticeGoesOutOnceAndSigned(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *service) {
		hooks := newReceiver(t)
		s.config = strings.Replace(s.config, "300ms", "6s", 1)
		s.restartWith(hooks.webhook(""))
		second := s.startNode("127.0.0.1:0")

		expiring := s.propose("fleeting", `{}`)
		s.respondWith(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
		p := s.propose("update", `{"ticket": 41, "note": "A-PRIVATE-WORD"}`)
		p = s.approved(s.must(second.bot.Revise(s.ctx(), p.ID, p.Digest, p.Arguments)), approval.Unknown)
		s.must(second.ana.Resolve(s.ctx(), p.ID, approval.Succeeded, "A-PRIVATE-WORD"))
		hooks.await(t, 8)
		second.stop()
		s.stop()

		verifier, err := standardwebhooks.NewWebhook(signingSecret)
		s.ok(err)
		kinds, ids := map[string][]string{}, map[string]bool{}
		for _, hit := range hooks.await(t, 8) {
			var notice struct {
				Type string
				Data struct{ ID, State string }
			}
			s.ok(verifier.Verify([]byte(hit.body), hit.header))
			s.ok(json.Unmarshal([]byte(hit.body), &notice))
			kinds[notice.Data.ID] = append(kinds[notice.Data.ID], strings.TrimPrefix(notice.Type, "proposal.")+":"+notice.Data.State)
			ids[hit.header.Get("Webhook-Id")] = true
			wantWithout(t, hit.body, "A-PRIVATE-WORD")
		}
		sorted := func(id string) string { return strings.Join(slices.Sorted(slices.Values(kinds[id])), " ") }
		wantEqual(t, "the notices", sorted(p.ID), "approved:approved ended:succeeded pending:pending revised:pending unknown:unknown")
		wantEqual(t, "those of an expiry", sorted(expiring.ID), "ended:expired expiring:pending pending:pending")
		wantEqual(t, "the different ids", len(ids), 8)
	})
}

func TestNoticesOutliveAFailingReceiverAndARestart(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *service) {
		hooks := newReceiver(t)
		hooks.down.Store(true)
		s.restartWith(hooks.webhook(", events: [pending]"))
		var last approval.Proposal
		for range 250 {
			last = s.propose("update", ticket)
		}
		s.approved(last, approval.Succeeded)
		s.run("user", "set", "ana", "--admin")
		b := s.browserOf("ana").want("Waiting for you 249").await("a[href$=operations]:not(nav a)").open("/operations").want("Undelivered", "502").inspect("operations")
		b.open("/proposals/" + last.ID + "?from=notice").want("Done.")

		s.stop()
		hooks.down.Store(false)
		hooks.url += "/corrected"
		s.restartWith(hooks.webhook(", events: [pending]"))
		hooks.await(t, 250)
		s.wantHits(last)
		wantEqual(t, "the number of notices", len(hooks.await(t, 250)), 250)
	})
}

func freeAddress(t *testing.T) string {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

func TestPeopleAreToldInTheirLanguageAndTextStaysText(t *testing.T) {
	onSQLite(t, func(t *testing.T, s *service) {
		needProgram(t, "mailpit")
		smtp, web, slack := freeAddress(t), freeAddress(t), newReceiver(t)
		s.launch(s.with("MP_SMTP_AUTH=visto:MARKER/password", "MP_DISABLE_VERSION_CHECK=true").
			prepare("mailpit", "--smtp", smtp, "--listen", web, "--smtp-auth-allow-insecure", "--smtp-disable-rdns", "--database", "mail.db"))
		s.run("user", "set", "ana", "--email", "ana@example.com", "--lang", "es")
		s.run("user", "add", "carla@example.com", "--group", "support", "--lang", "pt-BR")
		s.run("user", "add", "outsider@example.com")
		s.start("user", "set", "bea", "--email", "bea@example.com\r\nBcc: x@example.com").finish(1)
		s.shell = s.with("SMTP_URL=smtp://visto:MARKER%2Fpassword@"+smtp, "SLACK_URL="+slack.url+"/services/T000/B000/MARKER0000")
		s.restartWith("notify: [{type: email, url_env: SMTP_URL, from: Visto <visto@example.com>}, {type: slack, url_env: SLACK_URL}]\n")

		// Only an embedding application can have a proposer with such a name.
		const name = "<!channel> *José* & \u2028Bcc: x@example.com"
		update := visto.Action{Name: "update", Schema: []byte(`{"properties":{"note":{}}}`), Approval: approval.Policy{Groups: []string{"support"}}}
		gate, err := visto.Open(t.Context(), s.db.Database, visto.Config{Actions: []visto.Action{update}, Guest: true})
		s.ok(err)
		defer gate.Close()
		p := s.must(gate.Propose(t.Context(), approval.Agent(name), visto.Request{Action: "update", Arguments: []byte(`{"note":"A-PRIVATE-WORD"}`), Reason: "A-PRIVATE-WORD"}))

		var posted struct{ Text string }
		s.ok(json.Unmarshal([]byte(slack.await(t, 1)[0].body), &posted))
		wantEqual(t, "the Slack text", posted.Text, `update, proposed by &lt;!channel&gt; *José* &amp; \u2028Bcc: x@example.com, needs a decision.`+"\n"+s.inbox()+"/proposals/"+p.ID)

		var inbox struct {
			Messages []struct {
				Subject, Snippet string
				To, Bcc          []struct{ Address string }
			}
		}
		eventually(t, "two emails", func() bool {
			request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+web+"/api/v1/messages", nil)
			got, err := send(request, nil)
			return err == nil && json.Unmarshal([]byte(got.body), &inbox) == nil && len(inbox.Messages) >= 2
		})
		all := fmt.Sprint(inbox)
		wantContains(t, all, `update, propuesta por <!channel> *José* & \u2028Bcc`, "[{ana@example.com}] []", "precisa de uma decisão", "[{carla@example.com}] []", p.ID)
		wantWithout(t, all, "outsider", "A-PRIVATE-WORD")
	})
}

func TestNothingStartsOnAnyNodeDuringAPause(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *service) {
		hooks := newReceiver(t)
		s.restartWith(hooks.webhook(", events: [approved]"))
		second := s.startNode("127.0.0.1:0")
		wantContains(t, s.as("ana").start("pause").finish(1).output(), "only an administrator")
		s.run("user", "set", "ana", "--admin")
		wantContains(t, s.as("ana").start("pause", "updat").finish(1).output(), "not a listed action")
		wantContains(t, s.as("ana").run("pause", "update"), "ana paused update")
		other := s.approved(s.propose("hasty", `{}`), approval.Succeeded)
		s.as("ana").run("pause")

		var held []approval.Proposal
		for _, approver := range []*client.Client{s.bea, second.bea} {
			held = append(held, s.must(s.approve(approver, s.propose("update", ticket))), s.must(s.approve(approver, s.propose("hasty", `{}`))))
		}
		claim := s.must(s.approve(s.bea, s.propose("close_ticket", ticket)))
		wantCode(t, approval.ErrWrongState)(second.bot.Claim(s.ctx(), claim.ID))
		ready := make(chan approval.Proposal)
		go func() { p, _ := second.bot.Wait(s.ctx(), claim.ID); ready <- p }()
		s.restart()
		s.outcome(s.propose("fleeting", `{}`), approval.Expired) // by which time both nodes have swept
		wantContains(t, s.now(held[0]).Message, "paused")
		wantEqual(t, "the number of hits", len(s.received()), 1)
		wantEqual(t, "the number of words to claim", len(hooks.await(t, 1)), 1)
		s.as("ana").start("resume", "update").finish(1)

		s.browserOf("ana").want("ana paused every action").open("/operations").submit(`[name=resume][value=""]`).want("Nothing is paused")
		wantEqual(t, "whether the waiter may claim", (<-ready).Ready(), true)
		for _, p := range held {
			s.outcome(p, approval.Succeeded)
		}
		wantContains(t, fmt.Sprint(hooks.await(t, 6)), claim.ID)
		second.stop()
		s.wantHits(append(held, other)...)
		wantContains(t, s.run("audit", "export"), `"event":"paused","action":"update","actor":"ana"`, `"event":"resumed","actor":"ana"`)
	})
}

func TestFactsFromAnAddressAndRulesFromTheFile(t *testing.T) {
	onSQLite(t, func(t *testing.T, s *service) {
		var status atomic.Value
		status.Store("open")
		lookup := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if arguments, _ := io.ReadAll(r.Body); string(arguments) == `{"ticket":404}` || r.Header.Get("Authorization") != "Bearer "+deskToken {
				w.WriteHeader(http.StatusNotFound)
			}
			fmt.Fprintf(w, `{"status": %q, "total": 19.90}`, status.Load())
		}))
		defer lookup.Close()
		s.config += `    facts: {url: "` + lookup.URL + `", bearer_env: DESK_TOKEN}` + "\n"
		s.config = strings.Replace(s.config, "{editable: [ticket]}", `{editable: [ticket], rules: [{when: "args.ticket > 999", quorum: 3}, {when: "args.ticket < 0", deny: No such ticket.}]}`, 1)
		s.restartWith("")
		wantContains(t, s.start("check").finish(0).output(), "rule 1: args.ticket > 999", "close_ticket can need 3 people, and the number who could approve is 2")
		wantContains(t, s.run("check", "close_ticket", `{"ticket": 1000}`), "Rule 1 applies", "3 people")
		wantContains(t, s.start("check", "close_ticket", `{"ticket": -1}`).finish(1).output(), "No such ticket.")
		wantCode(t, approval.ErrDeniedByRule)(s.bot.Propose(s.ctx(), approval.Request{Action: "close_ticket", Arguments: []byte(`{}`)}))
		wantCode(t, approval.ErrInvalidArguments)(s.bot.Propose(s.ctx(), approval.Request{Action: "close_ticket", Arguments: []byte(`{"ticket":404}`)}))

		p := s.propose("close_ticket", ticket)
		b := s.browserOf("ana").read(p).want("From the application", "open", "19.90").approve()
		status.Store("escalated")
		wantCode(t, approval.ErrWrongState)(s.bot.Claim(s.ctx(), p.ID))
		b.read(p).inspect("proposal-facts")
		wantEqual(t, "the difference", b.text("del")+" "+b.text("ins"), "open escalated")
		wantContains(t, s.as("ana").run("show", p.ID), `-   "status": "open"`, `+   "status": "escalated"`)
		b.approve()
		_, err := s.bot.Claim(s.ctx(), p.ID)
		s.ok(err)
		s.write("receipt.json", s.as("bot").run("receipt", p.ID))
		wantContains(t, s.run("verify", "receipt.json"), "escalated")
	})
}
