package e2e

import (
	"encoding/json"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/receipt"
)

// passkeyBrowserOf is a browser in which the person has accepted an invitation, with a passkey.
func (s *service) passkeyBrowserOf(name string) *browser {
	s.t.Helper()
	return newBrowser(s.t, s.inbox()).withAuthenticator().open(s.invitation(name)).submit("[data-passkey]").want("Waiting for you")
}

// assertion goes through the ceremony for an approval, and keeps the form from being sent.
func (b *browser) assertion(p approval.Proposal) string {
	b.t.Helper()
	return evaluate[string](b.read(p), `new Promise(resolve => {
		const button = document.querySelector("[value=approve]");
		button.form.addEventListener("submit", event => { event.preventDefault(); resolve(button.form.elements.passkey.value) });
		button.click();
	})`)
}

func TestOnlyAFreshAssertionOfThatDigestApproves(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *service) {
		ana, bea := s.passkeyBrowserOf("ana"), s.browserOf("bea")
		p, other := s.propose("signed", `{"amount": 1}`), s.propose("signed", `{"amount": 1000}`)
		send := func(by *browser, status int, p approval.Proposal, assertion string, comment ...string) {
			t.Helper()
			by.wantAnswer(status, "POST", "/proposals/"+p.ID, url.Values{"decision": {"approve"}, "digest": {p.Digest}, "passkey": {assertion}, "comment": comment})
		}
		if _, err := s.approve(s.ana, p); err == nil {
			t.Error("a token approved")
		}
		send(ana, 403, p, "")
		send(ana, 403, other, ana.assertion(p))
		send(bea, 403, p, ana.assertion(p))
		bea.read(p).click("[value=approve]").await("[data-failed]").want("no passkey yet").inspect("proposal-passkey")

		spent := ana.assertion(p)
		send(ana, 413, p, spent, strings.Repeat("x", 5000))
		send(ana, 403, p, spent)

		outdated := ana.assertion(p)
		p = s.must(s.bot.Revise(s.ctx(), p.ID, p.Digest, p.Arguments))
		send(ana, 403, p, outdated)
		wantEqual(t, "the number of hits", len(s.received()), 0)

		ana.submit("#sign-out").submit("[data-passkey]").read(p).approve()
		wantEqual(t, "the method", s.outcome(p, approval.Succeeded).Decisions[0].Method, "passkey")
		ana.open("/account").submit("#lock [data-passkey]").submit("[value=remove-passkey]").want("only way to sign in")
		s.wantHits(p)
	})
}

func TestAReceiptVerifiesOfflineUntilItIsChanged(t *testing.T) {
	onSQLite(t, func(t *testing.T, s *service) {
		p := s.propose("signed", `{"amount": 19.90, "order": 9007199254740993, "note": "a\u00f1o\u202e"}`)
		b := s.passkeyBrowserOf("ana").read(p).fill("#comment", "Checked").approve()
		s.outcome(p, approval.Succeeded)
		issued, key := s.as("bot").run("receipt", p.ID), s.run("audit", "key")
		downloaded := b.wantAnswer(200, "GET", "/proposals/"+p.ID+"/receipt", nil)
		s.wantHits(p)

		offline := newShell(t)
		var indented strings.Builder
		encoder := json.NewEncoder(&indented)
		encoder.SetIndent("", "\t")
		s.ok(encoder.Encode(json.RawMessage(issued)))
		for _, text := range []string{issued, downloaded, "\ufeff" + strings.ReplaceAll(indented.String(), "\n", "\r\n")} {
			offline.write("receipt.json", text)
			wantContains(t, offline.run("verify", "receipt.json", "--key", key),
				"The receipt verifies", "19.90", `"ok": true`, "signed this decision on this digest, at "+s.inbox(), "It does not prove")
		}
		wantContains(t, s.run("verify", filepath.Join(offline.folder, "receipt.json")), "The receipt verifies")
		offline.start("demo").finish(0)
		wantContains(t, offline.start("verify", "receipt.json").finish(1).output(), "another key")
		offline.write("receipt.json", strings.Replace(issued, "19.90", "19.9", 1))
		wantContains(t, offline.start("verify", "receipt.json", "--key", key).finish(1).output(), "changed after it was signed")

		public, err := auditlog.ParsePublicKey(key)
		s.ok(err)
		for i := range len(downloaded) {
			changed := []byte(downloaded)
			changed[i] ^= 1
			if _, err := receipt.Verify(changed, public); err == nil {
				t.Errorf("it verifies with a change at %q", downloaded[max(0, i-20):i+1])
			}
		}
	})
}
