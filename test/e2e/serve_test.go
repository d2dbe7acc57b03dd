package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/visto/visto/approval"
	m "github.com/visto/visto/internal/testkit/mandapitest"
)

// startAtTerminal gives the command a real terminal as its input.
func (s shell) startAtTerminal(args ...string) *process {
	keyboard, terminal, err := pty.Open()
	s.ok(err)
	defer terminal.Close()
	p := s.prepare("visto", args...)
	p.command.Stdin, p.stdin = terminal, keyboard
	s.t.Cleanup(func() { _ = keyboard.Close() })
	return s.launch(p)
}

func TestTwoPeopleApproveFromTheCommandLine(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *service) {
		agent := s.with("VISTO_SERVER="+s.url, "VISTO_TOKEN="+s.run("agent", "add", "desk-bot", "--action", "careful"))
		wantContains(t, agent.start("propose", "update", ticket).finish(1).output(), "may propose only")
		s.write("arguments.json", "\ufeff{\r\n  \"b\": 19.90,\r\n  \"a\": \"año\"\r\n}\r\n")
		var p approval.Proposal
		s.ok(json.Unmarshal([]byte(agent.run("propose", "careful", "--file", "arguments.json", "--json")), &p))

		for _, name := range []string{"first@example.com", "José"} {
			s.run("user", "add", name)
			home := s.with("HOME=" + t.TempDir())
			wantContains(t, home.start("login", "--server", s.url).send(s.run("user", "token", name)).finish(0).output(), name)
			wantEqual(t, "the number of hits", len(s.received()), 0)
			wantContains(t, home.startAtTerminal("approve", p.ID).answer("approve", "PHRASE").wait(0).output(), `"a": "año"`, `"b": 19.90`, p.Digest)
			wantContains(t, home.start("list", "--server", strings.Replace(s.url, "127.0.0.1", "localhost", 1)).finish(1).output(), "no token for")
			home.run("logout")
			home.start("list").finish(1)
		}
		s.ok(json.Unmarshal([]byte(agent.run("show", p.ID, "--json")), &p))
		s.wantHits(p)
		wantEqual(t, "the bytes", s.received()[0].body, `{"a":"año","b":19.90}`)
		var approvers []string
		for _, record := range s.records() {
			if record.Event == "approved" {
				approvers = append(approvers, record.Actor+" by "+record.Method)
			}
		}
		wantEqual(t, "the approvers", strings.Join(approvers, ", "), "first@example.com by token, José by token")
	})
}

func TestThreeNodes(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *service) {
		second, third := s.startNode("127.0.0.1:0"), s.startNode("127.0.0.1:0")
		var ran []approval.Proposal
		for range 10 {
			p, awaited := s.propose("update", ticket), make(chan approval.State)
			go func() { p, _ := third.bot.Wait(s.ctx(), p.ID); awaited <- p.State }()
			ran = append(ran, s.must(s.approve(second.ana, p)))
			wantEqual(t, "the state on the third node", <-awaited, approval.Succeeded)
		}
		second.stop()
		third.stop()
		s.wantHits(ran...)

		stranger := s.with("VISTO_SIGNING_KEY_FILE=" + filepath.Join(t.TempDir(), "other.key"))
		wantContains(t, stranger.start("serve", "--listen", "127.0.0.1:0").finish(1).output(), "is signed with the key")
	})
}

func TestOutcomesOfAnHTTPAction(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *service) {
		var ran []approval.Proposal
		for status, want := range map[int]approval.State{
			200: approval.Succeeded, 204: approval.Succeeded, 400: approval.Failed, 404: approval.Failed, 429: approval.Failed,
			302: approval.Unknown, 307: approval.Unknown, 408: approval.Unknown, 409: approval.Unknown, 500: approval.Unknown, 503: approval.Unknown,
		} {
			s.respondWith(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Location", "/elsewhere")
				w.WriteHeader(status)
			})
			ran = append(ran, s.approved(s.propose("update", ticket), want))
		}
		s.respondWith(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, strings.Repeat("x", 3<<20)) })
		ran = append(ran, s.approved(s.propose("update", ticket), approval.Succeeded))
		wantEqual(t, "marked as cut", ran[len(ran)-1].Result.Truncated, true)

		// The target speaks no TLS, so no connection comes about.
		s.write("visto.yaml", strings.ReplaceAll(s.config, "http://", "https://"))
		s.restart()
		s.approved(s.propose("update", ticket), approval.Failed)
		s.wantHits(ran...)

		first := s.received()[0]
		verifier, err := standardwebhooks.NewWebhook(signingSecret)
		s.ok(err)
		s.ok(verifier.Verify([]byte(first.body), first.header))
		wantEqual(t, "the headers", first.header.Get("Authorization")+" "+first.header.Get("Visto-Action"), "Bearer "+deskToken+" update")
	})
}

