package e2e

import (
	"io"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/creack/pty"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/client"
)

func (b *browser) signIn(name, password string) *browser {
	b.t.Helper()
	return b.fill("[name=name]", name).fill("[name=password]", password).submit("#sign-in")
}

func (b *browser) confirm() *browser {
	b.t.Helper()
	return b.fill("[name=password]", password).submit("#confirm")
}

func TestInvitationAndPassword(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, s *service) {
		p, replaced, invitation := s.propose("update", ticket), s.invitation("ana"), s.invitation("ana")
		b := newBrowser(t, s.inbox()).open(replaced).want("has been used, replaced").open(invitation).inspect("invitation")
		b.choosePassword("too short").submit("#accept").want("at least 12")
		b.choosePassword(password).fill("[name=again]", password+"!").submit("#accept").want("differ")
		b.choosePassword(password).submit("#accept").want("Waiting for you 1").submit("#sign-out").open(invitation).want("has been used")

		b.read(p).inspect("sign-in").signIn("ana", "not the password").want("is wrong").signIn("nobody", password).want("is wrong")
		b.signIn(" Ana ", strings.Replace(password, "ñ", "n\u0303", 1)).want(p.ID)
		wantEqual(t, "the cookies that a script can read", evaluate[string](b, `document.cookie`), "")
		for _, elsewhere := range []string{"//example.com", `/\example.com`, "https://example.com", "/\t/example.com"} {
			response := b.request("GET", "/sign-in?next="+url.QueryEscape(elsewhere), nil)
			wantEqual(t, "where "+elsewhere+" leads", response.header.Get("Location"), "/")
		}

		s.db.Exec(t, `UPDATE visto_credentials SET expires_at = $1 WHERE kind = 'session'`, time.Now().Add(-time.Minute).UnixMilli())
		b.approve().want("not signed in").submit(".primary").signIn("ana", password).want(p.ID)
		s.run("user", "disable", "ana")
		b.approve().want("not signed in").submit(".primary").signIn("ana", password).want("is wrong")

		var answers []string
		for range 21 { // the limit is 10 in a minute, and these may straddle two
			answers = append(answers, b.request("POST", "/sign-in", url.Values{"name": {"bea"}, "password": {"a guess"}}).body)
		}
		wantContains(t, strings.Join(answers, ""), "too many tries")
		s.wantHits()
	})
}

func TestTheFirstAdministratorSetsUpATeam(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	quiet := s.start("serve", "--listen", "127.0.0.1:0")
	quiet.expect("visto user invite")
	wantWithout(t, quiet.output(), "/invitations/")
	(&node{process: quiet}).stop()

	screen, terminal, err := pty.Open()
	s.ok(err)
	defer screen.Close()
	serve := s.prepare("visto", "serve", "--listen", "127.0.0.1:0")
	serve.command.Stderr = terminal
	go func() { _, _ = io.Copy(serve.stderr, screen) }()
	defer (&node{process: s.launch(serve)}).stop()
	defer terminal.Close()
	base, invitation, _ := strings.Cut(serve.expect(`(http://\S+/invitations/\w+)\s`), "/invitations/")

	b := newBrowser(t, base).open("/invitations/" + invitation).inspect("first-administrator")
	b.fill("[name=name]", "Ana López").choosePassword(password).submit("#accept").want("no spaces")
	b.fill("[name=name]", "ana@example.com").choosePassword(password).submit("#accept").open("/people").inspect("people-locked")
	b.wantAnswer(403, "POST", "/people", url.Values{"do": {"add"}, "name": {"intruder"}, "admin": {"on"}})
	b.confirm().fill("#new-agent [name=name]", "bot").submit("#new-agent button")
	bot := client.New(base, b.text("#secret"))
	p, err := bot.Propose(t.Context(), approval.Request{Action: "prepare_local_draft", Arguments: []byte(`{"request_id": "R-1"}`)})
	s.ok(err)

	b.fill("#new-person [name=name]", "two words").fill("#new-person [name=groups]", "support, finance,").submit("#new-person button")
	b.want("no spaces").fill("#new-person [name=name]", "bea").submit("#new-person button").want("finance, support")
	link := b.text("#secret")
	b.click(`[data-name="ana@example.com"] summary`).inspect("people").submit(`[data-name="ana@example.com"] [value=disable]`).want("Another administrator")

	bea := newBrowser(t, "").open(link).choosePassword(password).submit("#accept").submit(".entry").approve().want("approved by bea")
	bea.base = base
	bea.open("/people").want("for administrators")
	wantEqual(t, "the number of drafts", len(s.drafts()), 1)

	b.click("[data-name=bea] summary").submit("[data-name=bea] [value=disable]").want("Disabled")
	bea.open("/").want("Sign in")
	b.click("[data-name=bot] summary").submit("[data-name=bot] [value=revoke]")
	if _, err := bot.Get(t.Context(), p.ID); err == nil {
		t.Error("a revoked token works")
	}
	wantWithout(t, s.run("user", "list"), "intruder")
}

func TestAnAccountChangesOnlyAfterAProof(t *testing.T) {
	onSQLite(t, func(t *testing.T, s *service) {
		b := s.browserOf("ana").open("/account").inspect("account-locked")
		for _, form := range []url.Values{{"do": {"token"}}, {"do": {"enrol"}, "new_password": {"stolen password"}, "again": {"stolen password"}}} {
			b.wantAnswer(403, "POST", "/account", form)
		}
		b.wantAnswer(403, "POST", "/account/passkey", nil)
		wantEqual(t, "the refusals on record", strings.Count(s.run("audit", "export"), "needs_proof"), 3)
		b.fill("[name=password]", "wrong").submit("#confirm").want("is wrong").confirm().submit("[value=token]").inspect("account")
		token, proof := client.New(s.url, b.text("#secret")), b.value("[name=proof]")
		s.must(token.Get(s.ctx(), s.propose("update", ticket).ID))

		other := newBrowser(t, s.inbox()).open("/").signIn("ana", password)
		other.wantAnswer(403, "POST", "/account", url.Values{"do": {"token"}, "proof": {proof}})
		b.submit("#tokens form:nth-of-type(2) button").want("It was removed")
		if _, err := token.List(s.ctx(), approval.Filter{}); err == nil {
			t.Error("a removed token works")
		}
		b.submit("[value=token]").load(chromedp.Reload())
		wantEqual(t, "the number of tokens after a reload", evaluate[int](b, `document.querySelectorAll("#tokens time").length`), 2)
		b.confirm().choosePassword("another long password").submit("#password button").want("Your password is changed")
		other.open("/").signIn("ana", password).want("is wrong").signIn("ana", "another long password").want("Waiting for you")
	})
}
