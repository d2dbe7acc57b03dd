package e2e

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/client"
	"github.com/visto/visto/internal/testkit"
	"github.com/visto/visto/internal/testkit/check"
)

// submitTwice is a double click on a slow connection: the service acts on a first request whose answer the browser
// never sees, and the browser then sends the same form again.
func (b *browser) submitTwice(selector string) *browser {
	b.t.Helper()
	const script = `{
		const button = document.querySelector(%s);
		[button.form.getAttribute("action"), String(new URLSearchParams(new FormData(button.form, button)))]
	}`
	sent := evaluate[[]string](b, script, selector)
	form, err := url.ParseQuery(sent[1])
	b.ok(nil, err)
	b.request("POST", sent[0], form)
	return b.submit(selector)
}

// manage opens an account's form on the People page, if it is not open yet.
func (b *browser) manage(name string) *browser {
	b.t.Helper()
	if b.has("[data-name=" + name + "] form") {
		return b
	}
	return b.click("[data-name=" + name + "] summary")
}

func (b *browser) isSignedIn() bool { return b.request("GET", "/account", nil).Status == 200 }

// A listedUser is an item of `visto user list --json`.
type listedUser struct {
	Name, Email     string
	Groups          []string
	Admin, Disabled bool
	Others          []struct{ ID, Kind, Label string } `json:"other_credentials"`
}

func listUser(s *testkit.Service, name string) listedUser {
	s.T.Helper()
	var list struct{ Items []listedUser }
	s.OK(json.Unmarshal([]byte(s.Run("user", "list", "--json")), &list))
	for _, user := range list.Items {
		if user.Name == name {
			return user
		}
	}
	s.T.Fatalf("%s is not listed", name)
	return listedUser{}
}

func expire(s *testkit.Service, kind string) {
	s.DB.Exec(s.T, `UPDATE visto_credentials SET expires_at = 1 WHERE kind = $1`, kind)
}

func TestThePeoplePageLosesNothingAndUndoesNothing(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t,
		"  escalating: {run: {type: claim}, approval: {groups: [desk], escalate: {after: 2m, groups: [managers]}}}")
	s.Run("user", "set", "ana", "--admin")
	s.Run("user", "set", "bea", "--admin", "--group", "support", "--group", "nights")
	b := browserOf(s, "ana").open("/people").confirm()
	const bea = "[data-name=bea] "
	check.Contains(t, b.text("#new-person fieldset"), "desk", "managers", "nights", "support")
	check.Contains(t, b.text("#new-agent fieldset"), "close_ticket", "escalating")

	// Rights that another administrator has taken away do not come back, neither at once nor with a second try.
	b.manage("bea").fill(bea+"[name=email]", "bea@example.com")
	s.Run("user", "set", "bea", "--admin=false")
	b.submit(bea + "[value=save]").find("#problem")
	check.Equal(t, "the email after the refusal", listUser(s, "bea").Email, "")
	b.submit(bea + "[value=save]").want("was changed")
	check.Equal(t, "bea's email", listUser(s, "bea").Email, "bea@example.com")
	check.Equal(t, "that bea is an administrator", listUser(s, "bea").Admin, false)

	// An edit outlasts an expired proof and another button, and so does what is typed in another form.
	b.fill("#new-agent [name=name]", "half-typed").click(bea + "[value=managers]")
	expire(s, "proof")
	b.submit(bea + "[value=issue]").want("Nothing was changed").confirm()
	b.submitTwice(bea+"[value=issue]").want("changes to bea were saved", "this link").inspect("people-managing")
	check.Equal(t, "bea's groups", strings.Join(listUser(s, "bea").Groups, " "), "managers nights support")
	check.Equal(t, "the other form", b.value("#new-agent [name=name]"), "half-typed")
	invitation := strings.TrimPrefix(b.text("#secret"), b.base)
	b.wantAnswer(200, "GET", invitation, nil)

	// Each credential ends alone.
	second := client.New(s.URL, strings.TrimSpace(s.Run("user", "token", "bea")))
	b.submit(bea+"[data-kind=invitation] button").wantAnswer(403, "GET", invitation, nil)
	b.submit(bea + "[data-kind=token] button")
	if _, err := s.Bea.List(s.Context(), approval.Filter{}); err == nil {
		t.Error("a removed token works")
	}
	_, err := second.List(s.Context(), approval.Filter{})
	s.OK(err)

	b.submit(bea + "[value=disable]").inspect("people-disabling")
	check.Contains(t, b.text("#disabling"), "Disable bea?", "become void", "Token")
	b.submit("[value=cancel]")
	check.Equal(t, "that bea is disabled", listUser(s, "bea").Disabled, false)

	b.submitTwice("#new-agent button").want("Copy the token of half-typed")
	_, err = client.New(s.URL, b.text("#secret")).List(s.Context(), approval.Filter{})
	s.OK(err)

	b.submit("[name=language][value=es]").fill("[name=password]", password).submit("#confirm")
	for _, mistake := range []struct{ form, field, typed, want string }{
		{form: "#new-person ", field: "name", typed: "bea", want: "Escriba uno distinto"},
		{form: "#new-agent ", field: "name", typed: "dos palabras", want: "no tiene espacios"},
		{form: bea, field: "email", typed: "bea en casa", want: "Escriba un solo correo"},
		{form: bea, field: "groups", typed: "«ventas»", want: "sin comillas"},
		{form: "[data-name=bot] ", field: "actions", typed: "devolución", want: "sin acentos"},
	} {
		field := mistake.form + "[name=" + mistake.field + "]"
		b.manage("bea").manage("bot").fill(field, mistake.typed).submit(mistake.form + "button.primary")
		check.Contains(t, b.text("#problem"), mistake.want)
		check.Equal(t, "that there is English", b.has("main [lang=en], #problem details"), false)
		check.Equal(t, "what was typed", b.value(field), mistake.typed)
	}
}

