package identity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/visto/visto/approval"
	"github.com/visto/visto/internal/secret"
	"github.com/visto/visto/internal/store"
)

// FlowLifetime is how long a person may take at the provider.
const FlowLifetime = 10 * time.Minute

const (
	methodProvider = "oidc"
	clockSkew      = time.Minute
)

// ProviderConfig names an OpenID Connect provider.
type ProviderConfig struct{ Issuer, ClientID, ClientSecret, GroupsClaim string }

// A Provider signs people in through OpenID Connect, with PKCE.
type Provider struct {
	*Directory
	config     ProviderConfig
	callback   string
	client     *http.Client
	discovered atomic.Pointer[oidc.Provider]
}

// Provider asks nothing until someone signs in, so its being down stops no start.
func (d *Directory) Provider(config ProviderConfig, callbackURL string) *Provider {
	return &Provider{Directory: d, config: config, callback: callbackURL, client: &http.Client{Timeout: 15 * time.Second}}
}

// A Flow is one trip to the provider.
type Flow struct {
	Next string `json:"next"`
	// Proving is set when a signed-in person has to authenticate afresh.
	Proving bool `json:"proving,omitzero"`
}

// The state and the nonce follow from the PKCE verifier, which only the browser's cookie holds.
func stateOf(verifier string) string { return secret.Hash("state " + verifier) }
func nonceOf(verifier string) string { return secret.Hash("nonce " + verifier) }

func (p *Provider) oauth(ctx context.Context) (*oauth2.Config, error) {
	if p.discovered.Load() == nil {
		provider, err := oidc.NewProvider(oidc.ClientContext(ctx, p.client), p.config.Issuer)
		if err != nil {
			return nil, p.failed(err)
		}
		p.discovered.Store(provider)
	}
	provider, scopes := p.discovered.Load(), []string{oidc.ScopeOpenID, "email", "profile"}
	var offered struct {
		Scopes []string `json:"scopes_supported"`
	}
	if provider.Claims(&offered) == nil && p.config.GroupsClaim != "" && slices.Contains(offered.Scopes, "groups") {
		scopes = append(scopes, "groups")
	}
	return &oauth2.Config{
		ClientID: p.config.ClientID, ClientSecret: p.config.ClientSecret, Endpoint: provider.Endpoint(), RedirectURL: p.callback, Scopes: scopes,
	}, nil
}

// failed keeps the cause, which is for the operator's log.
func (p *Provider) failed(cause error) error {
	return fmt.Errorf("%w: %s", ErrProviderFailed, p.secrets.Scrub(cause.Error()))
}

// Begin returns where to send the browser, and the value of a cookie to give it first.
func (p *Provider) Begin(ctx context.Context, flow Flow) (location, cookie string, err error) {
	config, err := p.oauth(ctx)
	if err != nil {
		return "", "", err
	}
	verifier := oauth2.GenerateVerifier()
	options := []oauth2.AuthCodeOption{oauth2.S256ChallengeOption(verifier), oidc.Nonce(nonceOf(verifier))}
	if flow.Proving {
		options = append(options, oauth2.SetAuthURLParam("prompt", "login"), oauth2.SetAuthURLParam("max_age", "0"))
	}
	return config.AuthCodeURL(stateOf(verifier), options...), verifier, p.store.Write(ctx, func(ctx context.Context, tx *store.AccountTx) error {
		return keep(ctx, tx, kindFlow, verifier, "", FlowLifetime, flow)
	})
}

// Finish authenticates the person whom the provider has sent back.
func (p *Provider) Finish(r *http.Request, cookie string) (person approval.Principal, flow Flow, err error) {
	ctx, query := oidc.ClientContext(r.Context(), p.client), r.URL.Query()
	if query.Get("state") != stateOf(cookie) {
		return person, flow, ErrProviderFailed
	}
	begun, flow, err := spend[Flow](ctx, p.store, kindFlow, cookie, ErrProviderFailed)
	if err != nil {
		return person, flow, err
	}
	claims, err := p.exchange(ctx, query.Get("code"), cookie)
	if authenticatedAt, _ := claims["auth_time"].(float64); err == nil && flow.Proving && int64(authenticatedAt) < begun.CreatedAt.Add(-clockSkew).Unix() {
		err = errors.New("the provider was asked to authenticate afresh, and its auth_time does not show that it did")
	}
	if refusal := query.Get("error"); refusal != "" {
		err = fmt.Errorf("the provider answered %.100q", refusal)
	}
	if err != nil {
		p.logFailure(r, methodProvider)
		return person, flow, p.failed(err)
	}
	if person, err = p.admit(ctx, claims); errors.Is(err, ErrNotAdmitted) {
		err = p.secrets.ScrubError(fmt.Errorf("%w (sub %.100q)", err, claims["sub"]))
		p.LogRefusal(r, approval.Principal{Method: methodProvider}, "authenticate", err)
	}
	return person, flow, err
}

func (p *Provider) exchange(ctx context.Context, code, verifier string) (claims map[string]any, err error) {
	config, err := p.oauth(ctx)
	if err != nil || code == "" {
		return nil, cmp.Or(err, errors.New("the provider sent no code"))
	}
	token, err := config.Exchange(ctx, code, oauth2.VerifierOption(verifier))
	if err != nil {
		return nil, err
	}
	raw, _ := token.Extra("id_token").(string)
	verified, err := p.discovered.Load().Verifier(&oidc.Config{ClientID: p.config.ClientID}).Verify(ctx, raw)
	if err != nil {
		return nil, err
	} else if verified.Nonce != nonceOf(verifier) || verified.Subject == "" {
		return nil, errors.New("the ID token has the wrong nonce, or no subject")
	}
	if err := verified.Claims(&claims); err != nil {
		return nil, err
	}
	if party, named := claims["azp"]; (named || len(verified.Audience) > 1) && party != p.config.ClientID {
		return nil, errors.New("the ID token was issued to another client")
	}
	return claims, p.complete(ctx, token, claims)
}

// complete asks for the claims that some providers, such as Okta, leave out of the ID token.
func (p *Provider) complete(ctx context.Context, token *oauth2.Token, claims map[string]any) error {
	provider, groups := p.discovered.Load(), p.config.GroupsClaim
	lacksEmail, lacksGroups := claims["email_verified"] == nil, groups != "" && claims[groups] == nil
	if provider.UserInfoEndpoint() == "" || !lacksEmail && !lacksGroups {
		return nil
	}
	var more map[string]any
	info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(token))
	if err == nil {
		err = info.Claims(&more)
	}
	if err != nil {
		return fmt.Errorf("its userinfo cannot be read: %w", err)
	} else if info.Subject != claims["sub"] {
		return errors.New("its userinfo is someone else's")
	}
	if lacksEmail { // the two go together, or one address could vouch for another
		claims["email"], claims["email_verified"] = more["email"], more["email_verified"]
	}
	if lacksGroups {
		claims[groups] = more[groups]
	}
	return nil
}
