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
	"github.com/visto/visto/internal/testkit"
	"github.com/visto/visto/internal/testkit/check"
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
	testkit.OnEachDatabase(t, func(t *testing.T, s *testkit.Service) {
		p, replaced, invitation := s.Propose("update", ticket), invite(s, "ana"), invite(s, "ana")
		b := newBrowser(t, inboxURL(s)).open(replaced).want("has been used, replaced")
		b.open(invitation).inspectLayout("invitation")
		b.choosePassword("too short").submit("#accept").want("at least 12")
		b.choosePassword(password).fill("[name=again]", password+"!").submit("#accept").want("differ")
		b.choosePassword(password).submit("#accept").want("Waiting for you 1")
		b.submit("#sign-out").open(invitation).want("has been used")

		b.read(p).inspectLayout("sign-in").signIn("ana", "not the password").want("is wrong")
		b.signIn("nobody", password).want("is wrong")
		b.signIn(" Ana ", strings.Replace(password, "ñ", "n\u0303", 1)).want(p.ID)
		check.Equal(t, "the cookies that a script can read", evaluate[string](b, `document.cookie`), "")
		for _, elsewhere := range []string{"//example.com", `/\example.com`, "https://example.com", "/\t/example.com"} {
			response := b.request("GET", "/sign-in?next="+url.QueryEscape(elsewhere), nil)
			check.Equal(t, "where "+elsewhere+" leads", response.Header.Get("Location"), "/")
		}

		s.DB.Exec(t, `UPDATE visto_credentials SET expires_at = $1 WHERE kind = 'session'`,
			time.Now().Add(-time.Minute).UnixMilli())
		b.approve().want("not signed in").submit(".primary").signIn("ana", password).want(p.ID)
		s.Run("user", "disable", "ana")
		b.approve().want("not signed in").submit(".primary").signIn("ana", password).want("is wrong")

		var answers []string
		for range 21 { // the limit is 10 in a minute, and these may straddle two
			guess := url.Values{"name": {"bea"}, "password": {"a guess"}}
			answers = append(answers, b.request("POST", "/sign-in", guess).Body)
		}
		check.Contains(t, strings.Join(answers, ""), "too many tries")
		s.WantHits()
	})
}

func TestTheFirstAdministratorSetsUpATeam(t *testing.T) {
	t.Parallel()
	s := testkit.NewShell(t).WithProcesses()
	quiet := s.Start("serve", "--listen", testkit.AnyPort)
	quiet.Expect("visto user invite")
	check.Lacks(t, quiet.Output(), "/invitations/")
	quiet.Stop()

	screen, terminal, err := pty.Open()
	s.OK(err)
	defer screen.Close()
	serve := s.Prepare("visto", "serve", "--listen", testkit.AnyPort)
	serve.Cmd.Stderr = terminal
	go func() { _, _ = io.Copy(serve.Stderr, screen) }()
	defer s.Launch(serve).Stop()
	defer terminal.Close()
	base, invitation, _ := strings.Cut(serve.Expect(`(http://\S+/invitations/\w+)\s`), "/invitations/")

	b := newBrowser(t, base).open("/invitations/" + invitation).inspect("first-administrator")
	b.fill("[name=name]", "Ana López").choosePassword(password).submit("#accept").want("no spaces")
	b.fill("[name=name]", "ana@example.com").choosePassword(password)
	b.submit("#accept").open("/people").inspectLayout("people-locked")
	b.wantAnswer(403, "POST", "/people", url.Values{"do": {"add"}, "name": {"intruder"}, "admin": {"on"}})
	b.confirm().fill("#new-agent [name=name]", "bot").submit("#new-agent button")
	bot := client.New(base, b.text("#secret"))
	request := approval.Request{Action: "prepare_local_draft", Arguments: []byte(`{"request_id": "R-1"}`)}
	p, err := bot.Propose(t.Context(), request)
	s.OK(err)

	b.fill("#new-person [name=name]", "two words").fill("#new-person [name=groups]", "support, finance,")
	b.submit("#new-person button")
	b.want("no spaces").fill("#new-person [name=name]", "bea").submit("#new-person button").want("finance, support")
	link := b.text("#secret")
	b.click(`[data-name="ana@example.com"] summary`).inspectLayout("people")
	b.submit(`[data-name="ana@example.com"] [value=disable]`).want("Another administrator")

	bea := newBrowser(t, "").open(link).choosePassword(password).submit("#accept")
	bea.click(".entry").await("[value=approve]").approve().want("approved by bea")
	bea.base = base
	bea.open("/people").want("for administrators")
	check.Equal(t, "the number of drafts", len(s.Drafts()), 1)

	b.click("[data-name=bea] summary").submit("[data-name=bea] [value=disable]")
	b.submit("[value=confirm-disable]").want("Disabled")
	bea.open("/").want("Sign in")
	b.click("[data-name=bot] summary").submit("[data-name=bot] [value=revoke]")
	if _, err := bot.Get(t.Context(), p.ID); err == nil {
		t.Error("a revoked token works")
	}
	check.Lacks(t, s.Run("user", "list"), "intruder")
}

func TestAnAccountChangesOnlyAfterAProof(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t)
	b := browserOf(s, "ana").open("/account").inspectLayout("account-locked")
	for _, form := range []url.Values{
		{"do": {"token"}}, {"do": {"enrol"}, "new_password": {"stolen password"}, "again": {"stolen password"}},
	} {
		b.wantAnswer(403, "POST", "/account", form)
	}
	b.wantAnswer(403, "POST", "/account/passkey", nil)
	check.Equal(t, "the refusals on record", strings.Count(s.Run("audit", "export"), "needs_proof"), 3)
	b.fill("[name=password]", "wrong").submit("#confirm").want("is wrong")
	b.confirm().submit("[value=token]").inspect("account")
	token, proof := client.New(s.URL, b.text("#secret")), b.value("[name=proof]")
	s.Must(token.Get(s.Context(), s.Propose("update", ticket).ID))

	other := newBrowser(t, inboxURL(s)).open("/").signIn("ana", password).park()
	other.wantAnswer(403, "POST", "/account", url.Values{"do": {"token"}, "proof": {proof}})
	b.submit("#tokens form:nth-of-type(2) button").want("It was removed")
	if _, err := token.List(s.Context(), approval.Filter{}); err == nil {
		t.Error("a removed token works")
	}
	b.submit("[value=token]").load(chromedp.Reload())
	tokens := evaluate[int](b, `document.querySelectorAll("#tokens time").length`)
	check.Equal(t, "the number of tokens after a reload", tokens, 2)
	b.confirm().choosePassword("another long password").submit("#password button").want("Your password is changed")
	other.open("/").signIn("ana", password).want("is wrong")
	other.signIn("ana", "another long password").want("Waiting for you")
}