func TestANewPasswordOrARemovedPasskeyLocksADeviceOut(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t)
	s.Run("user", "set", "ana", "--admin")
	ana := newBrowser(t, inboxURL(s)).withAuthenticator().open(invite(s, "ana"))
	ana.choosePassword(password).submitTwice("#accept").want("Waiting for you")

	unused := invite(s, "ana")
	ana.open("/account").confirm().choosePassword(password).submitTwice("#password button").want("password is changed")
	ana.wantAnswer(403, "GET", unused, nil)

	ana.confirm().fill("#new-passkey [name=label]", "Work <phone>")
	expire(s, "proof")
	ana.submit("#new-passkey button").want("Nothing was changed").confirm()
	ana.submit("#new-passkey button").want("Work <phone>")
	ana.click(".rename summary").fill(".rename [name=label]", "Old phone").submit("[value=rename-passkey]")
	ana.submit("#sign-out").submit("[data-passkey]").open("/account").want("Old phone")
	unused = invite(s, "ana")
	ana.confirm().submit("[value=remove-passkey]").want("passkey was removed").wantAnswer(403, "GET", unused, nil)

	bea := passkeyBrowserOf(s, "bea").park()
	unused = invite(s, "bea")
	ana.open("/people").confirm().manage("bea").want("Passkey: Chrome").submit("[value=revoke-passkeys]")
	check.Equal(t, "that the device is signed in", bea.isSignedIn(), false)
	bea.wantAnswer(403, "GET", unused, nil)

	bea.open(invite(s, "bea")).submit("[data-passkey]").want("Waiting for you")
	passkey := listUser(s, "bea").Others[0]
	unused = invite(s, "bea")
	check.Equal(t, "the first credential", passkey.Kind, "passkey")
	check.Contains(t, s.Run("user", "list"), passkey.ID, passkey.Label)
	s.Run("user", "revoke", "bea", passkey.ID)
	check.Equal(t, "that the device is signed in after the command", bea.isSignedIn(), false)
	bea.wantAnswer(403, "GET", unused, nil)
}

func TestADeviceStaysSignedInOnlyIfAllowedAndAsked(t *testing.T) {
	t.Parallel()
	s := testkit.Start(t, "stay_signed_in: 30d")
	passOneDay := func() {
		const older = `UPDATE visto_credentials SET created_at = created_at - $1, expires_at = expires_at - $1`
		s.DB.Exec(t, older, (24 * time.Hour).Milliseconds())
	}
	restart := func() { // on the same port, since a cookie is for one port
		address := s.Address()
		s.Stop()
		s.Node = s.StartNode(address)
	}
	phone := passkeyBrowserOf(s, "ana").park()
	passOneDay()
	phone.open("/").want("for 30 days").inspect("sign-in-stay").click("#stay").submit("[data-passkey]")
	phone.open("/account").submit("#lock [data-passkey]").choosePassword(password).submit("#password button")
	passOneDay()
	restart()
	check.Equal(t, "that the phone is signed in", phone.isSignedIn(), true)

	desk := newBrowser(t, inboxURL(s)).open("/account").click("#stay").signIn("ana", password)
	desk.confirm().want("This device").submit("#sessions button")
	check.Equal(t, "that a removed session works", phone.isSignedIn(), false)
	check.Contains(t, s.Run("audit", "export"), "session_revoked")

	passOneDay()
	check.Equal(t, "that the desk is signed in", desk.isSignedIn(), true)
	s.Write("visto.yaml", s.Config)
	restart()
	check.Equal(t, "that there is a box", desk.open("/account").want("Sign in").has("#stay"), false)
}

func TestAnInvitationNamesThePortThatServeListensOn(t *testing.T) {
	t.Parallel()
	s := testkit.NewShell(t)
	serve := s.Start("serve", "--listen", testkit.AnyPort)
	defer serve.Stop()
	inbox := serve.Expect(`The inbox is at (\S+)\s`)
	s.Run("user", "add", "ana")
	check.Contains(t, s.Run("user", "invite", "ana"), inbox+"invitations/")
}