func TestASlowTargetHoldsUpNothingButTheShutdown(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *service) {
		arrived, release := make(chan bool), make(chan bool)
		s.respondWith(func(_ http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/careful" {
				arrived <- true
				<-release
			}
		})
		slow := s.must(s.approve(s.bea, s.must(s.approve(s.ana, s.propose("careful", `{}`)))))
		<-arrived
		quick := s.approved(s.propose("update", ticket), approval.Succeeded)

		waiting := s.as("bot").start("propose", "update", ticket, "--wait", "--scope", "waiting")
		waiting.awaitOutput("\n")
		s.ok(s.command.Process.Signal(os.Interrupt))
		s.expect("Stopping")
		close(release)
		s.wait(0)

		s.node = s.startNode(strings.TrimPrefix(s.url, "http://"))
		s.outcome(slow, approval.Succeeded)
		s.as("bot").run("cancel", strings.TrimSpace(waiting.stdout.String()))
		wantContains(t, waiting.finish(1).output(), "Canceled")
		s.wantHits(slow, quick)
	})
}

func TestReview(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *service) {
		s.must(s.approve(s.ana, s.propose("careful", `{}`))) // waits for someone else
		s.as("ana").run("propose", "update", ticket)         // her own
		skipped, changed, taken, rejected := s.propose("update", ticket), s.propose("update", ticket), s.propose("update", ticket), s.propose("update", ticket)
		s.propose("update", ticket)
		wantContains(t, s.as("ana").run("__complete", "approve", ""), skipped.ID+"\tupdate")

		p := s.as("ana").start("review")
		p.expect("Proposal 1 of 5")
		stale := p.answer("skip").phrase()
		changed = s.must(s.bot.Revise(s.ctx(), changed.ID, changed.Digest, []byte(`{"ticket":42}`)))
		s.must(s.approve(s.bea, taken))
		p.send(stale + "\n").expect(`\+   "ticket": 42`)
		p.answer("PHRASE", "reject not this one", "quit").wait(0)

		s.outcome(changed, approval.Succeeded)
		wantContains(t, s.outcome(rejected, approval.Rejected).Message, "not this one")
		wantEqual(t, "the skipped one", s.must(s.bot.Get(s.ctx(), skipped.ID)).State, approval.Pending)
		s.wantHits(changed, s.outcome(taken, approval.Succeeded))
	})
}

func TestAccountsChangeWhileServing(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *service) {
		claim := s.must(s.approve(s.ana, s.propose("grouped", `{}`)))
		wantContains(t, s.start("user", "set", "ana", "--group", "Support").finish(0).output(), `has the group "Support"`)
		s.run("user", "set", "ana", "--group", "support")
		wantEqual(t, "the state after leaving the group for a moment", s.now(claim).State, approval.Pending)

		p := s.must(s.approve(s.ana, s.propose("careful", `{}`)))
		s.run("user", "disable", "ana")
		wantCode(t, approval.ErrUnauthenticated)(s.ana.Me(s.ctx()))
		wantEqual(t, "the state after one valid approval", s.must(s.approve(s.bea, p)).State, approval.Pending)
		wantContains(t, s.start("user", "token", "ana").finish(1).output(), "disabled")

		s.run("user", "set", "bea", "--group", "sales, finance", "--admin")
		wantCode(t, approval.ErrForbidden)(s.approve(s.bea, s.propose("update", ticket)))
		wantContains(t, s.run("user", "list"), "disabled", "administrator  finance, sales")

		wantContains(t, s.start("agent", "add", "BEA").finish(1).output(), "the person bea exists already")
		wantContains(t, s.start("user", "token", "bot").finish(1).output(), "agent")
		s.start("agent", "add", "unlimited", "--action", "").finish(1)
		s.run("agent", "revoke", "bot")
		wantCode(t, approval.ErrUnauthenticated)(s.bot.Me(s.ctx()))
		s.wantHits()
	})
}

func TestInterruptingAChatCancelsItsProposal(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *service) {
		chat, _ := withModel(s.as("bot"), m.Calls(m.Call("c", "update", ticket)))
		p := chat.start("chat", "hello")
		id := p.expect(`waits for a decision.*?([0-9a-f-]{36})`)
		s.ok(p.command.Process.Signal(os.Interrupt))
		p.wait(1)
		s.outcome(approval.Proposal{ID: id}, approval.Canceled)
	})
}

