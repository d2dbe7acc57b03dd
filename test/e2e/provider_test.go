package e2e

import (
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"

	"github.com/visto/visto/approval"
)

// An employee is someone at the identity provider.
type employee struct {
	*mockoidc.MockUser
	authenticated time.Time
}

func (e employee) Claims(_ []string, claims *mockoidc.IDTokenClaims) (jwt.Claims, error) {
	return struct {
		*mockoidc.IDTokenClaims
		Email    string   `json:"email"`
		Verified bool     `json:"email_verified"`
		Teams    []string `json:"teams"`
		AuthTime int64    `json:"auth_time"`
	}{claims, e.Email, e.EmailVerified, e.Groups, e.authenticated.Unix()}, nil
}

// The service is behind a reverse proxy here, under a path.
func TestSingleSignOnBehindAProxy(t *testing.T) {
	onSQLite(t, func(t *testing.T, s *service) {
		provider, err := mockoidc.Run()
		s.ok(err)
		defer func() { s.ok(provider.Shutdown()) }()
		proxy := httptest.NewUnstartedServer(nil)
		public := "http://" + strings.Replace(proxy.Listener.Addr().String(), "127.0.0.1", "localhost", 1) + "/team/visto"
		s.shell = s.with("OIDC_SECRET=" + provider.ClientSecret)
		s.restartWith("public_url: " + public + "\noidc: {issuer: " + provider.Issuer() + ", client_id: '" + provider.ClientID + "', client_secret_env: OIDC_SECRET, groups_claim: teams}\n")
		backend, _ := url.Parse(s.url)
		proxy.Config.Handler = &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(backend) }}
		proxy.Start()
		defer proxy.Close()

		b, p := newBrowser(t, public).withAuthenticator(), s.propose("update", ticket)
		arrive := func(button, email string, authenticated time.Time, groups ...string) *browser {
			provider.QueueUser(employee{&mockoidc.MockUser{Subject: "id of " + email, Email: email, EmailVerified: true, Groups: groups}, authenticated})
			evaluate[bool](b, `!!(document.body.className = "left")`)
			return b.click(button).await(`body:not(.left):not(:has(a[href^="http"]))`)
		}
		wantEqual(t, "the proposal's address", p.URL, public+"/proposals/"+p.ID)
		b.open("").inspect("sign-in-provider")
		arrive("#provider", "stranger@example.com", time.Now()).want("could not be let in")
		s.expect("has no account, and no group")
		b.read(p)
		arrive("#provider", "carla@example.com", time.Now(), "support").want(p.ID).approve().want("approved by carla@example.com")
		wantEqual(t, "the method", s.outcome(p, approval.Succeeded).Decisions[0].Method, "oidc")

		b.open("/account")
		arrive("[name=proving]", "carla@example.com", time.Now().Add(-time.Hour), "support").want("did not complete").open("/account")
		arrive("[name=proving]", "carla@example.com", time.Now(), "support").submit("[data-passkey]").want("The passkey was added")
		signed := s.propose("signed", `{}`)
		b.read(signed).approve().want("with a passkey").submit("#sign-out")
		b.submit("[data-passkey]").want("uses single sign-on")

		arrive("#provider", "carla@example.com", time.Now(), "sales").read(s.propose("update", ticket)).want("not found")
		s.run("user", "unlink", "carla@example.com")
		b.open(s.invitation("carla@example.com")).choosePassword(password).submit("#accept").want("Waiting for you")
		b.open("/oidc/callback?code=planted&state=planted").want("did not complete")
		s.wantHits(p, signed)
		wantWithout(t, s.db.Dump(t)+s.output(), provider.ClientSecret)
	})
}

// A thinEmployee has an ID token with only who they are, and the rest at the userinfo endpoint.
type thinEmployee struct {
	*mockoidc.MockUser
	party, userinfo string
}

func (e thinEmployee) Userinfo([]string) ([]byte, error) { return []byte(e.userinfo), nil }

func (e thinEmployee) Claims(_ []string, claims *mockoidc.IDTokenClaims) (jwt.Claims, error) {
	return struct {
		*mockoidc.IDTokenClaims
		Party string `json:"azp,omitempty"`
	}{claims, e.party}, nil
}

func TestClaimsThatAreNotInTheIDToken(t *testing.T) {
	onSQLite(t, func(t *testing.T, s *service) {
		provider, err := mockoidc.Run()
		s.ok(err)
		defer func() { s.ok(provider.Shutdown()) }()
		s.shell = s.with("OIDC_SECRET=" + provider.ClientSecret)
		s.restartWith("oidc: {issuer: " + provider.Issuer() + ", client_id: '" + provider.ClientID + "', client_secret_env: OIDC_SECRET, groups_claim: teams}\n")
		b, p := newBrowser(t, s.inbox()), s.propose("update", ticket)
		arrive := func(party, subject string) *browser {
			provider.QueueUser(thinEmployee{&mockoidc.MockUser{Subject: "7"}, party,
				`{"sub": "` + subject + `", "email": "carla@example.com", "email_verified": "true", "teams": ["support"]}`})
			evaluate[bool](b.read(p), `!!(document.body.className = "left")`)
			return b.click("#provider").await(`body:not(.left):not(:has(a[href^="http"]))`)
		}
		arrive("another-client", "7").want("did not complete")
		s.expect("issued to another client")
		arrive("", "8").want("did not complete")
		s.expect("someone else's")
		arrive(provider.ClientID, "7").approve().want("approved by carla@example.com")
	})
}
