package e2e

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/auditlog"
	"github.com/visto/visto/internal/receipt"
	"github.com/visto/visto/internal/testkit"
	"github.com/visto/visto/internal/testkit/check"
)

// passkeyBrowserOf is a browser in which the person has accepted an invitation, with a passkey.
func passkeyBrowserOf(s *testkit.Service, name string) *browser {
	s.T.Helper()
	b := newBrowser(s.T, inboxURL(s)).withAuthenticator()
	return b.open(invite(s, name)).submit("[data-passkey]").want("Waiting for you")
}

// assertion goes through the ceremony for an approval, and keeps the form from being sent.
func (b *browser) assertion(p approval.Proposal) string {
	b.t.Helper()
	return evaluate[string](b.read(p), `new Promise(resolve => {
		const button = document.querySelector("[value=approve]");
		button.form.addEventListener("submit", event => {
			event.preventDefault();
			resolve(button.form.elements.passkey.value);
		});
		button.click();
	})`)
}

func TestOnlyAFreshAssertionOfThatDigestApproves(t *testing.T) {
	testkit.OnEachDatabase(t, func(t *testing.T, s *testkit.Service) {
		ana, bea := passkeyBrowserOf(s, "ana"), browserOf(s, "bea")
		p, other := s.Propose("signed", `{"amount": 1}`), s.Propose("signed", `{"amount": 1000}`)
		send := func(by *browser, status int, p approval.Proposal, assertion string, comment ...string) {
			t.Helper()
			by.wantAnswer(status, "POST", "/proposals/"+p.ID,
				url.Values{"decision": {"approve"}, "digest": {p.Digest}, "passkey": {assertion}, "comment": comment})
		}
		if _, err := s.TryApprove(s.Ana, p); err == nil {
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
		p = s.Must(s.Bot.Revise(s.Context(), p.ID, p.Digest, p.Arguments))
		send(ana, 403, p, outdated)
		check.Equal(t, "the number of hits", len(s.Target.Hits()), 0)

		ana.submit("#sign-out").submit("[data-passkey]").read(p).approve()
		check.Equal(t, "the method", s.Outcome(p, approval.Succeeded).Decisions[0].Method, "passkey")
		ana.open("/account").submit("#lock [data-passkey]").submit("[value=remove-passkey]").want("only way to sign in")
		s.WantHits(p)
	})
}

func TestAReceiptVerifiesOfflineUntilItIsChanged(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t)
	p := s.Propose("signed", `{"amount": 19.90, "order": 9007199254740993, "note": "a\u00f1o\u202e"}`)
	b := passkeyBrowserOf(s, "ana").read(p).fill("#comment", "Checked").approve()
	s.Outcome(p, approval.Succeeded)
	issued, key := s.As("bot").Run("receipt", p.ID), s.Run("audit", "key")
	downloaded := b.wantAnswer(200, "GET", "/proposals/"+p.ID+"/receipt", nil)
	s.WantHits(p)

	offline := testkit.NewShell(t)
	var indented strings.Builder
	encoder := json.NewEncoder(&indented)
	encoder.SetIndent("", "\t")
	s.OK(encoder.Encode(json.RawMessage(issued)))
	for _, text := range []string{issued, downloaded, "\ufeff" + strings.ReplaceAll(indented.String(), "\n", "\r\n")} {
		offline.Write("receipt.json", text)
		check.Contains(t, offline.Run("verify", offline.Path("receipt.json"), "--key", key),
			"The receipt verifies", "19.90", `"ok": true`, "It does not prove",
			"signed this decision on this digest, at "+inboxURL(s))
	}
	check.Contains(t, s.Run("verify", offline.Path("receipt.json")), "The receipt verifies")
	offline.Start("demo").Finish(0)
	check.Contains(t, offline.Fail("verify", offline.Path("receipt.json")), "another key")
	offline.Write("receipt.json", strings.Replace(issued, "19.90", "19.9", 1))
	check.Contains(t, offline.Fail("verify", offline.Path("receipt.json"), "--key", key), "changed after it was signed")

	public, err := auditlog.ParsePublicKey(key)
	s.OK(err)
	for i := range len(downloaded) {
		changed := []byte(downloaded)
		changed[i] ^= 1
		if _, err := receipt.Verify(changed, public); err == nil {
			t.Errorf("it verifies with a change at %q", downloaded[max(0, i-20):i+1])
		}
	}
}
