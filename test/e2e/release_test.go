package e2e

import (
	"encoding/json"
	"net/http"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/testkit/testdb"
)

// dumpedSchema stands, in a release's dump, for the schema that it is loaded into.
const dumpedSchema = "released"

// A keepsake is what callers had in hand when a release wrote its data.
type keepsake struct {
	Tokens                          map[string]string
	ClaimToken, Checkpoint, Receipt string
	Passkey                         map[string]any
	// Proposals are as the API gave them, by what they stand for.
	Proposals map[string]json.RawMessage
}

// release sets a service up with a release's configuration, and returns the folder of its data.
func (s *service) release(folder string, hooks *receiver) shell {
	s.shell = s.with("SLACK_URL="+hooks.url+"/slack", "SMTP_URL=smtp://127.0.0.1:18473")
	s.config = strings.Replace(shell{t: s.t, folder: folder}.read("visto.yaml"), "HOOKS", hooks.url, 1)
	s.write("visto.yaml", s.config)
	return shell{t: s.t, folder: filepath.Join(folder, map[bool]string{true: "sqlite", false: "postgres"}[s.db.URL == ""])}
}

func TestWhatEachReleaseStoredStillWorks(t *testing.T) {
	t.Parallel()
	releases, err := filepath.Glob("testdata/releases/*")
	if len(releases) == 0 {
		t.Fatal("there is no release's data", err)
	}
	for _, folder := range releases {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			testdb.Each(t, func(t *testing.T, db testdb.DB) {
				s, hooks := newService(t, db), newReceiver(t)
				kept := s.load(s.release(folder, hooks))
				s.tokens = kept.Tokens
				s.node = s.startNode("127.0.0.1:0")
				s.carryOn(kept, s.wantUnchanged(kept))
				wantContains(t, hooks.await(t, 1)[0].body, "proposal.unknown")
				s.stop()
				s.run("audit", "verify", "--checkpoint", "checkpoint.txt")

				db.Exec(t, `INSERT INTO visto_migrations (version) VALUES (999)`)
				for _, command := range []string{"serve --listen 127.0.0.1:0", "audit export", "user list"} {
					wantContains(t, s.start(strings.Fields(command)...).finish(1).output(), "format 999", "use a newer Visto")
				}
			})
		})
	}
}

func (s *service) load(stored shell) (kept keepsake) {
	data := shell{t: s.t, folder: s.db.Folder}
	data.write("visto.key", stored.read("visto.key"))
	if s.db.URL == "" {
		data.write("visto.db", stored.read("visto.db"))
	} else {
		s.write("dump.sql", strings.ReplaceAll(stored.read("dump.sql"), dumpedSchema+".", s.db.Schema+"."))
		s.postgresTool("psql", "--no-psqlrc", "--set", "ON_ERROR_STOP=1", "--file", "dump.sql")
	}
	s.ok(json.Unmarshal([]byte(stored.read("kept.json")), &kept))
	s.write("checkpoint.txt", kept.Checkpoint)
	s.write("receipt.json", kept.Receipt)
	s.write("log.jsonl", stored.read("log.jsonl"))
	s.run("verify", "receipt.json")
	s.run("audit", "verify", "log.jsonl", "--checkpoint", "checkpoint.txt")
	return kept
}

func (s *service) wantUnchanged(kept keepsake) map[string]approval.Proposal {
	proposals := map[string]approval.Proposal{}
	for name, stored := range kept.Proposals {
		var p approval.Proposal
		var then, now map[string]any
		s.ok(json.Unmarshal(stored, &p))
		s.ok(json.Unmarshal(stored, &then))
		s.ok(json.Unmarshal([]byte(s.ask("GET /v1/proposals/"+p.ID, "").body), &now))
		for field, value := range then {
			if field != "url" && field != "message" && !reflect.DeepEqual(now[field], value) {
				s.t.Errorf("%s: its %s is %v; it was %v", name, field, now[field], value)
			}
		}
		proposals[name] = p
	}
	s.awaitIn("", len(proposals))
	return proposals
}

// carryOn finishes what was open, with the credentials of the time.
func (s *service) carryOn(kept keepsake, p map[string]approval.Proposal) {
	t := s.t
	for _, name := range []string{"succeeded", "erased"} {
		wantEqual(t, "what a key stands for", s.must(s.bot.Propose(s.ctx(), keyed(name))).ID, p[name].ID)
	}
	wantEqual(t, "what a repeat gets", s.must(s.bot.Propose(s.ctx(), sample("draft", "rejected"))).ID, p["rejected"].ID)
	wantEqual(t, "what a search finds", len(strings.Split(s.as("bot").run("list", "--search", "ANO revised"), "\n")), 2)

	wantWithout(t, s.start("check").finish(0).output(), "cancels")

	s.approved(p["revised"], approval.Succeeded)
	s.approved(p["tool"], approval.Succeeded)
	s.outcome(s.must(s.approve(s.bea, p["half approved"])), approval.Succeeded)
	claim, err := s.bot.Claim(s.ctx(), p["approved"].ID)
	s.ok(err)
	wantEqual(t, "the arguments", string(claim.Arguments), `{"amount":19.90,"order":9007199254740993,"text":"año"}`)
	wantCode(t, approval.ErrWrongState)(s.bot.Claim(s.ctx(), p["running"].ID))
	s.must(s.bot.Report(s.ctx(), p["running"].ID, approval.Report{ClaimToken: kept.ClaimToken, State: approval.Succeeded}))
	s.must(s.ana.Resolve(s.ctx(), p["unknown"].ID, approval.Failed, "Nothing happened."))
	_, err = s.ana.Resume(s.ctx(), "")
	s.ok(err)
	pauses, err := s.bot.Pauses(s.ctx())
	wantEqual(t, "whether all is resumed", err == nil && len(pauses) == 0, true)
	s.outcome(p["paused"], approval.Succeeded)

	b := newBrowser(t, s.inbox()).withAuthenticator()
	passkey := map[string]any{"backupEligibility": true} // which password managers have been known to turn on
	for _, field := range []string{"credentialId", "isResidentCredential", "rpId", "privateKey", "userHandle", "signCount"} {
		passkey[field] = kept.Passkey[field]
	}
	// The library's own command sends a field that Chromium's plain authenticator refuses.
	b.ok(chromedp.Call(b.ctx, cdp.Command[map[string]any, cdp.Empty]{Method: "WebAuthn.addCredential"}, map[string]any{"authenticatorId": b.authenticator, "credential": passkey}))
	b.open("/sign-in").fill("[name=name]", "bea").fill("[name=password]", password).submit("#sign-in").submit("#sign-out")
	b.submit("[data-passkey]").read(p["to be signed"]).approve().want("with a passkey")

	for _, route := range []string{"GET /metrics", "POST /mcp", completions, "POST /chat/completions", "GET /v1/models", "POST /v1/embeddings"} {
		wantEqual(t, "the status of "+route+" without a token", s.ask(route, "", "Authorization", "").status, http.StatusUnauthorized)
	}
}

func sample(action, name string) approval.Request {
	return approval.Request{Action: action, Scope: name, Reason: "A reason.", Arguments: []byte(`{"text": "año", "order": 9007199254740993}`)}
}

func keyed(name string) approval.Request {
	request := sample("draft", name)
	request.IdempotencyKey = name
	return request
}