func TestAChatSendsNeitherItsKeyNorAPersonsName(t *testing.T) {
	onSQLite(t, func(t *testing.T, s *service) {
		chat, model := withModel(s.as("bot"), m.Calls(m.Call("c", "careful", `{"note": "`+m.Key+`"}`)), m.Say("Sorry."))
		chat.run("chat", "hello")
		wantContains(t, model.Requests()[1].ToolResults()[0], "secret_in_proposal")
		wantContains(t, chat.with("VISTO_TOKEN="+s.tokens["ana"]).start("chat", "hello").finish(1).output(), "an agent's token")
	})
}

func TestSlipsAtTheCommandLineLoseNothing(t *testing.T) {
	onSQLite(t, func(t *testing.T, s *service) {
		p, elsewhere := s.propose("update", ticket), newShell(t)
		wantContains(t, elsewhere.start("serve", "--data", s.db.Folder, "--listen", "127.0.0.1:0").finish(1).output(), "would cancel", "update", "--config")
		wantContains(t, elsewhere.start("user", "list").finish(1).output(), "no database")
		wantContains(t, s.as("ana").run("show", " "+strings.ToUpper(p.URL)), p.Digest)
		wantContains(t, s.as("ana").start("approve", p.ID, "--digest", p.Digest[7:13]).finish(2).output(), "whole digest")
		wantEqual(t, "an empty scope", s.fetch(http.MethodGet, s.url+"/v1/proposals?scope=", s.tokens["bot"]), http.StatusBadRequest)
		wantEqual(t, "the state", s.now(p).State, approval.Pending)
	})
}

func TestTheClientExamples(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *service) {
		folder, err := filepath.Abs("../../examples/clients")
		s.ok(err)
		s.shell = s.with("VISTO_CONFIG=" + filepath.Join(folder, "visto.yaml"))
		s.restart()
		for program, file := range map[string]string{"python3": "claim.py", "node": "claim.mjs", "sh": "claim.sh"} {
			needProgram(t, program)
			start := func(ticket string) (*process, approval.Proposal) {
				p := s.as("bot").launch(s.as("bot").prepare(program, filepath.Join(folder, file), ticket))
				return p, s.must(s.ana.Get(s.ctx(), p.expect(`decision on (\S+)\n`)))
			}
			example, p := start("41")
			s.must(s.approve(s.ana, s.must(s.ana.Revise(s.ctx(), p.ID, p.Digest, []byte(`{"ticket":42}`)))))
			wantContains(t, example.finish(0).output(), "closed ticket 42\nDone", `{"closed":42}`)

			example, p = start(fmt.Sprint(len(program)))
			s.must(s.ana.Decide(s.ctx(), p.ID, approval.Answer{Verdict: approval.Reject, Digest: p.Digest}))
			wantEqual(t, "the start of the output", strings.HasPrefix(example.finish(0).stdout.String(), "Not run"), true)
		}
	})
}

func TestServeNeedsNoSetUp(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	p := s.start("serve", "--listen", "127.0.0.1:0")
	url := p.expect(`listening on (http://[\d.:]+)`)
	wantEqual(t, "readiness", s.fetch(http.MethodGet, url+"/readyz", ""), http.StatusOK)
	wantContains(t, s.start("serve", "--listen", strings.TrimPrefix(url, "http://")).finish(1).output(), "--listen")

	// The steps that it prints are run as they stand.
	steps := s.launch(s.prepare("sh", "-ec", p.expect(`(?s)(  visto user add.*visto review[^\n]*)\n`)))
	steps.answer("PHRASE").finish(0)
	s.ok(p.command.Process.Signal(os.Interrupt))
	p.wait(0)
	wantEqual(t, "the number of drafts", len(s.drafts()), 1)
}

func TestCheckSaysWhatAStartWouldCancel(t *testing.T) {
	onSQLite(t, func(t *testing.T, s *service) {
		for _, action := range []string{"update", "careful", "careful", "close_ticket"} {
			s.propose(action, ticket)
		}
		s.propose("hasty", `{}`)
		wantWithout(t, s.start("check").finish(0).output(), "cancels")
		s.write("visto.yaml", strings.Replace(s.config, "quorum: 2", "quorum: 3", 1)+"notify: [{type: email, url_env: SMTP_URL, from: visto@example.com}]\n")
		wantContains(t, s.with("SMTP_URL=smtp://127.0.0.1:1").start("check").finish(0).output(), "cancels 2 of", "ana gets no email")
	})
}
