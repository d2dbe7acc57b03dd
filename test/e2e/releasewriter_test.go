package e2e

import (
	"encoding/json"
	"errors"
	"flag"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/webauthn"
	"github.com/chromedp/chromedp"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/testkit/testdb"
)

var newRelease = flag.String("release", "", "write data into this folder of testdata/releases, which has only its visto.yaml")

func TestWriteARelease(t *testing.T) {
	if *newRelease == "" {
		t.Skip("it is for a release that stores something new: pass -release")
	}
	// The address is part of an action's definition, and so of the stored digests.
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:18473")
	if err != nil {
		t.Fatal(err)
	}
	facts := httptest.NewUnstartedServer(typed("application/json", `{"total": 120.50}`))
	facts.Listener = listener
	facts.Start()
	t.Cleanup(facts.Close)
	testdb.Each(t, func(t *testing.T, db testdb.DB) {
		s, hooks := newService(t, db), newReceiver(t)
		hooks.down.Store(true)
		stored := s.release("testdata/releases/"+*newRelease, hooks)
		s.ok(os.Mkdir(stored.folder, 0o700))                         // what was released is never written again
		s.ok(os.Symlink(db.Folder, filepath.Join(s.folder, "data"))) // so that no result names a temporary folder
		s.shell = s.with("VISTO_DATA=data")
		s.addAccounts()
		s.run("user", "set", "ana", "--admin")
		s.save(s.fillEveryState(), stored)
	})
}

func (s *service) fillEveryState() keepsake {
	kept, made := keepsake{Tokens: s.tokens, Proposals: map[string]json.RawMessage{}}, map[string]approval.Proposal{}
	request := func(request approval.Request) approval.Proposal {
		made[request.Scope] = s.must(s.bot.Propose(s.ctx(), request))
		return made[request.Scope]
	}
	propose := func(action, name string) approval.Proposal { return request(sample(action, name)) }
	claim := func(action, name string) (approval.Proposal, string) {
		p := s.must(s.approve(s.ana, propose(action, name)))
		claim, err := s.bot.Claim(s.ctx(), p.ID)
		s.ok(err)
		return p, claim.Token
	}

	s.write("visto.yaml", strings.Replace(s.config, "retention: 876000h", "retention: 1s", 1))
	s.node = s.startNode("127.0.0.1:0")
	erased := s.approved(request(keyed("erased")), approval.Succeeded)
	eventually(s.t, "the erasure", func() bool { return s.now(erased).Erased })
	s.restartWith("")

	s.approved(request(keyed("succeeded")), approval.Succeeded)
	s.outcome(propose("unasked", "unasked"), approval.Succeeded)
	s.outcome(propose("fleeting", "expired"), approval.Expired)
	s.reject(propose("draft", "rejected"), "Not this one.")
	s.must(s.bot.Cancel(s.ctx(), propose("draft", "canceled").ID, "No longer wanted."))
	revised := propose("draft", "revised")
	s.must(s.bea.Revise(s.ctx(), revised.ID, revised.Digest, []byte(strings.Replace(string(revised.Arguments), "año", "otro año", 1))))
	propose("posted", "with facts and a rule")
	propose("tool", "tool")
	propose("signed", "to be signed")
	s.must(s.approve(s.ana, propose("pair", "half approved")))
	s.must(s.approve(s.ana, propose("claimed", "approved")))
	_, kept.ClaimToken = claim("claimed", "running")
	failed, token := claim("claimed", "failed")
	s.must(s.bot.Report(s.ctx(), failed.ID, approval.Report{ClaimToken: token, State: approval.Failed, Output: []byte(`{"why": "closed"}`)}))
	unknown, _ := claim("hasty", "unknown")
	s.outcome(unknown, approval.Unknown)
	resolved, _ := claim("hasty", "resolved")
	s.must(s.ana.Resolve(s.ctx(), s.outcome(resolved, approval.Unknown).ID, approval.Succeeded, "It took effect."))
	s.as("ana").run("pause", "held")
	s.must(s.approve(s.ana, propose("held", "paused")))

	s.browserOf("bea")
	signed := propose("signed", "signed")
	b := s.passkeyBrowserOf("ana").read(signed).approve()
	kept.Receipt = s.as("bot").run("receipt", s.outcome(signed, approval.Succeeded).ID)
	held, err := chromedp.Call(b.ctx, webauthn.GetCredentials, webauthn.GetCredentialsParams{AuthenticatorID: b.authenticator})
	s.ok(err)
	encoded, err := json.Marshal(held.Credentials[0])
	s.ok(errors.Join(err, json.Unmarshal(encoded, &kept.Passkey)))

	for name, p := range made {
		kept.Proposals[name] = []byte(s.ask("GET /v1/proposals/"+p.ID, "").body)
	}
	s.stop()
	kept.Checkpoint = s.run("audit", "checkpoint")
	return kept
}

// remarks are a dump's comments, and the commands that only some versions of psql know.
var remarks = regexp.MustCompile(`(?m)^(--.*|\\(un)?restrict .*|)\n`)

func (s *service) save(kept keepsake, stored shell) {
	data := shell{t: s.t, folder: s.db.Folder}
	encoded, err := json.MarshalIndent(kept, "", " ")
	s.ok(err)
	stored.write("kept.json", string(encoded)+"\n")
	stored.write("log.jsonl", s.run("audit", "export")+"\n")
	stored.write("visto.key", data.read("visto.key"))
	if s.db.URL == "" {
		stored.write("visto.db", data.read("visto.db"))
		return
	}
	s.postgresTool("pg_dump", "--table", s.db.Schema+".*", "--no-owner", "--no-privileges", "--file", "dump.sql")
	stored.write("dump.sql", remarks.ReplaceAllString(strings.ReplaceAll(s.read("dump.sql"), s.db.Schema+".", dumpedSchema+"."), ""))
}
