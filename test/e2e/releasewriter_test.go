package e2e

import (
	"encoding/json"
	"errors"
	"flag"
	"net"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/webauthn"
	"github.com/chromedp/chromedp"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/testkit"
	"github.com/visto/visto/internal/testkit/check"
	m "github.com/visto/visto/internal/testkit/mandapitest"
	"github.com/visto/visto/internal/testkit/testdb"
)

var newRelease = flag.String("release", "",
	"write data into this folder of testdata/releases, which has only its visto.yaml")

func TestWriteARelease(t *testing.T) {
	if *newRelease == "" {
		t.Skip("it is for a release that stores something new: pass -release")
	}
	// The address is part of an action's definition, and so of the stored digests.
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:18473")
	if err != nil {
		t.Fatal(err)
	}
	facts := httptest.NewUnstartedServer(m.Typed("application/json", `{"total": 120.50}`))
	facts.Listener = listener
	facts.Start()
	t.Cleanup(facts.Close)
	testdb.Each(t, func(t *testing.T, db testdb.DB) {
		s, hooks := testkit.Empty(t, db), testkit.NewReceiver(t)
		hooks.Down.Store(true)
		stored := useRelease(s, "testdata/releases/"+*newRelease, hooks)
		s.OK(os.Mkdir(stored.Folder, 0o700))        // what was released is never written again
		s.OK(os.Symlink(db.Folder, s.Path("data"))) // so that no result names a temporary folder
		s.Shell = s.With("VISTO_DATA=data")
		s.AddAccounts()
		s.Run("user", "set", "ana", "--admin")
		s.Run("user", "set", "bea", "--auditor")
		save(s, fillEveryState(s), stored)
	})
}

func fillEveryState(s *testkit.Service) keepsake {
	kept, made := keepsake{Tokens: s.Tokens, Proposals: map[string]json.RawMessage{}}, map[string]approval.Proposal{}
	request := func(request approval.Request) approval.Proposal {
		made[request.Scope] = s.Must(s.Bot.Propose(s.Context(), request))
		return made[request.Scope]
	}
	propose := func(action, name string) approval.Proposal { return request(sample(action, name)) }
	claim := func(action, name string) (approval.Proposal, string) {
		p := s.Approve(s.Ana, propose(action, name))
		claim, err := s.Bot.Claim(s.Context(), p.ID)
		s.OK(err)
		return p, claim.Token
	}

	s.Write("visto.yaml", strings.Replace(s.Config, "retention: 876000h", "retention: 1s", 1))
	s.Node = s.StartNode(testkit.AnyPort)
	erased := s.Approved(request(keyed("erased")), approval.Succeeded)
	check.Eventually(s.T, "the erasure", func() bool { return s.Get(erased).Erased })
	s.RestartWith("")

	s.Approved(request(keyed("succeeded")), approval.Succeeded)
	s.Outcome(propose("unasked", "unasked"), approval.Succeeded)
	s.Outcome(propose("fleeting", "expired"), approval.Expired)
	s.Reject(propose("draft", "rejected"), "Not this one.")
	s.Must(s.Bot.Cancel(s.Context(), propose("draft", "canceled").ID, "No longer wanted."))
	revised := propose("draft", "revised")
	s.Revise(s.Bea, revised, strings.Replace(string(revised.Arguments), "año", "otro año", 1))
	propose("posted", "with facts and a rule")
	propose("tool", "tool")
	propose("signed", "to be signed")
	s.Approve(s.Ana, propose("pair", "half approved"))
	s.Approve(s.Ana, propose("claimed", "approved"))
	_, kept.ClaimToken = claim("claimed", "running")
	failed, token := claim("claimed", "failed")
	report := approval.Report{ClaimToken: token, State: approval.Failed, Output: []byte(`{"why": "closed"}`)}
	s.Must(s.Bot.Report(s.Context(), failed.ID, report))
	unknown, _ := claim("hasty", "unknown")
	s.Outcome(unknown, approval.Unknown)
	resolved, _ := claim("hasty", "resolved")
	s.Must(s.Ana.Resolve(s.Context(), s.Outcome(resolved, approval.Unknown).ID, approval.Succeeded, "It took effect."))
	s.As("ana").Run("pause", "held")
	s.Approve(s.Ana, propose("held", "paused"))

	browserOf(s, "bea")
	signed := propose("signed", "signed")
	b := passkeyBrowserOf(s, "ana").read(signed).approve()
	kept.Receipt = s.As("bot").Run("receipt", s.Outcome(signed, approval.Succeeded).ID)
	held, err := chromedp.Call(b.ctx, webauthn.GetCredentials, webauthn.GetCredentialsParams{
		AuthenticatorID: b.authenticator,
	})
	s.OK(err)
	encoded, err := json.Marshal(held.Credentials[0])
	s.OK(errors.Join(err, json.Unmarshal(encoded, &kept.Passkey)))

	for name, p := range made {
		kept.Proposals[name] = []byte(s.Ask("GET /v1/proposals/"+p.ID, "").Body)
	}
	s.Stop()
	kept.Checkpoint = s.Run("audit", "checkpoint")
	return kept
}

// remarks are a dump's comments, and the commands that only some versions of psql know.
var remarks = regexp.MustCompile(`(?m)^(--.*|\\(un)?restrict .*|)\n`)

func save(s *testkit.Service, kept keepsake, stored testkit.Shell) {
	data := s.Data()
	encoded, err := json.MarshalIndent(kept, "", " ")
	s.OK(err)
	stored.Write("kept.json", string(encoded)+"\n")
	stored.Write("log.jsonl", s.Run("audit", "export")+"\n")
	stored.Write("visto.key", data.Read("visto.key"))
	if s.DB.URL == "" {
		stored.Write("visto.db", data.Read("visto.db"))
		return
	}
	s.PostgresTool("pg_dump", "--table", s.DB.Schema+".*", "--no-owner", "--no-privileges", "--file", "dump.sql")
	dump := strings.ReplaceAll(s.Read("dump.sql"), s.DB.Schema+".", dumpedSchema+".")
	stored.Write("dump.sql", remarks.ReplaceAllString(dump, ""))
}
